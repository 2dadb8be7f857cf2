//! Trees made of one tree's tests and another's code.

use sereno_proof::{Declared, added_tests, inline};
use sereno_protocol::{Oid, Result};
use sereno_repo::TreeEdit;

use crate::branch::files::{COMMANDS_FILE, is_managed};
use crate::workshop::Workshop;

impl Workshop {
    /// `tree` with the plan's files and `sereno.toml` as they are in `from`.
    pub fn put_back_plan(&self, from: &Oid, tree: &Oid) -> Result<Oid> {
        let paths = self.repo.changes(from, tree)?.into_iter().map(|(path, _)| path);
        let ours = paths.filter(|path| path == COMMANDS_FILE || is_managed(&self.origin.folder, path));
        self.repo.edit(tree, &ours.map(|path| TreeEdit::Take { path, from: from.clone() }).collect::<Vec<_>>())
    }

    /// The files whose tests differ between two trees.
    pub fn test_changes(&self, from: &Oid, to: &Oid) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for (path, _) in self.repo.changes(from, to)? {
            if self.tests.is_test(&path)
                || inline::may_hold_tests(&path) && inline::differ(&self.source(from, &path)?, &self.source(to, &path)?)
            {
                files.push(path);
            }
        }
        Ok(files)
    }

    /// The code of `onto`, with the tests that `files` hold in `from`.
    pub fn with_tests(&self, onto: &Oid, from: &Oid, files: &[String]) -> Result<Oid> {
        let mut edits = Vec::new();
        for path in files.iter().cloned() {
            edits.push(if self.tests.is_test(&path) {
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

    /// The tests that `to` declares in `files` and `from` does not.
    pub fn new_tests(&self, from: &Oid, to: &Oid, files: &[String]) -> Result<Vec<Declared>> {
        let mut tests = Vec::new();
        for path in files {
            tests.extend(added_tests(path, self.text(from, path)?.as_deref(), self.text(to, path)?.as_deref()));
        }
        Ok(tests)
    }

    pub fn test_files(&self, tree: &Oid) -> Result<Vec<String>> {
        let paths = self.repo.entries(tree)?.into_iter().map(|(path, _)| path);
        Ok(paths.filter(|path| self.tests.is_test(path)).collect())
    }

    /// Empty for a file that is not there.
    pub fn source(&self, treeish: &Oid, path: &str) -> Result<String> {
        Ok(self.text(treeish, path)?.unwrap_or_default())
    }
}
