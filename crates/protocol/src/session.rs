//! The record of what an agent did.

use std::fmt;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Cost, FeatureId, Message, ProjectId, SessionId, Time, messages};

messages! {
    #[catalogue = "label-role"]
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
    #[serde(rename_all = "snake_case")]
    pub enum Role {
        Planner,
        Tester,
        Implementer,
        Reviewer,
        Security,
    }
}

impl Role {
    pub const ALL: [Self; 5] = [Self::Planner, Self::Tester, Self::Implementer, Self::Reviewer, Self::Security];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Planner => "planner",
            Self::Tester => "tester",
            Self::Implementer => "implementer",
            Self::Reviewer => "reviewer",
            Self::Security => "security",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SessionView {
    pub id: SessionId,
    /// None for a command that the executor ran.
    pub role: Option<Role>,
    /// The agent's name, or the command.
    pub title: String,
    pub started: Time,
    pub ended: Option<Time>,
    pub cost: Cost,
}

/// One line of a session's activity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Item {
    pub at: Time,
    pub activity: Activity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Activity {
    Said {
        text: String,
    },
    /// A tool call begins. `tool` is `read`, `search`, `write`, `edit`, `patch`, `run`, or another agent's own name for it.
    Called {
        tool: String,
        subject: String,
    },
    /// The last call ended; `summary` is one line, such as `+14 -2` or `exit 1`.
    Returned {
        ok: bool,
        summary: Message,
    },
    /// From Sereno itself: a retry, a refusal, a limit.
    Note {
        text: Message,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ItemPage {
    pub items: Vec<Item>,
    /// Where the next page starts. An empty page means that there is no more yet.
    pub next: u32,
}

/// Terminal output, with its escape sequences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct OutputPage {
    pub text: String,
    /// The byte at which the next page starts. An empty page means that there is no more yet.
    pub next: u32,
}

/// Why a terminal is opened. What passes through it is never stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TerminalUse {
    /// The agent CLI's own login, in the sandbox.
    SignIn { agent: String },
    /// The user's shell in a checkout of a feature's commit, outside the sandbox.
    TryOut { project: ProjectId, feature: FeatureId },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct TerminalPage {
    pub output: OutputPage,
    /// Set once its program has ended and all output is read.
    pub exit: Option<i32>,
}
