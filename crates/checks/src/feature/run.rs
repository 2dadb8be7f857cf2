//! What each check of a feature is given, and how it says what it saw.

use std::ops::Deref;
use std::time::Duration;

use sereno_domain::{CheckKind, CheckReport, CheckResult, FeatureState, Red};
use sereno_ecosystems::{Declared, Report};
use sereno_protocol::{EvidenceKind, Failure, FileDiff, Flag, FlagKind, Message, Result, TreeId};
use sereno_repo::Moves;
use sereno_workspace::{FileContents, Outcome, Reports};

use super::before::Before;
use super::setup_changes::SetupChanges;
use crate::candidate::Candidate;
use crate::checker::FeatureChecker;
use crate::evidence::{evidence, record_evidence};
use crate::hooks::{Formatted, Hook};
use crate::messages::{FlagMessage, NotApplicable};
use crate::refusal::Refusal;

const MOST_QUOTED_BYTES: usize = 20_000;
const MOST_QUOTED_FILES: usize = 10;

pub type Checked<T = CheckResult> = Result<T, Stop>;

/// Why no further check runs.
pub enum Stop {
    /// The check failed, and the work goes back to an agent.
    Refused(Box<Refusal>),
    /// The machine, the repository or Sereno failed, which says nothing of the work.
    Error(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Error(failure)
    }
}

pub fn refuse<T>(refusal: Refusal) -> Checked<T> {
    Err(Stop::Refused(Box::new(refusal)))
}

pub fn not_shown(why: impl Into<Message>) -> Checked {
    Ok(CheckResult::NotShown(why.into()))
}

pub fn not_applicable(why: NotApplicable) -> Checked {
    Ok(CheckResult::NotApplicable(why.into()))
}

#[derive(Clone)]
pub struct CheckRun<'a> {
    pub checker: FeatureChecker<'a>,
    pub state: &'a FeatureState,
    pub is_last_attempt: bool,
    pub is_skeleton: bool,
    pub candidate: &'a Candidate,
    /// The candidate's, as the pre-commit hook left it.
    pub tree: &'a TreeId,
    /// From the base to `tree`.
    pub diff: &'a [FileDiff],
    /// The tests that the tester added.
    pub new_tests: &'a [Declared],
    pub held_out: &'a FileContents,
    /// The `verify` steps that apply to this change.
    pub steps: &'a [String],
    pub hook: Option<&'a Hook>,
    pub formatted: Option<&'a Formatted>,
    pub before: &'a Before,
    pub since_base: &'a SetupChanges<'a>,
    pub since_locks: &'a SetupChanges<'a>,

    /// The check that is running, and the kind of its evidence.
    pub current: (CheckKind, EvidenceKind),
    pub report: CheckReport,
    /// The work's own, until a deferred red has been seen.
    pub red: Option<Red>,
    /// The implementer's code refers to a test runner or its assertions.
    pub may_tamper: bool,
    /// The hosts that the feature's own checks were refused.
    pub refused_hosts: Vec<String>,
    /// New tests in files that the verification does not run, which a `verify` step must report.
    pub left_to_verify: Vec<Declared>,
    /// Once `steps` have passed. It also has the reports of other packages, from the base.
    pub verify_reports: Option<Reports>,
    /// Of the verification and the held-out check.
    pub own_reports: Vec<Report>,
    pub verification_took: Duration,
}

impl<'a> Deref for CheckRun<'a> {
    type Target = FeatureChecker<'a>;

    fn deref(&self) -> &Self::Target {
        &self.checker
    }
}

impl CheckRun<'_> {
    pub fn add_result(&mut self, result: CheckResult) {
        let entry = (self.current.0, result);
        if !self.report.results.contains(&entry) {
            self.report.results.push(entry);
        }
    }

    /// The `steps` that ran tests, with their reports.
    pub fn test_reports(&self) -> impl Iterator<Item = (&String, &Report)> {
        self.steps.iter().filter_map(|step| Some((step, self.verify_reports.as_ref()?.get(step)?.as_ref()?)))
    }

    pub fn test_steps(&self) -> impl Iterator<Item = &String> {
        self.test_reports().map(|(step, _)| step)
    }

    /// For a check that goes on after it has failed to observe something.
    pub fn add_not_shown(&mut self, why: impl Into<Message>) {
        self.add_result(CheckResult::NotShown(why.into()));
    }

    pub fn flag(&mut self, kind: FlagKind, text: FlagMessage) {
        let flag = Flag { kind, text: text.into() };
        if !self.report.flags.contains(&flag) {
            self.report.flags.push(flag);
        }
    }

    /// Records what the check saw in the files, and passes.
    pub fn pass(&self, summary: impl Into<Message>) -> Checked {
        record_evidence(self.context, &self.feature.id, evidence(self.current.1, true, summary, self.tree))?;
        Ok(CheckResult::Passed)
    }

    /// Records the command that the check ran, and passes.
    pub fn pass_after(&self, outcome: &Outcome, summary: impl Into<Message>) -> Checked {
        self.record_run(self.current.1, true, summary, self.tree, outcome)?;
        Ok(CheckResult::Passed)
    }

    /// Runs a command that has passed before, and flags it if it needed a second run.
    pub fn run_with_retry(&mut self, command: &str) -> Result<Outcome> {
        let (outcome, flaky) = self.workspace.recheck(command)?;
        if flaky {
            self.flag(FlagKind::Flaky, FlagMessage::Flaky { command });
        }
        Ok(outcome)
    }

    /// Runs one of the feature's own commands, twice if it fails and has passed before.
    pub fn run_own(&mut self, command: &str) -> Result<Outcome> {
        let context = self.context;
        let has_passed = self.state.evidence.iter().any(|seen| seen.kind == self.current.1 && seen.held)
            || context.commands.verify.iter().any(|step| step == command)
            || context.project.with_plan(|plan| plan.landed().any(|(feature, ..)| feature.verification == command))?;
        let outcome = if has_passed { self.run_with_retry(command) } else { self.workspace.check(command) }?;
        self.refused_hosts.extend_from_slice(&outcome.refused);
        Ok(outcome)
    }

    /// The diff of `files`, for a prompt.
    pub fn quote_changes(&self, from: &TreeId, to: &TreeId, files: &[String]) -> Result<String> {
        let is_wanted = |path: &str| files.iter().any(|file| file == path);
        let diff = self.context.repo.diff([from, to], Moves::AsTwo, &is_wanted, MOST_QUOTED_BYTES)?.into_iter();
        Ok(diff.map(|file| file.patch.unwrap_or(file.path)).take(MOST_QUOTED_FILES).collect::<Vec<_>>().join("\n"))
    }
}
