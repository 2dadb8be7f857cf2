//! The commands of the morning.

use std::process::ExitCode;

use clap::{Args, Subcommand};
use sereno_protocol::Result;

use crate::project::Project;
use crate::{log, review};

#[derive(Subcommand)]
pub enum Verb {
    /// Print a feature's commit, or its work so far
    Diff { id: String },
    /// Print what was run and seen for a feature
    #[command(after_help = "Examples:\n  sereno log 3\n  sereno log 3 --output\n  sereno log 3 --follow")]
    Log(LogArgs),
    /// Bring features and their prerequisites to your own branch
    #[command(after_help = "Examples:\n  sereno accept\n  sereno accept 1 3")]
    Accept {
        /// All completed features, if none is named
        #[arg(value_name = "ID")]
        ids: Vec<String>,
    },
    /// Take a feature and its dependants off the work branch and back to pending
    #[command(after_help = "Example:\n  sereno reject 3 --note \"Use the existing date parser\"")]
    Reject {
        id: String,
        /// Reaches its next agent
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Take the work branch back to before a feature
    Rewind {
        /// The first feature to take off
        #[arg(long, value_name = "ID")]
        before: String,
    },
    /// Undo the last reject or rewind
    Undo,
    /// Print the last run's report
    Report {
        /// Write it to overnight_report.md in the repository
        #[arg(long)]
        save: bool,
        /// Report on the whole plan instead; with --save, to HARNESS_REPORT.md
        #[arg(long)]
        all: bool,
    },
}

#[derive(Args)]
pub struct LogArgs {
    pub id: String,
    /// Add every session's activity and output
    #[arg(long)]
    pub output: bool,
    /// Show its sessions live, until it lands or stops
    #[arg(long, short, conflicts_with = "output")]
    pub follow: bool,
    /// Print JSON
    #[arg(long, conflicts_with_all = ["output", "follow"])]
    pub json: bool,
}

pub fn carry_out(verb: Verb) -> Result<ExitCode> {
    let project = &Project::here()?;
    match verb {
        Verb::Diff { id } => review::diff(project, &id),
        Verb::Log(args) => log::log(project, &args),
        Verb::Accept { ids } => review::accept(project, &ids),
        Verb::Reject { id, note } => review::reject(project, &id, note),
        Verb::Rewind { before } => review::rewind(project, &before),
        Verb::Undo => review::undo(project),
        Verb::Report { save, all } => review::report(project, save, all),
    }
    .map(|()| ExitCode::SUCCESS)
}
