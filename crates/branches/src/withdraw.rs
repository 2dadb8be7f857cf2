//! The user's commands that take features off the work branch, or put them back.

use sereno_domain::{Intent, LogEvent, PlanState, Purpose, Removal};
use sereno_project::refs::work_tip;
use sereno_project::{BranchGuard, ProjectHandle};
use sereno_protocol::{FeatureId, Result};

use crate::commit_messages::update_messages;
use crate::commits::{CommitKind, features, work_commits};
use crate::compare::has_copy;
use crate::messages::BranchError;
use crate::moves::{lock, move_work_branch};
use crate::reconcile::reconcile;
use crate::rewrite::drop_features;

/// Removes a feature from the work branch at the user's request.
pub fn withdraw(project: &ProjectHandle, id: &FeatureId, removal: Removal) -> Result<Vec<FeatureId>> {
    let project = &lock(project, &project.app.closing)?;
    require_on_work_branch(project, id)?;
    drop_features(project, None, vec![(id.clone(), removal)], &project.app.closing)
}

pub fn rewind(project: &ProjectHandle, before: &FeatureId) -> Result<Vec<FeatureId>> {
    let repo = project.repo()?;
    let project = &lock(project, &project.app.closing)?;
    require_on_work_branch(project, before)?;
    let plan = project.with_plan(PlanState::clone)?;
    let commits = work_commits(&repo, &plan, &work_tip(&repo, &plan.origin)?)?;
    let later = features(&commits).skip_while(|id| id != before).map(|id| (id, Removal::Rewound));
    drop_features(project, None, later.collect(), &project.app.closing)
}

pub fn undo(project: &ProjectHandle) -> Result<Vec<FeatureId>> {
    let repo = project.repo()?;
    let _gates = project.lock_gates();
    let project = &lock(project, &project.app.closing)?;
    if project.is_busy() {
        return Err(BranchError::RunIsGoing.into());
    }
    let before = project.with_plan(PlanState::clone)?;
    let to = before.undo_tip().cloned().ok_or(BranchError::NothingToUndo)?;
    let branch = &before.origin.branch;
    let tip = work_tip(&repo, &before.origin)?;
    let restored = repo.log(&to, before.merge_base.as_ref(), usize::MAX)?;
    for entry in work_commits(&repo, &before, &tip)? {
        let is_by_hand = entry.kind == CommitKind::Other || entry.is_altered(&before);
        if is_by_hand && !has_copy(&repo, &before, &entry.commit, &restored)? {
            return Err(BranchError::UndoWouldDrop { commit: entry.commit.id.short(), branch }.into());
        }
    }
    move_work_branch(project, &repo, Some(&tip), Intent { branch: branch.clone(), to, then: vec![LogEvent::Undone] })?;
    update_messages(project);
    project.with_plan(|plan| {
        plan.landed().map(|(feature, ..)| feature.id.clone()).filter(|id| before.landing(id).is_none()).collect()
    })
}

fn require_on_work_branch(project: &BranchGuard, id: &FeatureId) -> Result<()> {
    reconcile(project, Purpose::Withdraw)?;
    match project.feature(id)?.1.landing {
        Some(landing) if landing.accepted => {
            Err(BranchError::AlreadyAccepted { id, commit: landing.commit.short() }.into())
        }
        Some(_) => Ok(()),
        None => Err(BranchError::NotOnWorkBranch { id }.into()),
    }
}
