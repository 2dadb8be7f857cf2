//! One check of several features together. Each has passed every check on its own base, so only those run again whose
//! result another feature's code can change.

use sereno_domain::{CheckKind, CheckReport, FeatureState};
use sereno_workspace::{FileContents, Reports};

use super::prelude::*;
use super::run::Stop;
use super::run_checks;
use crate::checker::{BatchMember, FeatureChecker};

impl FeatureChecker<'_> {
    /// This checker's work holds the changes of its whole `batch`. Gives what `verify` reported, or None unless the
    /// combination does as well as each feature did alone. A failure is blamed on no feature.
    pub fn check_batch(&self, state: &FeatureState) -> Result<Option<Reports>> {
        let of_each = self.batch.iter().map(|member| self.of_member(member, &member.work).held_out_files());
        let of_each = of_each.collect::<Result<Vec<_>>>()?;
        let held_out = of_each.iter().flat_map(FileContents::clone).collect();
        self.with_run(state, false, &held_out, |mut run| match check_all(&mut run, &of_each) {
            Ok(true) => Ok(run.verify_reports),
            Ok(false) | Err(Stop::Refused(_)) => Ok(None),
            Err(Stop::Error(failure)) => Err(failure),
        })
    }
}

/// `held_out` has each member's own.
fn check_all(run: &mut CheckRun, held_out: &[FileContents]) -> Checked<bool> {
    // Changed settings could keep another feature's tests from running, which only the full check would notice.
    if !run.since_base.runner_files.is_empty() {
        return Ok(false);
    }
    run_checks(run, &[CheckKind::Setup])?;
    for (member, held_out) in run.checker.batch.iter().zip(held_out) {
        if !check_member(run, member, held_out)? {
            return Ok(false);
        }
    }
    run_checks(run, &[CheckKind::ProjectChecks, CheckKind::EarlierFeatures, CheckKind::Hook])?;
    Ok(run.batch.iter().all(|member| is_no_worse(&run.report, &member.state.check_report)))
}

/// Runs the member's verification and held-out tests on the combination.
fn check_member(all: &mut CheckRun, member: &BatchMember, held_out: &FileContents) -> Checked<bool> {
    let own = all.of_member(member, &member.work);
    let mut work = member.work.clone();
    (work.base, work.tree) = (all.work.base.clone(), all.tree.clone());
    let mut run = CheckRun {
        checker: all.of_member(member, &work),
        state: &member.state,
        new_tests: &own.new_tests()?,
        held_out,
        red: member.work.red.clone(),
        report: CheckReport::default(),
        refused_hosts: Vec::new(),
        left_to_verify: Vec::new(),
        verify_reports: None,
        own_reports: Vec::new(),
        ..*all
    };
    run.workspace.check_out(&work.base, run.tree)?;
    run_checks(&mut run, &[CheckKind::Verification, CheckKind::HeldOut])?;
    let alone = &member.state.check_report;
    let (holds, left_to_verify) =
        (is_no_worse(&run.report, alone) && run.report.tests >= alone.tests, run.left_to_verify);
    all.left_to_verify.extend(left_to_verify);
    Ok(holds)
}

fn is_no_worse(together: &CheckReport, alone: &CheckReport) -> bool {
    together.results.iter().all(|entry| entry.1.is_met() || alone.results.contains(entry))
        && together.flags.iter().all(|flag| alone.flags.contains(flag))
}
