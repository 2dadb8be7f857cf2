use secrecy::SecretString;
use sereno_host::{Keys, Machine};
use sereno_protocol::{Failure, KeyState, Result};

use crate::messages::AgentError;

/// From `key_env` if there is one, or else from the keychain, under `key_name` or the agent's own name.
pub fn find_key(
    machine: &Machine,
    keys: &Keys,
    agent: &str,
    key_name: Option<&str>,
    key_env: Option<&str>,
) -> Result<(SecretString, KeyState)> {
    let Some(variable) = key_env else {
        let key_name = key_name.unwrap_or(agent);
        return keys.get(key_name)?.ok_or_else(|| Failure::from(AgentError::NoKey { key_name }));
    };
    let value = machine.env.get(variable).map(|value| value.trim()).filter(|value| !value.is_empty());
    value
        .map(|value| (value.into(), KeyState::InEnvironment))
        .ok_or_else(|| Failure::from(AgentError::NoKeyVariable { agent, variable }))
}
