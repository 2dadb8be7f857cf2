//! What a run does before it spends anything: follow the user's commits, start services, and see the
//! project's own checks pass.

use sereno_domain::{Advance, Fact, Owner, PlanState};
use sereno_execution::Cancel;
use sereno_plan::Feature;
use sereno_proof::Absent;
use sereno_protocol::{Kind, Result, Scope};

use super::services::start_services;
use super::sweep::has_passed;
use crate::bench::{Bench, Outcome, Side};
use crate::branch;
use crate::branch::left_out::leave_out_ignored;
use crate::branch::links::links;
use crate::branch::replay::Chain;
use crate::workshop::{Reports, Workshop};

/// Fails with `CheckFailed` when the project is broken before any change.
pub fn prepare(shop: &Workshop, cancel: &Cancel) -> Result<()> {
    let site = &shop.site;
    start_services(shop, cancel)?;
    let is_unchecked = {
        let _branches = branch::lock(site, cancel)?;
        let tree_before = shop.repo.tree_of(&shop.tip()?)?;
        branch::catch_up(site, shop, cancel)?;
        let tip = shop.tip()?;
        leave_out_ignored(site, &shop.repo, &tip, &tip)?;
        let plan = site.with_plan(PlanState::clone)?;
        let chain = Chain::of(&tip, &links(&shop.repo, &plan, &tip)?);
        let is_unchecked = !chain.commits.is_empty() && !has_passed(&shop.repo, &plan, &chain)?;
        // A replay runs the checks, but only the sweep runs the user's examples.
        let has_stale_examples = !plan.examples.is_empty() && shop.repo.tree_of(&tip)? != tree_before;
        if (is_unchecked || has_stale_examples) && plan.swept {
            site.record(Fact::SweepDue)?;
        }
        is_unchecked
    };
    let (scope, mend) =
        site.read(|state| state.live_run().map(|run| (run.limits.scope.clone(), run.limits.mend))).unwrap_or_default();
    let (under_way, applies) = site.with_plan(|plan| {
        let under_way = plan.foundation.clone().filter(|id| plan.is_errand(id) && !plan.has_foundation());
        let has_work = scope == Scope::Loop || plan.open_in(&scope).next().is_some() || mend && is_unchecked;
        (under_way.clone(), has_work && (plan.has_foundation() || under_way.is_some()))
    })?;
    let tip = shop.tip()?;
    if !applies || shop.commands.setup.is_none() && shop.commands.verify.is_empty() || shop.is_bare(&tip)? {
        return Ok(());
    }

    let slot = site.slot();
    let bench = Bench::open(shop, &slot, Side::Check, Owner::Project, cancel)?;
    let failed = match (first_failure(&bench)?, under_way) {
        (Some(failed), None) => failed,
        // The user has mended it themselves.
        (None, Some(mending)) => return site.advance(&mending, Advance::Unchanged),
        _ => return Ok(()),
    };
    bench.wait_if_refused(&failed)?;
    if mend {
        return site.record(Fact::MendAdded { feature: Box::new(mending(shop, &failed)?) });
    }
    Err(failed
        .failure("the project fails before any change, so nothing was spent")
        .hint("mend it and commit, or have it mended first with `sereno run --mend`"))
}

/// Runs `setup` and `verify` on the tip.
pub fn first_failure(bench: &Bench) -> Result<Option<Outcome>> {
    let (shop, tip) = (bench.shop, bench.shop.tip()?);
    if let Some(failed) = bench.prepare(&tip, &tip)? {
        return if bench.leave_out_refused_at(&tip, &failed)? { first_failure(bench) } else { Ok(Some(failed)) };
    }
    let untested = shop.test_files(&tip)?.is_empty();
    let mut reports = Reports::new();
    for step in &shop.commands.verify {
        let (outcome, _) = bench.recheck(step)?;
        // In a project with no test yet, the first feature brings them.
        let awaits_tests = untested && matches!(outcome.absent(), Some(Absent::NoTests | Absent::Scaffold(_)));
        if !outcome.passed() && !awaits_tests {
            return if bench.leave_out_refused_at(&tip, &outcome)? { first_failure(bench) } else { Ok(Some(outcome)) };
        }
        reports.push(outcome.report);
    }
    shop.keep_reports(&tip, reports);
    Ok(None)
}

fn mending(shop: &Workshop, failed: &Outcome) -> Result<Feature> {
    let id = shop.site.with_plan(|plan| plan.free_ids("mend").next())?.unwrap_or("mend".into());
    let description = format!(
        "Before any feature, {}. Find the cause and mend it, so that the project's own checks pass. Change nothing else.",
        failed.sentence()
    );
    Ok(Feature {
        id,
        name: "Make the project's checks pass".to_owned(),
        description,
        kind: Kind::Chore,
        ..Feature::default()
    })
}
