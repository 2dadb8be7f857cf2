//! Trees made of one tree's tests and another's code.

use sereno_domain::{Locks, Work};
use sereno_proof::{Declared, added_tests, inline, trip};
use sereno_protocol::{Change, Oid, Result};
use sereno_repo::TreeEdit;

use super::Job;
use crate::branch::files::{COMMANDS_FILE, is_managed};
use crate::vault::Bundle;

/// The implementer's work as it would land.
pub struct Candidate {
    pub tree: Oid,
    /// The locked test files that it had changed or deleted.
    pub put_back: Vec<String>,
    /// The source files in which it had changed locked tests.
    pub put_back_inline: Vec<String>,
}

impl Job<'_> {
    pub(super) fn enforce_locks(&self, work: &Work) -> Result<Candidate> {
        let (locked, tree) = (&work.locks.tree, self.put_back_plan(&work.locks.tree, &work.tree)?);
        let changes = self.shop.repo.changes(locked, &tree)?;
        let (mut put_back, mut put_back_inline) = (Vec::new(), Vec::new());
        for (path, _) in changes.iter().filter(|(_, change)| *change != Change::Added) {
            if self.shop.tests.is_test(path) {
                put_back.push(path.clone());
            } else if inline::may_hold_tests(path) && !self.inline_tests_survive(path, locked, &tree, &changes)? {
                put_back_inline.push(path.clone());
            }
        }
        let tree = self.with_tests(&tree, locked, &[put_back.clone(), put_back_inline.clone()].concat())?;
        Ok(Candidate { tree, put_back, put_back_inline })
    }

    /// Code may move to another file and take its tests along.
    fn inline_tests_survive(&self, path: &str, locked: &Oid, tree: &Oid, changes: &[(String, Change)]) -> Result<bool> {
        let before = self.source(locked, path)?;
        let others = changes.iter().map(|(other, _)| other.as_str()).filter(|other| inline::may_hold_tests(other));
        for place in [path].into_iter().chain(others) {
            if inline::intact(&before, &self.source(tree, place)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `tree` with the plan's files and `sereno.toml` as they are in `from`.
    pub(super) fn put_back_plan(&self, from: &Oid, tree: &Oid) -> Result<Oid> {
        let paths = self.shop.repo.changes(from, tree)?.into_iter().map(|(path, _)| path);
        let ours = paths.filter(|path| path == COMMANDS_FILE || is_managed(&self.shop.origin.folder, path));
        self.shop.repo.edit(tree, &ours.map(|path| TreeEdit::Take { path, from: from.clone() }).collect::<Vec<_>>())
    }

    /// The files whose tests differ between two trees.
    pub(super) fn test_changes(&self, from: &Oid, to: &Oid) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for (path, _) in self.shop.repo.changes(from, to)? {
            if self.shop.tests.is_test(&path)
                || inline::may_hold_tests(&path) && inline::differ(&self.source(from, &path)?, &self.source(to, &path)?)
            {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// The code of `onto`, with the tests that `files` hold in `from`.
    pub(super) fn with_tests(&self, onto: &Oid, from: &Oid, files: &[String]) -> Result<Oid> {
        let mut edits = Vec::new();
        for path in files.iter().cloned() {
            edits.push(if self.shop.tests.is_test(&path) {
                TreeEdit::Take { path, from: from.clone() }
            } else {
                match inline::transplant(&self.source(from, &path)?, &self.source(onto, &path)?) {
                    nothing if nothing.trim().is_empty() => TreeEdit::Remove { path },
                    source => TreeEdit::Write { path, bytes: source.into_bytes() },
                }
            });
        }
        self.shop.repo.edit(onto, &edits)
    }

    /// The tests that `to` declares in `files` and `from` does not.
    pub(super) fn new_tests(&self, from: &Oid, to: &Oid, files: &[String]) -> Result<Vec<Declared>> {
        let mut tests = Vec::new();
        for path in files {
            tests.extend(added_tests(
                path,
                self.shop.text(from, path)?.as_deref(),
                self.shop.text(to, path)?.as_deref(),
            ));
        }
        Ok(tests)
    }

    /// The feature's tests in `tree`, made unparsable: those that the tester changed, or else all.
    pub(super) fn tripped(&self, locks: &Locks, tree: &Oid) -> Result<Bundle> {
        let own = self.trip_files(tree, locks.files.iter().cloned())?;
        if own.is_empty() {
            self.trip_files(tree, self.shop.repo.entries(tree)?.into_iter().map(|(path, _)| path))
        } else {
            Ok(own)
        }
    }

    fn trip_files(&self, tree: &Oid, files: impl Iterator<Item = String>) -> Result<Bundle> {
        let mut tripped = Bundle::new();
        for path in files {
            let is_test = self.shop.tests.is_test(&path);
            if is_test || inline::may_hold_tests(&path) {
                let broken = self.shop.repo.read(tree, &path)?.and_then(|source| trip(&path, &source, is_test));
                tripped.extend(broken.map(|bytes| (path, bytes)));
            }
        }
        Ok(tripped)
    }

    /// Lays `tree` for a check, with `files` on top. They never enter the object store.
    pub(super) fn lay_with(&self, work: &Work, tree: &Oid, files: &Bundle) -> Result<()> {
        self.check_bench.lay(&work.base, tree)?;
        files.iter().try_for_each(|(path, bytes)| self.check_bench.worktree.put_file(path, bytes))
    }

    pub(super) fn test_files(&self, tree: &Oid) -> Result<Vec<String>> {
        let paths = self.shop.repo.entries(tree)?.into_iter().map(|(path, _)| path);
        Ok(paths.filter(|path| self.shop.tests.is_test(path)).collect())
    }

    /// Empty for a file that is not there.
    pub(super) fn source(&self, treeish: &Oid, path: &str) -> Result<String> {
        Ok(self.shop.text(treeish, path)?.unwrap_or_default())
    }
}
