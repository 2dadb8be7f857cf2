//! The kinds of failure.

use serde::{Deserialize, Serialize};
use specta::Type;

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
