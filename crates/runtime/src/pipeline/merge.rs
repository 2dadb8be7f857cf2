//! Merging a feature's work onto the work branch's tip.

use sereno_domain::{Advance, Work};
use sereno_proof::inline;
use sereno_protocol::{EvidenceKind, Oid, Result};
use sereno_repo::TreeEdit;

use super::Job;

impl Job<'_> {
    /// Moves the work and its locks onto the branch's tip, if that has moved.
    pub(super) fn catch_up(&self) -> Result<()> {
        let (repo, tip) = (&self.shop.repo, self.shop.tip()?);
        let Some(work) = self.track()?.work.filter(|work| work.base != tip) else { return Ok(()) };
        let (locked, in_tests) = self.merge_locks(&work, &tip)?;
        let merged = repo.merge(&work.base, &tip, &self.shop.put_back_plan(&work.base, &work.tree)?)?;
        let (tests, in_code): (Vec<_>, Vec<_>) =
            merged.conflicts.into_iter().partition(|path| self.shop.is_locked(path));
        let tree = self.shop.with_tests(&merged.tree, &locked, &tests)?;

        let conflicts = [in_tests.clone(), in_code.clone()].concat();
        let summary = match conflicts.as_slice() {
            [] => format!("Merged onto {} with no conflict", tip.short()),
            files => format!("Merging onto {} left conflicts in {}", tip.short(), files.join(", ")),
        };
        self.saw(self.evidence(EvidenceKind::Merge, conflicts.is_empty(), summary, &tree)?)?;
        self.advance(Advance::Rebased { base: tip, locked, tree, in_tests, in_code })
    }

    /// The locked tree on `tip`, and the test files in which it has conflict markers.
    fn merge_locks(&self, work: &Work, tip: &Oid) -> Result<(Oid, Vec<String>)> {
        let merged = self.shop.repo.merge(&work.base, tip, &work.locks.tree)?;
        let (in_tests, others): (Vec<_>, Vec<_>) =
            merged.conflicts.into_iter().partition(|path| self.shop.is_locked(path));
        // The implementer resolves the others in the work itself. Of those, only tests inside source files are locked.
        let holding_tests: Vec<_> = others
            .iter()
            .filter(|path| inline::may_hold_tests(path) && work.locks.files.contains(path))
            .cloned()
            .collect();
        let from_tip: Vec<_> = others.into_iter().map(|path| TreeEdit::Take { path, from: tip.clone() }).collect();
        let locked =
            self.shop.with_tests(&self.shop.repo.edit(&merged.tree, &from_tip)?, &work.locks.tree, &holding_tests)?;
        Ok((locked, in_tests))
    }
}
