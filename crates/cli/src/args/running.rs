//! The commands that start and steer a run.

use std::time::Duration;

use clap::{ArgAction, Args, Subcommand, value_parser};
use jiff::civil;
use sereno_protocol::{Answer, Usd};

use super::values::dollars;
use super::{OneFeature, Output, names};
use crate::clock;

#[derive(Subcommand)]
pub enum Verb {
    /// Try all that a night needs, in a real worktree and sandbox
    #[command(after_help = "Example:\n  sereno doctor && sereno run --unattended\n\nExits with 1 if a probe failed.")]
    Doctor(Output),
    /// Work through the plan, or join the current run, and wait for it to stop
    #[command(after_help = "Examples:
  sereno run
  sereno run --unattended --jobs 2 --for 6h --budget 20
  sereno run --unattended --at 23:00 --until 07:00 --nightly

Ctrl-C leaves the run going; `sereno stop` stops it.")]
    Run {
        #[command(flatten)]
        args: RunArgs,
        /// Start a new run of these features alone
        #[arg(long, value_name = "ID", num_args = 1.., conflicts_with = "nightly")]
        only: Vec<String>,
        /// When it stops, print what `status --json` would
        #[arg(long)]
        json: bool,
    },
    /// Have an agent use the product now, as at a plan's end, and have what fails fixed
    #[command(after_help = "Examples:\n  sereno qa\n  sereno qa --budget 3\n  sereno qa --off")]
    Qa {
        /// Let runs do this by themselves, as they do by default
        #[arg(long, conflicts_with_all = ["off", "budget", "json"])]
        on: bool,
        /// Keep runs from doing this by themselves
        #[arg(long, conflicts_with_all = ["budget", "json"])]
        off: bool,
        /// The most that it and its fixes may cost
        #[arg(long, value_name = "USD", value_parser = dollars)]
        budget: Option<Usd>,
        /// When it ends, print what `journeys --json` would
        #[arg(long)]
        json: bool,
    },
    /// Show the plan and the run
    #[command(after_help = "Example:\n  sereno status --json")]
    Status(Output),
    /// Pause the run; `run` resumes it
    #[command(after_help = "Example:\n  sereno pause")]
    Pause,
    /// Stop the run or the planner, keeping the work so far, and drop any nightly schedule
    #[command(after_help = "Example:\n  sereno stop")]
    Stop,
    /// Give a blocked feature fresh attempts
    #[command(after_help = "Example:\n  sereno retry 4 --note \"Dates are ISO 8601\"")]
    Retry {
        /// The feature's id
        id: String,
        /// Reaches its next agent
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Set a feature aside, keeping its work, so that the run goes on to others
    #[command(after_help = "Example:\n  sereno skip 4")]
    Skip(OneFeature),
    /// Send a message to a feature's agents; one that is working starts again with it, from its work so far
    #[command(after_help = "Example:\n  sereno tell 4 \"Use the parser in src/dates.ts\"")]
    Tell {
        /// The feature's id
        id: String,
        /// The message
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Let the dependants of a feature with simulated work go ahead
    #[command(after_help = "Example:\n  sereno release 4")]
    Release(OneFeature),
    /// Withdraw a feature's admissions of simulated or missing work, once you have seen that the work is real
    #[command(after_help = "Example:\n  sereno clear 4")]
    Clear(OneFeature),
    /// List the open questions, or answer one
    #[command(after_help = "Examples:
  sereno answer
  sereno answer --feature 4 \"Prices are in euros\"
  sereno answer 2 once
  sereno answer 3 project --only 1,2")]
    Answer {
        /// The question's number
        #[arg(requires = "answer")]
        question: Option<u32>,
        /// Allow it this once, allow it for the project, or deny it
        answer: Option<AnswerName>,
        /// Allow only these items of a batch, as numbered in the list
        #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "answer", value_parser = value_parser!(u32).range(1..))]
        only: Option<Vec<u32>>,
        /// Answer the question of this feature's agent; with no TEXT, take its suggestion
        #[arg(long, value_names = ["ID", "TEXT"], num_args = 1..=2, action = ArgAction::Set)]
        #[arg(allow_negative_numbers = true, conflicts_with = "question")]
        feature: Option<Vec<String>>,
        /// List them as JSON
        #[arg(long, conflicts_with_all = ["question", "feature"])]
        json: bool,
    },
    /// List what you have allowed in this project, and the hosts that you have denied
    #[command(after_help = "Examples:\n  sereno grants\n  sereno grants --revoke 2")]
    Grants {
        /// Take this grant back
        #[arg(long, value_name = "N")]
        revoke: Option<u32>,
        /// Take back your denial of this host
        #[arg(long, value_name = "HOST", conflicts_with = "revoke")]
        ask_again: Option<String>,
        /// List them as JSON
        #[arg(long, conflicts_with_all = ["revoke", "ask_again"])]
        json: bool,
    },
}

#[derive(Args)]
pub struct RunArgs {
    /// Features to work on at once [default: up to 4, of those that declare separate files]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub jobs: Option<u32>,
    /// Stop after this many features
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_features: Option<u32>,
    /// Stop this long after starting, such as 6h or 90m
    #[arg(long = "for", value_name = "SPAN", value_parser = clock::span)]
    pub span: Option<Duration>,
    /// Stop at this local time
    #[arg(long, value_name = "HH:MM", value_parser = clock::time_of_day)]
    pub until: Option<civil::Time>,
    /// Start at this local time
    #[arg(long, value_name = "HH:MM", value_parser = clock::time_of_day)]
    pub at: Option<civil::Time>,
    /// Stop once this much is spent
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub budget: Option<Usd>,
    /// Do not stop for a look after the project's first feature
    #[arg(long)]
    pub unattended: bool,
    /// Ask before each command and edit of an agent, unless it is of the kind `command`
    #[arg(long)]
    pub supervised: bool,
    /// If the project's checks already fail, have that fixed first
    #[arg(long)]
    pub mend: bool,
    /// While work is left, run again every day at the same time
    #[arg(long)]
    pub nightly: bool,
    /// Also show what the agents say and do
    #[arg(long, short)]
    pub verbose: bool,
}

names! {
    AnswerName for Answer { Once, Project, Deny }
}
