//! Setting up another machine, and what ssh asks on the way there.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{KeyText, Probe};

/// How a machine is reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RemoteAddress {
    Ssh { destination: String },
    Command { words: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RemoteEntry {
    pub name: String,
    pub address: RemoteAddress,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct RemoteCheck {
    pub probes: Vec<Probe>,
    /// It lacks this release of `sereno`, and `InstallOnRemote` can put it there.
    pub can_install: bool,
    /// Its executor answers, so its agents and keys can be set up.
    pub has_executor: bool,
    /// Sereno does not start with that machine, and `SetService` there can change that.
    pub can_enable_service: bool,
}

/// What a reboot of this machine would do to a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RebootCheck {
    pub probes: Vec<Probe>,
    pub can_enable_service: bool,
}

/// A question of ssh's, which waits for `AnswerSsh`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SshPrompt {
    pub id: u32,
    pub machine: String,
    /// In ssh's own words.
    pub text: String,
    pub kind: SshPromptKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum SshPromptKind {
    /// A passphrase, a password or a code.
    Secret,
    /// Such as whether to trust a host key.
    YesOrNo,
    /// Such as to touch a security key. It takes no answer.
    Notice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum SshAnswer {
    /// The user sees the prompt. One that no client shows is refused within seconds, so that a script does not hang.
    Shown,
    Text {
        text: KeyText,
    },
    Refused,
}
