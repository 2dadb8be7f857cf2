//! The copy of a plan that lies beside a project's worktrees, from which a lost log is rebuilt.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::LogEvent;

/// In the project's folder.
pub const BACKUP_FILE: &str = "plan.json";

#[derive(Serialize, Deserialize, Type)]
pub struct Backup {
    pub format: u32,
    /// These two are as in the project's row of the database.
    pub root: PathBuf,
    pub identity: Option<String>,
    pub events: Vec<LogEvent>,
}
