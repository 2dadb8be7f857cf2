//! Running the project's `setup` in a worktree, when what it installs from has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use sereno_ecosystems::{is_check_setup, is_dependency_file};
use sereno_project::{digest, save};
use sereno_protocol::{CommitId, Result, TreeIsh};

use super::Workspace;
use super::command::{Invocation, Outcome};
use crate::disposable::WorkspaceKind;
use crate::trees::names;

/// Lists the files that `setup` changed when it last ran on a branch's own dependency files.
const REWRITTEN: &str = "rewritten-files";
/// A new folder in which `setup` puts more files is ignored as a whole.
const MANY_FILES: usize = 100;

impl Workspace<'_> {
    /// The files that `setup` changes with no help from any feature, in either of this job's worktrees.
    pub fn rewritten_by_setup(&self) -> Vec<String> {
        let lists = [WorkspaceKind::Work, WorkspaceKind::Check]
            .map(|kind| fs::read_to_string(self.dir.with_file_name(kind.folder()).join(REWRITTEN)).unwrap_or_default());
        lists.iter().flat_map(|list| list.split_terminator('\0')).map(str::to_owned).collect()
    }

    /// Checks out `commit` with no ignored file but caches. `setup` runs again before the next use.
    pub fn clean(&self, commit: &CommitId) -> Result<()> {
        save(&self.dir.join(super::SETUP_STAMP), b"")?;
        self.forget_installed()?;
        self.check_out(commit, commit)?;
        self.clear_ignored(&self.worktree.reset(commit, commit)?)
    }

    /// Checks out `treeish`, and runs each `setup` unless they last succeeded here on the same dependency files.
    /// Returns the outcome of one that failed.
    pub fn prepare(&self, head: &CommitId, treeish: &dyn TreeIsh) -> Result<Option<Outcome>> {
        self.check_out(head, treeish)?;
        let Some(setup) = &self.context.commands.setup else { return Ok(None) };
        let setups = self.context.approved.setups();
        let is_input = |path: &str| is_dependency_file(path) || setups.iter().any(|setup| names(setup, path));
        let cache = &self.context.caches.setup_inputs;
        let inputs_of = |treeish: &dyn TreeIsh| self.context.repo.entries_and_submodules(treeish, cache, &is_input);
        let inputs = inputs_of(treeish)?;
        let stamp = self.dir.join(super::SETUP_STAMP);
        let wanted = digest(format!("{setup}{inputs:?}{}", self.context.toolchain).as_bytes());
        if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
            return Ok(None);
        }
        save(&stamp, b"")?;
        self.worktree.also_ignore(&[])?;
        if self.kind == WorkspaceKind::Check {
            self.forget_installed()?;
        }
        self.check_out(head, treeish)?;
        let mut outcomes = setups.iter().map(|setup| self.run(Invocation::setup(setup)));
        let failed = outcomes.find(|outcome| !outcome.as_ref().is_ok_and(Outcome::passed)).transpose()?;
        if self.kind == WorkspaceKind::Check {
            self.note_installed(treeish)?;
        }
        // What an install script rewrites, such as a lock file, is no part of the feature.
        let rewritten = self.worktree.changed()?;
        self.ignore_new_files(treeish, &rewritten)?;
        self.worktree.ignore_new_in_submodules()?;
        if inputs == inputs_of(head)? {
            save(&self.dir.join(REWRITTEN), rewritten.join("\0").as_bytes())?;
        }
        self.check_out(head, treeish)?;
        if let Some(outcome) = failed {
            let is_excused = self.kind == WorkspaceKind::Check && self.leave_out_refused_at(head, treeish, &outcome)?;
            return if is_excused { self.prepare(head, treeish) } else { Ok(Some(outcome)) };
        }
        save(&stamp, wanted.as_bytes()).map(|()| None)
    }

    /// Ignores the files that `setup` generates, since the project needs them even if it does not ignore them. Tests
    /// and check settings stay visible, so that none acts unseen and a feature can still commit a first lock file.
    fn ignore_new_files(&self, treeish: &dyn TreeIsh, changed: &[String]) -> Result<()> {
        let context = self.context;
        let tracked = context.repo.paths(treeish)?;
        let folders = |path| Path::ancestors(Path::new(path)).filter_map(Path::to_str);
        let known: BTreeSet<_> = tracked.iter().flat_map(folders).chain([""]).collect();
        let mut by_new_folder = BTreeMap::<_, Vec<_>>::new();
        for path in changed.iter().filter(|path| !context.copies.contains_key(*path)) {
            if let Some(top) = folders(path).take_while(|step| !known.contains(step)).last() {
                by_new_folder.entry(top).or_default().push(path.clone());
            }
        }
        let ignored = by_new_folder.into_iter().flat_map(|(top, mut files)| {
            files.retain(|path| !is_check_setup(path) && !context.tests.is_test(path));
            if files.len() > MANY_FILES { vec![top.to_owned()] } else { files }
        });
        self.worktree.also_ignore(&ignored.collect::<Vec<_>>())
    }
}
