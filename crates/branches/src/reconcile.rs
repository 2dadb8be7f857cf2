//! Follows the user's changes to either branch before a decision or a run: observe, decide, apply.

use sereno_domain::{BranchAction, FeatureEvent, FeatureState, PlanState, Purpose, Refusal};
use sereno_execution::Cancel;
use sereno_project::refs::{keep_work, work_tip};
use sereno_project::{BranchGuard, ProjectHandle};
use sereno_protocol::{Failure, FeatureId, Result};
use sereno_repo::{Commit, Merged, Repo};
use sereno_workspace::RunContext;

use crate::commit_messages::update_messages;
use crate::messages::BranchError;
use crate::notice::record;
use crate::observe::observe;
use crate::plan_edits::require_approved;
use crate::replay::cherry_pick;
use crate::rewrite::{Change, rewrite};

/// Replays the work branch on the user's branch, and checks again any commits that the user altered.
pub fn catch_up(project: &BranchGuard, context: &RunContext, cancel: &Cancel) -> Result<()> {
    reconcile_with(project, Purpose::Follow, Some(context), cancel).map(|()| update_messages(project))
}

pub fn reconcile(project: &BranchGuard, purpose: Purpose) -> Result<()> {
    reconcile_with(project, purpose, None, &project.app.closing)
}

fn reconcile_with(
    project: &BranchGuard,
    purpose: Purpose,
    context: Option<&RunContext>,
    cancel: &Cancel,
) -> Result<()> {
    let repo = project.repo()?;
    let plan = project.with_plan(PlanState::clone)?;
    let observed = observe(&repo, &plan, &work_tip(&repo, &plan.origin)?)?;
    sereno_domain::reconcile(&observed, &plan, purpose).into_iter().try_for_each(|action| match action {
        BranchAction::Record(event) => record(project, &repo, event),
        BranchAction::SaveAmendment { id, commit } => save_amendment(project, &repo, &id, &repo.show(&commit)?),
        BranchAction::Replay { onto, returning } => {
            if onto != plan.merge_base {
                require_approved(project, &repo)?;
            }
            rewrite(project, context, Change { onto, returning, removed: Vec::new() }, cancel).map(drop)
        }
        BranchAction::Refuse(refusal) => Err(refuse(&plan, refusal)),
    })
}

fn refuse(plan: &PlanState, refusal: Refusal) -> Failure {
    let branch = &plan.origin.branch;

    match refusal {
        Refusal::CommitMissing { id, commit } => {
            Failure::from(BranchError::CommitMissing { id: &id, branch, commit: commit.short() })
        }
        Refusal::BackForReview { features } => {
            let features = features.iter().map(|id| format!("#{id}")).collect();
            Failure::from(BranchError::BackForReview { base: &plan.origin.base, features })
        }
        Refusal::ChangedByHand => Failure::from(BranchError::ChangedByHand { branch }),
    }
}

fn save_amendment(project: &ProjectHandle, repo: &Repo, id: &FeatureId, amended: &Commit) -> Result<()> {
    let (_, FeatureState { work: Some(work), landing: Some(landing), .. }) = project.feature(id)? else {
        return Ok(());
    };
    let parent = repo.parent_tree(&amended.id)?;
    let Ok(before) = cherry_pick(repo, &repo.show(&landing.commit)?, &parent)? else { return Ok(()) };
    let Ok(after) = cherry_pick(repo, amended, &parent)? else { return Ok(()) };
    let Merged { tree, conflicts } = repo.merge(&before, &work.tree, &after)?;
    if !conflicts.is_empty() || tree == work.tree {
        return Ok(());
    }
    let context = RunContext::open(project)?;
    let locked = context.with_tests(&work.locks.tree, &tree, &context.test_changes(&work.tree, &tree)?)?;
    [&locked, &tree].into_iter().try_for_each(|tree| keep_work(project, repo, id, tree))?;
    let base = work.base;
    project.advance(id, FeatureEvent::Rebased { base, locked, tree, in_tests: Vec::new(), in_code: Vec::new() })
}
