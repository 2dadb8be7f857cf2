//! The user's `config.toml`.

mod agent;
mod edit;
mod grants;
mod limits;
mod moved;
mod setup;
mod size;
mod source;
mod tools;
mod webhooks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use agent::{AgentTable, BaseUrl};
use grants::GrantsTable;
use serde::Deserialize;
use sereno_protocol::{AgentSetup, Failure, Provider, Result, Role, RoleSetting};
use source::Source;
use toml::Spanned;

use crate::messages::{ConfigError, ConfigFailure, Hint};

pub use agent::*;
pub use edit::{set_role_agent, waive_sandbox};
pub use grants::Grants;
pub use limits::{Limits, parse_span, set_limits};
pub use moved::{move_project_settings, real_path};
pub use setup::*;
pub use tools::*;
pub use webhooks::*;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub agents: BTreeMap<String, AgentConfig>,
    pub limits: Limits,
    pub webhooks: BTreeMap<String, WebhookConfig>,
    pub mcp: BTreeMap<String, McpConfig>,
    pub browser: BrowserConfig,
    /// Where to look for model servers, in place of the usual ports.
    pub local_servers: Option<Vec<String>>,
    roles: BTreeMap<RoleSetting, String>,
    sandbox: Grants,
    projects: Vec<(PathBuf, Grants)>,
    allow_unconfined: bool,
    text: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Tables {
    local_servers: Option<Vec<BaseUrl>>,
    agents: BTreeMap<Spanned<String>, AgentTable>,
    roles: BTreeMap<Spanned<String>, String>,
    sandbox: GrantsTable,
    projects: BTreeMap<Spanned<String>, GrantsTable>,
    limits: Limits,
    webhooks: BTreeMap<String, WebhookConfig>,
    mcp: BTreeMap<String, McpConfig>,
    browser: BrowserConfig,
}

impl Config {
    /// A missing file gives the defaults.
    pub fn load(file: &Path) -> Result<Self> {
        Self::parse(&Source::read(file)?)
    }

    fn parse(source: &Source) -> Result<Self> {
        let tables: Tables = source.parse()?;
        let allow_unconfined = tables.sandbox.allow_unconfined.unwrap_or(false);
        let mut config = Self {
            local_servers: tables.local_servers.map(|all| all.into_iter().map(|url| url.0).collect()),
            limits: tables.limits,
            webhooks: tables.webhooks,
            mcp: tables.mcp,
            browser: tables.browser,
            sandbox: tables.sandbox.into(),
            allow_unconfined,
            text: source.text.clone(),
            ..Self::default()
        };
        for (name, table) in tables.agents {
            let invalid = |problem| ConfigError::InvalidAgent { agent: name.get_ref(), problem };
            let agent = table.read().map_err(|problem| source.error_at(name.span(), invalid(problem)))?;
            config.agents.insert(name.into_inner(), agent);
        }
        for (key, agent) in tables.roles {
            let role = key.get_ref();
            let Ok(setting) = role.parse::<RoleSetting>() else {
                let hint = Hint::UseRole { roles: <RoleSetting as strum::VariantNames>::VARIANTS };
                return Err(source.error_at(key.span(), ConfigError::UnknownRole { role }).hint(hint));
            };
            if !config.agents.contains_key(&agent) {
                let unknown = ConfigError::UnknownAgent { role, agent: &agent };
                return Err(source.error_at(key.span(), unknown).hint(Hint::AddAgent { agent: &agent }));
            }
            config.roles.insert(setting, agent);
        }
        for (root, table) in tables.projects {
            if table.allow_unconfined.is_some() {
                return Err(source.error_at(root.span(), ConfigError::MisplacedUnconfined));
            }
            let path = grants::absolute(root.get_ref()).map_err(|invalid| source.error_at(root.span(), invalid))?;
            config.projects.push((path, table.into()));
        }
        Ok(config)
    }

    /// The role's own agent, else the reviewer's for security, else the default, else the only one.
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
                    price: None,
                };
                return Ok((name, agent));
            }
            (None, _) => {
                let failure = Failure::from(ConfigFailure::NoAgentForRole { role });
                return Err(failure.hint(Hint::SetDefaultRole));
            }
        };
        Ok((name.clone(), self.agents[name].clone()))
    }

    /// The name of the agent that `[roles]` gives this role, directly or by default.
    pub fn chosen_for(&self, role: Role) -> Option<&String> {
        let fallback = if role == Role::Security { Role::Reviewer } else { role };
        [role.into(), fallback.into(), RoleSetting::Default].into_iter().find_map(|setting| self.roles.get(&setting))
    }

    /// Whether this looks like a half-saved copy of `whole`: a prefix of its text, with an agent or part of one
    /// missing. An empty or missing file counts as a prefix.
    pub fn is_cut_short_of(&self, whole: &Self) -> bool {
        whole.text.starts_with(self.text.trim_end()) && self.agents != whole.agents
    }

    /// The agent that `[roles]` names for exactly this entry, with no fallback to the default.
    pub fn assigned(&self, setting: RoleSetting) -> Option<(String, AgentConfig)> {
        let name = self.roles.get(&setting)?;
        Some((name.clone(), self.agents.get(name)?.clone()))
    }

    /// `[sandbox]` together with this project's own table.
    pub fn grants_for(&self, project_root: &Path) -> Grants {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let own = self.projects.iter().filter(|(root, _)| real(root) == real(project_root));
        own.fold(self.sandbox.clone(), |all, (_, more)| all.with(more))
    }

    /// Whether the user has chosen to run without a sandbox when none is available.
    pub fn sandbox_waived(&self) -> bool {
        self.allow_unconfined
    }
}
