//! The `sereno` binary: a client of the executor, and the executor itself under `serve`. Needs no GUI library.

mod agents;
mod args;
mod attach;
mod clock;
mod demo;
mod describe;
mod dispatch;
mod doctor;
mod examples;
mod executor;
mod forget;
mod inspect;
mod journeys;
mod limits;
mod log;
mod manual_checkout;
mod mcp;
mod messages;
mod phone;
mod planning;
mod prices;
mod print;
mod progress;
mod project;
mod proxy;
mod questions;
mod remotes;
mod reports;
mod review;
mod run;
mod secret;
mod service;
mod session;
mod settings;
mod ssh_prompts;
mod status;
mod steering;
mod ticker;
mod trying;
mod webhooks;

use std::env;
use std::process::ExitCode;

use clap::Parser;

use crate::args::Cli;
use crate::dispatch::dispatch;

fn main() -> ExitCode {
    let mut words = env::args_os().skip(1);
    // The bridge runs inside every sandbox, where there is no data folder and its arguments are not ours to parse.
    let outcome = match words.next() {
        Some(first) if first == "bridge" => return sereno_execution::bridge(words.collect()),
        Some(first) if let Some(status) = ssh_prompts::askpass(&first.to_string_lossy()) => return status,
        _ => dispatch(Cli::parse()),
    };
    outcome.unwrap_or_else(|failure| {
        print::failure(&failure);
        ExitCode::FAILURE
    })
}
