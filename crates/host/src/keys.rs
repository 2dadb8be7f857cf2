//! Providers' keys: in the system's keychain, encrypted on a server, or in memory where the user asks for that.

use std::collections::HashMap;
use std::sync::mpsc;
use std::time::Duration;

use keyring::{Entry, Error};
use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use sereno_protocol::{ErrorCode, Failure, KeyState, Result};

use crate::encrypted_keys::EncryptedKeys;
use crate::machine::Machine;
use crate::messages::{HostError, HostMessage};

const SERVICE: &str = "sereno";
const LONGEST_KEY: usize = 16 * 1024;
/// Long enough to type a password into the keychain's own prompt.
const TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Keys {
    in_memory: Mutex<HashMap<String, SecretString>>,
    /// These come before the keychain, which a reboot leaves locked.
    encrypted: Option<EncryptedKeys>,
}

impl Keys {
    pub fn of(machine: &Machine) -> Self {
        Self { encrypted: Some(EncryptedKeys(machine.clone())), ..Self::default() }
    }

    /// Where `set` would put a key, if anywhere.
    pub fn lasting_place(&self) -> Option<KeyState> {
        if self.can_encrypt() {
            return Some(KeyState::Encrypted);
        }
        in_keychain(SERVICE, |entry| optional(entry.get_password())).ok().map(|_| KeyState::InKeychain)
    }

    fn can_encrypt(&self) -> bool {
        self.encrypted.as_ref().is_some_and(EncryptedKeys::is_usable)
    }

    fn remove_encrypted(&self, name: &str) -> Result<bool> {
        self.encrypted.as_ref().map_or(Ok(false), |encrypted| encrypted.remove(name))
    }

    pub fn set(&self, name: &str, key: &str) -> Result<()> {
        let key = parse_pasted(key)?;
        let encrypted = self.encrypted.as_ref().filter(|_| !name.trim().is_empty());
        if !encrypted.map_or(Ok(false), |encrypted| encrypted.set(name, &key))? {
            in_keychain(name, move |entry| entry.set_password(key.expose_secret()))?;
            self.remove_encrypted(name)?;
        }
        self.in_memory.lock().remove(name);
        Ok(())
    }

    /// Keeps a key in memory only. It takes precedence over one in the keychain.
    pub fn set_in_memory(&self, name: &str, key: &str) -> Result<()> {
        self.in_memory.lock().insert(name.to_owned(), parse_pasted(key)?);
        Ok(())
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let in_memory = self.in_memory.lock().remove(name).is_some();
        let was_encrypted = self.remove_encrypted(name)?;
        match in_keychain(name, |entry| optional(entry.delete_credential())) {
            Err(failure) if failure.code == ErrorCode::KeychainAbsent && (was_encrypted || self.can_encrypt()) => {
                Ok(())
            }
            Err(failure) if in_memory && failure.code == ErrorCode::KeychainAbsent => Ok(()),
            removed => removed.map(drop),
        }
    }

    pub fn get(&self, name: &str) -> Result<Option<(SecretString, KeyState)>> {
        if let Some(key) = self.in_memory.lock().get(name) {
            return Ok(Some((key.clone(), KeyState::InMemory)));
        }
        if let Some(key) = self.encrypted.as_ref().map_or(Ok(None), |encrypted| encrypted.get(name))? {
            return Ok(Some((key, KeyState::Encrypted)));
        }
        let stored = match in_keychain(name, |entry| optional(entry.get_password())) {
            Err(failure) if failure.code == ErrorCode::KeychainAbsent && self.can_encrypt() => None,
            stored => stored?,
        };
        Ok(stored.map(|key| (key.into(), KeyState::InKeychain)))
    }
}

fn parse_pasted(key: &str) -> Result<SecretString> {
    let key = key.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
    let problem = if key.is_empty() {
        HostError::KeyEmpty
    } else if key.contains(['\n', '\r']) {
        HostError::KeyMultiline
    } else if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        HostError::KeyInvalidCharacter
    } else if key.len() > LONGEST_KEY {
        HostError::KeyTooLong { most: LONGEST_KEY }
    } else {
        return Ok(key.into());
    };
    Err(problem.into())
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
        return Err(HostError::KeyUnnamed.into());
    }
    let (send, answer) = mpsc::channel();
    let user = name.to_owned();
    std::thread::spawn(move || send.send(Entry::new(SERVICE, &user).and_then(call)).is_ok());

    let otherwise = &HostMessage::AvoidKeychain { name }.message();
    let answer = answer.recv_timeout(TIMEOUT).or(Err(HostError::KeychainSilent { otherwise }))?;
    answer.map_err(|cause| match cause {
        // The keyring crate connects only once per process, so the hint includes a restart.
        Error::NoDefaultStore => HostError::KeychainAbsent { otherwise }.into(),
        Error::NoStorageAccess(cause) => Failure::from(HostError::KeychainLocked { otherwise }).caused_by(cause),
        Error::PlatformFailure(cause) => {
            Failure::from(HostError::KeychainBroken { cause: cause.to_string(), otherwise }).caused_by(cause)
        }
        Error::TooLong(_, most) => HostError::KeyTooLongForKeychain { most, otherwise }.into(),
        // These errors can hold the stored bytes, so they are not kept.
        _ => HostError::KeychainEntryUnusable { name }.into(),
    })
}
