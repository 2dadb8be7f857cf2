//! What clients and reports say of a project's state.

#![cfg(test)]

mod accepted;
#[path = "../../../domain/tests/it/simulation.rs"]
mod simulation;
mod summaries;
