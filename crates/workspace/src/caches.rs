//! What a run remembers of its trees, so that a feature's work follows the size of its change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use sereno_repo::PathCache;

use crate::stray_files::CleanFolders;

#[derive(Default)]
pub(crate) struct TreeCaches {
    pub test_files: PathCache,
    pub check_setup_files: PathCache,
    pub setup_inputs: PathCache,
    /// By the worktree's folder.
    clean_folders: Mutex<BTreeMap<PathBuf, CleanFolders>>,
}

impl TreeCaches {
    /// Other worktrees do not wait meanwhile.
    pub(crate) fn with_clean_folders<T>(&self, dir: &Path, work: impl FnOnce(&mut CleanFolders) -> T) -> T {
        let mut clean = self.clean_folders.lock().remove(dir).unwrap_or_default();
        let result = work(&mut clean);
        self.clean_folders.lock().insert(dir.to_owned(), clean);
        result
    }
}
