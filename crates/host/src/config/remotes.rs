//! `[remotes.NAME]`, and the command line that runs a program on such a machine.

use std::path::Path;

use serde::Deserialize;
use sereno_protocol::{Result, errors, messages};
use toml_edit::Array;

use super::Config;
use super::edit::{change_table, set_or_remove};
use super::value::parse_command;

/// These win over the user's ssh config. The other machine is not trusted with their agent or their display, a
/// terminal would garble the protocol, and a link that has gone silent must end so that it can be made again.
const SSH_OPTIONS: [&str; 8] = [
    "-T",
    "-a",
    "-x",
    "-oClearAllForwardings=yes",
    "-oRemoteCommand=none",
    "-oConnectTimeout=15",
    "-oServerAliveInterval=10",
    "-oServerAliveCountMax=3",
];

/// For `sh`. A command that ssh runs gets a short PATH, which lacks the usual places of installed programs.
pub const EXTEND_PATH: &str = r#"PATH="$PATH:$HOME/.local/bin:$HOME/.cargo/bin:/usr/local/bin:/opt/homebrew/bin""#;

messages! {
    #[catalogue = "machines"]
    pub enum InvalidRemote {
        NeedsSshOrCommand,
        InvalidDestination,
        InvalidName,
    }
}

errors! {
    #[catalogue = "machines"]
    enum RemoteError<'a> {
        Unknown { name: &'a str } = NotFound,
    }
}

/// Has either `ssh` or `command`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RemoteConfig {
    /// A destination, as the user would give it to their own `ssh`.
    pub ssh: Option<String>,
    /// A prefix that runs a program there, such as `wsl --`.
    pub command: Vec<String>,
    /// The full path of `sereno` there, in place of looking for it on the PATH.
    pub program: Option<String>,
}

impl RemoteConfig {
    /// The program and arguments to start here, so that `words` run there.
    pub fn command_line(&self, words: &[&str]) -> Vec<String> {
        let Some(destination) = &self.ssh else {
            let prefix = parse_command(&self.command).unwrap_or_default();
            return prefix.into_iter().chain(words.iter().map(|word| (*word).to_owned())).collect();
        };
        // The program gets the PATH as it was, or an executor would take it for one that the user had set up.
        let script = format!(r#"found=$({EXTEND_PATH}; command -v "$1") || found=$1; shift; exec "$found" "$@""#);
        let quoted: Vec<_> = ["sh", "-c", &script, "sh"].iter().chain(words).map(|word| shell_quote(word)).collect();
        let line = format!("exec {}", quoted.join(" "));
        ["ssh"].into_iter().chain(SSH_OPTIONS).chain(["--", destination, &line]).map(str::to_owned).collect()
    }

    /// The same for `sereno` with these arguments.
    pub fn sereno_command_line(&self, arguments: &[&str]) -> Vec<String> {
        self.command_line(&[&[self.program.as_deref().unwrap_or("sereno")], arguments].concat())
    }

    pub fn check(&self, name: &str) -> Result<(), InvalidRemote> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.chars().all(is_plain) {
            return Err(InvalidRemote::InvalidName);
        }
        match &self.ssh {
            None if parse_command(&self.command).is_some() => Ok(()),
            Some(destination) if self.command.is_empty() => {
                let is_one_word = !destination.contains(|c: char| c.is_whitespace() || c.is_control());
                if is_one_word && !destination.is_empty() { Ok(()) } else { Err(InvalidRemote::InvalidDestination) }
            }
            _ => Err(InvalidRemote::NeedsSshOrCommand),
        }
    }
}

/// Quotes a word so that sh, fish and csh all read it back. They disagree on `\` and `!` between single quotes.
pub fn shell_quote(word: &str) -> String {
    let escape = |c: char| if "'\\!".contains(c) { format!("'\\{c}'") } else { c.into() };
    format!("'{}'", word.chars().map(escape).collect::<String>())
}

impl Config {
    pub fn remote(&self, name: &str) -> Result<&RemoteConfig> {
        Ok(self.remotes.get(name).ok_or(RemoteError::Unknown { name })?)
    }
}

pub fn set_remote(file: &Path, name: &str, remote: &RemoteConfig) -> Result<()> {
    change_table(file, &["remotes", name], |table| {
        set_or_remove(table, "ssh", remote.ssh.as_deref());
        set_or_remove(table, "command", (!remote.command.is_empty()).then(|| Array::from_iter(&remote.command)));
        set_or_remove(table, "program", remote.program.as_deref());
    })
}

pub fn remove_remote(file: &Path, name: &str) -> Result<()> {
    change_table(file, &["remotes"], |all| drop(all.remove(name)))
}
