//! The log and the state that it folds to.

#![cfg(test)]

mod order;
mod prefixes;
mod questions;
mod simulation;
mod verdict;
