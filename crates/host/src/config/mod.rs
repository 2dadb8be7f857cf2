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

use serde::Deserialize;
use sereno_protocol::{ErrorCode, Failure, Provider, Result, Role, RoleSetting};
use toml::Spanned;

pub use agent::*;
pub use edit::{assign, waive_sandbox};
pub use grants::Grants;
pub use limits::{Limits, parse_span, set_limits};
pub use moved::{move_project_settings, real_path};
pub use setup::*;
pub use tools::*;
pub use webhooks::*;

use agent::{AgentTable, BaseUrl};
use grants::GrantsTable;
use source::Source;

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
    waived: bool,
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
        let waived = tables.sandbox.allow_unconfined.unwrap_or(false);
        let mut config = Self {
            local_servers: tables.local_servers.map(|all| all.into_iter().map(|url| url.0).collect()),
            limits: tables.limits,
            webhooks: tables.webhooks,
            mcp: tables.mcp,
            browser: tables.browser,
            sandbox: tables.sandbox.into(),
            waived,
            text: source.text.clone(),
            ..Self::default()
        };
        for (name, table) in tables.agents {
            let fault = |cause| source.fault(name.span(), format!("the agent `{name}` {cause}"));
            config.agents.insert(name.to_string(), table.read().map_err(fault)?);
        }
        for (role, agent) in tables.roles {
            let Some(duty) = RoleSetting::ALL.into_iter().find(|duty| duty.as_str() == role.get_ref()) else {
                let hint = format!("use {}", RoleSetting::ALL.map(RoleSetting::as_str).join(", "));
                return Err(source.fault(role.span(), format!("there is no role `{role}`")).hint(hint));
            };
            if !config.agents.contains_key(&agent) {
                return Err(source
                    .fault(role.span(), format!("the role `{role}` names the agent `{agent}`, which is not set up"))
                    .hint(format!("add [agents.{agent}], or name another agent")));
            }
            config.roles.insert(duty, agent);
        }
        for (root, table) in tables.projects {
            let fault = |cause: &str| source.fault(root.span(), cause);
            if table.allow_unconfined.is_some() {
                return Err(fault("`allow_unconfined` belongs under [sandbox]"));
            }
            config.projects.push((grants::absolute(root.get_ref()).map_err(fault)?, table.into()));
        }
        Ok(config)
    }

    /// The role's own agent, else the reviewer's for security, else the default, else the only one.
    pub fn agent_for(&self, role: Role) -> Result<(String, AgentConfig)> {
        let name = match (self.chosen_for(role), self.agents.keys().collect::<Vec<_>>().as_slice()) {
            (Some(name), _) | (None, &[name]) => name,
            (None, []) => {
                let agent = setup::suggestion(Provider::Anthropic);
                let (provider, base_url, model) = (agent.provider, agent.base_url, agent.model);
                return Ok((
                    agent.name,
                    AgentConfig::Builtin {
                        provider,
                        base_url,
                        model,
                        small_model: None,
                        key: None,
                        key_env: None,
                        price: None,
                    },
                ));
            }
            (None, _) => {
                return Err(Failure::new(
                    ErrorCode::Settings,
                    format!("several agents are set up, and none is the {role}"),
                )
                .hint("set `default` under [roles] in config.toml"));
            }
        };
        Ok((name.clone(), self.agents[name].clone()))
    }

    /// The name of the agent that `[roles]` gives this role, directly or by default.
    pub fn chosen_for(&self, role: Role) -> Option<&String> {
        let stand_in = if role == Role::Security { Role::Reviewer } else { role };
        [role.into(), stand_in.into(), RoleSetting::Default].into_iter().find_map(|duty| self.roles.get(&duty))
    }

    /// Whether this looks like a half-saved copy of `whole`: a prefix of its text, with an agent or part of one
    /// missing. An empty or missing file counts as a prefix.
    pub fn is_cut_short_of(&self, whole: &Self) -> bool {
        whole.text.starts_with(self.text.trim_end()) && self.agents != whole.agents
    }

    /// The agent that `[roles]` names for exactly this entry, with no fallback to the default.
    pub fn assigned(&self, duty: RoleSetting) -> Option<(String, AgentConfig)> {
        let name = self.roles.get(&duty)?;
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
        self.waived
    }
}
