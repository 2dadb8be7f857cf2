//! The commands that lead to an approved plan.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use sereno_protocol::{Gate, Result};

use super::names;
use crate::project::{Project, client};
use crate::{demo, examples, inspect, planning};

#[derive(Subcommand)]
pub enum Verb {
    /// Build a sample project with recorded model answers; needs no key
    Demo,
    /// Read a PRD or a plan and change nothing
    #[command(after_help = "Example:\n  sereno inspect feature_list.json --json")]
    Inspect {
        /// A PRD or a plan
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Start a plan on a new work branch, and stop at its first gate
    #[command(after_help = "Examples:
  sereno new PRD.md
  sereno new PRD.md --in ~/code/tasks
  sereno new - < notes.txt")]
    New {
        /// A PRD or a plan; `-` reads stdin
        file: PathBuf,
        /// Use this folder, making it and its repository if need be
        #[arg(long = "in", value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Print the spec, or the plan with every command that it will run
    Show { gate: GateName },
    /// Have the planner write the document at the current gate again
    #[command(after_help = "Example:\n  sereno redraft --note \"Leave out e-mail reminders\"")]
    Redraft {
        /// The change that you want
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Pass a gate; an approved spec leads on to the plan
    Approve { gate: GateName },
    /// Keep real cases that no agent sees
    #[command(subcommand)]
    Example(ExampleVerb),
}

#[derive(Subcommand)]
pub enum ExampleVerb {
    /// Attach a command and its expected output to a requirement
    #[command(
        after_help = "Example:\n  sereno example add RF-2 --command \"python3 calc.py\" --input \"2 + 3\" --expect 5"
    )]
    Add {
        /// A requirement's id, or a feature's where the plan names no requirements
        requirement: String,
        /// Runs in the sandbox, on the work branch
        #[arg(long)]
        command: String,
        /// Given to the command on stdin
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        input: Option<String>,
        /// What the command must print
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        expect: String,
    },
    /// List the examples and how they came out
    List,
    /// Remove an example by its number
    Remove { number: u32 },
}

names! { GateName for Gate { Spec, Plan } }

pub fn carry_out(verb: Verb) -> Result<ExitCode> {
    match verb {
        Verb::Demo => demo::demo(client()?),
        Verb::Inspect { file, json } => inspect::inspect(&file, json),
        Verb::New { file, folder } => planning::new(client()?, &file, folder.as_deref()),
        Verb::Show { gate } => planning::show(&Project::here()?, gate.into()),
        Verb::Redraft { note } => planning::redraft(&Project::here()?, note),
        Verb::Approve { gate } => planning::approve(&Project::here()?, gate.into()),
        Verb::Example(verb) => examples::example(&Project::here()?, verb),
    }
    .map(|()| ExitCode::SUCCESS)
}
