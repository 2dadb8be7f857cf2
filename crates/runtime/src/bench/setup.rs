//! Running the project's `setup` in a worktree, when what it installs from has changed.

use std::fs;

use sereno_proof::is_dependency_file;
use sereno_protocol::{Oid, Result};

use super::{Bench, Invocation, Outcome, Side, names};
use crate::files::{digest, save};

impl Bench<'_> {
    /// Lays `treeish`, and runs `setup` unless it last succeeded here on the same dependency files.
    /// Returns the run of a `setup` that failed.
    pub fn prepare(&self, head: &Oid, treeish: &Oid) -> Result<Option<Outcome>> {
        self.lay(head, treeish)?;
        let Some(setup) = &self.shop.commands.setup else { return Ok(None) };
        let inputs = self.shop.repo.entries(treeish, &|path| is_dependency_file(path) || names(setup, path))?;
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
            // An install script can rewrite tracked files, and the check must see the tree that would land.
            self.lay(head, treeish)?;
        }
        if !outcome.passed() {
            return Ok(Some(outcome));
        }
        save(&stamp, wanted.as_bytes()).map(|()| None)
    }
}
