//! Which entry of the keychain an agent or an MCP server uses, and where that key is sent.

use sereno_protocol::{Provider, SettingsTable};

use super::Config;
use super::agent::{AgentConfig, CliKind};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredKey {
    /// Its name in the keychain.
    pub name: String,
    /// Equal for two settings only if they send the key to the same server.
    pub recipient: String,
}

impl StoredKey {
    /// None if it takes no key from the keychain.
    pub fn of(config: &Config, table: &SettingsTable) -> Option<Self> {
        match table {
            SettingsTable::Agent { name: Some(name) } => Self::of_agent(name, config.agents.get(name)?),
            SettingsTable::McpServer { name: Some(name) } => {
                let server = config.mcp.get(name).filter(|server| server.key_env.is_none())?;
                Some(Self {
                    name: server.key_name.clone()?,
                    recipient: server.url.as_ref()?.origin().ascii_serialization(),
                })
            }
            _ => None,
        }
    }

    fn of_agent(name: &str, agent: &AgentConfig) -> Option<Self> {
        let cloud = agent.cloud();
        let (key, key_env, base_url, provider) = match agent {
            AgentConfig::Builtin { key, key_env, base_url, provider, .. } => (key, key_env, base_url, Some(*provider)),
            // Gemini CLI uses a key under its own name if it has no login.
            AgentConfig::Cli(cli) if cli.key.is_some() || cloud.is_some() || cli.kind == CliKind::Acp => {
                let provider = match cli.kind {
                    CliKind::Claude => Some(Provider::Anthropic),
                    CliKind::Codex => Some(Provider::Openai),
                    CliKind::Acp => None,
                };
                (&cli.key, &cli.key_env, &cli.base_url, provider)
            }
            _ => return None,
        };
        let is_stored = key_env.is_none() && cloud.is_none_or(|cloud| cloud.key_command.is_none());
        let vendor = || format!("{provider:?} {:?}", cloud.map(|cloud| cloud.project.is_some()));
        let recipient = base_url.clone().unwrap_or_else(vendor);
        is_stored.then(|| Self { name: key.as_deref().unwrap_or(name).to_owned(), recipient })
    }

    /// Whether an agent or a server other than `table` uses the key with this name.
    pub fn has_other_user(config: &Config, key_name: &str, table: &SettingsTable) -> bool {
        Self::of_others(config, table).any(|key| key.name == key_name)
    }

    /// Whether an agent or a server other than `table` sends the key with this name to another server.
    pub fn goes_elsewhere(&self, config: &Config, table: &SettingsTable) -> bool {
        Self::of_others(config, table).any(|key| key.name == self.name && key.recipient != self.recipient)
    }

    fn of_others(config: &Config, table: &SettingsTable) -> impl Iterator<Item = Self> {
        let agents = config.agents.keys().map(|name| SettingsTable::Agent { name: Some(name.clone()) });
        let servers = config.mcp.keys().map(|name| SettingsTable::McpServer { name: Some(name.clone()) });
        agents.chain(servers).filter(move |other| other != table).filter_map(|other| Self::of(config, &other))
    }
}

/// The name that a table's key gets if the user chooses none.
pub fn usual_key_name(table: &SettingsTable) -> Option<String> {
    match table {
        SettingsTable::Agent { name } => name.clone(),
        SettingsTable::McpServer { name } => Some(format!("mcp-{}", name.as_ref()?)),
        _ => None,
    }
}
