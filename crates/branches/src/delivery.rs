//! Shared by `accept` and `push`: checking the exact tree that they deliver, and making the commits that hold it.

use std::collections::BTreeSet;

use sereno_checks::{BranchChecker, FailedCheck, has_passed, known_regressions, start_services};
use sereno_domain::PlanState;
use sereno_project::ProjectHandle;
use sereno_protocol::{CommitId, ErrorCode, Failure, Result};
use sereno_repo::Repo;
use sereno_workspace::{LeftOut, RunContext, leave_out_ignored};

use crate::links::{BranchCommit, CommitKind, branch_commits_since};
use crate::messages::with_updated_message;
use crate::replay::{ReplayedBranch, replay};

/// Refuses unless `chain`, made of `links` on `onto`, passes its checks. Those that the log shows to have passed on
/// this tree are not run again.
pub fn require_passing(
    project: &ProjectHandle,
    onto: Option<&CommitId>,
    links: &[BranchCommit],
    replayed: &ReplayedBranch,
) -> Result<()> {
    let (repo, Some(tip)) = (project.repo()?, &replayed.tip) else { return Ok(()) };
    leave_out_ignored(project, &repo, tip, tip)?;
    let plan = project.with_plan(PlanState::clone)?;
    if has_passed(&repo, &plan, replayed.chain())? {
        return Ok(());
    }
    let (context, cancel) = (RunContext::open(project)?, &project.app.closing);
    if project.read(|state| state.live_run().is_none()) {
        start_services(&context, cancel)?;
    }
    let (checker, known) = (BranchChecker::open(&context, cancel)?, known_regressions(&plan));
    let Some(fault) = checker.first_failed_check(replayed.chain(), &known)? else { return Ok(()) };
    checker.workspace.wait_if_refused(&fault.outcome)?;

    let (own, others): (Vec<_>, Vec<_>) = links.iter().cloned().partition(|link| link.holds == CommitKind::Other);
    if !own.is_empty() {
        let held: BTreeSet<_> = replayed.commits.iter().map(|(id, _)| id).collect();
        let waiting = plan.feature_states.keys().filter(|id| !held.contains(id)).cloned().collect();
        let without = replay(&repo, &plan, onto, &others, &waiting)?;
        if without.conflicts.is_empty() && checker.first_failed_check(without.chain(), &known)?.is_none() {
            return Err(fails_with_own_commits(&plan, &fault, &own));
        }
    }
    let base = &plan.origin.base;
    // Until the skeleton has been accepted, the user's branch is not expected to pass.
    let applies = plan.foundation.iter().all(|id| plan.landing(id).is_some_and(|landing| landing.accepted));
    if let Some(onto) = onto.filter(|_| applies && fault.is_the_projects())
        && !context.is_bare(onto)?
        && checker.fails_at(onto, &fault)?
    {
        return Err(fault
            .outcome
            .failure(&format!("{base} fails without this work too, so the work cannot be checked"))
            .hint(format!(
                "nothing was changed; fix {base} and commit, or have an agent fix it with `sereno run --mend`. \
                 To take the work unchecked, use `git merge {}`",
                plan.origin.branch
            )));
    }
    Err(fault
        .outcome
        .failure(&format!("together with {base} as it is now, the accepted work would fail"))
        .hint("nothing was changed; `sereno run` follows your commits and mends the features"))
}

/// The error when the checks pass without the user's `own` commits on the work branch. No agent fixes those commits.
fn fails_with_own_commits(plan: &PlanState, fault: &FailedCheck, own: &[BranchCommit]) -> Failure {
    let ids = own.iter().map(|link| link.commit.id.short()).collect::<Vec<_>>().join(", ");
    let branch = &plan.origin.branch;
    let failure = fault.outcome.failure(&format!("with what you committed to {branch}, the accepted work would fail"));
    Failure { code: ErrorCode::WrongState, ..failure }.hint(format!("nothing was changed; mend or remove {ids} there"))
}

/// `chain` as the user gets it: without the files that are left out, and with each feature's result as it is now.
/// A commit that needs neither change, nor a new parent, is kept as it is.
pub fn as_delivered(project: &ProjectHandle, repo: &Repo, mut replayed: ReplayedBranch) -> Result<ReplayedBranch> {
    let (plan, Some(tip)) = (project.with_plan(PlanState::clone)?, replayed.tip.take()) else { return Ok(replayed) };
    let left_out = LeftOut::of(&plan);
    replayed.tip = left_out.users_commit(repo, &tip)?;
    for BranchCommit { commit, holds } in branch_commits_since(repo, &plan, replayed.tip.as_ref(), &tip)? {
        let tree = left_out.tree(repo, &tip, &commit.id)?;
        let before = repo.tree_or_empty(replayed.tip.as_ref())?;
        if holds == CommitKind::Plan && tree == before {
            continue;
        }
        let is_unchanged = tree == commit.tree && commit.parent == replayed.tip;
        let copy =
            if is_unchanged { commit.id.clone() } else { repo.recommit(&commit.id, &tree, replayed.tip.as_ref())? };
        let made = with_updated_message(repo, &plan, &holds, copy)?;
        replayed.commits.iter_mut().filter(|(_, own)| *own == commit.id).for_each(|(_, own)| *own = made.clone());
        replayed.tip = Some(made);
    }
    Ok(replayed)
}
