//! One check of several features together. Each has passed every check on its own base, so only those run again whose
//! result another feature's code can change.

use sereno_domain::{CheckKind, CheckReport, FeatureState};
use sereno_workspace::{FileContents, Reports};

use super::prelude::*;
use super::run::Stop;
use super::run_checks;
use super::setup_changes::SetupChanges;
use crate::checker::{BatchMember, FeatureChecker};

impl FeatureChecker<'_> {
    /// This checker's work holds the changes of its whole `batch`. Gives what `verify` reported, or None unless the
    /// combination does as well as each feature did alone. A failure is blamed on no feature.
    pub fn check_batch(&self, state: &FeatureState) -> Result<Option<Reports>> {
        let base = self.context.repo.tree_of(&self.work.base)?;
        // Changed settings could keep another feature's tests from running, which only the full check would notice.
        if !SetupChanges::of(*self, base, &self.work.tree)?.runner_files.is_empty() {
            return Ok(None);
        }
        let mut held_out = FileContents::new();
        for member in self.batch {
            held_out.extend(self.of_member(member, &member.work).held_out_files()?);
        }
        self.with_run(state, false, &held_out, |mut run| match check_all(&mut run) {
            Ok(true) => Ok(run.verify_reports),
            Ok(false) | Err(Stop::Refused(_)) => Ok(None),
            Err(Stop::Error(failure)) => Err(failure),
        })
    }
}

fn check_all(run: &mut CheckRun) -> Checked<bool> {
    run_checks(run, &[CheckKind::Setup])?;
    for member in run.checker.batch {
        if !check_member(run, member)? {
            return Ok(false);
        }
    }
    run_checks(run, &[CheckKind::ProjectChecks, CheckKind::EarlierFeatures, CheckKind::Hook])?;
    Ok(run.batch.iter().all(|member| is_no_worse(&run.report, &member.state.check_report)))
}

/// Runs the member's verification and held-out tests on the combination.
fn check_member(all: &mut CheckRun, member: &BatchMember) -> Checked<bool> {
    let own = all.of_member(member, &member.work);
    let mut work = member.work.clone();
    (work.base, work.tree) = (all.work.base.clone(), all.tree.clone());
    let mut run = CheckRun {
        checker: all.of_member(member, &work),
        state: &member.state,
        new_tests: &own.new_tests()?,
        held_out: &own.held_out_files()?,
        red: member.work.red.clone(),
        report: CheckReport::default(),
        refused_hosts: Vec::new(),
        left_to_verify: Vec::new(),
        verify_reports: None,
        passed_steps: Vec::new(),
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
    let is_met = |result: &CheckResult| matches!(result, CheckResult::Passed | CheckResult::NotApplicable(_));
    together.results.iter().all(|entry| is_met(&entry.1) || alone.results.contains(entry))
        && together.flags.iter().all(|flag| alone.flags.contains(flag))
}
