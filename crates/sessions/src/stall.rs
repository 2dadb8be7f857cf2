//! Ending the session of an agent that changes nothing, however much it talks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use sereno_domain::Owner;
use sereno_execution::read_untrusted_file;
use sereno_project::digest;
use sereno_workspace::Workspace;

/// How many times the files are compared in one stall limit. The limit can be exceeded by one such interval.
const CHECKS_PER_LIMIT: u32 = 5;
const MOST_READ_BYTES: u64 = 16 << 20;

/// Returns true once no file has changed for the stall limit, or false when `ended` disconnects. Waiting for the user,
/// or for a provider (`waited`), is not a stall.
pub fn stalls(workspace: &Workspace, waited: &AtomicBool, ended: &Receiver<()>) -> bool {
    let (project, mut before, mut still) = (&workspace.context.project, None, 0);
    while ended.recv_timeout(workspace.context.config.limits.stall / CHECKS_PER_LIMIT) == Err(RecvTimeoutError::Timeout)
    {
        let parked =
            matches!(&workspace.owner, Owner::Feature(id) if project.read(|state| state.permissions.holds_back(id)));
        let now = fingerprint(workspace);
        let moved = waited.swap(false, Ordering::Relaxed) || parked || now.is_none() || now != before;
        (before, still) = (now, if moved { 0 } else { still + 1 });
        if still == CHECKS_PER_LIMIT {
            return true;
        }
    }
    false
}

/// None if the agent has the tree in a state that cannot be read.
fn fingerprint(workspace: &Workspace) -> Option<Vec<(String, Option<String>)>> {
    let content = |path: &str| read_untrusted_file(workspace.worktree.path(), path, MOST_READ_BYTES).ok().flatten();
    let changed = workspace.worktree.changed().ok()?.into_iter();
    Some(changed.map(|path| (path.clone(), content(&path).map(|bytes| digest(&bytes)))).collect())
}
