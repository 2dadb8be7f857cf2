//! The refs that hold a work branch's commits, whatever becomes of the branch.

use sereno_domain::Origin;
use sereno_protocol::{ErrorCode, FeatureId, Oid, Result};
use sereno_repo::{Repo, dropped_from};

use crate::files::digest;

/// The name of the ref that holds each commit to which Sereno was about to move `branch`, or the user's branch for it.
pub fn made_for(branch: &str) -> String {
    format!("commits-{}", distinct(branch))
}

/// The name of the ref that holds each state of `branch` that was not Sereno's doing.
pub fn edits_of(branch: &str) -> String {
    format!("edits-{}", distinct(branch))
}

/// The name of the ref that marks where `branch` was last seen.
pub fn last_tip_of(branch: &str) -> String {
    format!("tip-{}", distinct(branch))
}

/// The name of the ref that holds a feature's work in progress. Each worktree of a repository numbers its plans by
/// itself, so only the branch tells whose it is.
pub fn work_of(origin: &Origin, id: &FeatureId) -> String {
    format!("work/{}/{id}/{}", origin.number, distinct(&origin.branch))
}

/// The name of the ref that holds the last trees of a plan's features, once their work in progress is pruned.
pub fn last_trees_of(origin: &Origin) -> String {
    format!("plan/{}/{}", origin.number, distinct(&origin.branch))
}

/// A ref's name keeps only ASCII, so two branches named in another script would share their refs.
fn distinct(branch: &str) -> String {
    if branch.is_ascii() { branch.to_owned() } else { format!("{branch}-{}", digest(branch.as_bytes())) }
}

/// The tip of a work branch, which is first put back if the user has deleted it. None if it was never seen.
pub fn tip_or_restore(repo: &Repo, branch: &str) -> Result<Option<Oid>> {
    if let Some(tip) = repo.tip(branch)? {
        note_tip(repo, branch);
        return Ok(Some(tip));
    }
    let Some(last) = repo.kept(&last_tip_of(branch))? else { return Ok(None) };
    match repo.move_branch(branch, None, &last) {
        Ok(()) => tracing::info!("a deleted work branch was put back"),
        // Another job was quicker.
        Err(failure) if failure.code == ErrorCode::Stale => {}
        Err(failure) => return Err(failure),
    }
    repo.tip(branch)
}

/// Remembers where a work branch is now. A failure is made up for the next time that the branch is read.
pub fn note_tip(repo: &Repo, branch: &str) {
    if let Err(failure) = keep_tip(repo, branch) {
        tracing::warn!(%failure, "the work branch's tip was not noted");
    }
}

pub(super) fn keep_tip(repo: &Repo, branch: &str) -> Result<()> {
    let last = repo.kept(&last_tip_of(branch))?;
    let Some(tip) = repo.tip(branch)?.filter(|tip| Some(tip) != last.as_ref()) else { return Ok(()) };
    if !repo.keeps(&made_for(branch), &tip)? {
        // Release 0.1.0 did not note which of the dropped commits were the user's.
        let unsorted = repo.kept(&dropped_from(branch))?.filter(|_| last.is_none());
        unsorted.iter().chain([&tip]).try_for_each(|commit| repo.keep(&edits_of(branch), commit))?;
    }
    repo.keep_tip(&last_tip_of(branch), branch)
}
