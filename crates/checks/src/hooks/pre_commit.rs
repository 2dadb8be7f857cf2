//! What the pre-commit hook changes becomes part of the work, before anything is checked.

use sereno_domain::Locks;
use sereno_ecosystems::added_tests;
use sereno_project::plan_files::is_managed;
use sereno_protocol::{CommitId, Result, TreeId};
use sereno_workspace::{Outcome, Vault};

use super::{Hook, HookRun};
use crate::checker::FeatureChecker;

/// A hook that fails after each change that it makes gets this many changes.
const MOST_ROUNDS: usize = 3;

/// The work as the hook leaves it.
pub struct Formatted {
    pub tree: TreeId,
    /// Of the hook's last run.
    pub outcome: Outcome,
    /// The locked files that it changed in that run. They stay as they were.
    pub locked: Vec<String>,
}

impl FeatureChecker<'_> {
    /// Has the hook format a tester's work, and gives the new locks and tree. This is the only time that the hook may
    /// change tests: it runs without the implementer's code and settings, and red is seen afterwards.
    pub fn format_tests(&self, mut locks: Locks, tree: TreeId) -> Result<(Locks, TreeId)> {
        let FeatureChecker { context, work, workspace, .. } = *self;
        let Some(hook) = Hook::find(context, "pre-commit")? else { return Ok((locks, tree)) };
        if locks == work.locks || workspace.prepare(&work.base, &locks.tree)?.is_some() {
            return Ok((locks, tree));
        }
        let vault = Vault::of(&context.project);
        let mut held_out = vault.held(locks.held_out.as_ref())?;
        let written = context.changed_paths(&work.base, &locks.tree)?;
        let unformatted = locks.tree.clone();
        for _ in 0..MOST_ROUNDS {
            self.check_out_with(&locks.tree, &held_out)?;
            let HookRun { outcome, mut changed } = hook.run(workspace)?;
            if outcome.was_ended() {
                break;
            }
            let held_before = held_out.clone();
            // These leave the disk first, so that the snapshot cannot store them.
            for (path, bytes) in &mut held_out {
                let taken = workspace.worktree.take_file(path)?.filter(|_| changed.contains(path));
                if let Some(new) = taken.filter(|new| keeps_tests(path, bytes, new)) {
                    *bytes = new;
                }
            }
            changed.retain(|path| written.contains(path) && !held_out.contains_key(path));
            let formatted = self.with_formatted_tests(&locks.tree, changed)?;
            let is_done = outcome.passed() || formatted == locks.tree && held_out == held_before;
            locks.tree = formatted;
            if is_done {
                break;
            }
        }
        locks.held_out = locks.held_out.map(|held| vault.hold(&held_out, held.check)).transpose()?;
        let tree = if tree == unformatted {
            locks.tree.clone()
        } else {
            let mut files = context.changed_paths(&unformatted, &locks.tree)?;
            files.retain(|path| locks.files.contains(path));
            context.with_tests(&tree, &locks.tree, &files)?
        };
        Ok((locks, tree))
    }

    /// `tree` with those of the `changed` files from the disk that have kept all their tests.
    fn with_formatted_tests(&self, tree: &TreeId, changed: Vec<String>) -> Result<TreeId> {
        let repo = &self.context.repo;
        let on_disk = self.workspace.worktree.snapshot_of(changed.iter())?;
        let mut kept = Vec::new();
        for path in changed {
            let versions = repo.read(tree, &path)?.zip(repo.read(&on_disk, &path)?);
            if versions.is_some_and(|(old, new)| keeps_tests(&path, &old, &new)) {
                kept.push(path);
            }
        }
        self.context.with_files(tree, &on_disk, &kept)
    }

    /// Runs the hook on the implementer's work. It sees no held-out test, since it could copy one into that work.
    pub(crate) fn format_work(&self, hook: &Hook, unformatted: &TreeId, may_change: bool) -> Result<Formatted> {
        let base = &self.work.base;
        let passes = |head: &CommitId, tree: &TreeId| {
            self.workspace.check_out(head, tree)?;
            Ok(hook.run(self.workspace)?.outcome.passed())
        };
        let mut tree = unformatted.clone();
        let mut rounds = 0;
        loop {
            let landing = self.with_plan_files(&tree, self.completed_now())?;
            self.workspace.check_out(base, &landing)?;
            let HookRun { outcome, changed } = hook.run(self.workspace)?;
            let changed = if may_change && !outcome.was_ended() { changed } else { Vec::new() };
            let (formatted, locked) = self.with_unlocked_changes(&tree, changed)?;
            if outcome.passed() || outcome.was_ended() {
                return Ok(Formatted { tree: formatted, outcome, locked });
            }
            if formatted == tree {
                if !self.workspace.leave_out_refused((base, &landing), &outcome, &passes)? {
                    return Ok(Formatted { tree, outcome, locked });
                }
            } else if rounds == MOST_ROUNDS {
                return Ok(Formatted { tree: unformatted.clone(), outcome, locked });
            } else {
                tree = formatted;
                rounds += 1;
            }
        }
    }

    /// `tree` with the `changed` files from the disk, held to the same locks as the implementer. Also gives the locked.
    fn with_unlocked_changes(&self, tree: &TreeId, mut changed: Vec<String>) -> Result<(TreeId, Vec<String>)> {
        changed.retain(|path| !is_managed(&self.context.origin.folder, path));
        if changed.is_empty() {
            return Ok((tree.clone(), changed));
        }
        let candidate = self.enforce_locks(&self.context.with_files(tree, &self.workspace.snapshot()?, &changed)?)?;
        Ok((candidate.tree, [candidate.put_back, candidate.put_back_inline].concat()))
    }
}

fn keeps_tests(path: &str, old: &[u8], new: &[u8]) -> bool {
    added_tests(path, Some(&String::from_utf8_lossy(new)), Some(&String::from_utf8_lossy(old))).is_empty()
}
