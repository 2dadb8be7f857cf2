//! What the checks reported before this feature.

use std::collections::{BTreeMap, BTreeSet};

use sereno_ecosystems::{Declared, Report};
use sereno_execution::Cancel;
use sereno_project::Slot;
use sereno_protocol::FileDiff;
use sereno_workspace::Reports;

use super::prelude::*;
use super::setup_changes::SetupChanges;
use crate::checker::FeatureChecker;
use crate::landed::{LandedCheck, landed_checks};
use crate::overlap::overlap;

pub struct Before {
    pub verify: Reports,
    /// By command. Where `verify` reports no test, only the features' own checks can show that one is gone.
    pub features: BTreeMap<String, Outcome>,
    /// The landed features whose checks this change may have broken.
    pub earlier: Vec<LandedCheck>,
}

impl Before {
    pub fn of(
        checker: &FeatureChecker,
        diff: &[FileDiff],
        new_tests: &[Declared],
        setup: &SetupChanges,
        steps: &[String],
    ) -> Result<Self> {
        let FeatureChecker { context, feature, work, workspace, .. } = *checker;
        let verify = reports_on_base(checker, steps)?;
        let verify_runs_tests =
            steps.iter().filter_map(|step| verify.get(step)?.as_ref()).any(|report| report.counts.passed > 0);
        let may_narrow = !verify_runs_tests && !setup.runner_files.is_empty();
        let touched: BTreeSet<_> = diff.iter().map(|file| &file.path).collect();
        let mut commands: BTreeSet<_> = steps.iter().chain([&feature.verification]).cloned().collect();
        let mut earlier = landed_checks(context, setup.tree)?;
        earlier.retain(|check| {
            let concerned = may_narrow || check.files.iter().any(|path| touched.contains(path));
            concerned && !check.regressed && commands.insert(check.command.clone())
        });

        let earlier = without_failing(checker, earlier)?;
        let mut features = BTreeMap::new();
        let has_only_old_tests = work.red.is_some() && new_tests.is_empty();
        if (!verify_runs_tests || has_only_old_tests) && !feature.verification.is_empty() && prepare_base(checker)? {
            let others = earlier.iter().map(|check| &check.command).filter(|_| may_narrow);
            for command in others.chain([&feature.verification]) {
                features.insert(command.clone(), workspace.check(command)?);
            }
        }
        Ok(Self { verify, features, earlier })
    }

    /// What a feature's own check reported.
    pub fn report_of(&self, command: &str) -> Option<&Report> {
        self.features.get(command)?.report.as_ref()
    }
}

impl FeatureChecker<'_> {
    /// Runs `session` while the base is checked out and set up in this job's check tree, which is that of `slot`.
    /// Whatever fails there is left for the next check to find.
    pub fn prepare_during<T>(&self, slot: &Slot, session: impl FnOnce() -> Result<T>) -> Result<T> {
        // Both trees' `setup` could migrate one database. Without a sandbox, it needs no grant to reach one.
        if !self.context.sandboxed || !self.context.grants.ports.is_empty() {
            return session();
        }
        let prepare = |cancel: &Cancel| self.in_check_tree(slot, cancel, |checker| prepare_base(&checker));
        overlap(&self.workspace.cancel, prepare, session).map(|(_, result)| result)
    }
}

/// Leaves out the checks of earlier plans that fail without this change. The run's final check reports those.
fn without_failing(checker: &FeatureChecker, checks: Vec<LandedCheck>) -> Result<Vec<LandedCheck>> {
    let FeatureChecker { context, work, workspace, .. } = checker;
    if !checks.iter().any(|check| check.is_of_earlier_plan) || !prepare_base(checker)? {
        return Ok(checks);
    }
    let mut passing = Vec::new();
    for check in checks {
        if !check.is_of_earlier_plan || check.holds(context, &work.base, &workspace.recheck(&check.command)?.0)? {
            passing.push(check);
        }
    }
    Ok(passing)
}

/// Whether commands can run on the base, which is then checked out.
fn prepare_base(FeatureChecker { context, work, workspace, .. }: &FeatureChecker) -> Result<bool> {
    Ok(!context.is_bare(&work.base)? && workspace.prepare(&work.base, &work.base)?.is_none())
}

/// What `steps` report on the base, and what is known of any other step.
fn reports_on_base(checker: &FeatureChecker, steps: &[String]) -> Result<Reports> {
    let FeatureChecker { context, work, workspace, .. } = checker;
    let mut reports = context.reports_on(&work.base).unwrap_or_default();
    if steps.iter().any(|step| !reports.contains_key(step)) && prepare_base(checker)? {
        for step in steps {
            reports.insert(step.clone(), workspace.check(step)?.report);
        }
        context.keep_reports(&work.base, reports.clone());
    }
    Ok(reports)
}
