//! Changes a key and the settings that use it as one step.

use sereno_host::{ExposeSecret, Keys};
use sereno_protocol::{KeyState, NewKey, Result};

/// Stores `key` under `name`, and then saves. If either fails, the earlier key is put back.
pub fn with_key(keys: &Keys, name: &str, key: &NewKey, save: impl FnOnce() -> Result<()>) -> Result<()> {
    let old = keys.get(name).ok().flatten();
    let stored = match (key.in_memory, &old) {
        (false, _) => keys.set(name, &key.text.0),
        (true, None) => keys.set_in_memory(name, &key.text.0),
        // A key left in the keychain would go to the new server once the one in memory is gone.
        (true, Some(_)) => keys.remove(name).and_then(|()| keys.set_in_memory(name, &key.text.0)),
    };
    let is_stored = stored.is_ok();
    stored.and_then(|()| save()).inspect_err(|_| {
        let restored = match &old {
            Some((old, KeyState::InMemory)) => keys.set_in_memory(name, old.expose_secret()),
            Some((old, _)) if is_stored => keys.set(name, old.expose_secret()),
            None if is_stored => keys.remove(name),
            _ => Ok(()),
        };
        restored.unwrap_or_else(|failure| tracing::error!(%failure, "a key was not put back"));
    })
}
