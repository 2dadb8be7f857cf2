//! The commands that lead to an approved plan, and those that need none.

use std::path::PathBuf;

use clap::{Args, Subcommand, value_parser};
use sereno_protocol::{Gate, LoopBrief};

use super::running::RunArgs;
use super::values::numbered_answer;
use super::{Output, names};

#[derive(Subcommand)]
pub enum Verb {
    /// Build a sample project with recorded model answers; needs no key
    #[command(after_help = "Example:\n  sereno demo")]
    Demo,
    /// Read a PRD or a plan and change nothing
    #[command(after_help = "Example:\n  sereno inspect feature_list.json --json")]
    Inspect {
        /// A PRD or a plan, as a file or a folder
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// This is the process that a PDF may crash
        #[arg(long, hide = true)]
        trial: bool,
    },
    /// Start a plan on a branch of its own, and stop for your approval
    #[command(after_help = "Examples:
  sereno new PRD.md --web
  sereno new PRD.md --in ~/code/tasks
  sereno new - < notes.txt")]
    New {
        /// A PRD or a plan, as a file or a folder; `-` reads stdin
        file: PathBuf,
        /// Use this folder, making it and its repository if need be
        #[arg(long = "in", value_name = "DIR")]
        folder: Option<PathBuf>,
        /// Let the planner read the web, this once, while it writes the spec
        #[arg(long)]
        web: bool,
        #[command(flatten)]
        output: Output,
    },
    /// Print the spec, the plan with every command that it will run, or what the planner found in the repository
    #[command(after_help = "Examples:\n  sereno show spec\n  sereno show plan --json")]
    Show {
        /// What to print
        document: Document,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Have the planner write the spec or plan that awaits your approval again
    #[command(after_help = "Example:\n  sereno redraft --note \"Leave out e-mail reminders\"")]
    Redraft {
        /// The change that you want
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
        /// Let the planner read the web, this once, if it is the spec that it writes
        #[arg(long)]
        web: bool,
        #[command(flatten)]
        output: Output,
    },
    /// List the planner's questions on the spec, or answer them
    #[command(after_help = "Examples:
  sereno clarify
  sereno clarify --suggested
  sereno clarify --answer 2=\"Only the owner may delete it\"")]
    Clarify {
        /// Answer question N; those that you leave out take their suggestions
        #[arg(long, value_name = "N=TEXT", value_parser = numbered_answer)]
        answer: Vec<(usize, String)>,
        /// Take every suggested answer
        #[arg(long)]
        suggested: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Have the planner split a feature that is too big for one session
    #[command(after_help = "Example:\n  sereno split 4")]
    Split {
        /// The feature's id
        id: String,
        #[command(flatten)]
        output: Output,
    },
    /// Approve the spec or the plan; an approved spec leads on to the plan
    #[command(after_help = "Examples:\n  sereno approve spec\n  sereno approve plan")]
    Approve {
        /// What to approve
        gate: GateName,
        #[command(flatten)]
        output: Output,
    },
    /// Show each requirement as met, simulated or missing, and each measurable target
    #[command(after_help = "Examples:\n  sereno validate\n  sereno validate --close RF-3 RF-7")]
    Validate {
        /// Add a feature for what each of these requirements lacks
        #[arg(long, value_name = "REQUIREMENT", num_args = 1..)]
        close: Vec<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Make one small change, with the usual proof and with no spec or plan
    #[command(after_help = "Example:\n  sereno task \"Show prices with two decimals\"")]
    Task {
        /// The change that you want
        text: String,
        #[command(flatten)]
        args: TaskArgs,
    },
    /// Reproduce each bug of a list or an issue in a failing test, then fix it
    #[command(after_help = "Examples:\n  sereno fix bugs.md\n  gh issue view 12 | sereno fix - --unattended")]
    Fix {
        /// The bugs, in any wording; `-` reads stdin
        file: PathBuf,
        #[command(flatten)]
        args: TaskArgs,
    },
    /// Repeat a prompt in fresh sessions, committing each change that passes the checks and a review
    #[command(after_help = "Examples:
  sereno loop --template > harden.md
  sereno loop harden.md --completion-promise HARDENED --max-iterations 10 --unattended")]
    Loop {
        /// The prompt; `-` reads stdin
        #[arg(required_unless_present = "template")]
        file: Option<PathBuf>,
        /// End once an agent's final message has this on a line of its own, with the checks green
        #[arg(long, value_name = "TEXT")]
        completion_promise: Option<String>,
        /// End after this many iterations
        #[arg(long, value_name = "N", default_value_t = LoopBrief::USUAL_ITERATIONS)]
        #[arg(value_parser = value_parser!(u32).range(1..))]
        max_iterations: u32,
        /// Print a prompt file to start from
        #[arg(long, exclusive = true)]
        template: bool,
        #[command(flatten)]
        args: TaskArgs,
    },
    /// Keep real cases that no agent sees
    #[command(subcommand, after_help = "Example:\n  sereno example list")]
    Example(ExampleVerb),
}

#[derive(Args)]
#[command(mut_arg("unattended", |arg| arg.help("Confirm the commands that it will run, and do not stop for a first look")))]
#[command(mut_arg("nightly", |arg| arg.hide(true)))]
pub struct TaskArgs {
    #[command(flatten)]
    pub run: RunArgs,
    /// Print JSON, and ask nothing
    #[arg(long)]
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
        /// Runs in the sandbox, on Sereno's branch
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
    #[command(after_help = "Example:\n  sereno example list --json")]
    List(Output),
    /// Remove an example by its number
    #[command(after_help = "Example:\n  sereno example remove 2")]
    Remove {
        /// As `example list` shows it
        number: u32,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Document {
    Spec,
    Plan,
    Discovery,
}

names! { GateName for Gate { Spec, Plan } }
