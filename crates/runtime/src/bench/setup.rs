//! Running the project's `setup` in a worktree, when what it installs from has changed.

use std::fs;

use sereno_proof::is_dependency_file;
use sereno_protocol::{Oid, Result};

use super::{Bench, Invocation, Outcome, Side, names};
use crate::files::{digest, save};

/// Lists the files that `setup` changed when it last ran on a branch's own dependency files.
const REWRITTEN: &str = "rewritten-files";

impl Bench<'_> {
    /// The files that `setup` changes with no help from any feature.
    pub fn rewritten_by_setup(&self) -> Vec<String> {
        let noted = fs::read_to_string(self.dir.join(REWRITTEN)).unwrap_or_default();
        noted.split_terminator('\0').map(str::to_owned).collect()
    }

    /// Lays `treeish`, and runs `setup` unless it last succeeded here on the same dependency files.
    /// Returns the run of a `setup` that failed.
    pub fn prepare(&self, head: &Oid, treeish: &Oid) -> Result<Option<Outcome>> {
        self.lay(head, treeish)?;
        let Some(setup) = &self.shop.commands.setup else { return Ok(None) };
        let inputs_of =
            |treeish| self.shop.repo.entries(treeish, &|path| is_dependency_file(path) || names(setup, path));
        let inputs = inputs_of(treeish)?;
        let (stamp, wanted) = (self.dir.join("installed"), digest(format!("{setup}{inputs:?}").as_bytes()));
        if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
            return Ok(None);
        }
        save(&stamp, b"")?;
        if self.side == Side::Check {
            self.disown_installed()?;
            self.lay(head, treeish)?;
        }
        let outcome = self.run(Invocation::plain(setup))?;
        if self.side == Side::Check {
            self.note_installed(treeish)?;
        }
        // What an install script rewrites, such as a lock file, is no part of the feature.
        let rewritten = self.worktree.changed()?;
        if inputs == inputs_of(head)? {
            save(&self.dir.join(REWRITTEN), rewritten.join("\0").as_bytes())?;
        }
        self.lay(head, treeish)?;
        if !outcome.passed() {
            return Ok(Some(outcome));
        }
        save(&stamp, wanted.as_bytes()).map(|()| None)
    }
}
