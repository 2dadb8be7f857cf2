//! Keys on a server with no keychain, each in a file that `systemd-creds` has encrypted. Its secret is root's, and in
//! the TPM too where there is one, so a copy of the user's files gives no key away.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use secrecy::{ExposeSecret, SecretString};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::machine::{Machine, private_folder};

const FOLDER: &str = "keys";
/// Any user may encrypt with `--user`, which came with systemd 256. Before that only root can.
const SCOPES: [&[&str]; 2] = [&["--user"], &[]];

/// Lets the executor of this data folder keep keys that way. A desktop whose keychain is broken should say so instead.
pub fn allow_encrypted_keys(data_dir: &Path) -> Result<()> {
    private_folder(&data_dir.join(FOLDER)).map(drop)
}

pub(crate) struct EncryptedKeys(pub Machine);

impl EncryptedKeys {
    pub fn is_usable(&self) -> bool {
        self.encrypt(b"test").is_some()
    }

    /// False if this machine cannot encrypt it.
    pub fn set(&self, name: &str, key: &SecretString) -> Result<bool> {
        let Some(encrypted) = self.encrypt(key.expose_secret().as_bytes()) else { return Ok(false) };
        let file = self.file(name);
        let write = || -> io::Result<bool> {
            let mut new = tempfile::NamedTempFile::new_in(self.folder())?;
            new.write_all(&encrypted)?;
            new.as_file().sync_all()?;
            Ok(new.persist(&file).map(|_| true)?)
        };
        write().or_fail(ErrorCode::Io, FileAction::Write { path: &file })
    }

    pub fn get(&self, name: &str) -> Result<Option<SecretString>> {
        let file = self.file(name);
        let decrypted = match fs::read(&file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.and_then(|encrypted| self.convert("decrypt", &encrypted)),
        };
        let key = decrypted.or_fail(ErrorCode::Key, FileAction::Read { path: &file })?;
        Ok(Some(String::from_utf8_lossy(&key).into_owned().into()))
    }

    /// Whether there was one.
    pub fn remove(&self, name: &str) -> Result<bool> {
        let file = self.file(name);
        match fs::remove_file(&file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).or_fail(ErrorCode::Io, FileAction::Remove { path: &file }),
        }
    }

    fn encrypt(&self, plain: &[u8]) -> Option<Vec<u8>> {
        self.folder().is_dir().then(|| self.convert("encrypt", plain).ok())?
    }

    fn convert(&self, verb: &str, input: &[u8]) -> io::Result<Vec<u8>> {
        let [first, second] = SCOPES.map(|scope| {
            move || {
                let mut command = Command::new("systemd-creds");
                command.args(scope).args(["--name=sereno", verb, "-", "-"]).env_clear().envs(&self.0.env);
                let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
                // Its exit status says whether it got all of it.
                _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
                let output = child.wait_with_output()?;
                let said = || io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned());
                if output.status.success() { Ok(output.stdout.clone()) } else { Err(said()) }
            }
        });
        first().or_else(|_| second())
    }

    fn folder(&self) -> PathBuf {
        self.0.data_dir.join(FOLDER)
    }

    fn file(&self, name: &str) -> PathBuf {
        let name: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        self.folder().join(name + ".cred")
    }
}
