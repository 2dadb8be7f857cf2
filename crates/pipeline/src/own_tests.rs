//! The parts of a feature's check that show its own tests to run and to pass.

use sereno_domain::{Feedback, Red};
use sereno_ecosystems::{Report, declared_tests, names_a_test};
use sereno_protocol::EvidenceKind;
use sereno_repo::listed;
use sereno_report::count;
use sereno_workspace::Outcome;

use crate::check::{Check, CheckFailure, CheckResult};
use crate::project_checks::Before;

impl Check<'_> {
    pub fn red(&self) -> CheckResult<Option<Red>> {
        if !self.work.red.as_ref().is_some_and(|red| red.deferred) {
            let loaded_none =
                self.work.red.as_ref().is_some_and(|red| red.failed.is_empty() && red.delivered_by.is_none());
            if loaded_none && self.job.passes_with_setup_alone(self.work, self.tree)? {
                self.not_shown("Its tests pass with its dependencies and settings alone, and none of its code.");
            }
            return Ok(self.work.red.clone());
        }
        let mut red = match self.job.see_deferred_red(self.work, self.tree)? {
            Some(Ok(red)) => red,
            // The output may be the held-out check's.
            Some(Err(feedback)) => {
                let case = Some(feedback.summary.to_string());
                return Err(CheckFailure::Refused { case, feedback: Feedback::new(feedback.summary) });
            }
            None => {
                let why = "Before the code, the check failed only for want of a file or a program.";
                self.not_shown(why);
                Red::default()
            }
        };
        // The implementer wrote this runner, so what it loaded in the red run does not show what it should load.
        red.loads_tests |= !self.added.is_empty() && self.job.feature.verification.contains("test");
        Ok(Some(red))
    }

    pub fn verification(&mut self, red: Option<&Red>, before: &Before) -> CheckResult {
        let job = self.job;
        if job.feature.verification.is_empty() {
            return Ok(());
        }
        let mut outcome = self.run_own(EvidenceKind::Verification, &job.feature.verification)?;
        // Most failures here are the feature's, so retry without Sereno's files only if the output names one.
        if !outcome.passed() && self.names_own_file(&outcome) && self.leave_out_refused(self.tree, &outcome)? {
            job.check_workspace.check_out(&self.work.base, self.tree)?;
            outcome = self.run_own(EvidenceKind::Verification, &job.feature.verification)?;
        }
        let fault = match (&outcome.report, red) {
            _ if !outcome.passed() => Some(format!("The verification failed: {}.", outcome.sentence())),
            (Some(report), _) if report.counts.failed > 0 => {
                let failed = count(report.counts.failed as usize, "test");
                Some(format!("The verification exited with 0, but {failed} failed."))
            }
            (None, Some(red)) if red.runner_known => {
                Some("The verification exited with 0 before its runner reported any test.".to_owned())
            }
            (Some(report), None)
                if report.counts.passed == 0 && !job.tripped(&self.work.locks, self.tree)?.is_empty() =>
            {
                Some("The verification selects none of the project's tests.".to_owned())
            }
            _ => self.narrowed(before, &outcome)?,
        };
        if let Some(why) = fault {
            return Err(self.refuse(EvidenceKind::Verification, &outcome, why, None));
        }
        match (&outcome.report, red) {
            (Some(report), Some(red)) => {
                self.each_new_test(report, &outcome)?;
                self.uncounted_tests(red, report)?;
                self.each_old_test(report, &outcome, before)?;
            }
            (None, Some(_)) => {
                self.not_shown("No known test runner reported, so only the check's exit status was seen.");
            }
            (_, None) => {}
        }
        self.passed.tests = outcome.report.as_ref().map(|report| report.counts.passed);
        let summary = format!("On a clean checkout, {}", outcome.sentence());
        Ok(job.record_run(EvidenceKind::Verification, true, summary, self.tree, &outcome)?)
    }

    fn each_new_test(&self, report: &Report, outcome: &Outcome) -> CheckResult {
        if outcome.cut {
            self.not_shown("Its output was too long to find each new test in it.");
            return Ok(());
        }
        let skipped = report.left_skipped(&self.added);
        let all_skipped = !skipped.is_empty() && self.added.iter().all(|test| skipped.contains(&test.name));
        let missed = report.shortfall(&self.added).map(|missed| missed.sentence);
        if let Some(missed) = missed.or(all_skipped.then(|| "each is marked as skipped".to_owned())) {
            let why = format!("The verification does not run all of the new tests: {missed}.");
            return Err(self.refuse(EvidenceKind::Verification, outcome, why.clone(), Some(why)));
        }
        if !skipped.is_empty() {
            self.not_shown(&format!("Its tester marked as skipped: {}.", skipped.join(", ")));
        }
        Ok(())
    }

    /// Flags test files whose tests cannot be listed from source, unless the runner listed them in the red run.
    fn uncounted_tests(&self, red: &Red, report: &Report) -> CheckResult {
        let (context, passed) = (self.job.context, report.passed_names());
        let passes_all = report.counts.passed >= red.ran && red.failed.iter().all(|name| passed.contains(name));
        let mut files = Vec::new();
        for path in self.work.locks.files.iter().filter(|path| context.tests.is_test(path)) {
            let Some(source) = context.text(self.tree, path)? else { continue };
            let was_listed = passes_all && names_a_test(&source, &red.failed);
            if report.cannot_count(path, &source, !self.added.is_empty()) && !was_listed {
                files.push(path.clone());
            }
        }
        if !files.is_empty() {
            let files = listed(&files);
            self.not_shown(&format!("Sereno cannot count the tests in {files}, so it did not see each of them pass."));
        }
        Ok(())
    }

    /// Checks that existing tests now run, if they could not be loaded before and so were never named in a report.
    fn each_old_test(&self, report: &Report, outcome: &Outcome, before: &Before) -> CheckResult {
        let old = before.features.get(&outcome.command).filter(|_| self.added.is_empty() && !outcome.cut);
        let Some((Some(old_report), text)) = old.map(|old| (&old.report, &old.text)) else { return Ok(()) };
        if !old_report.has_unloadable_file() {
            return Ok(());
        }
        // The command may select only some of a file's tests, but the change must not narrow that selection.
        let may_have_narrowed = report.counts.skipped > old_report.counts.skipped
            || !self.runner_changes(&self.work.locks.tree)?.is_empty();
        for path in self.job.context.test_files(self.tree)?.into_iter().filter(|path| text.contains(path.as_str())) {
            let mut tests = declared_tests(&path, &self.job.context.source(self.tree, &path)?);
            tests.retain(|test| !test.skipped);
            let none_passes = |report: &Report| tests.chunks(1).all(|test| report.shortfall(test).is_some());
            let missed = report.shortfall(&tests).filter(|_| none_passes(old_report));
            if let Some(missed) = missed.filter(|_| may_have_narrowed || none_passes(report)) {
                let why = format!("The verification does not run all of {path}: {}.", missed.sentence);
                return Err(self.refuse(EvidenceKind::Verification, outcome, why, None));
            }
        }
        Ok(())
    }

    pub fn tripwire(&self, red: &Red) -> CheckResult {
        let tripped = self.job.tripped(&self.work.locks, self.tree)?;
        if tripped.is_empty() {
            self.not_shown("No test file was found, so nothing was locked.");
            return Ok(());
        }
        self.job.check_out_with(self.work, self.tree, &tripped)?;
        let outcome = self.job.check_workspace.check(&self.job.feature.verification)?;
        if outcome.was_ended() {
            self.not_shown("The run with its tests made unparsable was ended early, so it was not seen to load them.");
            return Ok(());
        }
        if !outcome.passed() {
            let summary = "With its tests made unparsable the verification fails, so it does load them".to_owned();
            return Ok(self.job.record_run(EvidenceKind::Tripwire, true, summary, self.tree, &outcome)?);
        }
        if red.loads_tests {
            let why =
                "The verification still passes with the feature's tests made unparsable, so it does not run them.";
            return Err(self.refuse(EvidenceKind::Tripwire, &outcome, why.to_owned(), None));
        }
        self.not_shown("Its check loads none of its tests.");
        Ok(())
    }
}
