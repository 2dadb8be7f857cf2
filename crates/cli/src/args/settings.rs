//! The commands that set up agents, keys and the sandbox.

use std::process::ExitCode;

use clap::Subcommand;
use sereno_protocol::{Duty, Provider, Result};

use super::names;
use crate::project::client;
use crate::{agents, settings};

#[derive(Subcommand)]
pub enum Verb {
    /// Find, add and choose agents, or sign in to one
    #[command(subcommand)]
    Agent(AgentVerb),
    /// Let agents drive a browser, or sign in to sites for them
    #[command(subcommand)]
    Browser(BrowserVerb),
    /// Store or remove a provider's key
    #[command(subcommand)]
    Key(KeyVerb),
    /// Show whether agents are confined, or choose to go without where they cannot be
    #[command(after_help = "Example:\n  sereno sandbox --go-without")]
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
    /// Look for installed agent CLIs and local model servers
    #[command(after_help = "Example:\n  sereno agent find")]
    Find {
        #[arg(long)]
        json: bool,
    },
    /// List the agents, their roles, who is billed and how exact their cap is
    #[command(after_help = "Example:\n  sereno agent list --json")]
    List {
        #[arg(long)]
        json: bool,
    },
    /// Add an agent and make it the default for every role
    #[command(after_help = "Examples:
  sereno agent add claude                 What `agent find` found, with its own login
  sereno agent add codex --with-key
  sereno agent add anthropic --provider anthropic
  sereno agent add local --provider openai-compatible --base-url http://127.0.0.1:8080/v1 --model some-model")]
    Add(Addition),
    /// Choose the agent for every role, or for one. A run takes it from its next session
    #[command(after_help = "Examples:
  sereno agent use claude
  sereno agent use codex --for reviewer
  sereno agent use --none --for reviewer")]
    Use {
        #[arg(required_unless_present = "none")]
        name: Option<String>,
        #[arg(long = "for", value_name = "DUTY", default_value = "default")]
        duty: DutyName,
        /// Take the duty's own agent away
        #[arg(long, conflicts_with = "name")]
        none: bool,
    },
    /// Run an agent CLI's own login, once, in the sandbox
    #[command(after_help = "Example:\n  sereno agent login claude")]
    Login { name: String },
}

#[derive(clap::Args)]
pub struct Addition {
    /// A name that `agent find` shows, or with --provider any name. Also the name of its key
    pub name: String,
    /// Makes it the built-in agent, talking to this provider
    #[arg(long)]
    pub provider: Option<ProviderName>,
    /// The agent's or the provider's usual model, if left out
    #[arg(long, required_if_eq("provider", "openai-compatible"))]
    pub model: Option<String>,
    /// The server's address
    #[arg(long, value_name = "URL", requires = "provider", required_if_eq("provider", "openai-compatible"))]
    pub base_url: Option<String>,
    /// Have an agent CLI use an API key, not its own login
    #[arg(long, conflicts_with = "provider")]
    pub with_key: bool,
}

#[derive(Subcommand)]
pub enum BrowserVerb {
    /// Give agents a headless Chromium, inside the sandbox
    #[command(after_help = "Example:\n  sereno browser on")]
    On,
    /// Take it away again
    #[command(after_help = "Example:\n  sereno browser off")]
    Off,
    /// Open Chromium on this project's profile, to sign in to the sites that agents need
    #[command(after_help = "Example:\n  sereno browser login")]
    Login,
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
    #[command(after_help = "Example:\n  sereno key remove anthropic")]
    Remove { name: String },
}

names! {
    ProviderName for Provider { Anthropic, Openai, OpenaiCompatible }
    DutyName for Duty { Default, Planner, Tester, Implementer, Reviewer, Security, Fallback, Retry }
}

pub fn carry_out(verb: Verb) -> Result<ExitCode> {
    match verb {
        Verb::Agent(verb) => agents::carry_out(&client()?, verb),
        Verb::Browser(verb) => settings::browser(verb),
        Verb::Key(verb) => settings::key(&client()?, verb),
        Verb::Sandbox { go_without, require } => {
            settings::sandbox(&client()?, (go_without || require).then_some(go_without))
        }
    }
    .map(|()| ExitCode::SUCCESS)
}
