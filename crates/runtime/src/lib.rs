//! Carries out what the domain decides: planning, the feature pipeline, replay and recovery. It owns
//! every side effect and logs each fact before acting on it. It knows no socket and no user interface.

mod answers;
mod bench;
mod branch;
mod common;
mod demo;
mod diagnostics;
mod disposable;
mod doctor;
mod errand;
mod executor;
mod feed;
mod files;
mod hands;
mod identity;
mod inbox;
mod ledger;
mod pipeline;
mod planning;
mod prompts;
mod pruning;
mod reading;
mod recovery;
mod run;
mod secrets;
mod session;
mod settings;
mod site;
mod steering;
mod team;
mod terminals;
mod tools;
mod trees;
mod vault;
mod view;
mod webhooks;
mod workshop;

pub use diagnostics::{LOG_FOLDER, diagnose};
pub use disposable::clean_up_at_start;
pub use executor::Executor;
pub use planning::source::read_file;
