//! Merging a feature's work onto the work branch's tip, and looking at how conflicts were resolved.

use std::collections::HashMap;

use sereno_domain::{FeatureEvent, Work};
use sereno_ecosystems::{added_lines, inline, removed_lines};
use sereno_project::cancelled;
use sereno_protocol::{CommitId, EvidenceKind, FlagKind, Result, TreeId};
use sereno_repo::{Moves, listed};

use crate::Job;
use crate::check::Check;

impl Job<'_> {
    /// Moves the work and its locks onto the branch's tip, if that has moved.
    pub(crate) fn catch_up(&self) -> Result<()> {
        let (repo, tip) = (&self.context.repo, self.context.tip()?);
        let Some(work) = self.feature_state()?.work.filter(|work| work.base != tip) else { return Ok(()) };
        let (locked, in_tests) = self.merge_locks(&work, &tip)?;
        let merged = repo.merge(&work.base, &tip, &self.context.put_back_plan(&work.base, &work.tree)?)?;
        let (tests, in_code): (Vec<_>, Vec<_>) =
            merged.conflicts.into_iter().partition(|path| self.context.is_locked(path));
        let tree = self.context.with_tests(&merged.tree, &locked, &tests)?;

        let conflicts = [in_tests.clone(), in_code.clone()].concat();
        let summary = match conflicts.as_slice() {
            [] => format!("Merged onto {} with no conflict", tip.short()),
            files => format!("Merging onto {} left conflicts in {}", tip.short(), files.join(", ")),
        };
        self.record_evidence(self.evidence(EvidenceKind::Merge, conflicts.is_empty(), summary, &tree)?)?;
        self.advance(FeatureEvent::Rebased { base: tip, locked, tree, in_tests, in_code })
    }

    /// Lets a feature that is resolving a conflict in the same files land first.
    pub(crate) fn wait_for_turn(&self, work: &Work) -> Result<()> {
        let files: Vec<_> =
            self.context.repo.changes(&work.base, &work.tree)?.into_iter().map(|(path, _)| path).collect();
        let may_land = self.context.project.wait_for(None, |state| {
            let must_stop = self.agent_workspace.cancel.is_cancelled() || self.must_stop(state);
            (must_stop || !state.must_land_later(&self.feature.id, &files)).then_some(!must_stop)
        });
        if may_land { Ok(()) } else { Err(cancelled()) }
    }

    /// The locked tree on `tip`, and the test files in which it has conflict markers.
    fn merge_locks(&self, work: &Work, tip: &CommitId) -> Result<(TreeId, Vec<String>)> {
        let merged = self.context.repo.merge(&work.base, tip, &work.locks.tree)?;
        let (in_tests, others): (Vec<_>, Vec<_>) =
            merged.conflicts.into_iter().partition(|path| self.context.is_locked(path));
        // The implementer resolves the others in the work itself. Of those, only tests inside source files are locked.
        let holding_tests: Vec<_> = others
            .iter()
            .filter(|path| inline::may_hold_tests(path) && work.locks.files.contains(path))
            .cloned()
            .collect();
        let locked = self.context.with_tests(
            &self.context.with_files(&merged.tree, tip, &others)?,
            &work.locks.tree,
            &holding_tests,
        )?;
        Ok((locked, in_tests))
    }
}

impl Check<'_> {
    /// Resolving a conflict must keep what the other side did: the user's commits, or another feature.
    pub fn flag_dropped_lines(&mut self) -> Result<()> {
        let Some(first) = self.work.conflicted.first() else { return Ok(()) };
        let (context, base) = (self.job.context, &self.work.base);
        let conflicted =
            |path: &str| self.work.conflicted.iter().any(|merge| merge.files.iter().any(|file| file == path));
        let is_changed = |path: &str| self.diff.iter().any(|file| file.path == path);
        // If that commit is gone, treat every line on the branch as new.
        let since = context.repo.tree_of(&first.from).or_else(|_| context.repo.empty_tree())?;
        let mut files = Vec::new();
        for theirs in context.repo.diff([&since, base], Moves::AsTwo, &is_changed, usize::MAX)? {
            let (path, patch) = (&theirs.path, theirs.patch.as_deref().filter(|_| !theirs.binary));
            let (on_branch, resolved) = (context.source(base, path)?, context.source(self.tree, path)?);
            let (on_branch, resolved) = (count_lines(&on_branch), count_lines(&resolved));
            let is_dropped = |line: &str| resolved.get(line.trim()) < on_branch.get(line.trim());
            let is_back = |line: &str| resolved.contains_key(line.trim()) && !on_branch.contains_key(line.trim());
            let drops = patch.is_none_or(|patch| {
                added_lines(patch).iter().any(|line| is_dropped(line.text))
                    || conflicted(path) && removed_lines(patch).into_iter().any(is_back)
            });
            files.extend(drops.then(|| path.clone()));
        }
        if !files.is_empty() {
            let text = format!("Resolving a conflict undid or replaced newer work in {}.", listed(&files));
            self.flag(FlagKind::LinesDropped, &text);
        }
        Ok(())
    }
}

/// How often each line occurs in `text`, ignoring indentation and lines that are only punctuation.
fn count_lines(text: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    let lines = text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric));
    lines.for_each(|line| *counts.entry(line).or_default() += 1);
    counts
}
