//! Reconciles the log with the user's changes to either branch, before a decision or a run. The caller holds
//! `project.branches`.

use sereno_domain::{FeatureEvent, PlanState};
use sereno_execution::Cancel;
use sereno_project::ProjectHandle;
use sereno_project::refs::{keep_work, work_tip};
use sereno_protocol::{ErrorCode, Failure, FeatureId, Result};
use sereno_repo::Repo;
use sereno_workspace::RunContext;

use crate::by_hand::{dropped, note_merged};
use crate::drop_features::{drop_features, follow_base};
use crate::links::{BranchCommit, CommitKind, links, missing};
use crate::messages::update_messages;
use crate::replay::cherry_pick;

pub(crate) struct Reconciled {
    /// A feature's commit was amended or rebased.
    altered: bool,
    /// Accepted features that wait for review again.
    returned: Vec<FeatureId>,
}

/// Reconciles, replays the work branch on the base branch, and checks again any commits that the user altered.
pub fn catch_up(project: &ProjectHandle, context: &RunContext, cancel: &Cancel) -> Result<()> {
    let reconciled = reconcile(project, Some(context), cancel)?;
    follow_base(project, Some(context), cancel)?;
    if reconciled.altered {
        drop_features(project, Some(context), Vec::new(), cancel)?;
    }
    update_messages(project);
    Ok(())
}

/// Refuses once if the work branch offers anything other than what the user could last see.
pub(crate) fn require_as_shown(project: &ProjectHandle) -> Result<()> {
    let Reconciled { altered, returned } = reconcile(project, None, &project.app.closing)?;
    let origin = project.with_plan(|plan| plan.origin.clone())?;
    let message = if !returned.is_empty() {
        let ids = returned.iter().map(|id| format!("#{id}")).collect::<Vec<_>>().join(", ");
        format!("what you took off {} is back for review: {ids}", origin.base)
    } else if altered {
        drop_features(project, None, Vec::new(), &project.app.closing)?;
        format!("commits on {} were changed by hand, and have been checked again", origin.branch)
    } else {
        return Ok(());
    };
    Err(Failure::new(ErrorCode::Stale, message).hint("look at them again"))
}

pub(crate) fn reconcile(project: &ProjectHandle, context: Option<&RunContext>, cancel: &Cancel) -> Result<Reconciled> {
    let repo = project.repo()?;
    note_merged(project, &repo)?;
    let plan = project.with_plan(PlanState::clone)?;
    let links = links(&repo, &plan, &work_tip(&repo, &plan.origin)?)?;
    if let Some((id, commit)) = missing(&plan, &links).first() {
        let (branch, commit) = (&plan.origin.branch, commit.short());
        return Err(Failure::new(ErrorCode::WrongState, format!("feature {id}'s commit is no longer on {branch}"))
            .hint(format!("put {commit} back there; if you change its files, keep the last lines of its message")));
    }
    let altered: Vec<_> = links.iter().filter(|link| link.is_altered(&plan)).collect();
    altered.iter().try_for_each(|link| keep_amendment(project, &repo, &plan, link))?;
    let returned: Vec<_> = dropped(&repo, &plan)?.into_iter().map(|(id, _)| id).collect();
    if !returned.is_empty() || contains_base_commits(&repo, &plan, &links)? {
        follow_base(project, context, cancel)?;
    }
    Ok(Reconciled { altered: !altered.is_empty(), returned })
}

/// Whether the user has merged their branch into the work branch, or rebased it on theirs. Their commits would
/// otherwise be replayed as the work branch's own.
fn contains_base_commits(repo: &Repo, plan: &PlanState, links: &[BranchCommit]) -> Result<bool> {
    let Some(base) = repo.tip(&plan.origin.base)? else { return Ok(false) };
    for BranchCommit { commit, .. } in links.iter().filter(|link| link.holds == CommitKind::Other) {
        if repo.contains(&base, commit.merged.as_ref().unwrap_or(&commit.id))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Merges the user's amendment into the feature's saved work, from which any rework starts.
fn keep_amendment(
    project: &ProjectHandle,
    repo: &Repo,
    plan: &PlanState,
    BranchCommit { commit, holds }: &BranchCommit,
) -> Result<()> {
    let CommitKind::Feature(id) = holds else { return Ok(()) };
    let work = plan.feature_states.get(id).and_then(|feature_state| feature_state.work.as_ref());
    let (Some(work), Some(landing)) = (work, plan.landing(id)) else { return Ok(()) };
    let parent = &repo.parent_tree(&commit.id)?;
    let (Ok(before), Ok(after)) =
        (cherry_pick(repo, &repo.show(&landing.commit)?, parent)?, cherry_pick(repo, commit, parent)?)
    else {
        return Ok(());
    };
    let merged = repo.merge(&before, &work.tree, &after)?;
    if !merged.conflicts.is_empty() || merged.tree == work.tree {
        return Ok(());
    }
    let (context, tree) = (RunContext::open(project)?, merged.tree);
    let locked = context.with_tests(&work.locks.tree, &tree, &context.test_changes(&work.tree, &tree)?)?;
    [&locked, &tree].into_iter().try_for_each(|tree| keep_work(project, repo, id, tree))?;
    let base = work.base.clone();
    project.advance(id, FeatureEvent::Rebased { base, locked, tree, in_tests: Vec::new(), in_code: Vec::new() })
}
