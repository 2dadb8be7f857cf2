//! The user's `config.toml`.

mod agent;
mod cloud;
mod edit;
mod form;
mod grants;
mod integrations;
mod limits;
mod moved;
mod prices;
mod remotes;
mod repair;
mod roles;
mod setup;
mod source;
mod stored_key;
mod value;

use std::collections::BTreeMap;
use std::path::Path;

use agent::AgentTable;
use serde::Deserialize;
use sereno_protocol::{AgentSetup, Effort, Price, Provider, Result, Role, RoleSetting};
use source::{Source, key_in_file};
use toml::Spanned;
use value::expand_home;

use crate::messages::{ConfigError, HostError, InvalidValue};

pub use agent::*;
pub use cloud::CloudConfig;
pub use edit::{set_effort, set_role_agent, waive_sandbox};
pub use form::{Edit, Form, at_field};
pub use grants::Grants;
pub use integrations::*;
pub use limits::{Limits, set_limits, set_reserve, set_token_cap};
pub use moved::{move_project_settings, real_path};
pub use prices::set_price;
pub use remotes::{EXTEND_PATH, RemoteConfig, remove_remote, set_remote, shell_quote};
pub use repair::{Repair, broken_settings, repair_settings};
pub use roles::remove_agent;
pub use setup::*;
pub use stored_key::{StoredKey, usual_key_name};
pub use value::parse_span;
pub(crate) use value::web_url;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Where to look for model servers, in place of the usual ports.
    #[serde(deserialize_with = "value::base_urls")]
    pub local_servers: Option<Vec<String>>,
    /// Each moves to `agents` once it is checked.
    #[serde(rename = "agents")]
    agent_tables: BTreeMap<Spanned<String>, AgentTable>,
    #[serde(skip)]
    pub agents: BTreeMap<String, AgentConfig>,
    roles: BTreeMap<Spanned<String>, String>,
    pub effort: BTreeMap<RoleSetting, Effort>,
    sandbox: Grants,
    projects: BTreeMap<Spanned<String>, Grants>,
    pub limits: Limits,
    /// The file sets `unpriced_tokens`, so the user has chosen that cap.
    #[serde(skip)]
    pub has_token_cap: bool,
    pub prices: BTreeMap<String, Price>,
    pub webhooks: BTreeMap<String, WebhookConfig>,
    pub mcp: BTreeMap<String, McpConfig>,
    pub remotes: BTreeMap<String, RemoteConfig>,
    pub browser: BrowserConfig,
    pub qa: QaConfig,
    #[serde(skip)]
    text: String,
}

impl Config {
    /// A missing file gives the defaults.
    pub fn load(file: &Path) -> Result<Self> {
        Self::parse(&Source::read(file)?)
    }

    fn parse(source: &Source) -> Result<Self> {
        let document = source.document()?;
        if let Some(span) = key_in_file(document.as_table()) {
            return Err(source.error_at(span, ConfigError::KeyInFile));
        }
        let mut config = Self { text: source.text.clone(), ..source.parse()? };
        config.has_token_cap = document.get("limits").is_some_and(|limits| limits.get("unpriced_tokens").is_some());
        if let Some((model, _)) = config.prices.iter().find(|(_, price)| !price.is_valid()) {
            let span = document["prices"][model].span().unwrap_or_default();
            return Err(source.error_at(span, InvalidValue::ExpectedPrice));
        }
        for (name, table) in std::mem::take(&mut config.agent_tables) {
            let agent = name.get_ref();
            let fields = document["agents"][agent].as_table_like().into_iter().flat_map(|table| table.iter());
            let read = table.read(fields.map(|(field, _)| field));
            let invalid = |problem| source.error_at(name.span(), ConfigError::InvalidAgent { agent, problem });
            let mut settings = read.map_err(invalid)?;
            prices::apply(&config.prices, agent, &mut settings);
            config.agents.insert(agent.clone(), settings);
        }
        for (name, server) in &mut config.mcp {
            let span = document["mcp"][name].span().unwrap_or_default();
            server.check().map_err(|problem| source.error_at(span, problem))?;
        }
        for (name, remote) in &config.remotes {
            let span = document["remotes"][name].span().unwrap_or_default();
            remote.check(name).map_err(|problem| source.error_at(span, problem))?;
        }
        for (key, agent) in &config.roles {
            let role = key.get_ref();
            let roles = <RoleSetting as strum::VariantNames>::VARIANTS;
            if !roles.contains(&role.as_str()) {
                return Err(source.error_at(key.span(), ConfigError::UnknownRole { role, roles }));
            }
            if !config.agents.contains_key(agent) {
                return Err(source.error_at(key.span(), ConfigError::UnknownAgent { role, agent }));
            }
        }
        if config.effort.contains_key(&RoleSetting::Fallback) {
            let span = document["effort"][RoleSetting::Fallback.as_ref()].span().unwrap_or_default();
            return Err(source.error_at(span, ConfigError::FallbackEffort));
        }
        for (root, grants) in &config.projects {
            if grants.allow_unconfined.is_some() {
                return Err(source.error_at(root.span(), ConfigError::MisplacedUnconfined));
            }
            if !expand_home(root.get_ref()).is_absolute() {
                return Err(source.error_at(root.span(), InvalidValue::ExpectedFullPath));
            }
        }
        Ok(config)
    }

    /// The role's own agent, else the reviewer's for security and `qa`, else the default, else the only one.
    ///
    /// With none at all it is `anthropic`, since the app of release 0.1.0 stored that key and no agent. Without the
    /// key, the user is to see the error of [`Self::require_agent`] instead.
    pub fn agent_for(&self, role: Role) -> Result<(String, AgentConfig)> {
        let name = match (self.chosen_for(role), self.agents.keys().collect::<Vec<_>>().as_slice()) {
            (Some(name), _) | (None, &[name]) => name,
            (None, []) => {
                let AgentSetup { name, provider, base_url, model } = setup::suggestion(Provider::Anthropic);
                let agent = AgentConfig::Builtin {
                    provider,
                    base_url,
                    model,
                    small_model: None,
                    key: None,
                    key_env: None,
                    cloud: None,
                    flex: None,
                    price: None,
                    small_price: None,
                };
                return Ok((name, agent));
            }
            (None, _) => return Err(HostError::NoAgentForRole { role }.into()),
        };
        Ok((name.clone(), self.agents[name].clone()))
    }

    pub fn require_agent(&self) -> Result<()> {
        if self.agents.is_empty() { Err(HostError::NoAgent.into()) } else { Ok(()) }
    }

    /// The name of the agent that `[roles]` gives this role, directly or by default.
    pub fn chosen_for(&self, role: Role) -> Option<&String> {
        let fallback = if matches!(role, Role::Security | Role::Qa) { Role::Reviewer } else { role };
        [role.into(), fallback.into(), RoleSetting::Default].iter().find_map(|entry| self.roles.get(entry.as_ref()))
    }

    /// Whether this looks like a half-saved copy of `whole`: a prefix of its text, with an agent or part of one
    /// missing. An empty or missing file counts as a prefix.
    pub fn is_cut_short_of(&self, whole: &Self) -> bool {
        whole.text.starts_with(self.text.trim_end()) && self.agents != whole.agents
    }

    /// The agent that `[roles]` names for exactly this entry, with no fallback to the default.
    pub fn assigned(&self, setting: RoleSetting) -> Option<(String, AgentConfig)> {
        let name = self.roles.get(setting.as_ref())?;
        Some((name.clone(), self.agents.get(name)?.clone()))
    }

    /// `[sandbox]` together with this project's own table.
    pub fn grants_for(&self, project_root: &Path) -> Grants {
        self.tables_of(project_root).fold(self.sandbox.clone(), |all, (_, more)| all.with(more))
    }

    /// Each with its key, since a path can be spelled in several ways.
    fn tables_of(&self, project_root: &Path) -> impl Iterator<Item = (&str, &Grants)> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let tables = self.projects.iter().map(|(root, grants)| (root.get_ref().as_str(), grants));
        tables.filter(move |(root, _)| real(&expand_home(root)) == real(project_root))
    }

    /// Whether the user has chosen to run without a sandbox when none is available.
    pub fn sandbox_waived(&self) -> bool {
        self.sandbox.allow_unconfined.unwrap_or(false)
    }
}
