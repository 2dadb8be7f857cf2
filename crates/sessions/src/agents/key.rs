use secrecy::SecretString;
use sereno_host::{Keys, Machine};
use sereno_protocol::{ErrorCode, Failure, KeyState, Result};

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
        return keys.get(key_name)?.ok_or_else(|| {
            Failure::new(ErrorCode::Key, format!("no key is stored for {key_name}"))
                .hint(format!("enter it in Settings or with `sereno key set {key_name}`, or set up another agent"))
        });
    };
    let value = machine.env.get(variable).map(|value| value.trim()).filter(|value| !value.is_empty());
    value.map(|value| (value.into(), KeyState::InEnvironment)).ok_or_else(|| {
        Failure::new(
            ErrorCode::Key,
            format!("agent {agent} takes its key from {variable}, which the executor does not have"),
        )
        .hint("export it, run `sereno shutdown`, and try again from that shell")
    })
}
