//! Carries out what the domain decides: planning, the feature pipeline, replay and recovery. It owns
//! every side effect and logs each fact before acting on it. It knows no socket and no user interface.

mod answers;
mod bench;
mod branch;
mod demo;
mod executor;
mod feed;
mod inbox;
mod pipeline;
mod planning;
mod prompts;
mod reading;
mod recovery;
mod run;
mod session;
mod settings;
mod site;
mod team;
mod vault;
mod view;
mod workshop;

pub use executor::Executor;
