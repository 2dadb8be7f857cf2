//! Bringing features to the user's own branch. Nothing else ever changes it.

use std::collections::{BTreeMap, BTreeSet};

use sereno_domain::{Intent, LogEvent, PlanState, Purpose};
use sereno_project::refs::{made_for, work_tip};
use sereno_project::{BranchGuard, ProjectHandle};
use sereno_protocol::{CommitId, Failure, FeatureId, Result, Shown};
use sereno_repo::{DETACHED, Repo};

use crate::commits::{CommitKind, work_commits};
use crate::delivery::{as_delivered, require_passing};
use crate::messages::BranchError;
use crate::moves::{lock, log_and_move};
use crate::notice::record;
use crate::plan_edits::require_approved;
use crate::reconcile::reconcile;
use crate::replay::{replay, sign};

/// The commits that accepting would put on the user's branch. They have passed their checks.
pub struct PreparedAccept {
    pub base: String,
    pub onto: Option<CommitId>,
    pub to: CommitId,
    pub commits: Vec<(FeatureId, CommitId)>,
    /// The commits on the work branch from which they were made.
    pub landed: BTreeMap<FeatureId, CommitId>,
}

/// With `stash`, uncommitted work that is in the way goes to git's stash.
pub fn accept(project: &ProjectHandle, asked: &[Shown], stash: bool) -> Result<Vec<FeatureId>> {
    let repo = project.repo()?;
    let project = &lock(project, &project.app.closing)?;
    let Some(PreparedAccept { base, onto, to, commits, .. }) = prepare(project, &repo, asked)? else {
        return Ok(Vec::new());
    };
    let imported = project.with_plan(|plan| plan.origin.imported.clone())?;
    if stash {
        repo.stash_what_is_in_the_way(&base, onto.as_ref(), &to, imported.as_slice())?;
    }
    let accepted = commits.iter().map(|(id, _)| id.clone()).collect();
    let intent = Intent { branch: base.clone(), to: to.clone(), then: vec![LogEvent::Accepted { commits }] };
    log_and_move(project, &repo, intent, || repo.advance(&base, onto.as_ref(), &to, imported.as_slice()))?;
    replay_the_rest(project);
    Ok(accepted)
}

/// The first half of an accept whose branch is on another machine. It records nothing, so it may be left at that.
pub fn prepare_accept(project: &ProjectHandle, asked: &[Shown]) -> Result<Option<PreparedAccept>> {
    let repo = project.repo()?;
    let project = &lock(project, &project.app.closing)?;
    let prepared = prepare(project, &repo, asked)?;
    let name = project.with_plan(|plan| made_for(&plan.origin.branch))?;
    prepared.iter().try_for_each(|prepared| repo.keep(&name, &prepared.to)).map(|()| prepared)
}

/// The second half, once the user's branch has been seen to hold `commits`. A feature whose commit is no longer the one
/// in `landed` has changed meanwhile, and is compared with the branch like any that the user has merged by hand.
pub fn finish_accept(
    project: &ProjectHandle,
    landed: &BTreeMap<FeatureId, CommitId>,
    mut commits: Vec<(FeatureId, CommitId)>,
) -> Result<()> {
    let repo = project.repo()?;
    let project = &lock(project, &project.app.closing)?;
    let plan = project.with_plan(PlanState::clone)?;
    let tip = repo.tip(&plan.origin.base)?;
    commits.retain(|(id, commit)| {
        plan.landing(id).is_some_and(|landing| !landing.accepted && landed.get(id) == Some(&landing.commit))
            && tip.as_ref().is_some_and(|tip| repo.contains(tip, commit).unwrap_or(false))
    });
    if !commits.is_empty() {
        record(project, &repo, LogEvent::Accepted { commits })?;
    }
    replay_the_rest(project);
    Ok(())
}

/// The user's branch has moved, so the accept has succeeded even if this fails. The next run replays again.
fn replay_the_rest(project: &BranchGuard) {
    if let Err(failure) = reconcile(project, Purpose::Follow) {
        tracing::warn!(%failure, "the rest of the work branch was not replayed");
    }
}

fn prepare(project: &BranchGuard, repo: &Repo, asked: &[Shown]) -> Result<Option<PreparedAccept>> {
    asked.iter().try_for_each(|shown| project.feature(&shown.id).map(drop))?;
    require_approved(project, repo)?;
    reconcile(project, Purpose::Accept)?;
    let plan = project.with_plan(PlanState::clone)?;
    let chosen = choose(&plan, asked)?;
    if chosen.is_empty() {
        return Ok(None);
    }

    let base = &plan.origin.base;
    let onto = repo.tip(base)?;
    match (&onto, &plan.merge_base) {
        (None, Some(start)) if base == DETACHED => {
            return Err(BranchError::NotDetached { commit: start.short() }.into());
        }
        (None, Some(_)) => return Err(BranchError::BaseGone { base }.into()),
        _ => {}
    }
    let mut commits = work_commits(repo, &plan, &work_tip(repo, &plan.origin)?)?;
    let waiting: BTreeSet<_> =
        plan.landed().map(|(feature, ..)| feature.id.clone()).filter(|id| !chosen.contains(id)).collect();
    if waiting.iter().any(|id| plan.awaits_review(id)) {
        let is_chosen = |kind: &CommitKind| matches!(kind, CommitKind::Feature(id) if chosen.contains(id));
        commits.truncate(commits.iter().rposition(|entry| is_chosen(&entry.kind)).map_or(0, |last| last + 1));
    }
    let replayed = replay(repo, &plan, onto.as_ref(), &commits, &waiting)?;
    if let Some((id, files)) = replayed.conflicts.first() {
        return Err(conflict(&plan, id, files, &waiting));
    }
    require_passing(project, onto.as_ref(), &commits, &replayed)?;
    let mut replayed = as_delivered(project, repo, replayed)?;
    sign(repo, onto.as_ref(), &mut replayed)?;

    let landed = plan.landed().map(|(feature, _, landing)| (feature.id.clone(), landing.commit.clone())).collect();
    Ok(replayed.tip.map(|to| PreparedAccept { base: base.clone(), onto, to, commits: replayed.commits, landed }))
}

/// The features asked for and their prerequisites, less those accepted already.
fn choose(plan: &PlanState, asked: &[Shown]) -> Result<BTreeSet<FeatureId>> {
    for Shown { id, commit } in asked {
        match (plan.landing(id), commit) {
            (None, _)
                if plan.feature(id).is_some_and(|feature| feature.status == sereno_protocol::Status::Completed) => {}
            (None, _) => return Err(BranchError::NotCompleted { id }.into()),
            (Some(landing), Some(shown)) if landing.commit != *shown && !landing.accepted => {
                return Err(BranchError::ChangedSinceShown { id }.into());
            }
            _ => {}
        }
    }
    let mut chosen = match asked {
        [] => plan.landed().map(|(feature, ..)| feature.id.clone()).collect(),
        _ => plan.with_prerequisites(asked.iter().map(|shown| shown.id.clone())),
    };
    chosen.retain(|id| plan.awaits_review(id));
    if chosen.is_empty() && plan.landed().next().is_none() {
        return Err(BranchError::NothingCompleted.into());
    }
    Ok(chosen)
}

fn conflict(plan: &PlanState, id: &FeatureId, files: &[String], waiting: &BTreeSet<FeatureId>) -> Failure {
    let since = plan.landing(id).map(|landing| landing.at);
    let needed = plan.landed().filter(|(other, _, landing)| {
        waiting.contains(&other.id)
            && !landing.accepted
            && Some(landing.at) <= since
            && landing.files.iter().any(|file| files.contains(file))
    });
    let needed: Vec<_> = needed.map(|(other, ..)| other.id.0.as_str()).collect();
    if needed.is_empty() {
        return Failure::from(BranchError::ConflictsWithBase { id, files });
    }
    Failure::from(BranchError::BuildsOnOthers { id, files, needed: &needed.join(" ") })
}
