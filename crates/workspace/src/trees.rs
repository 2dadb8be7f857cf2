//! Trees made of one tree's tests and another's code.

use sereno_domain::{EarlierFeature, Locks, PlanState, Work};
use sereno_ecosystems::{
    Declared, added_tests, inline, is_check_script, is_check_setup, is_test_program, may_be_package,
};
use sereno_project::plan_files::{folder_of_commands_file, is_managed};
use sereno_protocol::{Change, Result, TreeId, TreeIsh, path_from, split_folder};
use sereno_repo::TreeEdit;

use crate::context::RunContext;

impl RunContext {
    /// Whether only a tester may change the file: a test, a tester's helper, or a check script run by a verification.
    pub fn is_locked(&self, path: &str) -> bool {
        self.tests.is_test(path)
            || is_check_script(path) && self.is_run(path)
            || !inline::may_hold_tests(path) && self.is_listed(path, |locks| &locks.files, |earlier| &earlier.tests)
            || self.is_helper(path)
    }

    pub fn is_helper(&self, path: &str) -> bool {
        self.is_listed(path, |locks| &locks.helpers, |earlier| &earlier.helpers)
    }

    /// Whether any feature, of this plan or an earlier one, has the file in that list, and none has freed it.
    fn is_listed(
        &self,
        path: &str,
        list: fn(&Locks) -> &Vec<String>,
        earlier_list: fn(&EarlierFeature) -> &Vec<String>,
    ) -> bool {
        let has_file = |files: &[String]| files.iter().any(|file| file == path);
        let is_listed = |plan: &PlanState| {
            let mut all =
                plan.feature_states.values().filter_map(|feature_state| Some(&feature_state.work.as_ref()?.locks));
            let mut lists = all.clone().map(list).chain(built_earlier(plan).map(earlier_list));
            lists.any(|files| has_file(files)) && !all.any(|locks| has_file(&locks.freed))
        };
        self.project.with_plan(is_listed).unwrap_or(false)
    }

    fn is_run(&self, path: &str) -> bool {
        let named = self.project.with_plan(|plan| {
            let mut commands = plan
                .features()
                .iter()
                .map(|one| &one.verification)
                .chain(built_earlier(plan).map(|one| &one.verification));
            commands.any(|command| names(command, path))
        });
        named.unwrap_or(false)
    }

    pub fn changed_paths(&self, from: &dyn TreeIsh, to: &dyn TreeIsh) -> Result<Vec<String>> {
        Ok(self.repo.changes(from, to)?.into_iter().map(|(path, _)| path).collect())
    }

    /// `tree` with the plan's files and each `sereno.toml` as they are in `from`. One that is only a fixture may change.
    pub fn put_back_plan(&self, from: &dyn TreeIsh, tree: &TreeId) -> Result<TreeId> {
        let paths = self.changed_paths(from, tree)?.into_iter();
        let is_package = |folder: &str| may_be_package(folder) || self.approved.package(folder).is_some();
        let is_settings = |path: &str| folder_of_commands_file(path).is_some_and(is_package);
        let ours = paths.filter(|path| is_settings(path) || is_managed(&self.origin.folder, path));
        self.with_files(tree, from, &ours.collect::<Vec<_>>())
    }

    /// The files whose tests differ between two trees.
    pub fn test_changes(&self, from: &dyn TreeIsh, to: &dyn TreeIsh) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for (path, change) in self.repo.changes(from, to)? {
            if self.is_locked(&path)
                || change == Change::Added && self.is_run(&path) && is_test_program(&path, &self.source(to, &path)?)
                || inline::may_hold_tests(&path) && inline::differ(&self.source(from, &path)?, &self.source(to, &path)?)
            {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// The code of `onto`, with the tests that `files` hold in `from`.
    pub fn with_tests(&self, onto: &dyn TreeIsh, from: &TreeId, files: &[String]) -> Result<TreeId> {
        let mut edits = Vec::new();
        for path in files.iter().cloned() {
            edits.push(if self.tests.is_test(&path) || !inline::may_hold_tests(&path) || self.is_helper(&path) {
                TreeEdit::Take { path, from: from.clone() }
            } else {
                match inline::transplant(&self.source(from, &path)?, &self.source(onto, &path)?) {
                    nothing if nothing.trim().is_empty() => TreeEdit::Remove { path },
                    source => TreeEdit::Write { path, bytes: source.into_bytes() },
                }
            });
        }
        self.repo.edit(onto, &edits)
    }

    /// `onto` with a feature's tests and helpers, its tester's changes to manifests and settings, and the `mod` lines
    /// without which Rust would compile no test in a new file.
    pub fn with_feature_tests(&self, onto: &dyn TreeIsh, work: &Work) -> Result<TreeId> {
        let Locks { tree: locked, files, .. } = &work.locks;
        let tree = self.with_tests(onto, locked, files)?;
        let mut edits = Vec::new();
        for (path, _) in self.repo.changes(&work.base, locked)? {
            if is_check_setup(&path) {
                edits.push(TreeEdit::Take { path, from: locked.clone() });
            } else if inline::may_hold_tests(&path) {
                let before = self.source(&tree, &path)?;
                let after = inline::declare_modules(&path, &self.source(locked, &path)?, &before, files);
                edits.extend((after != before).then(|| TreeEdit::Write { path, bytes: after.into_bytes() }));
            }
        }
        self.repo.edit(&tree, &edits)
    }

    /// `onto` with `files` as they are in `from`.
    pub fn with_files(&self, onto: &dyn TreeIsh, from: &dyn TreeIsh, files: &[String]) -> Result<TreeId> {
        let from = self.repo.tree_of(from)?;
        let take = |path: &String| TreeEdit::Take { path: path.clone(), from: from.clone() };
        self.repo.edit(onto, &files.iter().map(take).collect::<Vec<_>>())
    }

    pub fn without(&self, tree: &TreeId, files: &[String]) -> Result<TreeId> {
        self.repo.edit(tree, &files.iter().map(|path| TreeEdit::Remove { path: path.clone() }).collect::<Vec<_>>())
    }

    /// The tests that `to` declares in `files` and `from` does not.
    pub fn new_tests(&self, from: &dyn TreeIsh, to: &dyn TreeIsh, files: &[String]) -> Result<Vec<Declared>> {
        let mut tests = Vec::new();
        for path in files {
            tests.extend(added_tests(path, self.text(from, path)?.as_deref(), self.text(to, path)?.as_deref()));
        }
        Ok(tests)
    }

    pub fn test_files(&self, tree: &dyn TreeIsh) -> Result<Vec<String>> {
        self.repo.paths_where(tree, &self.caches.test_files, &|path| self.tests.is_test(path))
    }

    /// The manifests and settings that decide how checks run, less those among the tests.
    pub fn check_setup_files(&self, tree: &dyn TreeIsh) -> Result<Vec<String>> {
        let is_setup = |path: &str| is_check_setup(path) && !self.tests.is_test(path);
        self.repo.paths_where(tree, &self.caches.check_setup_files, &is_setup)
    }

    /// Empty for a file that is not there.
    pub fn source(&self, treeish: &dyn TreeIsh, path: &str) -> Result<String> {
        Ok(self.text(treeish, path)?.unwrap_or_default())
    }
}

fn built_earlier(plan: &PlanState) -> impl Iterator<Item = &EarlierFeature> {
    plan.earlier.plans.iter().flat_map(|earlier| &earlier.features).filter(|feature| feature.is_built)
}

/// Whether `command` has `path` as one of its words, also as seen from the folder that it enters.
pub fn names(command: &str, path: &str) -> bool {
    let (folder, _) = split_folder(command);
    command
        .split(|c: char| c.is_whitespace() || ";&|()<>\"'".contains(c))
        .any(|word| word.trim_start_matches("./") == path || !folder.is_empty() && path_from(folder, word) == path)
}
