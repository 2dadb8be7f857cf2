//! Runs the mutants in an idle job's check tree while a slow suite runs in the feature's own.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use sereno_domain::Strength;
use sereno_execution::Cancel;
use sereno_protocol::Scope;

use super::{applies, digest_of_change, is_allowed, known_strength, measure};
use crate::feature::prelude::*;
use crate::overlap::overlap;

/// A suite that ends sooner is not worth a second tree.
const SLOW_SUITE: Duration = Duration::from_secs(3);
/// The second tree needs its own `setup` and build, which fewer features would not repay.
const LEAST_FEATURES_LEFT: usize = 3;

/// Runs `suite`. If the mutants have run meanwhile, their check then only has to record them.
pub fn beside_suite(run: &mut CheckRun, suite: impl FnOnce(&mut CheckRun) -> Checked<()>) -> Checked<()> {
    if !may_overlap(run)? {
        return suite(run);
    }
    let early = &CheckRun { verify_reports: Some(run.before.verify.clone()), ..run.clone() };
    let (running, ended) = channel::<()>();
    let mutants = move |cancel: &Cancel| match ended.recv_timeout(SLOW_SUITE) {
        Err(RecvTimeoutError::Timeout) => in_idle_tree(early, cancel),
        _ => Ok(None),
    };
    let (strength, ()) = overlap(&early.workspace.cancel, mutants, || {
        let _running = running;
        suite(run)
    })?;
    // The check runs them again after any failure, or if the suite has shown tests that they were not tried with.
    run.report.strength = strength.ok().flatten().filter(|_| run.test_steps().eq(early.test_steps()));
    Ok(())
}

/// Only mutants with no access and a loopback of their own cannot disturb the suite.
fn may_overlap(run: &CheckRun) -> Result<bool> {
    let left = run.context.project.with_plan(|plan| plan.open_in(&Scope::Plan).take(LEAST_FEATURES_LEFT).count())?;
    Ok(left == LEAST_FEATURES_LEFT
        && applies(run)
        && run.context.has_own_loopback()
        && !is_allowed(run)
        && known_strength(run, &digest_of_change(run)).is_none())
}

fn in_idle_tree(run: &CheckRun, cancel: &Cancel) -> Result<Option<Strength>> {
    let project = &run.context.project;
    let slot = project.slot();
    if project.read(|state| state.live_run().is_none_or(|live| slot.number >= live.limits.jobs)) {
        return Ok(None);
    }
    run.in_check_tree(&slot, cancel, |checker| {
        let measured = measure(&CheckRun { checker, ..run.clone() }, digest_of_change(run), false)?;
        // A command that cannot run here excuses its mutants, and one that the suite slows down counts as catching one.
        Ok(measured.ok().filter(|it| !it.is_doubtful).map(|it| it.strength))
    })
}
