//! The logins that the user has saved in a project's browser profile.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sereno_host::Machine;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::storage_messages::StorageMessage;

const SHORTEST_SECRET: usize = 16;

/// Playwright's storage state.
#[derive(Default, Serialize, Deserialize)]
pub struct Logins {
    pub cookies: Vec<Value>,
    pub origins: Vec<Value>,
}

pub fn read_logins(project_dir: &Path) -> Result<Logins> {
    let file = logins_file(project_dir);
    if !file.exists() {
        return Ok(Logins::default());
    }
    let logins = serde_json::from_slice(&fs::read(file).or_fail(ErrorCode::Io, StorageMessage::ReadLogins)?);
    logins
        .or_fail(ErrorCode::Io, StorageMessage::ReadLogins)
        .map_err(|failure| failure.hint(StorageMessage::SignInAgain))
}

pub fn logins_file(project_dir: &Path) -> PathBuf {
    project_dir.join("browser/logins.json")
}

/// The values of every project's HttpOnly cookies.
pub fn secrets(machine: &Machine) -> Vec<String> {
    let projects = machine.data_dir.join("projects").read_dir().into_iter().flatten().flatten();
    let cookies = projects.flat_map(|project| read_logins(&project.path()).unwrap_or_default().cookies);
    let values = cookies
        .filter(|cookie| cookie["httpOnly"] == true)
        .filter_map(|cookie| cookie["value"].as_str().map(String::from));
    values.filter(|value| value.len() >= SHORTEST_SECRET).collect()
}
