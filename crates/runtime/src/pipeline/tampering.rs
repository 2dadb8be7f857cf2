//! The parts of a feature's check that look for a pass which is owed to something other than the product's code.

use sereno_domain::{Setback, Work};
use sereno_proof::{added_lines, inline, is_runner_setup, may_prop_up, may_tamper, runner_changed, with_canaries};
use sereno_protocol::{Change, EvidenceKind, FlagKind, Oid, Result};

use super::check::{Check, Halt, Holds};
use crate::bench::names;
use crate::vault::Bundle;

impl Check<'_> {
    /// Where the implementer has come near the runner, tests that are false must not pass.
    pub fn canaries(&self) -> Holds {
        let (job, locks) = (self.job, &self.work.locks);
        let built = self.diff.iter().filter(|file| !locks.files.contains(&file.path));
        let mut lines = built.filter_map(|file| file.patch.as_deref()).flat_map(added_lines);
        if !lines.any(|line| may_tamper(&line)) && self.runner_changes(&locks.tree)?.is_empty() {
            return Ok(());
        }
        let mut files = Bundle::new();
        for path in job.tripped(locks, self.tree)?.into_keys() {
            let with = with_canaries(&path, &job.shop.source(self.tree, &path)?);
            files.extend(with.map(|source| (path, source.into_bytes())));
        }
        if files.is_empty() {
            return Ok(());
        }
        job.lay_with(self.work, self.tree, &files)?;
        let outcome = job.check_bench.check(&job.feature.verification)?;
        if outcome.report.as_ref().is_some_and(|report| report.passes_a_canary()) {
            let why = "A test that asserts something false is reported as passed, so tests can no longer fail.";
            return Err(self.refuse(EvidenceKind::Tripwire, &outcome, why.to_owned(), None));
        }
        Ok(())
    }

    /// The implementer may add tests, but the locked ones must pass without them and their fixtures.
    pub fn unaided(&mut self) -> Holds {
        let (job, shop, locked) = (self.job, self.job.shop, &self.work.locks.tree);
        // A runner's settings that name a new file do not work without it. Reviewers are pointed to those.
        let mut named_in = job.feature.verification.clone();
        for path in self.runner_changes(locked)?.iter().filter(|path| !shop.tests.is_test(path)) {
            named_in += &format!(" {}", shop.source(self.tree, path)?);
        }
        let mut files = Vec::new();
        for (path, _) in shop.repo.changes(locked, self.tree)?.into_iter().filter(|(_, how)| *how == Change::Added) {
            let (name, module) = (path.rsplit('/').next(), path.rsplit_once('.').map(|(module, _)| module));
            let is_named =
                |word: &str| word.rsplit('/').next() == name || Some(word.trim_start_matches("./")) == module;
            let is_named = named_in.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).any(is_named);
            if !is_named && may_prop_up(&path, &shop.source(self.tree, &path)?, shop.tests.is_test(&path)) {
                files.push(path);
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        job.check_bench.lay(&self.work.base, &shop.without(self.tree, &files)?)?;
        let outcome = self.steady(&job.feature.verification)?;
        if outcome.passed() {
            return Ok(());
        }
        let why = format!(
            "The tests pass only with what was added beside them, so that was taken out: {}.",
            files.join(", ")
        );
        job.saw_run(EvidenceKind::Locks, false, why.clone(), self.tree, &outcome)?;
        Err(Halt::Propped { files, setback: Setback::new(why).with(outcome.shown()) })
    }

    /// The files that decide how tests run, and that differ from `since` in a way that can matter.
    pub fn runner_changes(&self, since: &Oid) -> Result<Vec<String>> {
        let (shop, mut files) = (self.job.shop, Vec::new());
        let commands: Vec<_> = shop.commands.verify.iter().chain([&self.job.feature.verification]).collect();
        for (path, change) in shop.repo.changes(since, self.tree)? {
            let is_run = !shop.tests.is_test(&path) && commands.iter().any(|command| names(command, &path));
            if is_run && change == Change::Modified
                || is_runner_setup(&path)
                    && runner_changed(&path, &shop.source(since, &path)?, &shop.source(self.tree, &path)?)
            {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// Points the reviewers and the user to what could have made the checks easier to pass.
    pub fn flag_changes(&mut self) -> Result<()> {
        let (shop, Work { base, locks, .. }) = (self.job.shop, self.work);
        let mut old_tests = Vec::new();
        for file in self.diff.iter().filter(|file| file.size.removed > 0 && locks.files.contains(&file.path)) {
            let path = file.path.as_str();
            if shop.is_locked(path) || !inline::intact(&shop.source(base, path)?, &shop.source(&locks.tree, path)?) {
                old_tests.push(path);
            }
        }
        let (old_tests, runner) = (old_tests.join(", "), self.runner_changes(base)?.join(", "));
        if !old_tests.is_empty() {
            self.flag(FlagKind::OldTestsChanged, &format!("A tester changed or removed lines of {old_tests}."));
        }
        if !runner.is_empty() && !shop.is_bare(base)? {
            self.flag(FlagKind::RunnerChanged, &format!("How tests are run may have changed: {runner}."));
        }
        Ok(())
    }
}
