//! Which of a tester's edits are kept, and which files are then locked.

use sereno_checks::files_with_new_data;
use sereno_domain::{HeldOut, Locks, Work};
use sereno_ecosystems::{is_helper, is_named_as_helper};
use sereno_protocol::{Change, Result, TreeId};
use sereno_workspace::RunContext;

pub struct TestersEdits {
    pub checked_out: TreeId,
    pub written: TreeId,
    /// Then all that the tester did stays, stubs and runner included. Once there is an implementation, only its changes
    /// to tests, their helpers and their data count.
    pub is_before_build: bool,
    /// The files that it left to the implementer.
    pub stubs: Vec<String>,
    pub held_out: Option<HeldOut>,
}

impl TestersEdits {
    /// The new locks, and the work's new tree.
    pub fn relock(self, context: &RunContext, work: &Work) -> Result<(Locks, TreeId)> {
        let changed = context.test_changes(&self.checked_out, &self.written)?;
        let helpers = self.helpers(context, work, &changed)?;
        let (locked, tree) = if self.is_before_build {
            (self.written.clone(), self.written.clone())
        } else {
            let with_tests =
                |onto| context.with_files(&context.with_tests(onto, &self.written, &changed)?, &self.written, &helpers);
            let tests = [&changed[..], &work.locks.files].concat();
            let data = files_with_new_data(context, [&self.checked_out, &self.written], &tests)?;
            let without_data = with_tests(&self.checked_out)?;
            let tree = context.with_files(&without_data, &self.written, &data)?;
            // A merge keeps the implementer's edits to those files out of the locked tree.
            let merged = context.repo.merge(&without_data, &with_tests(&work.locks.tree)?, &tree)?;
            (context.with_files(&merged.tree, &self.written, &merged.conflicts)?, tree)
        };
        let was_own_helper = |path: &String| work.locks.helpers.contains(path);
        let mut files = context.test_changes(&work.base, &locked)?;
        files.retain(|path| !(helpers.contains(path) || self.stubs.contains(path) && was_own_helper(path)));
        files.extend_from_slice(&helpers);
        let data = files_with_new_data(context, [&work.base, &locked], &files)?;
        let is_freed = |path: &String| data.contains(path) || context.is_helper(path) && !was_own_helper(path);
        let freed: Vec<_> = work.locks.freed.iter().cloned().chain(self.stubs.into_iter().filter(is_freed)).collect();
        files.retain(|path| !freed.contains(path) || data.contains(path));
        Ok((Locks { files, helpers, freed, tree: locked, held_out: self.held_out }, tree))
    }

    fn helpers(&self, context: &RunContext, work: &Work, changed_tests: &[String]) -> Result<Vec<String>> {
        let tests: String =
            changed_tests.iter().map(|path| context.source(&self.written, path)).collect::<Result<_>>()?;
        let mut helpers = work.locks.helpers.clone();
        for (path, change) in context.repo.changes(&self.checked_out, &self.written)? {
            let is_new = if self.is_before_build {
                context.repo.read(&work.base, &path)?.is_none()
            } else {
                change == Change::Added
            };
            let may_be_helper = (is_new || is_named_as_helper(&path)) && !context.is_locked(&path);
            if change == Change::Deleted {
                helpers.retain(|helper| *helper != path);
            } else if may_be_helper && is_helper(&path, &context.source(&self.written, &path)?, &tests) {
                helpers.push(path);
            }
        }
        helpers.retain(|helper| !self.stubs.contains(helper));
        Ok(helpers)
    }
}
