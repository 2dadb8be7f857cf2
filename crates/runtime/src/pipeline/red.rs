//! Seeing a feature's tests fail on the code as it was before the feature.

use sereno_domain::{Advance, Red, Setback, Work};
use sereno_proof::{Absent, Declared, is_runner_setup, shows_tripwire};
use sereno_protocol::{EvidenceKind, FeatureId, Oid, Result};
use sereno_repo::TreeEdit;

use super::Job;
use crate::bench::{Outcome, names};
use crate::workshop::is_prose;

/// How the verification came out on code that lacks the feature.
enum Trial {
    Fails(Outcome),
    Passes(Outcome),
    /// It never got as far as a test.
    Absent(Absent, Outcome),
}

pub type Seen = std::result::Result<Red, Setback>;

impl Job<'_> {
    pub(super) fn see_red(&self, work: &Work) -> Result<()> {
        self.advance(match self.find_red(work)? {
            Ok(red) => Advance::SeenRed { red },
            Err(setback) => Advance::Empty { setback },
        })
    }

    fn find_red(&self, work: &Work) -> Result<Seen> {
        if self.feature.verification.is_empty() {
            return Ok(Err(Setback::new("No command runs the tests. Give one as `verification` in your result.")));
        }
        if work.locks.held_out.as_ref().is_some_and(|held| held.check.is_empty()) {
            return Ok(Err(Setback::new("No command runs the held-out tests. Give one as `check` in `held_out`.")));
        }
        let mut tree = self.shop.with_feature_tests(&work.base, work)?;
        let mut trial = self.try_on(work, &tree)?;
        // The tests may need what else the tester brought: the runner, or the manifest of a new crate.
        let inline = work.locks.files.iter().any(|path| !self.shop.tests.is_test(path));
        let short_of_more = matches!(trial, Trial::Absent(..)) || inline && matches!(trial, Trial::Passes(_));
        if short_of_more && tree != work.locks.tree {
            tree = work.locks.tree.clone();
            trial = self.try_on(work, &tree)?;
        }
        match trial {
            Trial::Fails(outcome) => self.confirm_red(work, &tree, &outcome),
            Trial::Passes(outcome) => match self.deliverer(work)? {
                Some(red) => Ok(Ok(red)),
                None => self.refuse(
                    &tree,
                    &outcome,
                    "The verification passes before the feature is built, so it proves nothing.",
                ),
            },
            Trial::Absent(Absent::Scaffold(missing), _) if !self.shop.tests.is_test(&missing) => Ok(Ok(deferred())),
            Trial::Absent(Absent::Program(_), _) if self.shop.test_files(&work.base)?.is_empty() => Ok(Ok(deferred())),
            Trial::Absent(Absent::Program(missing), outcome) => {
                self.refuse(&tree, &outcome, &format!("The verification cannot run: {missing} is missing."))
            }
            Trial::Absent(_, outcome) => self.refuse(&tree, &outcome, "The verification finds no test to run."),
        }
    }

    /// For a feature that brings its own runner: red on the base, the tests and that runner.
    /// None when the files that the verification names are the whole feature, so that nothing can be left out.
    pub(super) fn see_deferred_red(&self, work: &Work, candidate: &Oid) -> Result<Option<Seen>> {
        let repo = &self.shop.repo;
        let changed = repo.changes(&work.locks.tree, candidate)?.into_iter().map(|(path, _)| path);
        let (runner, rest): (Vec<_>, Vec<_>) =
            changed.partition(|path| is_runner_setup(path) || names(&self.feature.verification, path));
        let edits: Vec<_> = runner.into_iter().map(|path| TreeEdit::Take { path, from: candidate.clone() }).collect();
        let tree = repo.edit(&work.locks.tree, &edits)?;
        match self.try_on(work, &tree)? {
            Trial::Fails(outcome) => self.confirm_red(work, &tree, &outcome).map(Some),
            Trial::Passes(outcome) if rest.iter().any(|path| !self.shop.tests.is_test(path) && !is_prose(path)) => {
                self.refuse(&tree, &outcome, "The verification passes without the feature's code.").map(Some)
            }
            Trial::Passes(_) | Trial::Absent(..) => Ok(None),
        }
    }

    fn try_on(&self, work: &Work, tree: &Oid) -> Result<Trial> {
        if let Some(failed) = self.check_bench.prepare(&work.base, tree)? {
            self.check_bench.wait_if_refused(&failed)?;
            return Ok(Trial::Absent(Absent::Program("what `setup` installs".to_owned()), failed));
        }
        Ok(judge(self.check_bench.check(&self.feature.verification)?))
    }

    /// Learns what the failing check loads, and sees the held-out tests fail too.
    fn confirm_red(&self, work: &Work, tree: &Oid, outcome: &Outcome) -> Result<Seen> {
        self.saw_run(EvidenceKind::Red, true, format!("Before the code, {}", outcome.sentence()), tree, outcome)?;
        let tripped = self.tripped(&work.locks, tree)?;
        let files: Vec<_> = tripped.keys().cloned().collect();
        let mut loads_tests = shows_tripwire(&outcome.text, &files);
        if !loads_tests && !files.is_empty() {
            self.lay_with(work, tree, &tripped)?;
            loads_tests = shows_tripwire(&self.check_bench.check(&self.feature.verification)?.text, &files);
        }
        if let Some(held) = &work.locks.held_out {
            self.lay_with(work, tree, &self.vault.held(Some(held))?)?;
            match judge(self.check_bench.check(&held.check)?) {
                Trial::Fails(hidden) => {
                    self.saw_run(
                        EvidenceKind::Red,
                        true,
                        "Before the code, the held-out tests failed".to_owned(),
                        tree,
                        &hidden,
                    )?;
                }
                Trial::Passes(hidden) => {
                    return self.refuse(tree, &hidden, "The held-out check passes before the feature is built.");
                }
                Trial::Absent(_, hidden) => return self.refuse(tree, &hidden, "The held-out check runs no test."),
            }
        }
        // A file that is run as a program fails at its imports before its runner has said a word.
        let command = &self.feature.verification;
        let is_run = |test: &Declared| test.known_runner && names(command, &test.file) && !command.contains(['>', '|']);
        let reports = outcome.report.is_some()
            || self.shop.new_tests(&work.base, &work.locks.tree, &work.locks.files)?.iter().any(is_run);
        Ok(Ok(Red { runner_known: loads_tests && reports, loads_tests, ..Red::default() }))
    }

    /// Looks for the landed feature just before which these tests fail.
    fn deliverer(&self, work: &Work) -> Result<Option<Red>> {
        let mut earlier: Vec<(_, FeatureId, Oid)> = self.shop.site.with_plan(|plan| {
            let built = plan.landed().filter(|(feature, ..)| plan.foundation.as_ref() != Some(&feature.id));
            built.map(|(feature, _, landing)| (landing.at, feature.id.clone(), landing.commit.clone())).collect()
        })?;
        earlier.sort();
        let (mut low, mut high, mut found) = (0, earlier.len(), None);
        while low < high {
            let middle = low.midpoint(high);
            let (_, id, commit) = &earlier[middle];
            let before = self.shop.repo.parent_or_empty(commit)?;
            let tree = self.shop.with_feature_tests(&before, work)?;
            match self.try_on(work, &tree)? {
                Trial::Fails(outcome) => (low, found) = (middle + 1, Some((id, tree, outcome))),
                Trial::Absent(..) => (low, found) = (middle + 1, None),
                Trial::Passes(_) => high = middle,
            }
        }
        let Some((id, tree, outcome)) = found else { return Ok(None) };
        self.saw_run(EvidenceKind::Red, true, format!("Just before #{id}, {}", outcome.sentence()), &tree, &outcome)?;
        let runner_known = outcome.report.is_some();
        Ok(Some(Red { runner_known, loads_tests: runner_known, deferred: false, delivered_by: Some(id.clone()) }))
    }

    fn refuse(&self, tree: &Oid, outcome: &Outcome, why: &str) -> Result<Seen> {
        self.saw_run(EvidenceKind::Red, false, why.to_owned(), tree, outcome)?;
        Ok(Err(Setback::new(why).with(format!("{}\n\n{}", outcome.sentence(), outcome.shown()))))
    }
}

fn judge(outcome: Outcome) -> Trial {
    let ran_none = outcome.report.as_ref().is_some_and(|report| report.counts.passed + report.counts.failed == 0);
    match outcome.absent() {
        _ if outcome.passed() && ran_none => Trial::Absent(Absent::NoTests, outcome),
        _ if outcome.passed() => Trial::Passes(outcome),
        Some(absent) => Trial::Absent(absent, outcome),
        None => Trial::Fails(outcome),
    }
}

fn deferred() -> Red {
    Red { deferred: true, ..Red::default() }
}
