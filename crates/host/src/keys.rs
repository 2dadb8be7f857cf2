//! Providers' keys: in the system's keychain, or in memory where the user asks for that.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;

use keyring::{Entry, Error};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use sereno_protocol::{ErrorCode, Failure, KeyState, Result};

const SERVICE: &str = "sereno";
const LONGEST_KEY: usize = 16 * 1024;
/// Long enough to type a password into the keychain's own prompt.
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Keys {
    held: Mutex<HashMap<String, SecretString>>,
}

impl Keys {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(&self, name: &str, key: &str) -> Result<()> {
        let key = as_pasted(key)?;
        in_keychain(name, move |entry| entry.set_password(key.expose_secret()))?;
        self.held.lock().remove(name);
        Ok(())
    }

    /// Keeps a key in memory only. It takes precedence over one in the keychain.
    pub fn hold(&self, name: &str, key: &str) -> Result<()> {
        self.held.lock().insert(name.to_owned(), as_pasted(key)?);
        Ok(())
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let held = self.held.lock().remove(name).is_some();
        match in_keychain(name, |entry| optional(entry.delete_credential())) {
            Err(failure) if held && failure.code == ErrorCode::KeychainAbsent => Ok(()),
            removed => removed.map(drop),
        }
    }

    pub fn get(&self, name: &str) -> Result<Option<(SecretString, KeyState)>> {
        if let Some(key) = self.held.lock().get(name) {
            return Ok(Some((key.clone(), KeyState::InMemory)));
        }
        let stored = in_keychain(name, |entry| optional(entry.get_password()))?;
        Ok(stored.map(|key| (key.into(), KeyState::InKeychain)))
    }
}

fn as_pasted(key: &str) -> Result<SecretString> {
    let key = key.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
    let fault = if key.is_empty() {
        "is empty".to_owned()
    } else if key.contains(['\n', '\r']) {
        "has more than one line".to_owned()
    } else if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        "holds a space or a character that no key has".to_owned()
    } else if key.len() > LONGEST_KEY {
        format!("is longer than {LONGEST_KEY} characters")
    } else {
        return Ok(key.into());
    };
    Err(Failure::new(ErrorCode::BadInput, format!("the key {fault}")).hint("copy the key alone and paste it again"))
}

fn optional<T>(outcome: keyring::Result<T>) -> keyring::Result<Option<T>> {
    match outcome {
        Err(Error::NoEntry) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// A keychain call cannot be interrupted, so it has a thread that is left behind if it takes too long.
fn in_keychain<T: Send + 'static>(
    name: &str,
    call: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> Result<T> {
    if name.trim().is_empty() {
        return Err(Failure::new(ErrorCode::BadInput, "the key has no name").hint("give the name of its agent"));
    }
    let (send, answer) = mpsc::channel();
    let user = name.to_owned();
    std::thread::spawn(move || send.send(Entry::new(SERVICE, &user).and_then(call)).is_ok());

    let otherwise = format!(
        "name a variable with `key_env` in config.toml, or run `sereno key set {name} --in-memory` to use a key until Sereno quits"
    );
    let locked = |cause: &str| {
        Failure::new(ErrorCode::KeychainLocked, cause).hint(format!("unlock it and try again; or {otherwise}"))
    };
    let absent = |cause: String| {
        // The keyring crate connects only once per process, so the hint includes a restart.
        Failure::new(ErrorCode::KeychainAbsent, cause)
            .hint(format!("{otherwise}; or start a keychain and run `sereno shutdown`"))
    };
    let answer = answer
        .recv_timeout(TIMEOUT)
        .map_err(|_| locked("the keychain does not answer; it may be asking for its password"))?;
    answer.map_err(|cause| match cause {
        Error::NoDefaultStore => absent("this machine has no keychain".to_owned()),
        Error::NoStorageAccess(_) => locked("the keychain is locked"),
        Error::PlatformFailure(cause) => absent(format!("the keychain does not work: {cause}")),
        Error::TooLong(_, most) => {
            Failure::new(ErrorCode::BadInput, format!("the key is too long for this keychain, whose limit is {most}"))
                .hint(&otherwise)
        }
        _ => Failure::new(ErrorCode::Key, format!("the keychain's entry for {name} cannot be used"))
            .hint(format!("delete it in the keychain's own app, then run `sereno key set {name}`")),
    })
}
