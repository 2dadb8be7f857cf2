//! The implementer's changes to locked tests are undone.

use sereno_ecosystems::inline;
use sereno_protocol::{Change, TreeId};

use super::prelude::*;
use crate::checker::FeatureChecker;

/// The implementer's work as it would land.
pub struct Candidate {
    pub tree: TreeId,
    /// The locked test files that it had changed or deleted.
    pub put_back: Vec<String>,
    /// The source files in which it had changed locked tests.
    pub put_back_inline: Vec<String>,
}

pub fn check(run: &mut CheckRun) -> Checked {
    let Candidate { put_back, put_back_inline, .. } = run.candidate;
    if !put_back_inline.is_empty() {
        return refuse(Refusal::new(CheckMessage::InlineTestsChanged { files: put_back_inline }).for_ruling_if(true));
    }
    // Files are restored by name, which works only for UTF-8 names.
    if let Some(path) = put_back.iter().find(|path| path.contains(char::REPLACEMENT_CHARACTER)) {
        return refuse(Refusal::new(CheckMessage::LockedNameNotUtf8 { path }));
    }
    run.pass(match put_back.as_slice() {
        [] => CheckMessage::LocksUnchanged,
        files => CheckMessage::LocksUndone { files: listed(files) },
    })
}

impl FeatureChecker<'_> {
    pub fn enforce_locks(&self) -> Result<Candidate> {
        let locked = &self.work.locks.tree;
        let tree = self.context.put_back_plan(locked, &self.work.tree)?;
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
