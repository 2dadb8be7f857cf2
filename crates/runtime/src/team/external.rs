//! Agents that are programs of their own, from their settings.

use std::collections::BTreeMap;
use std::sync::Arc;

use sereno_agent::CommandAgent;
use sereno_host::{AgentConfig, CliKind, find_program, local_servers, set_up_cli};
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

/// Each with its title, and the command that starts it.
const KNOWN: [(&str, CliKind, &[&str]); 4] = [
    ("Claude Code", CliKind::Claude, &["claude"]),
    ("Codex", CliKind::Codex, &["codex"]),
    ("OpenCode", CliKind::Acp, &["opencode", "acp"]),
    ("Gemini CLI", CliKind::Acp, &["gemini", "--acp", "--skip-trust"]),
];

pub fn find(common: &Common) -> Result<Vec<FoundAgent>> {
    let clis = KNOWN.into_iter().filter_map(|(title, _, command)| {
        let program = find_program(&common.machine.env, command[0])?.display().to_string();
        Some(FoundAgent::Cli { name: command[0].to_owned(), title: title.to_owned(), program })
    });
    Ok(clis.chain(local_servers(common.config()?.local_servers)).collect())
}

pub fn adopt(common: &Common, name: &str, model: Option<&str>, with_key: bool) -> Result<()> {
    let Some((_, kind, command)) = KNOWN.into_iter().find(|(.., command)| command[0] == name) else {
        let names = KNOWN.map(|(.., command)| command[0]).join(", ");
        return Err(Failure::new(ErrorCode::BadInput, format!("Sereno knows no agent CLI called {name}"))
            .hint(format!("name one of {names}; or name a provider, for the built-in agent")));
    };
    set_up_cli(&common.machine.config_file(), name, kind, command, model, with_key)
}

pub fn sign_in(_common: &Arc<Common>, _agent: &str) -> Result<TerminalId> {
    Err(unsupported())
}

fn unsupported() -> Failure {
    Failure::new(ErrorCode::Settings, "agent CLIs are not supported yet")
}
