//! The landed features that the change may have broken still pass, and still report their tests.

use sereno_ecosystems::only_selects_tests;
use sereno_workspace::FileContents;

use super::prelude::*;
use crate::landed::breaks;

pub fn check(run: &mut CheckRun) -> Checked {
    if run.before.earlier.is_empty() {
        return not_applicable(NotApplicable::NoEarlierFeature);
    }
    let (reported, to_run): (Vec<_>, Vec<_>) =
        run.before.earlier.iter().partition(|earlier| is_reported_by_verify(run, &earlier.command));
    if !reported.is_empty() {
        run.pass(CheckMessage::HoldInVerify { n: reported.len() })?;
    }
    if !to_run.is_empty() {
        run.workspace.check_out(&run.work.base, run.tree)?;
    }
    for earlier in to_run {
        let feature = &earlier.feature;
        let outcome = run.run_with_retry(&earlier.command)?;
        if !earlier.holds(run.context, run.tree, &outcome)? {
            return refuse(Refusal::new(breaks(feature, &outcome)).showing(&outcome));
        }
        if let Some(lost) = run.lost_tests(run.before.report_of(&earlier.command), &outcome, &FileContents::new())? {
            return refuse(Refusal::new(CheckMessage::NarrowsEarlier { feature, lost }).showing(&outcome));
        }
        run.context.keep_report_of(&earlier.command, outcome.report.as_ref());
        run.pass_after(&outcome, CheckMessage::StillHolds { feature, run: outcome.sentence() })?;
    }
    Ok(CheckResult::Passed)
}

/// Whether the command only runs tests, and a `verify` step has just passed each test that it last reported.
fn is_reported_by_verify(run: &CheckRun, command: &str) -> bool {
    let Some(own) = run.context.last_report_of(command) else { return false };
    // With other settings, the command may now select other tests than it last did.
    run.since_base.runner_files.is_empty()
        && run.test_reports().any(|(step, report)| only_selects_tests(command, step) && report.has_passes_of(&own))
}
