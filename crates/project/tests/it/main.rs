//! What clients and reports say of a project's state.

#![cfg(test)]

mod accepted;
mod feed;
#[path = "../../../domain/tests/it/simulation.rs"]
mod simulation;
mod summaries;
