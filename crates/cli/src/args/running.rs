//! The commands that start and steer a run.

use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Subcommand, value_parser};
use jiff::civil;
use sereno_protocol::{Answer, Result, Usd};

use super::names;
use crate::project::Project;
use crate::{clock, questions, run, status};

#[derive(Subcommand)]
pub enum Verb {
    /// Work through the plan, or join the current run, and wait for it to stop
    #[command(after_help = "Examples:
  sereno run
  sereno run --unattended --jobs 2 --for 6h --budget 20
  sereno run --unattended --at 23:00 --until 07:00

Ctrl-C leaves the run going; `sereno stop` stops it.")]
    Run(RunArgs),
    /// Show the plan and the run
    Status {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Pause the run; `run` resumes it
    Pause,
    /// Stop the run or the planner, keeping the work so far
    Stop,
    /// Give a blocked feature fresh attempts
    #[command(after_help = "Example:\n  sereno retry 4 --note \"Dates are ISO 8601\"")]
    Retry {
        id: String,
        /// Reaches its next agent
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Let the dependants of a feature with simulated work go ahead
    Release { id: String },
    /// List the open questions, or answer one
    #[command(after_help = "Examples:\n  sereno answer\n  sereno answer 2 once\n  sereno answer 3 project --only 1,2")]
    Answer {
        /// The question's number
        #[arg(requires = "answer")]
        question: Option<u32>,
        answer: Option<AnswerName>,
        /// Allow only these items of a batch, as numbered in the list
        #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "answer", value_parser = value_parser!(u32).range(1..))]
        only: Option<Vec<u32>>,
    },
    /// List what you have allowed in this project
    Grants {
        /// Take this grant back
        #[arg(long, value_name = "N")]
        revoke: Option<u32>,
    },
}

#[derive(Args)]
pub struct RunArgs {
    /// Features to work on at once [default: 1]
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
    /// Ask before each command and edit of the built-in agent
    #[arg(long)]
    pub supervised: bool,
    /// If the project's checks already fail, have that mended first
    #[arg(long)]
    pub mend: bool,
    /// While work is left, run again every day at the same time
    #[arg(long)]
    pub nightly: bool,
    /// Also show what the agents say and do
    #[arg(long, short)]
    pub verbose: bool,
}

names! { AnswerName for Answer { Once, Project, Deny } }

pub fn carry_out(verb: Verb) -> Result<ExitCode> {
    let project = &Project::here()?;
    match verb {
        Verb::Run(args) => return run::run(project, &args),
        Verb::Status { json } => status::status(project, json),
        Verb::Pause => run::pause(project),
        Verb::Stop => run::stop(project),
        Verb::Retry { id, note } => run::retry(project, &id, note),
        Verb::Release { id } => run::release(project, &id),
        Verb::Answer { question: Some(question), answer: Some(answer), only } => {
            questions::answer(project, question, answer.into(), only)
        }
        Verb::Answer { .. } => questions::list(project),
        Verb::Grants { revoke } => questions::grants(project, revoke),
    }
    .map(|()| ExitCode::SUCCESS)
}

fn dollars(text: &str) -> Result<Usd, &'static str> {
    let amount = text.trim_start_matches('$').parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
    amount.map(Usd).ok_or("give an amount of dollars above zero, such as 20 or 7.50")
}
