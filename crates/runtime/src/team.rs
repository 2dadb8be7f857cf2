//! The agent for each role, with its key. Keys are read once, when the team is hired.

use std::collections::BTreeMap;
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use sereno_agent::{Agent, BuiltinAgent, CommandAgent};
use sereno_host::{AgentConfig, Config};
use sereno_model::Endpoint;
use sereno_protocol::{ErrorCode, Failure, KeyState, Provider, Result, Role};

use crate::demo;
use crate::site::{Common, Site};

/// A shorter value of a passed-through variable is a setting, and blanking it would garble the output.
const SHORTEST_SECRET: usize = 8;

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub agent: Arc<dyn Agent>,
}

#[derive(Default)]
pub struct Team {
    members: BTreeMap<Role, Member>,
    recorded: bool,
    /// What must reach no log, prompt or commit.
    pub secrets: Vec<String>,
}

impl Team {
    pub fn hire(site: &Site, config: &Config, roles: &[Role]) -> Result<Self> {
        let mut team = Self { recorded: site.read(|state| state.demo), ..Self::default() };
        for role in if team.recorded { &[] } else { roles } {
            let (name, settings) = config.agent_for(*role)?;
            let member = match team.members.values().find(|member| member.name == name) {
                Some(member) => member.clone(),
                None => Member { agent: team.engage(&site.common, &name, settings)?, name },
            };
            team.members.insert(*role, member);
        }
        Ok(team)
    }

    /// `cue` says which of the demo's recorded sessions this is.
    pub fn member(&self, role: Role, cue: &str) -> Result<Member> {
        if self.recorded {
            return Ok(Member { name: "recorded".to_owned(), agent: Arc::new(demo::agent(role, cue)?) });
        }
        let hired = self.members.get(&role).cloned();
        hired.ok_or_else(|| Failure::new(ErrorCode::Settings, format!("no agent is set up as {role}")))
    }

    fn engage(&mut self, common: &Common, name: &str, settings: AgentConfig) -> Result<Arc<dyn Agent>> {
        let key = key_of(common, name, &settings)?.map(|(key, _)| key);
        self.secrets.extend(key.iter().map(|key| key.expose_secret().to_owned()));
        Ok(match settings {
            AgentConfig::Builtin { provider, base_url, model, price, .. } => {
                let price = price.map(|price| (price.input, price.output));
                Arc::new(BuiltinAgent::new(sereno_model::connect(Endpoint { provider, base_url, model, key, price })?))
            }
            AgentConfig::Command { command, env, hosts, ports } => {
                let set =
                    env.into_iter().filter_map(|name| Some((name.clone(), common.machine.env.get(&name)?.clone())));
                let env: BTreeMap<_, _> = set.collect();
                let secret = env.iter().filter(|(name, value)| is_secret(name, value));
                self.secrets.extend(secret.map(|(_, value)| value.clone()));
                Arc::new(CommandAgent { command, env, hosts, ports })
            }
        })
    }
}

/// Whether a variable's name says that it holds a credential.
pub fn is_secret(name: &str, value: &str) -> bool {
    let name = name.to_uppercase();
    let marks = ["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH"];
    value.len() >= SHORTEST_SECRET && marks.iter().any(|mark| name.contains(mark))
}

/// None for an agent that can do without.
pub fn key_of(common: &Common, name: &str, agent: &AgentConfig) -> Result<Option<(SecretString, KeyState)>> {
    let AgentConfig::Builtin { provider, key, key_env, .. } = agent else { return Ok(None) };
    if let Some(variable) = key_env {
        let value = common.machine.env.get(variable).map(|value| value.trim()).filter(|value| !value.is_empty());
        return value.map(|value| Some((value.into(), KeyState::InEnvironment))).ok_or_else(|| {
            Failure::new(
                ErrorCode::Key,
                format!("agent {name} takes its key from {variable}, which the executor does not have"),
            )
            .hint("export it, run `sereno shutdown`, and try again from that shell")
        });
    }
    let (optional, name) = (*provider == Provider::OpenaiCompatible && key.is_none(), key.as_deref().unwrap_or(name));
    match common.keys.get(name) {
        Ok(None) | Err(Failure { code: ErrorCode::KeychainAbsent, .. }) if optional => Ok(None),
        Ok(None) => Err(Failure::new(ErrorCode::Key, format!("no key is stored for {name}"))
            .hint(format!("enter it in Settings or with `sereno key set {name}`, or set up another agent"))),
        found => found,
    }
}
