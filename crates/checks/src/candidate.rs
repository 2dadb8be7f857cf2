//! Undoing changes to locked tests.

use sereno_ecosystems::inline;
use sereno_protocol::{Change, Result, TreeId};

use crate::checker::FeatureChecker;

/// The implementer's work as it would land.
pub struct Candidate {
    pub tree: TreeId,
    /// The locked test files that it had changed or deleted.
    pub put_back: Vec<String>,
    /// The source files in which it had changed locked tests.
    pub put_back_inline: Vec<String>,
}

impl FeatureChecker<'_> {
    pub fn enforce_locks(&self, tree: &TreeId) -> Result<Candidate> {
        let locked = &self.work.locks.tree;
        let tree = self.context.put_back_plan(locked, tree)?;
        let changes = self.context.repo.changes(locked, &tree)?;
        let mut put_back = Vec::new();
        let mut put_back_inline = Vec::new();
        for (path, _) in changes.iter().filter(|(_, change)| *change != Change::Added) {
            if self.context.is_locked(path) {
                put_back.push(path.clone());
            } else if inline::may_hold_tests(path) && !self.inline_tests_survive(path, &tree, &changes)? {
                put_back_inline.push(path.clone());
            }
        }
        let tree = self.context.with_tests(&tree, locked, &[&put_back[..], &put_back_inline].concat())?;
        Ok(Candidate { tree, put_back, put_back_inline })
    }

    /// Code may move to another file and take its tests along.
    fn inline_tests_survive(&self, path: &str, tree: &TreeId, changes: &[(String, Change)]) -> Result<bool> {
        let before = self.context.source(&self.work.locks.tree, path)?;
        let others = changes.iter().map(|(other, _)| other.as_str()).filter(|other| inline::may_hold_tests(other));
        for place in [path].into_iter().chain(others) {
            if inline::intact(&before, &self.context.source(tree, place)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
