//! A copy of what the user wrote and approved, kept beside the worktrees in case the log is lost.

use std::fs;
use std::path::Path;

use sereno_domain::{BACKUP_FILE, Backup};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::files;

pub(crate) fn save(project_dir: &Path, backup: &Backup) -> Result<()> {
    let path = project_dir.join(BACKUP_FILE);
    let bytes = serde_json::to_vec(backup).or_fail(ErrorCode::Io, FileAction::Write { path: &path })?;
    if fs::read(&path).is_ok_and(|kept| kept == bytes) { Ok(()) } else { files::save(&path, &bytes) }
}

pub fn read(project_dir: &Path) -> Result<Backup> {
    let path = &project_dir.join(BACKUP_FILE);
    let bytes = fs::read(path).or_fail(ErrorCode::Io, FileAction::Read { path })?;
    serde_json::from_slice(&bytes).or_fail(ErrorCode::Io, FileAction::Read { path })
}
