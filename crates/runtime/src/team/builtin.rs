//! The built-in agent, from its settings and its key.

use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};
use sereno_agent::BuiltinAgent;
use sereno_host::AgentConfig;
use sereno_model::{Endpoint, connect};
use sereno_protocol::{AgentView, ErrorCode, Failure, KeyState, Provider, Result};

use super::Engaged;
use crate::site::Common;

pub(super) fn engage(common: &Common, name: &str, settings: &AgentConfig) -> Result<Engaged> {
    let AgentConfig::Builtin { provider, base_url, model, small_model, price, .. } = settings.clone() else {
        return Err(Failure::new(ErrorCode::Settings, format!("the agent {name} is not built in")));
    };
    let key = key_of(common, name, settings)?.map(|(key, _)| key);
    let secrets = key.iter().map(|key| key.expose_secret().to_owned()).collect();
    let price = price.map(|price| (price.input, price.output));
    let endpoint = Endpoint { provider, base_url, model, key, price };
    let small_model = small_model.map(|model| connect(Endpoint { model, ..endpoint.clone() })).transpose()?;
    Ok(Engaged { agent: Arc::new(BuiltinAgent::new(connect(endpoint)?).with_small_model(small_model)), secrets })
}

pub(super) fn describe(common: &Common, name: &str, agent: &AgentConfig) -> AgentView {
    let description = match agent {
        AgentConfig::Builtin { model, base_url: Some(url), .. } => format!("{model} at {url}"),
        AgentConfig::Builtin { model, .. } => model.clone(),
        _ => String::new(),
    };
    let key = match key_of(common, name, agent) {
        Ok(Some((_, state))) => state,
        Ok(None) => KeyState::NotNeeded,
        Err(_) => KeyState::Missing,
    };
    let billing = if key == KeyState::NotNeeded { "nobody: it sends no key" } else { "the account of its API key" };
    AgentView {
        name: name.to_owned(),
        description,
        duties: Vec::new(),
        key,
        billing: billing.to_owned(),
        cap: "It makes no request that could pass a budget. A model with no known price gets a token cap.".to_owned(),
        signs_in: false,
    }
}

/// None for an agent that can do without.
fn key_of(common: &Common, name: &str, agent: &AgentConfig) -> Result<Option<(SecretString, KeyState)>> {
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
