//! Seeing a feature's tests fail on the code as it was before the feature.

use sereno_domain::{FeatureEvent, Feedback, Red, Work};
use sereno_ecosystems::{
    Absent, Declared, first_error, is_check_setup, is_runner_setup, shows_tripwire, unloadable_helper,
};
use sereno_protocol::{CommitId, EvidenceKind, FeatureId, Kind, Result, TreeId};
use sereno_repo::Moves;
use sereno_report::count;
use sereno_workspace::{Outcome, ask_for_hosts, is_prose, names};

use crate::Job;
use crate::network_errors::network_errors;

/// The exit status of `timeout` when it has ended its command.
const TIMED_OUT: i32 = 124;
const MOST_FAILED_NAMES: usize = 200;

/// How the verification came out on code that lacks the feature.
enum RedOutcome {
    Fails(Outcome),
    Passes(Outcome),
    /// It never got as far as a test.
    Absent(Absent, Outcome),
    /// It failed for the given reason, and not because the feature is missing.
    Inconclusive(String, Outcome),
}

pub type RedResult = std::result::Result<Red, Feedback>;

impl Job<'_> {
    pub(crate) fn see_red(&self, work: &Work) -> Result<()> {
        self.advance(match self.find_red(work)? {
            Ok(red) => FeatureEvent::SeenRed { red },
            Err(feedback) => FeatureEvent::TestsRejected { feedback },
        })
    }

    fn find_red(&self, work: &Work) -> Result<RedResult> {
        if self.feature.verification.is_empty() {
            return Ok(Err(Feedback::new("No command runs the tests. Give one as `verification` in your result.")));
        }
        if work.locks.held_out.as_ref().is_some_and(|held| held.check.is_empty()) {
            return Ok(Err(Feedback::new("No command runs the held-out tests. Give one as `check` in `held_out`.")));
        }
        let (tree, trial) = self.try_before(work)?;
        match trial {
            RedOutcome::Inconclusive(why, outcome) => self.refuse(&tree, &outcome, &why),
            RedOutcome::Fails(outcome) => self.confirm_red(work, &tree, &outcome),
            RedOutcome::Passes(outcome) => match self.find_implementing_feature(work)? {
                Some(red) => Ok(Ok(red)),
                None => self.refuse(
                    &tree,
                    &outcome,
                    "The verification passes before the feature is built, so it proves nothing.",
                ),
            },
            RedOutcome::Absent(Absent::Scaffold(missing), _) if !self.context.tests.is_test(&missing) => {
                Ok(Ok(deferred()))
            }
            RedOutcome::Absent(Absent::Program(_), _) if self.context.test_files(&work.base)?.is_empty() => {
                Ok(Ok(deferred()))
            }
            RedOutcome::Absent(Absent::Program(missing), outcome) => {
                self.refuse(&tree, &outcome, &format!("The verification cannot run: {missing} is missing."))
            }
            RedOutcome::Absent(_, outcome) => self.refuse(&tree, &outcome, "The verification finds no test to run."),
        }
    }

    /// Tries the tests on the base, and again with the tester's stubs and other edits if it made any. They must fail on
    /// both: a stub that replaces working code gives no red, and neither does an edit that makes the tests pass.
    fn try_before(&self, work: &Work) -> Result<(TreeId, RedOutcome)> {
        let (context, whole) = (self.context, &work.locks.tree);
        let bare = context.with_feature_tests(&work.base, work)?;
        let first = self.try_on(work, &bare)?;
        let new_tests = context.new_tests(&work.base, whole, &work.locks.files)?;
        let left_tests_out = |outcome: &Outcome| {
            !new_tests.is_empty()
                && outcome.report.as_ref().is_some_and(|report| report.shortfall(&new_tests).is_some())
        };
        let is_settled = match &first {
            RedOutcome::Passes(outcome) => !left_tests_out(outcome),
            RedOutcome::Inconclusive(..) => true,
            RedOutcome::Fails(_) | RedOutcome::Absent(..) => false,
        };
        if is_settled || context.repo.changes(&bare, whole)?.iter().all(|(path, _)| is_prose(path)) {
            return Ok((bare, first));
        }
        let is_code = |path: &str| !context.is_locked(path) && !is_check_setup(path) && !is_prose(path);
        let edits = context.repo.diff([&work.base, whole], Moves::AsTwo, &is_code, 0)?;
        let only_adds = edits.iter().all(|file| file.size.removed == 0);
        Ok(match (first, self.try_on(work, whole)?) {
            (_, second @ RedOutcome::Passes(_)) => (whole.clone(), second),
            (first @ RedOutcome::Fails(_), RedOutcome::Absent(..)) => (bare, first),
            (_, second) if only_adds => (whole.clone(), second),
            (first, _) => (bare, first),
        })
    }

    /// Tests that could not be loaded may have lacked only a dependency or a setting. True if they pass with the
    /// implementer's manifests and settings, and none of its code.
    pub(crate) fn passes_with_setup_alone(&self, work: &Work, candidate: &TreeId) -> Result<bool> {
        let changed = self.context.repo.changes(&work.locks.tree, candidate)?.into_iter().map(|(path, _)| path);
        let setup: Vec<_> = changed.filter(|path| is_runner_setup(path)).collect();
        if setup.is_empty() {
            return Ok(false);
        }
        let tree = self.context.with_files(&work.locks.tree, candidate, &setup)?;
        Ok(matches!(self.try_on(work, &tree)?, RedOutcome::Passes(_)))
    }

    /// For a feature that brings its own runner: red on the base, the tests and that runner.
    /// None when the files that the verification names are the whole feature, so that nothing can be left out.
    pub(crate) fn see_deferred_red(&self, work: &Work, candidate: &TreeId) -> Result<Option<RedResult>> {
        let repo = &self.context.repo;
        let changed = repo.changes(&work.locks.tree, candidate)?.into_iter().map(|(path, _)| path);
        let (runner, rest): (Vec<_>, Vec<_>) =
            changed.partition(|path| is_runner_setup(path) || names(&self.feature.verification, path));
        let tree = self.context.with_files(&work.locks.tree, candidate, &runner)?;
        match self.try_on(work, &tree)? {
            RedOutcome::Inconclusive(why, outcome) => self.refuse(&tree, &outcome, &why).map(Some),
            RedOutcome::Fails(outcome) => self.confirm_red(work, &tree, &outcome).map(Some),
            RedOutcome::Passes(outcome)
                if rest.iter().any(|path| !self.context.tests.is_test(path) && !is_prose(path)) =>
            {
                self.refuse(&tree, &outcome, "The verification passes without the feature's code.").map(Some)
            }
            RedOutcome::Passes(_) | RedOutcome::Absent(..) => Ok(None),
        }
    }

    fn try_on(&self, work: &Work, tree: &TreeId) -> Result<RedOutcome> {
        if let Some(failed) = self.check_workspace.prepare(&work.base, tree)? {
            self.check_workspace.wait_if_refused(&failed)?;
            return Ok(RedOutcome::Absent(Absent::Program("what `setup` installs".to_owned()), failed));
        }
        let outcome = self.check_workspace.check(&self.feature.verification)?;
        self.judge(outcome, &self.testers_files(work)?)
    }

    fn testers_files(&self, work: &Work) -> Result<Vec<(String, String)>> {
        let with_text = |path: &String| Ok((path.clone(), self.context.source(&work.locks.tree, path)?));
        work.locks.files.iter().map(with_text).collect()
    }

    /// Classifies an outcome. `files` holds the path and text of each of the tester's files.
    fn judge(&self, outcome: Outcome, files: &[(String, String)]) -> Result<RedOutcome> {
        self.check_workspace.wait_if_offline(&outcome)?;
        let report = outcome.report.as_ref();
        if outcome.passed() {
            let ran_none = report.is_some_and(|report| report.counts.passed + report.counts.failed == 0);
            return Ok(if ran_none {
                RedOutcome::Absent(Absent::NoTests, outcome)
            } else {
                RedOutcome::Passes(outcome)
            });
        }
        // A timeout counts as red only for a fix: the bug may be a hang, with `timeout` as the test's deadline.
        let behind_make = outcome.text.contains(&format!("] Error {TIMED_OUT}\n"));
        let timed_out = (outcome.exit == Some(TIMED_OUT) || behind_make) && self.feature.kind != Kind::Fix;
        let why = if outcome.was_ended() || timed_out {
            "The check was ended before it finished, which is no failure of a test. A test for a hang needs a short \
             deadline of its own."
                .to_owned()
        } else if let Some(absent) = outcome.absent() {
            return Ok(RedOutcome::Absent(absent, outcome));
        } else if outcome.shows_refusal {
            let why = format!(
                "The check failed after the sandbox refused it {}. Tests must not need the network.",
                outcome.refused.join(", ")
            );
            ask_for_hosts(self.context, &self.check_workspace.owner, &outcome.refused, &why, false)?;
            why
        } else if let Some(error) = self.blocked_connection(&outcome, files)? {
            format!(
                "The check failed after the sandbox blocked a connection: {error}. Tests must not need the network."
            )
        } else if let Some(helper) = unloadable_helper(&outcome.text, files, &self.context.tests) {
            format!("The check failed because {helper}, which belongs to the tests, could not be loaded.")
        } else {
            return Ok(RedOutcome::Fails(outcome));
        };
        Ok(RedOutcome::Inconclusive(why, outcome))
    }

    /// A network error in the output that no test of the project quotes.
    fn blocked_connection(&self, outcome: &Outcome, files: &[(String, String)]) -> Result<Option<String>> {
        let mut errors =
            network_errors(&outcome.text, &files.iter().map(|(_, text)| text.as_str()).collect::<String>());
        if !errors.is_empty() {
            let tip = self.context.tip()?;
            for path in self.context.test_files(&tip)? {
                let source = self.context.source(&tip, &path)?;
                errors.retain(|error| !source.contains(error));
            }
        }
        Ok(errors.first().map(|error| error.trim_end_matches([':', ' ']).to_owned()))
    }

    /// Learns what the failing check loads, and sees the held-out tests fail too.
    fn confirm_red(&self, work: &Work, tree: &TreeId, outcome: &Outcome) -> Result<RedResult> {
        self.record_run(EvidenceKind::Red, true, format!("Before the code, {}", failure_of(outcome)), tree, outcome)?;
        let mut refused = outcome.refused.clone();
        let tripped = self.tripped(&work.locks, tree)?;
        let files: Vec<_> = tripped.keys().cloned().collect();
        let mut loads_tests = shows_tripwire(&outcome.text, &files);
        if !loads_tests && !files.is_empty() {
            self.check_out_with(work, tree, &tripped)?;
            loads_tests = shows_tripwire(&self.check_workspace.check(&self.feature.verification)?.text, &files);
        }
        if let Some(held) = &work.locks.held_out {
            let (hidden, mut files) = (self.vault.held(Some(held))?, self.testers_files(work)?);
            files
                .extend(hidden.iter().map(|(path, bytes)| (path.clone(), String::from_utf8_lossy(bytes).into_owned())));
            self.check_out_with(work, tree, &hidden)?;
            match self.judge(self.check_workspace.check(&held.check)?, &files)? {
                RedOutcome::Fails(hidden) => {
                    // Leave their error out of the summary, since it would reveal their values.
                    let summary = format!("Before the code, the held-out tests failed. {}.", tests_run(&hidden));
                    self.record_run(EvidenceKind::Red, true, summary, tree, &hidden)?;
                    refused.extend(hidden.refused.into_iter().filter(|host| !outcome.refused.contains(host)));
                }
                RedOutcome::Inconclusive(why, hidden) => {
                    return self.refuse(tree, &hidden, &format!("The held-out tests were not seen to fail. {why}"));
                }
                RedOutcome::Passes(hidden) => {
                    return self.refuse(tree, &hidden, "The held-out check passes before the feature is built.");
                }
                RedOutcome::Absent(_, hidden) => return self.refuse(tree, &hidden, "The held-out check runs no test."),
            }
        }
        // A test file that is run as a program fails at its imports, before its runner prints anything.
        let command = &self.feature.verification;
        let is_run = |test: &Declared| test.known_runner && names(command, &test.file) && !command.contains(['>', '|']);
        let reports = outcome.report.is_some()
            || self.context.new_tests(&work.base, &work.locks.tree, &work.locks.files)?.iter().any(is_run);
        let ran = outcome.report.as_ref().map_or(0, |report| report.tests_run());
        let mut failed = outcome.report.as_ref().map(|report| report.failed_names()).unwrap_or_default();
        failed.truncate(MOST_FAILED_NAMES);
        Ok(Ok(Red { runner_known: loads_tests && reports, loads_tests, ran, failed, refused, ..Red::default() }))
    }

    /// Bisects the landed features for the one that made these tests pass.
    fn find_implementing_feature(&self, work: &Work) -> Result<Option<Red>> {
        let mut earlier: Vec<(_, FeatureId, CommitId)> = self.context.project.with_plan(|plan| {
            let built = plan.landed().filter(|(feature, ..)| plan.foundation.as_ref() != Some(&feature.id));
            built.map(|(feature, _, landing)| (landing.at, feature.id.clone(), landing.commit.clone())).collect()
        })?;
        earlier.sort();
        let (mut low, mut high, mut found) = (0, earlier.len(), None);
        while low < high {
            let middle = low.midpoint(high);
            let (_, id, commit) = &earlier[middle];
            let before = self.context.repo.parent_tree(commit)?;
            let tree = self.context.with_feature_tests(&before, work)?;
            match self.try_on(work, &tree)? {
                RedOutcome::Fails(outcome) => (low, found) = (middle + 1, Some((id, tree, outcome))),
                RedOutcome::Absent(..) | RedOutcome::Inconclusive(..) => (low, found) = (middle + 1, None),
                RedOutcome::Passes(_) => high = middle,
            }
        }
        let Some((id, tree, outcome)) = found else { return Ok(None) };
        self.record_run(
            EvidenceKind::Red,
            true,
            format!("Just before #{id}, {}", failure_of(&outcome)),
            &tree,
            &outcome,
        )?;
        let runner_known = outcome.report.is_some();
        Ok(Some(Red { runner_known, loads_tests: runner_known, delivered_by: Some(id.clone()), ..Red::default() }))
    }

    fn refuse(&self, tree: &TreeId, outcome: &Outcome, why: &str) -> Result<RedResult> {
        self.record_run(EvidenceKind::Red, false, why.to_owned(), tree, outcome)?;
        Ok(Err(Feedback::new(why).with(format!("{}\n\n{}", outcome.sentence(), outcome.shown()))))
    }
}

/// How it ended, whether any test ran, and its first error.
fn failure_of(outcome: &Outcome) -> String {
    let error = first_error(&outcome.text).map(|error| format!(": {error}")).unwrap_or(".".to_owned());
    format!("{}. {}{error}", outcome.sentence(), tests_run(outcome))
}

fn tests_run(outcome: &Outcome) -> String {
    match outcome.report.as_ref() {
        None => "No test was reported".to_owned(),
        Some(report) if report.tests_run() == 0 => "No test ran".to_owned(),
        Some(report) if report.failed_names().is_empty() && report.has_unloadable_file() => {
            "Other tests ran, and a file of tests could not be loaded".to_owned()
        }
        Some(report) => format!("{} ran", count(report.tests_run() as usize, "test")),
    }
}

fn deferred() -> Red {
    Red { deferred: true, ..Red::default() }
}
