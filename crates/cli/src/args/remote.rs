//! The commands about other machines.

use clap::{Args, Subcommand, ValueEnum};

use super::Output;

#[derive(Subcommand)]
pub enum RemoteVerb {
    /// Add a machine, check it and say what it lacks; with only its name, check it again
    #[command(after_help = "Examples:
  sereno remote add box me@box
  sereno remote add wsl --command wsl --
  sereno remote add box")]
    Add(Addition),
    /// Forget a machine; nothing on it is changed
    #[command(after_help = "Example:\n  sereno remote remove box")]
    Remove {
        /// Its name
        name: String,
    },
    /// List the machines, and the projects that use each
    #[command(after_help = "Example:\n  sereno remote list")]
    List(Output),
    /// Have this repository's plans run on a machine
    #[command(after_help = "Examples:\n  sereno remote use box\n  sereno remote use --none")]
    Use {
        /// Its name
        #[arg(required_unless_present = "none")]
        name: Option<String>,
        /// Run them here again
        #[arg(long, conflicts_with = "name")]
        none: bool,
    },
    /// Have Sereno start when a machine boots, and resume its runs
    #[command(after_help = "Example:\n  sereno remote service box on")]
    Service {
        /// Its name
        name: String,
        /// Whether to
        state: Switch,
    },
}

#[derive(Args)]
pub struct Addition {
    /// What you want to call it
    pub name: String,
    /// What you would give to `ssh`, such as me@box or ssh://me@box:2222
    pub destination: Option<String>,
    /// In place of ssh, the rest of the line is a prefix that runs a program there
    #[arg(long, value_name = "WORD", num_args = 1.., allow_hyphen_values = true, conflicts_with = "destination")]
    pub command: Vec<String>,
    /// Install `sereno` there and have it start at boot, without asking
    #[arg(long)]
    pub yes: bool,
    /// Print JSON, and offer nothing
    #[arg(long)]
    pub json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}
