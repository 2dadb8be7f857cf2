//! Moving a branch. Each move is logged first, and after a crash git says whether it happened.

use std::time::Duration;

use sereno_domain::{FeatureEvent, Intent, LogEvent, Project};
use sereno_execution::Cancel;
use sereno_project::{BranchGuard, ProjectHandle, cancelled, follow_renames, refs};
use sereno_protocol::{CommitId, FeatureId, Result};
use sereno_repo::Repo;
use sereno_workspace::pruning;

/// How soon a thread that waits for the branch lock notices that it was cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Takes the branch lock, whose holder may run checks for minutes. Fails with `cancelled` if `cancel` comes first.
pub fn lock<'a>(project: &'a ProjectHandle, cancel: &Cancel) -> Result<BranchGuard<'a>> {
    loop {
        if let Some(guard) = project.try_lock_branches(POLL_INTERVAL) {
            follow_renames(project);
            // The repository may have been unreachable when the last move's outcome was due to be recorded.
            return settle(project).map(|()| guard);
        }
        if cancel.is_cancelled() {
            return Err(cancelled());
        }
    }
}

pub fn move_work_branch(project: &BranchGuard, repo: &Repo, from: Option<&CommitId>, mut intent: Intent) -> Result<()> {
    let starts_plan = intent.then.iter().any(|event| matches!(event, LogEvent::PlanStarted { .. }));
    if !starts_plan {
        // The caller may have read the branch's name hours ago.
        follow_renames(project);
        intent.branch = project.with_plan(|plan| plan.origin.branch.clone())?;
    }
    let Intent { branch, to, .. } = intent.clone();
    let replaced = project.read(|state| state.plan.as_ref().filter(|_| starts_plan).cloned());
    let is_landing = landing_in(&intent).next().is_some();
    refs::keep_tip(repo, &branch)?;
    log_and_move(project, repo, intent, || {
        if from != Some(&to) {
            repo.move_branch(&branch, from, &to)?;
        }
        refs::note_tip(repo, &branch);
        Ok(())
    })?;
    if !is_landing {
        pruning::accepted_work(project, repo, replaced);
    }
    Ok(())
}

/// The commit is put under a ref before the log names it.
pub fn log_and_move(
    project: &BranchGuard,
    repo: &Repo,
    intent: Intent,
    act: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let work_branch = project.read(|state| {
        let origin = state.plan.as_ref().map(|plan| &plan.origin).filter(|origin| origin.base == intent.branch);
        origin.map_or(&intent.branch, |origin| &origin.branch).clone()
    });
    repo.keep(&refs::made_for(&work_branch), &intent.to)?;
    project.decide(|state| {
        // The user may take the feature over, or skip it, until the intent is logged.
        let is_held_back = landing_in(&intent).any(|id| is_blocked(state, id));
        if is_held_back { Err(cancelled()) } else { Ok(Some(LogEvent::Intended { intent })) }
    })?;
    match act() {
        Ok(()) => project.record_or_only_apply(LogEvent::Settled { happened: true }),
        Err(failure) => return settle(project).and(Err(failure)),
    }
    Ok(())
}

/// The features that this move lands.
pub fn landing_in(intent: &Intent) -> impl Iterator<Item = &FeatureId> {
    intent.then.iter().filter_map(|event| match event {
        LogEvent::Feature { id, event: FeatureEvent::Landed { .. } } => Some(id),
        _ => None,
    })
}

fn is_blocked(state: &Project, id: &FeatureId) -> bool {
    state
        .plan
        .as_ref()
        .and_then(|plan| plan.feature_states.get(id))
        .is_some_and(|feature_state| feature_state.blocked.is_some())
}

/// Records the outcome of a branch move that was logged but not seen to finish. If the user's branch did not move,
/// their checkout is restored first.
pub fn settle(project: &ProjectHandle) -> Result<()> {
    if project.read(|state| state.intent.is_none()) {
        return Ok(());
    }
    let repo = project.repo()?;
    repo.recover()?;
    follow_renames(project);
    let Some(intent) = project.read(|state| state.intent.clone()) else { return Ok(()) };
    // The user may have committed on their own branch since; nobody but Sereno builds on the work branch.
    let is_base = project.read(|state| state.plan.as_ref().is_some_and(|plan| plan.origin.base == intent.branch));
    let happened = match repo.tip(&intent.branch)? {
        Some(tip) => tip == intent.to || is_base && repo.contains(&tip, &intent.to)?,
        None => false,
    };
    if happened && !is_base {
        refs::note_tip(&repo, &intent.branch);
    }
    project.record(LogEvent::Settled { happened })
}
