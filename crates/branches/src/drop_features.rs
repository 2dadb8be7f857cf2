//! Rewriting the work branch: without some features, or on the user's newer commits.

use std::collections::BTreeSet;

use sereno_checks::BranchChecker;
use sereno_domain::{Intent, LogEvent, PlanState, Removal, Rewrite};
use sereno_execution::Cancel;
use sereno_project::refs::work_tip;
use sereno_project::{ProjectHandle, plan_files};
use sereno_protocol::{CommitId, ErrorCode, Failure, FeatureId, Result};
use sereno_workspace::RunContext;

use crate::amended::note_amendments;
use crate::by_hand::{dropped, note_merged};
use crate::links::{BranchCommit, CommitKind, features, has_copy, links, not_on};
use crate::messages::update_messages;
use crate::moves::{self, move_work_branch};
use crate::plan_edits::require_approved;
use crate::reconcile::reconcile;
use crate::replay::{ReplayedBranch, replay};

/// Removes a feature from the work branch at the user's request.
pub fn withdraw(project: &ProjectHandle, id: &FeatureId, removal: Removal) -> Result<Vec<FeatureId>> {
    let _branches = moves::lock(project, &project.app.closing)?;
    require_on_work_branch(project, id)?;
    drop_features(project, None, vec![(id.clone(), removal)], &project.app.closing)
}

pub fn rewind(project: &ProjectHandle, before: &FeatureId) -> Result<Vec<FeatureId>> {
    let (repo, _branches) = (project.repo()?, moves::lock(project, &project.app.closing)?);
    require_on_work_branch(project, before)?;
    let plan = project.with_plan(PlanState::clone)?;
    let later = features(&links(&repo, &plan, &work_tip(&repo, &plan.origin)?)?)
        .skip_while(|id| id != before)
        .collect::<Vec<_>>();
    drop_features(project, None, later.into_iter().map(|id| (id, Removal::Rewound)).collect(), &project.app.closing)
}

pub fn undo(project: &ProjectHandle) -> Result<Vec<FeatureId>> {
    let (repo, _gates, _branches) =
        (project.repo()?, project.lock_gates(), moves::lock(project, &project.app.closing)?);
    if project.is_busy() {
        return Err(Failure::new(ErrorCode::WrongState, "a run is going").hint("stop it first"));
    }
    let before = project.with_plan(PlanState::clone)?;
    let to = before.undo_tip().cloned().ok_or_else(|| {
        Failure::new(ErrorCode::WrongState, "there is no reject or rewind to undo, or the branch has moved on since")
    })?;
    let (origin, tip) = (&before.origin, work_tip(&repo, &before.origin)?);
    let restored = repo.log(&to, before.merge_base.as_ref(), usize::MAX)?;
    for link in links(&repo, &before, &tip)? {
        let is_by_hand = link.holds == CommitKind::Other || link.is_altered(&before);
        if is_by_hand && !has_copy(&repo, &origin.folder, &link.commit, &restored)? {
            let (id, branch) = (link.commit.id.short(), &origin.branch);
            return Err(Failure::new(
                ErrorCode::WrongState,
                format!("undoing would drop your commit {id} on {branch}"),
            )
            .hint(format!("move that commit from {branch} to a branch of your own")));
        }
    }
    move_work_branch(
        project,
        &repo,
        Some(&tip),
        Intent { branch: origin.branch.clone(), to, then: vec![LogEvent::Undone] },
    )?;
    update_messages(project);
    project.with_plan(|plan| {
        plan.landed().map(|(feature, ..)| feature.id.clone()).filter(|id| before.landing(id).is_none()).collect()
    })
}

/// Drops features and their dependants, and returns all that were dropped. The caller holds `project.branches`.
pub fn drop_features(
    project: &ProjectHandle,
    context: Option<&RunContext>,
    removals: Vec<(FeatureId, Removal)>,
    cancel: &Cancel,
) -> Result<Vec<FeatureId>> {
    rewrite(project, context, project.with_plan(|plan| plan.merge_base.clone())?, removals, cancel)
}

/// Replays the work branch on the base branch's current tip. The caller holds `project.branches`.
pub fn follow_base(project: &ProjectHandle, context: Option<&RunContext>, cancel: &Cancel) -> Result<()> {
    let repo = project.repo()?;
    require_approved(project, &repo)?;
    note_merged(project, &repo)?;
    let (base, merge_base) = project.with_plan(|plan| (plan.origin.base.clone(), plan.merge_base.clone()))?;
    match repo.tip(&base)? {
        Some(onto) if Some(&onto) != merge_base.as_ref() => {
            rewrite(project, context, Some(onto), Vec::new(), cancel).map(drop)
        }
        _ => Ok(()),
    }
}

fn rewrite(
    project: &ProjectHandle,
    context: Option<&RunContext>,
    onto: Option<CommitId>,
    mut removed: Vec<(FeatureId, Removal)>,
    cancel: &Cancel,
) -> Result<Vec<FeatureId>> {
    let (repo, before) = (project.repo()?, project.with_plan(PlanState::clone)?);
    let tip = work_tip(&repo, &before.origin)?;
    let mut links = links(&repo, &before, &tip)?;
    note_amendments(project, &repo, &before, &links)?;
    let mut plan = project.with_plan(PlanState::clone)?;
    if let Some(onto) = &onto {
        links = not_on(&repo, &plan, onto, links)?;
    }
    let (mut start, commits) =
        (onto.clone(), if onto == plan.merge_base { Vec::new() } else { dropped(&repo, &plan)? });
    if !commits.is_empty() {
        // Features that the user reset or reverted come back for review. The user's own dropped commits do not.
        let link = |(id, commit): &(FeatureId, CommitId)| {
            Ok(BranchCommit { commit: repo.show(commit)?, holds: CommitKind::Feature(id.clone()) })
        };
        links.splice(..0, commits.iter().map(link).collect::<Result<Vec<_>>>()?);
        let rewrite = Rewrite { onto: plan.merge_base.clone(), commits, ..Rewrite::default() };
        plan = project.plan_after(&[LogEvent::Rewritten { rewrite }])?;
        start = Some(plan_files::commit_plan(
            &repo,
            &plan,
            onto.as_ref(),
            &plan_files::done(&plan, |landing| landing.accepted),
        )?);
    }
    let without = plan.with_dependants(removed.iter().map(|(id, _)| id.clone()));
    let mut replayed = replay(&repo, &plan, start.as_ref(), &links, &without)?;
    if replayed.unchecked {
        let own = context.is_none().then(|| RunContext::open(project)).transpose()?;
        if let Some(context) = context.or(own.as_ref()) {
            replayed =
                drop_failing_features(&BranchChecker::open(context, cancel)?, &plan, start.as_ref(), &links, replayed)?;
        }
    }

    let by_user = removed.iter().any(|(_, removal)| matches!(removal, Removal::Rejected { .. } | Removal::Rewound));
    let left: Vec<_> = features(&links).filter(|id| !replayed.commits.iter().any(|(kept, _)| kept == id)).collect();
    let displaced = left.iter().filter(|id| !removed.iter().any(|(named, _)| named == *id));
    removed.extend(displaced.map(|id| (id.clone(), Removal::Displaced)).collect::<Vec<_>>());
    let rewrite = Rewrite { onto, commits: replayed.commits, removed, undo_to: by_user.then(|| tip.clone()) };
    let intent = Intent {
        branch: plan.origin.branch,
        to: replayed.tip.unwrap_or(tip.clone()),
        then: vec![LogEvent::Rewritten { rewrite }],
    };
    move_work_branch(project, &repo, Some(&tip), intent)?;
    update_messages(project);
    Ok(left)
}

/// Leaves out, one by one, the features at which a replayed chain begins to fail its checks.
fn drop_failing_features(
    checker: &BranchChecker,
    plan: &PlanState,
    onto: Option<&CommitId>,
    links: &[BranchCommit],
    mut replayed: ReplayedBranch,
) -> Result<ReplayedBranch> {
    // Commands that already fail before the first feature, so no feature is dropped for them. They are not recorded as
    // passed, so `accept` and `push` refuse while they fail.
    let mut already_failing = Vec::new();
    while let Some(fault) = checker.first_failed_check(replayed.chain(), &already_failing)? {
        let Some(culprit) = checker.culprit(replayed.chain(), &fault)? else {
            already_failing.push(fault.outcome.command);
            continue;
        };
        let mut without: BTreeSet<_> =
            features(links).filter(|id| !replayed.commits.iter().any(|(kept, _)| kept == id)).collect();
        without.extend(plan.with_dependants([culprit]));
        replayed = replay(checker.repo(), plan, onto, links, &without)?;
    }
    Ok(replayed)
}

fn require_on_work_branch(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    reconcile(project, None, &project.app.closing)?;
    match project.feature(id)?.1.landing {
        Some(landing) if landing.accepted => {
            Err(Failure::new(ErrorCode::WrongState, format!("feature {id} is already on your branch"))
                .hint(format!("take it back there with `git revert {}`, and try again", landing.commit.short())))
        }
        Some(_) => Ok(()),
        None => Err(Failure::new(ErrorCode::WrongState, format!("feature {id} is not on the work branch"))),
    }
}
