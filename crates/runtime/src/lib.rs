//! Carries out what the domain decides: planning, the feature pipeline, replay and recovery. It owns every side effect
//! and logs each event before acting on it. It knows no socket and no user interface.

mod agents;
mod answers;
mod app;
mod branch;
mod context;
mod demo;
mod diagnostics;
mod disposable;
mod doctor;
mod executor;
mod feed;
mod files;
mod identity;
mod inbox;
mod ledger;
mod manual_checkout;
mod pipeline;
mod planning;
mod project;
mod prompts;
mod pruning;
mod reading;
mod recovery;
mod run;
mod secrets;
mod session;
mod settings;
mod steering;
mod tasks;
mod terminals;
mod tools;
mod trees;
mod vault;
mod view;
mod webhooks;
mod workspace;

pub use diagnostics::{LOG_FOLDER, diagnose};
pub use disposable::clean_up_at_start;
pub use executor::Executor;
pub use planning::source::read_file;
