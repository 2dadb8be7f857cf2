//! A feature's status, kind and size, and an agent's question about it.

use std::fmt;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::messages;

messages! {
    #[catalogue = "label-status"]
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
    #[serde(rename_all = "snake_case")]
    pub enum Status {
        #[default]
        Pending,
        InProgress,
        Completed,
        Blocked,
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(f)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Feature,
    Fix,
    Chore,
    Docs,
    Refactor,
}

impl Kind {
    /// Whether tests are written and seen to fail before it is built.
    pub fn starts_red(self) -> bool {
        matches!(self, Self::Feature | Self::Fix)
    }

    /// Its type in a commit's subject.
    pub fn commit_type(self) -> &'static str {
        match self {
            Self::Feature => "feat",
            Self::Fix => "fix",
            Self::Chore => "chore",
            Self::Docs => "docs",
            Self::Refactor => "refactor",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Size {
    pub added: u32,
    pub removed: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct AgentQuestion {
    pub question: String,
    pub suggested: Option<String>,
}
