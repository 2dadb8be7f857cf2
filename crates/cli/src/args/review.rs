//! The commands that review a run's results.

use clap::{Args, Subcommand};
use sereno_protocol::Finding;

use super::values::comment;
use super::{OneFeature, Output};

#[derive(Subcommand)]
pub enum Verb {
    /// Print the last run's report
    #[command(after_help = "Examples:\n  sereno report\n  sereno report --all --save")]
    Report {
        /// Write it to overnight_report.md in the repository
        #[arg(long)]
        save: bool,
        /// Report on the whole plan instead; with --save, to HARNESS_REPORT.md
        #[arg(long)]
        all: bool,
        /// Print the runs, the spending and the features as JSON
        #[arg(long, conflicts_with = "save")]
        json: bool,
    },
    /// Print a feature's commit, or its work so far
    #[command(after_help = "Examples:\n  sereno diff 3\n  sereno diff 3 --since-last-look")]
    Diff {
        /// The feature's id
        id: String,
        /// Only what changed since you sent it back
        #[arg(long)]
        since_last_look: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Print what was run and seen for a feature
    #[command(after_help = "Examples:\n  sereno log 3\n  sereno log 3 --output\n  sereno log 3 --follow")]
    Log(LogArgs),
    /// Print what the qa agent did with the product, and what it saw
    #[command(after_help = "Example:\n  sereno journeys")]
    Journeys(Output),
    /// Start the product as a feature left it, in the sandbox; with no `start` command, open your shell there
    #[command(after_help = "Examples:
  sereno try 3
  sereno try 3 --shell
  cd \"$(sereno try 3)\"    # in a script, only the folder goes to stdout, and the product is left running
  sereno try --stop")]
    Try {
        /// The feature's id
        #[arg(required_unless_present = "stop")]
        id: Option<String>,
        /// Start nothing, and open your shell there, outside the sandbox
        #[arg(long)]
        shell: bool,
        /// Stop the product that was left running
        #[arg(long, conflicts_with_all = ["id", "shell"])]
        stop: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Bring features and their prerequisites to your own branch
    #[command(after_help = "Examples:\n  sereno accept\n  sereno accept 1 3\n  sereno accept 3@9fceb02")]
    Accept {
        /// All completed features, if none is named. ID@COMMIT refuses unless that is still its commit
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// Move uncommitted work that is in the way to git's stash
        #[arg(long)]
        stash: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Send a feature back to be amended; its dependants leave Sereno's branch with it
    #[command(after_help = "Examples:
  sereno reject 3 --note \"Use the existing date parser\"
  sereno reject 3 --comment \"src/dates.js:40: This drops the time zone\"")]
    Reject(RejectArgs),
    /// Take Sereno's branch back to before a feature
    #[command(after_help = "Example:\n  sereno rewind --before 4")]
    Rewind {
        /// The first feature to take off
        #[arg(long, value_name = "ID")]
        before: String,
        #[command(flatten)]
        output: Output,
    },
    /// Undo the last reject or rewind
    #[command(after_help = "Example:\n  sereno undo")]
    Undo(Output),
    /// Print a folder in which you can work on a feature yourself
    #[command(after_help = "Example:\n  code \"$(sereno take-over 3)\"")]
    TakeOver {
        /// The feature's id
        id: String,
        #[command(flatten)]
        output: Output,
    },
    /// Have your work on a feature checked and reviewed by the next run
    #[command(after_help = "Example:\n  sereno hand-back 3")]
    HandBack(OneFeature),
    /// Push Sereno's branch, and open a pull request with the report as its text
    #[command(after_help = "Example:\n  sereno push")]
    Push(Output),
}

#[derive(Args)]
pub struct RejectArgs {
    /// The feature's id
    pub id: String,
    /// Reaches its next agent
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// A remark on one line of its change; may be repeated
    #[arg(long, value_name = "FILE:LINE:TEXT", value_parser = comment)]
    pub comment: Vec<Finding>,
    /// Only say which features would leave Sereno's branch
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct LogArgs {
    /// The feature's id
    pub id: String,
    /// Add every session's activity and output
    #[arg(long)]
    pub output: bool,
    /// Show its sessions live, until it is built or stops
    #[arg(long, short, conflicts_with = "output")]
    pub follow: bool,
    /// Print JSON
    #[arg(long, conflicts_with_all = ["output", "follow"])]
    pub json: bool,
}
