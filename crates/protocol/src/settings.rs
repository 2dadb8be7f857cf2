//! The user's settings as clients see them. A stored key never travels to a client.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use specta::Type;
use strum::{AsRefStr, Display, EnumString, VariantNames};

use crate::{Failure, Message, Pricing, ProjectId, Role, Usd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SettingsView {
    /// The path of `config.toml`.
    pub file: String,
    pub agents: Vec<AgentView>,
    /// What the first screen offers for each provider.
    pub suggestions: Vec<AgentSetup>,
    /// Every role has an agent, with its key where it needs one.
    pub ready: bool,
    pub sandbox: SandboxView,
    pub limits: LimitSettings,
    #[serde(default)]
    pub pricing: Pricing,
    /// The entries of `[effort]`.
    #[serde(default)]
    pub effort: BTreeMap<RoleSetting, Effort>,
    /// The percentage of a subscription's allowance that runs leave unused.
    #[serde(default)]
    pub subscription_reserve: u8,
    /// What all projects have cost in this calendar month.
    pub spent_this_month: Usd,
    pub webhooks: Vec<Webhook>,
    /// Agents may drive the user's Chromium.
    pub browser: bool,
    /// Runs have the `qa` agent use the product.
    #[serde(default)]
    pub qa: bool,
    #[serde(default)]
    pub mcp_servers: Vec<McpServerView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct McpServerView {
    pub name: String,
    /// Its address, or its command.
    pub description: String,
    /// None means all.
    pub roles: Option<Vec<Role>>,
    /// The state of its token, or with `logs_in` of its login.
    pub key: KeyState,
    /// It is reached over HTTP with no token, so it uses an OAuth login if there is one.
    pub logs_in: bool,
}

/// Where the user approves a login.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct McpLoginPage {
    pub address: String,
    /// An address on `localhost` that redirects there, for a client that may open no other.
    pub local_address: String,
}

/// A part of `config.toml` that has a form. With no `name`, the form adds one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SettingsTable {
    Agent {
        name: Option<String>,
    },
    McpServer {
        name: Option<String>,
    },
    /// One that takes its address from a variable.
    Webhook {
        name: Option<String>,
    },
    Limits,
    /// With no project, what every project gets.
    Sandbox {
        project: Option<ProjectId>,
    },
    Browser,
    LocalServers,
}

impl SettingsTable {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Agent { name } | Self::McpServer { name } | Self::Webhook { name } => name.as_deref(),
            _ => None,
        }
    }

    pub fn project(&self) -> Option<ProjectId> {
        if let Self::Sandbox { project } = self { *project } else { None }
    }
}

/// A `config.toml` or a `sereno.toml` that cannot be used as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct BrokenSettings {
    pub text: String,
    pub fault: Failure,
    /// Where repairing it will keep a copy.
    pub backup: String,
}

/// The text of fields, by their keys.
pub type FormValues = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SettingsForm {
    pub fields: Vec<FormField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FormField {
    /// Its key in the table, with a dot for one in an inner table. A few only select among the other fields.
    pub key: String,
    pub input: FieldInput,
    pub value: String,
    /// What applies while it is blank, if that can be written down.
    pub usual: String,
    /// A `Choice` whose value is not on offer has the first that is.
    pub choices: Vec<FieldChoice>,
    /// It is shown if all of these hold. Otherwise it counts as blank.
    pub shown_if: Vec<FieldCondition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FieldInput {
    Line,
    Lines,
    Choice,
    /// Any number of the choices, separated by a comma and a space.
    Choices,
    /// Sent as `SaveForm`'s `key`, and never read back.
    Secret,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FieldChoice {
    pub value: String,
    pub shown_if: Vec<FieldCondition>,
}

/// Holds if the earlier field with this key has one of these values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FieldCondition {
    pub key: String,
    pub among: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct LimitSettings {
    pub run_minutes: u32,
    pub run_budget: Usd,
    pub feature_budget: Usd,
    pub monthly_budget: Usd,
    pub attempts: u32,
    pub turns: u32,
    pub session_minutes: u32,
    pub stall_minutes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct AgentView {
    pub name: String,
    /// The provider and model, or the command.
    pub description: Message,
    #[serde(rename = "duties")]
    pub roles: Vec<RoleSetting>,
    pub key: KeyState,
    /// The name under which its key is stored.
    pub key_name: String,
    /// Who is billed, in a few words.
    pub billing: Message,
    /// How precisely a budget can be enforced on it, in a sentence.
    pub cap: Message,
    /// It uses its CLI's own login, which `TerminalUse::SignIn` runs.
    pub signs_in: bool,
}

/// A key of `[roles]`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type, AsRefStr, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RoleSetting {
    Default,
    Planner,
    Tester,
    Implementer,
    Reviewer,
    Security,
    Qa,
    /// Used while another agent has to wait for its provider.
    Fallback,
    /// Takes over from the implementer after a failed attempt.
    Retry,
    /// Implements the features that the plan rates as simple.
    Simple,
    /// Implements the features that the plan rates as complex.
    Complex,
}

impl RoleSetting {
    /// The entries that have an agent only if `[roles]` names one.
    pub const OPTIONAL: [Self; 4] = [Self::Fallback, Self::Retry, Self::Simple, Self::Complex];
}

/// How much a model thinks. Providers name their levels alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type, AsRefStr, EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Effort {
    /// Left to the model or the CLI.
    Auto,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl From<Role> for RoleSetting {
    fn from(role: Role) -> Self {
        match role {
            Role::Planner => Self::Planner,
            Role::Tester => Self::Tester,
            Role::Implementer => Self::Implementer,
            Role::Reviewer => Self::Reviewer,
            Role::Security => Self::Security,
            Role::Qa => Self::Qa,
        }
    }
}

/// An agent that is on this machine, ready to be adopted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FoundAgent {
    /// `name` is `claude`, `codex`, `opencode` or `gemini`.
    Cli { name: String, title: String, program: String },
    /// `setup` holds the first of its `models`.
    Server { title: Message, setup: AgentSetup, models: Vec<String> },
}

/// Its address is a secret, and never travels to a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Webhook {
    pub name: String,
    pub kind: WebhookKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WebhookKind {
    Slack,
    Discord,
    Ntfy,
    Json,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum KeyState {
    NotNeeded,
    Missing,
    InKeychain,
    /// In a file that `systemd-creds` has encrypted.
    Encrypted,
    InEnvironment,
    FromCommand,
    /// Held in the executor's memory until it exits.
    InMemory,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SandboxView {
    /// Why no sandbox is available here, and how to fix that.
    pub unavailable: Option<Failure>,
    /// The user has chosen to run without one.
    pub waived: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Anthropic,
    Openai,
    OpenaiCompatible,
}

/// A built-in agent to write to `config.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct AgentSetup {
    /// Also the name of its key.
    pub name: String,
    pub provider: Provider,
    pub base_url: Option<String>,
    pub model: String,
}

/// A key or a webhook's address, on its way to the keychain. It prints as `<key>`.
#[derive(Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct KeyText(pub String);

impl fmt::Debug for KeyText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<key>")
    }
}
