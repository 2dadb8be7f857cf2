//! The one error type, which reaches the user as it was raised.

use std::fmt;

use serde::{Deserialize, Serialize};
use specta::Type;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// What a client may branch on. The text of a failure is for people only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// A file or an argument cannot be used as it is.
    BadInput,
    /// A plan has a duplicate id, an unknown dependency, a cycle or a missing check.
    BadPlan,
    /// `config.toml` or `sereno.toml` is wrong, or no agent is set up.
    Settings,
    NotARepository,
    NotFound,
    /// The project is not at a point where this can be done.
    WrongState,
    /// What was shown has changed since.
    Stale,
    /// Continuing would overwrite uncommitted work.
    Uncommitted,
    Conflict,
    CheckFailed,
    /// The provider refused the key, or none is stored.
    Key,
    KeychainAbsent,
    KeychainLocked,
    Agent,
    NoSandbox,
    Git,
    Store,
    /// The store is corrupt, in whole or in part.
    Damaged,
    Io,
    /// The executor cannot be started or reached.
    Unreachable,
    Version,
    Cancelled,
}

/// Names the thing, the cause and the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
    /// `file` or `file:line`.
    pub place: Option<String>,
    pub hint: Option<String>,
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), place: None, hint: None }
    }

    pub fn at(self, place: impl Into<String>) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(place) = &self.place {
            write!(f, "\n  --> {place}")?;
        }
        match &self.hint {
            Some(hint) => write!(f, "\nhint: {hint}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Failure {}

/// Turns a library's error into "could not `doing`: cause".
pub trait OrFail<T> {
    fn or_fail(self, code: ErrorCode, doing: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display> OrFail<T> for Result<T, E> {
    fn or_fail(self, code: ErrorCode, doing: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Failure::new(code, format!("could not {doing}: {cause}")))
    }
}
