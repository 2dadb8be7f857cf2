//! The user's settings as clients see them. A stored key never travels to a client.

use std::fmt;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Failure, Role, Usd};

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
    pub run_hours: u32,
    pub run_budget: Usd,
    pub feature_budget: Usd,
    pub attempts: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct AgentView {
    pub name: String,
    /// The provider and model, or the command.
    pub description: String,
    pub roles: Vec<Role>,
    pub key: KeyState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum KeyState {
    NotNeeded,
    Missing,
    InKeychain,
    InEnvironment,
    /// Held in the executor's memory until it leaves.
    InMemory,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SandboxView {
    /// Why no sandbox can be had here, and how to mend that.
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

/// A built-in agent to write to `config.toml` and make the default for every role.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct AgentSetup {
    /// Also the name of its key.
    pub name: String,
    pub provider: Provider,
    pub base_url: Option<String>,
    pub model: String,
}

/// A key on its way to the keychain. It prints as `<key>`.
#[derive(Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct KeyText(pub String);

impl fmt::Debug for KeyText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<key>")
    }
}
