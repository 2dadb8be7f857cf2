//! What a run remembers of its trees, so that a feature's work follows the size of its change.

use std::collections::BTreeMap;
use std::path::PathBuf;

use parking_lot::Mutex;
use sereno_repo::PathCache;

use crate::stray_files::CleanFolders;

#[derive(Default)]
pub(crate) struct TreeCaches {
    pub test_files: PathCache,
    pub check_setup_files: PathCache,
    pub setup_inputs: PathCache,
    /// By the worktree's folder.
    pub clean_folders: Mutex<BTreeMap<PathBuf, CleanFolders>>,
}
