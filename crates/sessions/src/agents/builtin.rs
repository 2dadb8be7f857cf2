//! Creates the built-in agent from its settings and its key.

use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use sereno_agent::BuiltinAgent;
use sereno_host::AgentConfig;
use sereno_model::{ModelConfig, connect};
use sereno_project::AppContext;
use sereno_protocol::{AgentSetup, AgentView, ErrorCode, Failure, KeyState, Message, Provider, Result};

use super::key::find_key;
use super::{ReadyAgent, key_name};
use crate::messages::{AgentError, AgentMessage};

pub(super) fn create_agent(app: &AppContext, name: &str, settings: &AgentConfig) -> Result<ReadyAgent> {
    let AgentConfig::Builtin { provider, base_url, model, small_model, price, .. } = settings.clone() else {
        return Err(AgentError::NotBuiltIn { name }.into());
    };
    let key = key_of(app, name, settings)?.map(|(key, _)| key);
    let secrets = key.iter().map(|key| key.expose_secret().to_owned()).collect();
    let price = price.map(|price| (price.input, price.output));
    let endpoint = ModelConfig { provider, base_url, model, key, price };
    let small_model = small_model.map(|model| connect(ModelConfig { model, ..endpoint.clone() })).transpose()?;
    Ok(ReadyAgent { agent: Arc::new(BuiltinAgent::new(connect(endpoint)?).with_small_model(small_model)), secrets })
}

pub(super) fn describe(app: &AppContext, name: &str, agent: &AgentConfig) -> AgentView {
    let description = match agent {
        AgentConfig::Builtin { model, base_url: Some(url), .. } => {
            AgentMessage::AtServer { agent: &Message::text(model), url }.into()
        }
        AgentConfig::Builtin { model, .. } => Message::text(model),
        _ => Message::text(""),
    };
    let key = match key_of(app, name, agent) {
        Ok(Some((_, state))) => state,
        Ok(None) => KeyState::NotNeeded,
        Err(_) => KeyState::Missing,
    };
    let billing = if key == KeyState::NotNeeded { AgentMessage::BillsNobody } else { AgentMessage::BillsKey };
    AgentView {
        name: name.to_owned(),
        description,
        roles: Vec::new(),
        key,
        key_name: key_name(name, agent),
        billing: billing.into(),
        cap: AgentMessage::CapExact.into(),
        signs_in: false,
    }
}

/// None if the agent has no key and needs none.
fn key_of(app: &AppContext, name: &str, agent: &AgentConfig) -> Result<Option<(SecretString, KeyState)>> {
    let AgentConfig::Builtin { provider, key, key_env, .. } = agent else { return Ok(None) };
    let optional = *provider == Provider::OpenaiCompatible && key.is_none() && key_env.is_none();
    match find_key(&app.machine, &app.keys, name, key.as_deref(), key_env.as_deref()) {
        Err(Failure { code: ErrorCode::Key | ErrorCode::KeychainAbsent, .. }) if optional => Ok(None),
        found => found.map(Some),
    }
}

/// Refuses to point an agent at another server while it has a key for the first.
pub fn set_up(app: &AppContext, agent: &AgentSetup) -> Result<()> {
    let name = agent.name.trim();
    let address = agent.base_url.as_deref().map(|url| url.trim().trim_end_matches('/')).filter(|url| !url.is_empty());
    let moves = app.config().ok().and_then(|mut config| config.agents.remove(name)).is_some_and(|old| {
        !matches!(old, AgentConfig::Builtin { provider, base_url, .. } if provider == agent.provider && base_url.as_deref() == address)
    });
    if moves && app.keys.get(name).is_ok_and(|key| key.is_some()) {
        return Err(AgentError::KeyOfOtherServer { name }.into());
    }
    sereno_host::set_up_agent(&app.machine.config_file(), agent)
}
