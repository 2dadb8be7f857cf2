//! The commands that set up agents, keys and the sandbox.

use std::process::ExitCode;

use clap::Subcommand;
use sereno_protocol::{Provider, Result};

use super::names;
use crate::project::client;
use crate::settings;

#[derive(Subcommand)]
pub enum Verb {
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

names! { ProviderName for Provider { Anthropic, Openai, OpenaiCompatible } }

pub fn carry_out(verb: Verb) -> Result<ExitCode> {
    match verb {
        Verb::Agent(verb) => settings::agent(&client()?, verb),
        Verb::Key(verb) => settings::key(&client()?, verb),
        Verb::Sandbox { go_without, require } => {
            settings::sandbox(&client()?, (go_without || require).then_some(go_without))
        }
    }
    .map(|()| ExitCode::SUCCESS)
}
