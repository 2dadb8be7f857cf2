//! The parts of a feature's check that detect tests passing for some reason other than the product's code.

use sereno_domain::{Feedback, Work};
use sereno_ecosystems::{inline, is_runner_setup, may_affect_other_tests, shadows, with_canaries};
use sereno_protocol::{Change, EvidenceKind, FlagKind, Result, TreeIsh};
use sereno_repo::listed;
use sereno_workspace::FileContents;

use crate::check::{Check, CheckFailure, CheckResult};

impl Check<'_> {
    /// If the implementer may have tampered with the runner, adds tests that must fail and checks that none passes.
    pub fn canaries(&self, reaches_for_runner: bool) -> CheckResult {
        let (job, locks) = (self.job, &self.work.locks);
        if !reaches_for_runner && self.runner_changes(&locks.tree)?.is_empty() {
            return Ok(());
        }
        let mut files = FileContents::new();
        for path in job.tripped(locks, self.tree)?.into_keys() {
            let with = with_canaries(&path, &job.context.source(self.tree, &path)?);
            files.extend(with.map(|source| (path, source.into_bytes())));
        }
        if files.is_empty() {
            return Ok(());
        }
        job.check_out_with(self.work, self.tree, &files)?;
        let outcome = job.check_workspace.check(&job.feature.verification)?;
        if outcome.report.as_ref().is_some_and(|report| report.passes_a_canary()) {
            let why = "A test that asserts something false is reported as passed, so tests can no longer fail.";
            return Err(self.refuse(EvidenceKind::Tripwire, &outcome, why.to_owned(), None));
        }
        if outcome.was_ended() || outcome.cut {
            self.not_shown("The run with false tests added could not be read to its end.");
        }
        Ok(())
    }

    /// The implementer may add tests, but the locked ones must pass without them and their fixtures.
    pub fn without_added_fixtures(&mut self) -> CheckResult {
        let (job, context, locked) = (self.job, self.job.context, &self.work.locks.tree);
        // Keep new files that the runner's settings name, since it cannot work without them. Reviewers see a flag.
        let mut named_in = job.feature.verification.clone();
        for path in self.runner_changes(locked)?.iter().filter(|path| !context.tests.is_test(path)) {
            named_in += &format!(" {}", context.source(self.tree, path)?);
        }
        let mut files = Vec::new();
        for (path, _) in context.repo.changes(locked, self.tree)?.into_iter().filter(|(_, how)| *how == Change::Added) {
            let (name, module) = (path.rsplit('/').next(), path.rsplit_once('.').map(|(module, _)| module));
            let is_named =
                |word: &str| word.rsplit('/').next() == name || Some(word.trim_start_matches("./")) == module;
            let is_named = named_in.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).any(is_named);
            let is_shadow = self.work.locks.helpers.iter().any(|helper| shadows(&path, helper));
            if is_shadow
                || !is_named
                    && may_affect_other_tests(&path, &context.source(self.tree, &path)?, context.tests.is_test(&path))
            {
                files.push(path);
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        job.check_workspace.check_out(&self.work.base, &context.without(self.tree, &files)?)?;
        let outcome = self.run_with_retry(&job.feature.verification)?;
        if outcome.passed() {
            return Ok(());
        }
        let why = format!(
            "The tests pass only with what was added beside them, so that was taken out: {}.",
            files.join(", ")
        );
        job.record_run(EvidenceKind::Locks, false, why.clone(), self.tree, &outcome)?;
        Err(CheckFailure::NeedsAddedFiles { files, feedback: Feedback::new(why).with(outcome.shown()) })
    }

    /// The files that decide how tests run, and that differ from `since` in a way that can matter.
    pub fn runner_changes(&self, since: &dyn TreeIsh) -> Result<Vec<String>> {
        let commands = self.job.context.commands.verify.iter().chain([&self.job.feature.verification]);
        let commands = commands.chain(self.work.locks.held_out.as_ref().map(|held| &held.check));
        let mut files =
            self.setup_changes(&commands.map(|command| format!("{command}\n")).collect::<String>(), since)?;
        for (path, _) in self.job.context.repo.changes(since, self.tree)? {
            if self.job.context.tests.is_test(&path) && is_runner_setup(&path) {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// Flags, for the reviewers and the user, changes that could have made the checks easier to pass.
    pub fn flag_changes(&mut self) -> Result<()> {
        let (context, Work { base, locks, .. }) = (self.job.context, self.work);
        let mut old_tests = Vec::new();
        for file in self.diff.iter().filter(|file| file.size.removed > 0 && locks.files.contains(&file.path)) {
            let path = file.path.as_str();
            if context.is_locked(path)
                || !inline::intact(&context.source(base, path)?, &context.source(&locks.tree, path)?)
            {
                old_tests.push(path.to_owned());
            }
        }
        let (old_tests, runner) = (listed(&old_tests), listed(&self.runner_changes(base)?));
        if !old_tests.english().is_empty() {
            self.flag(FlagKind::OldTestsChanged, &format!("A tester changed or removed lines of {old_tests}."));
        }
        if !runner.english().is_empty() && !context.is_bare(base)? {
            self.flag(FlagKind::RunnerChanged, &format!("How tests are run may have changed: {runner}."));
        }
        let by_setup =
            [self.job.agent_workspace.rewritten_by_setup(), self.job.check_workspace.rewritten_by_setup()].concat();
        let changed = self.diff.iter().map(|file| file.path.clone());
        let rewritten: Vec<_> = changed.filter(|path| by_setup.contains(path)).collect();
        if !rewritten.is_empty() {
            let text = format!("It commits {}, which `setup` rewrites even without this feature.", listed(&rewritten));
            self.flag(FlagKind::RunnerChanged, &text);
        }
        Ok(())
    }
}
