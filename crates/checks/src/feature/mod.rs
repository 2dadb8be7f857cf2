//! The executor's own check of the exact tree that would land: a file for each check, and the loop that runs them.
//!
//! A new check is a variant of `CheckKind` and a file with a `check` function, which `definition` pairs.

mod added_fixtures;
mod batch;
mod before;
mod canaries;
mod conflicts;
mod criteria;
mod earlier_features;
mod flags;
mod held_out;
mod hook;
mod locks;
mod lost_tests;
mod old_setup;
mod project_checks;
mod red;
mod refused_hosts;
mod run;
mod secrets;
mod setup;
mod setup_changes;
mod size;
mod strength;
mod test_data;
mod tripwire;
mod verification;

use std::time::Duration;

use sereno_domain::{CheckKind, CheckReport, FeatureEvent, FeatureState, Step};
use sereno_ecosystems::complaints;
use sereno_protocol::EvidenceKind;
use sereno_repo::Moves;
use sereno_workspace::{FileContents, Reports};
use strum::VariantArray;

pub use test_data::files_with_new_data;

use crate::candidate::Candidate;
use crate::checker::FeatureChecker;
use crate::hooks::Hook;
use before::Before;
use prelude::*;
use run::Stop;
use setup_changes::SetupChanges;

/// What most checks use.
mod prelude {
    pub use sereno_domain::CheckResult;
    pub use sereno_protocol::{FlagKind, Message, Result};
    pub use sereno_repo::listed;
    pub use sereno_workspace::Outcome;

    pub use super::run::{CheckRun, Checked, not_applicable, not_shown, refuse};
    pub use crate::messages::{CheckMessage, FlagMessage, NotApplicable, NotShown, RedMessage};
    pub use crate::refusal::Refusal;
}

/// A file with a larger diff is read from the disk instead.
const MOST_PATCH_BYTES: usize = 2 << 20;

/// The function that makes a check, and the kind of evidence that it leaves.
fn definition(kind: CheckKind) -> (fn(&mut CheckRun) -> Checked, EvidenceKind) {
    match kind {
        CheckKind::Locks => (locks::check, EvidenceKind::Locks),
        CheckKind::TestData => (test_data::check, EvidenceKind::Locks),
        CheckKind::Size => (size::check, EvidenceKind::Verification),
        CheckKind::Conflicts => (conflicts::check, EvidenceKind::Merge),
        CheckKind::Secrets => (secrets::check, EvidenceKind::Secrets),
        CheckKind::Red => (red::check, EvidenceKind::Red),
        CheckKind::Setup => (setup::check, EvidenceKind::Setup),
        CheckKind::Verification => (verification::check, EvidenceKind::Verification),
        CheckKind::Tripwire => (tripwire::check, EvidenceKind::Tripwire),
        CheckKind::Canaries => (canaries::check, EvidenceKind::Tripwire),
        CheckKind::HeldOut => (held_out::check, EvidenceKind::HeldOut),
        CheckKind::AddedFixtures => (added_fixtures::check, EvidenceKind::Locks),
        CheckKind::RefusedHosts => (refused_hosts::check, EvidenceKind::Red),
        CheckKind::ProjectChecks => (project_checks::check, EvidenceKind::Verify),
        CheckKind::EarlierFeatures => (earlier_features::check, EvidenceKind::Earlier),
        CheckKind::Hook => (hook::check, EvidenceKind::Hook),
        CheckKind::OldSetup => (old_setup::check, EvidenceKind::OldSetup),
        CheckKind::Strength => (strength::check, EvidenceKind::Strength),
    }
}

impl FeatureChecker<'_> {
    /// Runs each check until one refuses the work. Gives the event that ends this step, and what `verify` reported.
    pub fn check(&self, state: &FeatureState, is_last_attempt: bool) -> Result<(FeatureEvent, Option<Reports>)> {
        self.with_run(state, is_last_attempt, &self.held_out_files()?, |mut run| {
            match run_all_checks(&mut run) {
                Ok(()) => {}
                Err(Stop::Refused(refusal)) => return Ok((send_back(&run, *refusal)?, None)),
                Err(Stop::Error(failure)) => return Err(failure),
            }
            criteria::confirm(&mut run)?;
            flags::add(&mut run)?;
            Ok((FeatureEvent::Checked { tree: run.tree.clone(), report: run.report }, run.verify_reports))
        })
    }

    /// Gathers what the checks are given.
    fn with_run<T>(
        &self,
        state: &FeatureState,
        is_last_attempt: bool,
        held_out: &FileContents,
        then: impl FnOnce(CheckRun) -> Result<T>,
    ) -> Result<T> {
        let candidate = &self.enforce_locks(&self.work.tree)?;
        let hook = Hook::find(self.context, "pre-commit")?;
        // Work that is about to land is already as the hook left it, and some hooks change a file every time.
        let may_change = state.next != Step::Land;
        let formatted = hook.as_ref().map_or(Ok(None), |hook| hook::format(self, hook, &candidate.tree, may_change))?;
        let tree = formatted.as_ref().map_or(&candidate.tree, |formatted| &formatted.tree);
        let diff = &self.context.repo.diff([&self.work.base, tree], Moves::AsTwo, &|_| true, MOST_PATCH_BYTES)?;
        let new_tests = &self.new_tests()?;
        let steps = &self.steps_for(tree)?;
        let since_base = &SetupChanges::of(*self, self.context.repo.tree_of(&self.work.base)?, tree)?;
        then(CheckRun {
            checker: *self,
            state,
            is_last_attempt,
            is_skeleton: self.context.project.with_plan(|plan| plan.is_skeleton(&self.feature.id))?,
            candidate,
            tree,
            diff,
            new_tests,
            held_out,
            steps,
            hook: hook.as_ref(),
            formatted: formatted.as_ref(),
            before: &Before::of(self, diff, new_tests, since_base, steps)?,
            since_base,
            since_locks: &SetupChanges::of(*self, self.work.locks.tree.clone(), tree)?,
            current: (CheckKind::Locks, EvidenceKind::Locks),
            report: CheckReport::default(),
            red: self.work.red.clone(),
            may_tamper: false,
            refused_hosts: Vec::new(),
            left_to_verify: Vec::new(),
            verify_reports: None,
            own_reports: Vec::new(),
            verification_took: Duration::ZERO,
        })
    }
}

/// In the order of `CheckKind`. Those from `verify` on may take long, and the mutants do not depend on them.
fn run_all_checks(run: &mut CheckRun) -> Checked<()> {
    let all = CheckKind::VARIANTS;
    let [suite, mutants] = [CheckKind::ProjectChecks, CheckKind::Strength].map(|kind| kind as usize);
    run_checks(run, &all[..suite])?;
    strength::beside_suite(run, |run| run_checks(run, &all[suite..mutants]))?;
    run_checks(run, &all[mutants..])
}

fn run_checks(run: &mut CheckRun, kinds: &[CheckKind]) -> Checked<()> {
    for &kind in kinds {
        let (check, evidence_kind) = definition(kind);
        run.current = (kind, evidence_kind);
        match check(run)? {
            // A check that has noted something that it could not observe has not passed.
            CheckResult::Passed if run.report.results_of(kind).next().is_some() => {}
            result => run.add_result(result),
        }
    }
    Ok(())
}

fn send_back(run: &CheckRun, mut refusal: Refusal) -> Result<FeatureEvent> {
    let tree = refusal.next_tree.take().unwrap_or_else(|| run.tree.clone());
    let case = case_for_ruling(run, &refusal)?;
    let mut feedback = run.record_refusal(run.current.1, run.tree, refusal)?;
    if !run.candidate.put_back.is_empty() {
        let undone = CheckMessage::LocksUndoneFirst { files: listed(&run.candidate.put_back) };
        feedback.summary = Message::sentences([feedback.summary, undone.into()]);
    }
    Ok(FeatureEvent::Failed { tree, feedback, case })
}

/// A wrong locked test must not block correct work, so a failure that a lock may have caused goes to a tester.
fn case_for_ruling(run: &CheckRun, refusal: &Refusal) -> Result<Option<String>> {
    let Candidate { put_back, put_back_inline, .. } = run.candidate;
    let mut reasons = Vec::from_iter(refusal.case.clone());
    let locked = [run.context.test_files(&run.work.locks.tree)?, run.work.locks.helpers.clone()].concat();
    let blamed = complaints(refusal.detail.as_deref().unwrap_or_default(), &locked);
    if !blamed.is_empty() {
        reasons.push(format!("A check complains of locked files: {}.", blamed.join(", ")));
    }
    let wanted = run.quote_changes(&run.candidate.tree, &run.work.tree, &[&put_back[..], put_back_inline].concat())?;
    if !wanted.is_empty() {
        reasons.push(format!("The implementer changed locked tests, and they were put back. It wanted:\n\n{wanted}"));
    }
    let helpers: Vec<_> = put_back.iter().filter(|path| run.context.is_helper(path)).cloned().collect();
    if !helpers.is_empty() {
        let helpers = listed(&helpers);
        reasons.push(format!(
            "Locked as a tester's helpers: {helpers}. Name in `stubs` any that is the feature's own code."
        ));
    }
    Ok((!reasons.is_empty()).then(|| reasons.join("\n\n")))
}
