//! The `sereno` binary: a client of the executor, and the executor itself under `serve`. Needs no GUI library.

mod agents;
mod args;
mod attach;
mod clock;
mod demo;
mod doctor;
mod examples;
mod executor;
mod forget;
mod inspect;
mod limits;
mod log;
mod manual_checkout;
mod planning;
mod print;
mod progress;
mod project;
mod questions;
mod reports;
mod review;
mod run;
mod secret;
mod session;
mod settings;
mod status;
mod steering;
mod ticker;
mod webhooks;

use std::env;
use std::process::ExitCode;

use clap::Parser;
use sereno_protocol::Result;

use crate::args::{Cli, Verb};

fn main() -> ExitCode {
    let mut words = env::args_os().skip(1);
    // The bridge runs inside every sandbox, where there is no data folder and its arguments are not ours to parse.
    let outcome = match words.next() {
        Some(first) if first == "bridge" => return sereno_execution::bridge(words.collect()),
        _ => dispatch(Cli::parse().verb),
    };
    outcome.unwrap_or_else(|failure| {
        print::failure(&failure);
        ExitCode::FAILURE
    })
}

fn dispatch(verb: Verb) -> Result<ExitCode> {
    match verb {
        Verb::Planning(verb) => args::planning::execute(verb),
        Verb::Running(verb) => args::running::execute(verb),
        Verb::Review(verb) => args::review::execute(verb),
        Verb::Settings(verb) => args::settings::execute(verb),
        Verb::Machine(verb) => args::machine::execute(verb),
    }
}
