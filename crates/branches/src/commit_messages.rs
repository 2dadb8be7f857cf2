//! Keeps the result in a feature's commit message in step with its status, which can change after it has landed.

use sereno_domain::{Intent, LogEvent, PlanState};
use sereno_execution::Cancel;
use sereno_project::refs::work_tip;
use sereno_project::{BranchGuard, ProjectHandle};
use sereno_protocol::{CommitId, Result};
use sereno_repo::Repo;
use sereno_report::{message_without_proof, updated_message};

use crate::commits::{CommitKind, is_of_plan, work_commits};
use crate::moves::{lock, move_work_branch};
use crate::notice::{due_events, record};

/// Rewords the work branch's commits, since the user may merge them with plain git. No tree changes.
///
/// It can fail, for example while the user has that branch checked out. That is harmless: `accept` and `push` reword
/// the commits that they deliver, and the next run tries again.
pub fn update_messages(project: &BranchGuard) {
    if let Err(failure) = reword_work_branch(project) {
        tracing::warn!(%failure, "the messages on the work branch were not brought up to date");
    }
}

/// For a command that must answer at once. If a run holds the lock, it updates the messages before it ends.
pub fn update_messages_unless_busy(project: &ProjectHandle) {
    let no_waiting = Cancel::new();
    no_waiting.cancel();
    if let Ok(project) = lock(project, &no_waiting) {
        update_messages(&project);
    }
}

fn reword_work_branch(project: &BranchGuard) -> Result<()> {
    let repo = project.repo()?;
    let due = due_events(&repo, &project.with_plan(PlanState::clone)?)?;
    due.into_iter().try_for_each(|event| record(project, &repo, event))?;
    let plan = project.with_plan(PlanState::clone)?;
    let tip = work_tip(&repo, &plan.origin)?;
    let mut new_tip = None;
    let mut reworded = Vec::new();
    for entry in work_commits(&repo, &plan, &tip)? {
        let copy = match new_tip.as_ref() {
            // A copy would lose the merge. The next run or decision replays such a branch.
            Some(_) if entry.commit.merged.is_some() => return Ok(()),
            Some(parent) => repo.recommit(&entry.commit.id, &entry.commit.tree, Some(parent))?,
            None => entry.commit.id.clone(),
        };
        let commit = with_updated_message(&repo, &plan, &entry.kind, copy)?;
        if let CommitKind::Feature(id) = &entry.kind {
            // Do not record a commit that the user altered: it must still count as altered, to be checked and shown.
            reworded
                .extend((commit != entry.commit.id && !entry.is_altered(&plan)).then(|| (id.clone(), commit.clone())));
        }
        new_tip = (commit != entry.commit.id).then_some(commit);
    }
    let Some(to) = new_tip else { return Ok(()) };
    let intent = Intent { branch: plan.origin.branch, to, then: vec![LogEvent::Reworded { commits: reworded }] };
    move_work_branch(project, &repo, Some(&tip), intent)
}

/// `commit` itself if its message is up to date.
pub(crate) fn with_updated_message(
    repo: &Repo,
    plan: &PlanState,
    kind: &CommitKind,
    commit: CommitId,
) -> Result<CommitId> {
    let message = repo.message(&commit)?;
    let updated = match kind {
        CommitKind::Feature(id)
            if let (Some(feature), Some(feature_state)) = (plan.feature(id), plan.feature_states.get(id)) =>
        {
            updated_message(plan, feature, feature_state, &message)
        }
        CommitKind::Other if is_amended_after_accepting(repo, plan, &commit)? => message_without_proof(&message),
        _ => return Ok(commit),
    };
    if updated.trim_end() == message.trim_end() { Ok(commit) } else { repo.reword(&commit, &updated) }
}

/// Whether a commit that counts as the user's has the plan's trailer. One on their branch is never reworded.
fn is_amended_after_accepting(repo: &Repo, plan: &PlanState, commit: &CommitId) -> Result<bool> {
    Ok(is_of_plan(plan, &repo.show(commit)?)
        && !repo.tip(&plan.origin.base)?.map_or(Ok(false), |base| repo.contains(&base, commit))?)
}
