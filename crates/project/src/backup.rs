//! A copy of what the user wrote and approved, kept beside the worktrees in case the log is lost.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sereno_domain::LogEvent;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::files::save;
use crate::identity::Identity;

pub const BACKUP_FILE: &str = "plan.json";

#[derive(Serialize, Deserialize)]
pub struct Backup {
    pub root: PathBuf,
    #[serde(default)]
    pub identity: Option<Identity>,
    pub facts: Vec<LogEvent>,
}

impl Backup {
    pub(crate) fn save(&self, project_dir: &Path) -> Result<()> {
        let file = project_dir.join(BACKUP_FILE);
        let bytes = serde_json::to_vec(self).or_fail(ErrorCode::Io, "encode the plan")?;
        if fs::read(&file).is_ok_and(|kept| kept == bytes) { Ok(()) } else { save(&file, &bytes) }
    }

    pub fn read(project_dir: &Path) -> Result<Self> {
        let file = project_dir.join(BACKUP_FILE);
        let doing = format!("read {}", file.display());
        serde_json::from_slice(&fs::read(file).or_fail(ErrorCode::Io, &doing)?).or_fail(ErrorCode::Io, &doing)
    }
}
