//! Edits that the user commits to the plan's files on their own branch. Sereno writes those files anew with each
//! feature, so an edit must pass a gate before anything is replayed over it.

use sereno_project::ProjectHandle;
use sereno_project::plan_files::COMMANDS_FILE;
use sereno_protocol::{CommitId, ErrorCode, Failure, Result};

use crate::drafts::{newer_commands, take_in_readable_edits};

/// Refuses if the user has committed newer commands, since accepting would check only the approved ones. The newer ones
/// reopen the plan's gate, so the caller must hold neither `gates` nor `branches`.
pub fn require_same_commands(project: &ProjectHandle) -> Result<()> {
    let repo = project.repo()?;
    let (base, merge_base, approved) =
        project.with_plan(|plan| (plan.origin.base.clone(), plan.merge_base.clone(), plan.approved.clone()))?;
    let file_at = |commit: Option<CommitId>| commit.map_or(Ok(None), |commit| repo.read(&commit, COMMANDS_FILE));
    let Some(approved) = approved else { return Ok(()) };
    if file_at(repo.tip(&base)?)? == file_at(merge_base)? || newer_commands(project, &base, &approved)?.is_none() {
        return Ok(());
    }
    let _gates = project.lock_gates();
    take_in_readable_edits(project);
    let message = format!("you have changed {COMMANDS_FILE} on {base}, and the work was not checked by its commands");
    Err(Failure::new(ErrorCode::WrongState, message).hint("read them with `sereno show plan`, then approve again"))
}
