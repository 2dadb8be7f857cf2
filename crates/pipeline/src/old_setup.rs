//! Running a feature's checks again with the scripts and settings that they had before it changed them.

use std::collections::BTreeSet;

use sereno_domain::SetupDifference;
use sereno_ecosystems::{
    declared_tests, is_check_setup, is_under_test, loaded_by_settings, preloaded_files, runner_changed, scripts_behind,
    with_old_setup,
};
use sereno_protocol::{Change, EvidenceKind, Result, TreeId, TreeIsh};
use sereno_repo::{TreeEdit, listed};
use sereno_workspace::Outcome;

use crate::check::Check;
use crate::project_checks::Before;

impl Check<'_> {
    /// A check that then fails takes "proven" away, unless the reviewer allows the change.
    pub fn with_old_setup(&mut self, before: &Before) -> Result<()> {
        let (job, base, locked) = (self.job, &self.work.base, &self.work.locks.tree);
        let brings_runner = self.work.red.as_ref().is_some_and(|red| red.deferred);
        if brings_runner {
            self.without_preloads()?;
        }
        if job.context.is_bare(base)? {
            return Ok(());
        }
        // A tester may change how tests run, so test commands are compared with the locked tree, not the base.
        let own = Some(&job.feature.verification).filter(|own| !own.is_empty() && !brings_runner);
        let runs_tests = |at: usize| before.verify.get(at).is_none_or(Option::is_some);
        let steps = job.context.commands.verify.iter().enumerate().filter(|(_, step)| Some(*step) != own);
        let steps = steps.map(|(at, step)| (step, if runs_tests(at) { locked as &dyn TreeIsh } else { base }));
        let earlier = before.earlier.iter().map(|check| (&check.command, locked as &dyn TreeIsh));
        for (command, since) in own.map(|own| (own, locked as &dyn TreeIsh)).into_iter().chain(steps).chain(earlier) {
            let files = self.setup_changes(command, since)?;
            if !files.is_empty() {
                job.check_workspace.check_out(base, &self.restored(since, &files)?)?;
                let (outcome, _) = job.check_workspace.recheck(command)?;
                if outcome.passed() || outcome.absent().is_none() || !brings_runner {
                    self.compare(&outcome, files)?;
                }
            }
        }
        if let Some(held) = self.work.locks.held_out.as_ref().filter(|_| !brings_runner) {
            let files = self.setup_changes(&held.check, locked)?;
            if !files.is_empty() {
                job.check_out_with(self.work, &self.restored(locked, &files)?, &self.held_out)?;
                self.compare_held_out(&held.check, files)?;
            }
        }
        for (_, step) in job.context.commands.verify.iter().enumerate().filter(|(at, _)| runs_tests(*at)) {
            self.without_testers_setup(step)?;
        }
        if let Some(hook) = job.context.repo.hook("pre-commit")? {
            let files = self.setup_changes(&std::fs::read_to_string(&hook).unwrap_or_default(), base)?;
            if !files.is_empty() {
                self.compare(&self.run_hook(&hook, base, &self.restored(base, &files)?)?, files)?;
            }
        }
        Ok(())
    }

    /// A tester's set-up changes may support its new tests. Everything else in the step must pass without them.
    fn without_testers_setup(&mut self, step: &str) -> Result<()> {
        let (job, context, base) = (self.job, self.job.context, &self.work.base);
        let by_tester = context.repo.changes(base, &self.work.locks.tree)?;
        if by_tester.iter().all(|(path, _)| context.tests.is_test(path)) {
            return Ok(());
        }
        let files = self.setup_changes(step, base)?;
        if !by_tester.iter().any(|(path, _)| files.contains(path)) {
            return Ok(());
        }
        let mut new_tests = Vec::new();
        for file in self.diff.iter().filter(|file| file.change == Change::Added && context.tests.is_test(&file.path)) {
            // Keep a Rust test file, since a `mod` line names it.
            let is_module = file.path.ends_with(".rs");
            if !is_module && !declared_tests(&file.path, &context.source(self.tree, &file.path)?).is_empty() {
                new_tests.push(file.path.clone());
            }
        }
        job.check_workspace.check_out(base, &context.without(&self.restored(base, &files)?, &new_tests)?)?;
        let (outcome, _) = job.check_workspace.recheck(step)?;
        if outcome.absent().is_some() { Ok(()) } else { self.compare(&outcome, files) }
    }

    /// A new runner has no earlier set-up, so run it without the implementer's changes to the files that it preloads.
    fn without_preloads(&mut self) -> Result<()> {
        let (job, context) = (self.job, self.job.context);
        let held = self.work.locks.held_out.as_ref().map(|held| &held.check);
        let mut loaded = self.preloaded(self.tree)?;
        loaded.extend(held.into_iter().chain([&job.feature.verification]).flat_map(|command| preloaded_files(command)));
        let changed = context.repo.changes(&self.work.locks.tree, self.tree)?.into_iter().map(|(path, _)| path);
        let files: Vec<_> = changed.filter(|path| loaded.contains(path)).collect();
        if files.is_empty() {
            return Ok(());
        }
        let as_before = |path: &String| Ok((path.clone(), context.source(&self.work.locks.tree, path)?.into_bytes()));
        let mut restored = files.iter().map(as_before).collect::<Result<_>>()?;
        job.check_out_with(self.work, self.tree, &restored)?;
        self.compare(&job.check_workspace.recheck(&job.feature.verification)?.0, files.clone())?;
        let Some(held) = held else { return Ok(()) };
        restored.extend(self.held_out.clone());
        job.check_out_with(self.work, self.tree, &restored)?;
        self.compare_held_out(held, files)
    }

    /// The reviewer is not shown the output, since its findings go to the implementer.
    fn compare_held_out(&mut self, command: &str, files: Vec<String>) -> Result<()> {
        let (mut outcome, _) = self.job.check_workspace.recheck(command)?;
        outcome.text = "(It runs the held-out tests, so its output is not shown.)".to_owned();
        self.compare(&outcome, files)
    }

    fn compare(&mut self, outcome: &Outcome, files: Vec<String>) -> Result<()> {
        let passed = outcome.passed() && outcome.report.as_ref().is_none_or(|report| report.counts.failed == 0);
        let summary = format!("With {} as before, {}", listed(&files), outcome.sentence());
        self.job.record_run(EvidenceKind::OldSetup, passed, summary, self.tree, outcome)?;
        let difference = SetupDifference { command: outcome.command.clone(), files, output: outcome.shown() };
        self.passed.setup_differences.extend((!passed).then_some(difference));
        Ok(())
    }

    /// The settings, and the scripts that `command` runs, which differ from `since` in a way that can matter.
    pub fn setup_changes(&self, command: &str, since: &dyn TreeIsh) -> Result<Vec<String>> {
        let context = self.job.context;
        let mut changes = context.repo.changes(since, self.tree)?;
        // Files among the tests are locked, or are left out by `without_added_fixtures`.
        changes.retain(|(path, _)| !context.tests.is_test(path));
        // Do not follow what a test runs: that is the product, not set-up.
        let read = |path: &str| context.text(since, path).ok().flatten().filter(|_| !context.tests.is_test(path));
        let mut loaded = scripts_behind(command, &context.repo.paths(since)?, &read);
        loaded.extend(self.preloaded(since)?);
        let mut files = Vec::new();
        for (path, change) in changes {
            let is_changed = if is_check_setup(&path) {
                runner_changed(&path, &context.source(since, &path)?, &context.source(self.tree, &path)?)
            } else {
                change != Change::Added && loaded.contains(&path) && !self.is_under_test(&path)?
            };
            files.extend(is_changed.then_some(path));
        }
        Ok(files)
    }

    /// Whether `path` is product code that the tests exercise. A check may run that directly, as a smoke test does.
    fn is_under_test(&self, path: &str) -> Result<bool> {
        let locks = &self.work.locks;
        for test in locks.files.iter().filter(|file| !locks.helpers.contains(file)) {
            if is_under_test(path, &self.job.context.source(&locks.tree, test)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The files that tools load because their settings name them.
    fn preloaded(&self, since: &dyn TreeIsh) -> Result<BTreeSet<String>> {
        let (context, mut files) = (self.job.context, BTreeSet::new());
        let is_settings = |path: &str| !path.contains("lock") && !context.tests.is_test(path) && is_check_setup(path);
        for (path, _) in context.repo.entries(since, &is_settings)? {
            files.extend(loaded_by_settings(&path, &context.source(since, &path)?));
        }
        Ok(files)
    }

    /// The tree with `files` as in `since`. A manifest keeps its new dependencies.
    fn restored(&self, since: &dyn TreeIsh, files: &[String]) -> Result<TreeId> {
        let (context, mut edits) = (self.job.context, Vec::new());
        for path in files.iter().cloned() {
            let (before, after) = (context.source(since, &path)?, context.source(self.tree, &path)?);
            edits.push(match with_old_setup(&path, &before, &after) {
                merged if merged == before => TreeEdit::Take { path, from: context.repo.tree_of(since)? },
                merged => TreeEdit::Write { path, bytes: merged.into_bytes() },
            });
        }
        context.repo.edit(self.tree, &edits)
    }
}
