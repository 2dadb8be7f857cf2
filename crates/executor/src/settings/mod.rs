//! The user's settings, summed up for a client.

pub mod forms;
mod keys;

use std::collections::BTreeMap;

use sereno_host::{Keys, McpConfig};
use sereno_project::AppContext;
use sereno_protocol::{
    AgentSetup, ErrorCode, KeyState, LimitSettings, McpServerView, NewKey, OrFail, Result, Role, RoleSetting,
    SandboxView, SettingsView, Webhook,
};
use sereno_sessions::agents::prices::pricing;
use sereno_sessions::agents::{describe, find_key};

use crate::projects_messages::ProjectsMessage;

pub fn view(app: &AppContext) -> Result<SettingsView> {
    let config = app.config()?;
    let mut agents: BTreeMap<_, _> =
        config.agents.iter().map(|(name, agent)| (name.clone(), describe(app, name, agent))).collect();
    let by_role = Role::ALL.map(|role| (role.into(), config.agent_for(role).ok()));
    let mut ready = by_role.iter().all(|(_, agent)| agent.is_some());
    let others = [RoleSetting::Default].into_iter().chain(RoleSetting::OPTIONAL);
    let others = others.map(|setting| (setting, config.assigned(setting)));
    for (setting, (name, agent)) in
        by_role.into_iter().chain(others).filter_map(|(setting, agent)| Some((setting, agent?)))
    {
        let view = agents.entry(name.clone()).or_insert_with(|| describe(app, &name, &agent));
        view.roles.push(setting);
        ready &= view.key != KeyState::Missing || setting == RoleSetting::Default;
    }
    agents.retain(|name, view| config.agents.contains_key(name) || view.key != KeyState::Missing);
    Ok(SettingsView {
        file: app.machine.config_file().display().to_string(),
        suggestions: sereno_host::suggestions(&agents.keys().map(String::as_str).collect::<Vec<_>>()),
        agents: agents.into_values().collect(),
        ready,
        sandbox: SandboxView { unavailable: sereno_execution::probe().err(), waived: config.sandbox_waived() },
        limits: config.limits.settings(),
        pricing: pricing(app, &config),
        effort: config.effort.clone(),
        subscription_reserve: config.limits.subscription_reserve,
        spent_this_month: app.ledger.this_month(),
        webhooks: config.webhooks.iter().map(|(name, hook)| Webhook { name: name.clone(), kind: hook.kind }).collect(),
        browser: config.browser.is_on(),
        qa: config.qa.enabled,
        mcp_servers: config.mcp.iter().map(|(name, server)| describe_server(app, name, server)).collect(),
    })
}

fn describe_server(app: &AppContext, name: &str, server: &McpConfig) -> McpServerView {
    let key = match &server.url {
        None => Some(KeyState::NotNeeded),
        Some(url) if !server.has_key() => sereno_mcp::login_state(&app.keys, name, url),
        Some(_) => find_key(&app.machine, &app.keys, name, server.key_name.as_deref(), server.key_env.as_deref())
            .ok()
            .map(|(_, state)| state),
    };
    McpServerView {
        name: name.to_owned(),
        description: server.url.as_ref().map_or_else(|| server.command.join(" "), ToString::to_string),
        roles: server.roles.clone(),
        key: key.unwrap_or(KeyState::Missing),
        logs_in: server.url.is_some() && !server.has_key(),
    }
}

pub fn set_limits(app: &AppContext, limits: &LimitSettings) -> Result<()> {
    sereno_host::set_limits(&app.machine.config_file(), &app.config()?.limits.settings(), limits)
}

/// Replaces an agent and its key together. If either is refused, both stay as they were.
pub fn set_up_agent_with_key(app: &AppContext, agent: &AgentSetup, key: &NewKey, keep_roles: bool) -> Result<()> {
    let file = app.machine.config_file();
    let name = agent.name.trim();
    app.config()?;
    let scratch = tempfile::tempdir().or_fail(ErrorCode::Io, ProjectsMessage::MakeTemporaryFolder)?;
    sereno_host::set_up_agent(&scratch.path().join("config.toml"), agent, false)?;
    Keys::default().set_in_memory(name, &key.text.0)?;
    keys::with_key(&app.keys, name, key, || sereno_host::set_up_agent(&file, agent, keep_roles))
}
