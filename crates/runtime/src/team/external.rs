//! Agents that are programs of their own, from their settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use sereno_agent::CommandAgent;
use sereno_host::AgentConfig;
use sereno_protocol::{AgentView, ErrorCode, Failure, FoundAgent, KeyState, Result, TerminalId};

use super::{Engaged, is_secret};
use crate::site::Common;

pub(super) fn engage(common: &Common, _name: &str, settings: &AgentConfig) -> Result<Engaged> {
    let AgentConfig::Command { command, env, hosts, ports } = settings.clone() else { return Err(unsupported()) };
    let set = env.into_iter().filter_map(|name| Some((name.clone(), common.machine.env.get(&name)?.clone())));
    let env: BTreeMap<_, _> = set.collect();
    let secrets = env.iter().filter(|(name, value)| is_secret(name, value)).map(|(_, value)| value.clone()).collect();
    Ok(Engaged { agent: Arc::new(CommandAgent { command, env, hosts, ports }), secrets })
}

pub(super) fn describe(_common: &Common, name: &str, agent: &AgentConfig) -> AgentView {
    AgentView {
        name: name.to_owned(),
        description: if let AgentConfig::Command { command, .. } = agent { command.join(" ") } else { String::new() },
        duties: Vec::new(),
        key: KeyState::NotNeeded,
        billing: "whoever its command is set up to bill".to_owned(),
        cap: "It can pass a budget by one session, and a cost that it does not report counts as unknown.".to_owned(),
        signs_in: false,
    }
}

pub fn find(_common: &Common) -> Result<Vec<FoundAgent>> {
    Err(unsupported())
}

pub fn adopt(_common: &Common, _name: &str, _model: Option<&str>, _with_key: bool) -> Result<()> {
    Err(unsupported())
}

pub fn sign_in(_common: &Arc<Common>, _agent: &str) -> Result<TerminalId> {
    Err(unsupported())
}

fn unsupported() -> Failure {
    Failure::new(ErrorCode::Settings, "agent CLIs are not supported yet")
}
