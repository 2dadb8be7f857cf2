//! The commands that set up agents, keys, the sandbox, limits, prices and webhooks.

use clap::{Args, Subcommand, value_parser};
use sereno_protocol::{Effort, Provider, RoleSetting, Usd, WebhookKind};

use super::values::{dollars, minutes, rate, token_count};
use super::{Output, names};

#[derive(Subcommand)]
pub enum Verb {
    /// Find, add and choose agents, or sign in to one
    #[command(subcommand, after_help = "Example:\n  sereno agent find")]
    Agent(AgentVerb),
    /// Let agents drive a browser, or sign in to sites for them
    #[command(subcommand, after_help = "Example:\n  sereno browser on")]
    Browser(BrowserVerb),
    /// Log in to an MCP server over HTTP, or out of it
    #[command(subcommand, after_help = "Example:\n  sereno mcp login tracker")]
    Mcp(McpVerb),
    /// Store or remove a provider's key
    #[command(subcommand, after_help = "Example:\n  sereno key set anthropic")]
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
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show the limits that runs start with, or set them
    #[command(after_help = "Examples:\n  sereno limits\n  sereno limits --run 6h --budget 40 --monthly-budget 300")]
    Limits(LimitArgs),
    /// Show what the models in use cost, or give one a price
    #[command(subcommand, after_help = "Example:\n  sereno price list")]
    Price(PriceVerb),
    /// Have Slack, Discord, ntfy or your own server told about features, questions and the end of a run
    #[command(subcommand, after_help = "Example:\n  sereno webhook add phone --kind ntfy")]
    Webhook(WebhookVerb),
}

#[derive(Subcommand)]
pub enum AgentVerb {
    /// Look for installed agent CLIs and local model servers
    #[command(after_help = "Example:\n  sereno agent find")]
    Find(Output),
    /// List the agents, their roles, who is billed and how exact their cap is
    #[command(after_help = "Example:\n  sereno agent list --json")]
    List(Output),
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
        /// The agent's name
        #[arg(required_unless_present = "none")]
        name: Option<String>,
        /// The role, or one of the stand-ins such as `fallback`
        #[arg(long = "for", value_name = "ROLE", default_value = "default")]
        duty: RoleName,
        /// Take the role's own agent away
        #[arg(long, conflicts_with = "name")]
        none: bool,
    },
    /// Show how much models think, or set it for every role or for one
    #[command(after_help = "Examples:
  sereno agent effort
  sereno agent effort low --for tester
  sereno agent effort --none --for tester")]
    Effort {
        /// With `auto`, the model or the CLI decides
        level: Option<EffortName>,
        /// The role, or the kind of feature
        #[arg(long = "for", value_name = "ROLE", default_value = "default")]
        duty: RoleName,
        /// Go back to the default
        #[arg(long, conflicts_with = "level")]
        none: bool,
    },
    /// Run an agent CLI's own login, once, in the sandbox
    #[command(after_help = "Example:\n  sereno agent login claude")]
    Login {
        /// The agent's name
        name: String,
    },
}

#[derive(Args)]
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
pub enum McpVerb {
    /// Log in with OAuth in your browser, and store the login in the keychain
    #[command(after_help = "Example:\n  sereno mcp login tracker")]
    Login {
        /// The server's name in config.toml
        name: String,
        /// Keep it only until the background process ends, 10 minutes after its last run or client
        #[arg(long)]
        in_memory: bool,
    },
    /// Remove a stored login
    #[command(after_help = "Example:\n  sereno mcp logout tracker")]
    Logout {
        /// The server's name in config.toml
        name: String,
    },
}

#[derive(Subcommand)]
pub enum KeyVerb {
    /// Store a key in the keychain, from a hidden prompt or from stdin
    #[command(after_help = "Examples:\n  sereno key set anthropic\n  pass show anthropic | sereno key set anthropic")]
    Set {
        /// The agent's name
        name: String,
        /// Keep it only until the background process ends, 10 minutes after its last run or client
        #[arg(long)]
        in_memory: bool,
    },
    /// Remove a stored key
    #[command(after_help = "Example:\n  sereno key remove anthropic")]
    Remove {
        /// The agent's name
        name: String,
    },
}

#[derive(Args)]
pub struct LimitArgs {
    /// How long a run may last
    #[arg(long, value_name = "SPAN", value_parser = minutes)]
    pub run: Option<u32>,
    /// What a run may cost
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub budget: Option<Usd>,
    /// What a feature may cost
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub feature_budget: Option<Usd>,
    /// What all projects may cost in a calendar month
    #[arg(long, value_name = "USD", value_parser = dollars)]
    pub monthly_budget: Option<Usd>,
    /// How often a feature may fail before it is blocked
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub attempts: Option<u32>,
    /// How many answers a session may ask its model for
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub turns: Option<u32>,
    /// How long a session may last
    #[arg(long, value_name = "SPAN", value_parser = minutes)]
    pub session: Option<u32>,
    /// How long an agent may go on without changing a file
    #[arg(long, value_name = "SPAN", value_parser = minutes)]
    pub stall: Option<u32>,
    /// How many tokens a run may use of models that have no price
    #[arg(long, value_name = "N", value_parser = token_count)]
    pub unpriced_tokens: Option<u64>,
    /// What share of a subscription's allowance runs leave for you
    #[arg(long, value_name = "PERCENT", value_parser = value_parser!(u8).range(..100))]
    pub subscription_reserve: Option<u8>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum PriceVerb {
    /// List each agent's model with its price, and your other prices
    #[command(after_help = "Example:\n  sereno price list --json")]
    List(Output),
    /// Give a model a price, in US dollars for a million tokens
    #[command(after_help = "Example:\n  sereno price set my-model --input 3 --output 15 --cache-read 0.3")]
    Set {
        /// The model's name, or that of an agent that names no model
        model: String,
        /// For input
        #[arg(long, value_name = "USD", value_parser = rate)]
        input: Usd,
        /// For output, thinking included
        #[arg(long, value_name = "USD", value_parser = rate)]
        output: Usd,
        /// For input that is read from the cache
        #[arg(long, value_name = "USD", value_parser = rate)]
        cache_read: Option<Usd>,
        /// For input that is written to the cache
        #[arg(long, value_name = "USD", value_parser = rate)]
        cache_write: Option<Usd>,
    },
    /// Remove a price that you gave
    #[command(after_help = "Example:\n  sereno price remove my-model")]
    Remove {
        /// The name that the price has
        model: String,
    },
}

#[derive(Subcommand)]
pub enum WebhookVerb {
    /// Store a webhook's address in the keychain, from a hidden prompt or from stdin
    #[command(after_help = "Examples:
  sereno webhook add phone --kind ntfy
  pass show slack-hook | sereno webhook add team --kind slack")]
    Add {
        /// A name of your choice
        name: String,
        /// The form that its messages take
        #[arg(long)]
        kind: WebhookKindName,
    },
    /// Remove a webhook and its address
    #[command(after_help = "Example:\n  sereno webhook remove phone")]
    Remove {
        /// The webhook's name
        name: String,
    },
    /// List the webhooks
    #[command(after_help = "Example:\n  sereno webhook list --json")]
    List(Output),
    /// Send a webhook a message
    #[command(after_help = "Example:\n  sereno webhook test phone")]
    Test {
        /// The webhook's name
        name: String,
    },
}

names! {
    WebhookKindName for WebhookKind { Slack, Discord, Ntfy, Json }
    EffortName for Effort { Auto, Low, Medium, High, Xhigh, Max }
    ProviderName for Provider { Anthropic, Openai, OpenaiCompatible }
    RoleName for RoleSetting { Default, Planner, Tester, Implementer, Reviewer, Security, Qa, Fallback, Retry, Simple, Complex }
}
