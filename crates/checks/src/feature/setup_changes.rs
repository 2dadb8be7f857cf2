//! Which of the scripts and settings behind a command have changed since an earlier tree.

use std::collections::BTreeSet;

use sereno_ecosystems::{
    is_check_setup, is_runner_setup, is_under_test, loaded_by_settings, runner_changed, scripts_behind, with_old_setup,
};
use sereno_protocol::{Change, Result, TreeId};
use sereno_repo::TreeEdit;
use sereno_workspace::RunContext;

use crate::checker::FeatureChecker;

pub struct SetupChanges<'a> {
    checker: FeatureChecker<'a>,
    since: TreeId,
    pub tree: &'a TreeId,
    /// Every change between the two trees.
    pub changes: Vec<(String, Change)>,
    /// The files behind any of the feature's checks that changed in a way that can matter.
    pub runner_files: Vec<String>,
    /// The settings that changed in a way that can matter.
    settings: Vec<String>,
    /// The other older files that changed. While there is none, the next two stay empty.
    edited: Vec<String>,
    old_paths: Vec<String>,
    preloaded: BTreeSet<String>,
}

impl<'a> SetupChanges<'a> {
    pub fn of(checker: FeatureChecker<'a>, since: TreeId, tree: &'a TreeId) -> Result<Self> {
        let FeatureChecker { context, feature, work, .. } = checker;
        let changes = context.repo.changes(&since, tree)?;
        let mut settings = Vec::new();
        let mut edited = Vec::new();
        // Files among the tests are locked, or are left out by the check of added fixtures.
        for (path, change) in changes.iter().filter(|(path, _)| !context.tests.is_test(path)) {
            if !is_check_setup(path) {
                edited.extend((*change != Change::Added).then(|| path.clone()));
            } else if runner_changed(path, &context.source(&since, path)?, &context.source(tree, path)?) {
                settings.push(path.clone());
            }
        }
        let old_paths = if edited.is_empty() { Vec::new() } else { context.repo.paths(&since)? };
        let preloaded = if edited.is_empty() { BTreeSet::new() } else { loaded_by_any_settings(context, &since)? };
        let all =
            Self { checker, since, tree, changes, runner_files: Vec::new(), settings, edited, old_paths, preloaded };

        let held_out = work.locks.held_out.as_ref().map(|held| &held.check);
        let commands = context.commands.verify.iter().chain([&feature.verification]).chain(held_out);
        let mut runner_files = all.behind(&commands.map(|command| format!("{command}\n")).collect::<String>())?;
        runner_files.extend(all.paths().filter(|path| context.tests.is_test(path) && is_runner_setup(path)).cloned());
        Ok(Self { runner_files, ..all })
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.changes.iter().map(|(path, _)| path)
    }

    /// The changed settings, and the changed scripts that `command` runs.
    pub fn behind(&self, command: &str) -> Result<Vec<String>> {
        let context = self.checker.context;
        // What a test runs is the product, not set-up, so it is not followed.
        let read = |path: &str| context.text(&self.since, path).ok().flatten().filter(|_| !context.tests.is_test(path));
        let scripts = scripts_behind(command, &self.old_paths, &read);
        let mut files = self.settings.clone();
        for path in self.edited.iter().filter(|path| scripts.contains(*path) || self.preloaded.contains(*path)) {
            files.extend((!self.is_under_test(path)?).then(|| path.clone()));
        }
        files.sort();
        Ok(files)
    }

    /// Whether `path` is product code that the tests exercise. A check may run that directly, as a smoke test does.
    fn is_under_test(&self, path: &str) -> Result<bool> {
        let locks = &self.checker.work.locks;
        for test in locks.files.iter().filter(|file| !locks.helpers.contains(file)) {
            if is_under_test(path, &self.checker.context.source(&locks.tree, test)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The tree with `files` as they were. A manifest keeps its new dependencies.
    pub fn undone(&self, files: &[String]) -> Result<TreeId> {
        let context = self.checker.context;
        let mut edits = Vec::new();
        for path in files.iter().cloned() {
            let before = context.source(&self.since, &path)?;
            edits.push(match with_old_setup(&path, &before, &context.source(self.tree, &path)?) {
                merged if merged == before => TreeEdit::Take { path, from: self.since.clone() },
                merged => TreeEdit::Write { path, bytes: merged.into_bytes() },
            });
        }
        context.repo.edit(self.tree, &edits)
    }
}

/// The files that tools load because a settings file of `tree` names them.
pub fn loaded_by_any_settings(context: &RunContext, tree: &TreeId) -> Result<BTreeSet<String>> {
    let mut files = BTreeSet::new();
    for path in context.check_setup_files(tree)?.iter().filter(|path| !path.contains("lock")) {
        files.extend(loaded_by_settings(path, &context.source(tree, path)?));
    }
    Ok(files)
}
