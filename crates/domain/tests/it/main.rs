//! The log and the state that it folds to.

#![cfg(test)]

mod order;
mod parallel;
mod prefixes;
mod qa;
mod questions;
mod reconcile;
mod rerun;
mod retries;
mod same_budget;
mod simulation;
mod verdict;
