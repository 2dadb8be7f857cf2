//! What `accept` and `push` share: the check of the very tree that they deliver, and the commits that hold it.

use std::collections::BTreeSet;
use std::sync::Arc;

use sereno_domain::PlanState;
use sereno_protocol::{ErrorCode, Failure, Oid, Result};
use sereno_repo::Repo;

use super::left_out::{LeftOut, leave_out_ignored};
use super::links::{Holds, Link, links_since};
use super::messages::with_updated_message;
use super::replay::{Chain, replay};
use crate::run::services::start_services;
use crate::run::sweep::{Examiner, Fault, has_passed, known_regressions};
use crate::site::Site;
use crate::workshop::Workshop;

/// Refuses unless `chain`, made of `links` on `onto`, passes its checks. Those that the log shows to have passed on
/// this tree are not run again.
pub fn require_passing(site: &Arc<Site>, onto: Option<&Oid>, links: &[Link], chain: &Chain) -> Result<()> {
    let (repo, Some(tip)) = (site.repo()?, &chain.tip) else { return Ok(()) };
    leave_out_ignored(site, &repo, tip, tip)?;
    let plan = site.with_plan(PlanState::clone)?;
    if has_passed(&repo, &plan, chain)? {
        return Ok(());
    }
    let (shop, cancel) = (Workshop::open(site, &[])?, &site.common.closing);
    if site.read(|state| state.live_run().is_none()) {
        start_services(&shop, cancel)?;
    }
    let (examiner, known) = (Examiner::open(&shop, cancel)?, known_regressions(&plan));
    let Some(fault) = examiner.first_fault(chain, &known)? else { return Ok(()) };
    examiner.bench.wait_if_refused(&fault.outcome)?;

    let (own, others): (Vec<_>, Vec<_>) = links.iter().cloned().partition(|link| link.holds == Holds::Other);
    if !own.is_empty() {
        let held: BTreeSet<_> = chain.commits.iter().map(|(id, _)| id).collect();
        let waiting = plan.tracks.keys().filter(|id| !held.contains(id)).cloned().collect();
        let without = replay(&repo, &plan, onto, &others, &waiting)?;
        if without.conflicts.is_empty() && examiner.first_fault(&without, &known)?.is_none() {
            return Err(fails_with_own_commits(&plan, &fault, &own));
        }
    }
    let base = &plan.origin.base;
    // Until the skeleton has been accepted, the user's branch is not expected to pass.
    let applies = plan.foundation.iter().all(|id| plan.landing(id).is_some_and(|landing| landing.accepted));
    if let Some(onto) = onto.filter(|_| applies && fault.is_the_projects())
        && !shop.is_bare(onto)?
        && examiner.fails_at(onto, &fault)?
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

/// All is well without the user's `own` commits on the work branch. No agent mends those.
fn fails_with_own_commits(plan: &PlanState, fault: &Fault, own: &[Link]) -> Failure {
    let ids = own.iter().map(|link| link.commit.id.short()).collect::<Vec<_>>().join(", ");
    let branch = &plan.origin.branch;
    let failure = fault.outcome.failure(&format!("with what you committed to {branch}, the accepted work would fail"));
    Failure { code: ErrorCode::WrongState, ..failure }.hint(format!("nothing was changed; mend or remove {ids} there"))
}

/// `chain` as the user gets it: without the files that are left out, and with each feature's result as it is now.
/// A commit that needs neither change, nor a new parent, is kept as it is.
pub fn as_delivered(site: &Site, repo: &Repo, mut chain: Chain) -> Result<Chain> {
    let (plan, Some(tip)) = (site.with_plan(PlanState::clone)?, chain.tip.take()) else { return Ok(chain) };
    let left_out = LeftOut::of(&plan);
    chain.tip = left_out.users_commit(repo, &tip)?;
    for Link { commit, holds } in links_since(repo, &plan, chain.tip.as_ref(), &tip)? {
        let tree = left_out.tree(repo, &tip, &commit.id)?;
        let before = chain.tip.as_ref().map_or_else(|| repo.empty_tree(), |parent| repo.tree_of(parent))?;
        if holds == Holds::Plan && tree == before {
            continue;
        }
        let is_unchanged = tree == commit.tree && commit.parent == chain.tip;
        let copy = if is_unchanged { commit.id.clone() } else { repo.recommit(&commit.id, &tree, chain.tip.as_ref())? };
        let made = with_updated_message(repo, &plan, &holds, copy)?;
        chain.commits.iter_mut().filter(|(_, own)| *own == commit.id).for_each(|(_, own)| *own = made.clone());
        chain.tip = Some(made);
    }
    Ok(chain)
}
