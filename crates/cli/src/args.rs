//! The command line. The comments here are its help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use jiff::civil;
use sereno_protocol::{Answer, Gate, Provider, Usd};

use crate::clock;

/// Coding agents build your PRD overnight, one proven commit a feature
#[derive(Parser)]
#[command(name = "sereno", version)]
#[command(after_help = "Examples:
  sereno demo                  See the whole flow, with no key
  sereno new PRD.md            Have a spec written, then read it
  sereno approve spec          Have a plan written, then read it
  sereno approve plan
  sereno run --unattended --until 07:00 --budget 20
  sereno report                In the morning
  sereno accept

Exit status: 0 done, 1 error, 2 wrong usage, 3 `run` stopped with work left")]
pub struct Cli {
    #[command(subcommand)]
    pub verb: Verb,
}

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
    #[command(flatten)]
    InProject(InProject),
    /// List or add agents
    #[command(subcommand)]
    Agent(AgentVerb),
    /// Store or remove a provider's key
    #[command(subcommand)]
    Key(KeyVerb),
    /// Show whether agents are confined, or choose to go without where they cannot be
    Sandbox {
        /// Let runs start where no sandbox can be had
        #[arg(long, conflicts_with = "require")]
        go_without: bool,
        /// Take that choice back
        #[arg(long)]
        require: bool,
    },
    /// Run the executor in the foreground; other commands start it on their own
    Serve {
        #[arg(long, hide = true)]
        detached: bool,
        /// Leave after this long with no run and no client
        #[arg(long, value_name = "SPAN", default_value = "10m", value_parser = clock::span)]
        linger: Duration,
    },
    /// Stop all work and end the executor
    Shutdown,
}

/// What is done to the repository that holds the current folder.
#[derive(Subcommand)]
pub enum InProject {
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
    /// Also show what the agents say and do
    #[arg(long, short)]
    pub verbose: bool,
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

#[derive(Subcommand)]
pub enum AgentVerb {
    /// List the agents, their roles and whether they have a key
    List,
    /// Add a built-in agent and make it the default for every role
    #[command(after_help = "Examples:
  sereno agent add anthropic --provider anthropic
  sereno agent add local --provider openai-compatible --base-url http://127.0.0.1:8080/v1 --model some-model")]
    Add {
        /// Also the name of its key
        name: String,
        #[arg(long)]
        provider: ProviderName,
        /// The provider's suggested model, if left out
        #[arg(long, required_if_eq("provider", "openai-compatible"))]
        model: Option<String>,
        /// The server's address
        #[arg(long, value_name = "URL", required_if_eq("provider", "openai-compatible"))]
        base_url: Option<String>,
    },
}

#[derive(Subcommand)]
pub enum KeyVerb {
    /// Store a key in the keychain, from a hidden prompt or from stdin
    #[command(after_help = "Examples:\n  sereno key set anthropic\n  pass show anthropic | sereno key set anthropic")]
    Set {
        /// The agent's name
        name: String,
        /// Keep it only until the executor leaves, 10 minutes after its last run or client
        #[arg(long)]
        in_memory: bool,
    },
    /// Remove a stored key
    Remove { name: String },
}

/// Gives a protocol enum a twin that clap can parse.
macro_rules! names {
    ($($twin:ident for $of:ident { $($variant:ident),* })*) => {$(
        #[derive(Clone, Copy, ValueEnum)]
        pub enum $twin { $($variant),* }

        impl From<$twin> for $of {
            fn from(name: $twin) -> Self {
                match name { $($twin::$variant => Self::$variant),* }
            }
        }
    )*};
}

names! {
    GateName for Gate { Spec, Plan }
    AnswerName for Answer { Once, Project, Deny }
    ProviderName for Provider { Anthropic, Openai, OpenaiCompatible }
}

fn dollars(text: &str) -> Result<Usd, &'static str> {
    let amount = text.trim_start_matches('$').parse().ok().filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
    amount.map(Usd).ok_or("give an amount of dollars above zero, such as 20 or 7.50")
}
