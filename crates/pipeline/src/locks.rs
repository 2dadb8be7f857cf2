//! Undoes the implementer's changes to locked tests, and makes those tests unparsable for the tripwire.

use sereno_domain::{Locks, Work};
use sereno_ecosystems::{inline, trip};
use sereno_protocol::{Change, Result, TreeId};
use sereno_workspace::FileContents;

use crate::Job;

/// The implementer's work as it would land.
pub struct Candidate {
    pub tree: TreeId,
    /// The locked test files that it had changed or deleted.
    pub put_back: Vec<String>,
    /// The source files in which it had changed locked tests.
    pub put_back_inline: Vec<String>,
}

impl Job<'_> {
    pub(crate) fn enforce_locks(&self, work: &Work) -> Result<Candidate> {
        let (locked, tree) = (&work.locks.tree, self.context.put_back_plan(&work.locks.tree, &work.tree)?);
        let changes = self.context.repo.changes(locked, &tree)?;
        let (mut put_back, mut put_back_inline) = (Vec::new(), Vec::new());
        for (path, _) in changes.iter().filter(|(_, change)| *change != Change::Added) {
            if self.context.is_locked(path) {
                put_back.push(path.clone());
            } else if inline::may_hold_tests(path) && !self.inline_tests_survive(path, locked, &tree, &changes)? {
                put_back_inline.push(path.clone());
            }
        }
        let tree = self.context.with_tests(&tree, locked, &[put_back.clone(), put_back_inline.clone()].concat())?;
        Ok(Candidate { tree, put_back, put_back_inline })
    }

    /// Code may move to another file and take its tests along.
    fn inline_tests_survive(
        &self,
        path: &str,
        locked: &TreeId,
        tree: &TreeId,
        changes: &[(String, Change)],
    ) -> Result<bool> {
        let before = self.context.source(locked, path)?;
        let others = changes.iter().map(|(other, _)| other.as_str()).filter(|other| inline::may_hold_tests(other));
        for place in [path].into_iter().chain(others) {
            if inline::intact(&before, &self.context.source(tree, place)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The feature's tests in `tree`, made unparsable: those that the tester changed, or else all.
    pub(crate) fn tripped(&self, locks: &Locks, tree: &TreeId) -> Result<FileContents> {
        let all = self.context.repo.paths(tree)?;
        // A broken script fails whether or not it runs the tests, so scripts are broken only if there is no test file.
        for (files, scripts) in [(&locks.files, false), (&locks.files, true), (&all, false), (&all, true)] {
            let mut tripped = FileContents::new();
            for path in files {
                let is_test = if scripts { self.context.is_locked(path) } else { self.context.tests.is_test(path) };
                if is_test || inline::may_hold_tests(path) {
                    let broken = self.context.repo.read(tree, path)?.and_then(|source| trip(path, &source, is_test));
                    tripped.extend(broken.map(|bytes| (path.clone(), bytes)));
                }
            }
            if !tripped.is_empty() {
                return Ok(tripped);
            }
        }
        Ok(FileContents::new())
    }

    /// Checks out `tree` in the check workspace, with `files` on top. They never enter the object store.
    pub(crate) fn check_out_with(&self, work: &Work, tree: &TreeId, files: &FileContents) -> Result<()> {
        self.check_workspace.check_out(&work.base, tree)?;
        files.iter().try_for_each(|(path, bytes)| self.check_workspace.worktree.put_file(path, bytes))
    }
}
