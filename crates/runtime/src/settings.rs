//! The user's settings, summed up for a client.

use std::collections::BTreeMap;

use sereno_host::AgentConfig;
use sereno_protocol::{AgentView, KeyState, Result, Role, SandboxView, SettingsView};

use crate::site::Common;
use crate::team;

pub fn view(common: &Common) -> Result<SettingsView> {
    let config = common.config()?;
    let mut agents: BTreeMap<_, _> =
        config.agents.iter().map(|(name, agent)| (name.clone(), describe(common, name, agent))).collect();
    let mut ready = true;
    for role in Role::ALL {
        let Ok((name, agent)) = config.agent_for(role) else {
            ready = false;
            continue;
        };
        let view = agents.entry(name.clone()).or_insert_with(|| describe(common, &name, &agent));
        view.roles.push(role);
        ready &= view.key != KeyState::Missing;
    }
    Ok(SettingsView {
        file: common.machine.config_file().display().to_string(),
        agents: agents.into_values().collect(),
        suggestions: sereno_host::suggestions(),
        ready,
        sandbox: SandboxView { unavailable: sereno_execution::probe().err(), waived: config.sandbox_waived() },
        run_hours: config.limits.run.as_secs().div_ceil(3600).try_into().unwrap_or(u32::MAX),
        run_budget: config.limits.budget,
        feature_budget: config.limits.feature_budget,
        attempts: config.limits.attempts,
    })
}

fn describe(common: &Common, name: &str, agent: &AgentConfig) -> AgentView {
    let description = match agent {
        AgentConfig::Command { command, .. } => command.join(" "),
        AgentConfig::Builtin { model, base_url: Some(url), .. } => format!("{model} at {url}"),
        AgentConfig::Builtin { model, .. } => model.clone(),
    };
    let key = match team::key_of(common, name, agent) {
        Ok(Some((_, state))) => state,
        Ok(None) => KeyState::NotNeeded,
        Err(_) => KeyState::Missing,
    };
    AgentView { name: name.to_owned(), description, roles: Vec::new(), key }
}
