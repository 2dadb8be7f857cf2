//! Merging a feature's work onto the work branch's tip.

use sereno_checks::{evidence, record_evidence};
use sereno_domain::{FeatureEvent, Work};
use sereno_ecosystems::inline;
use sereno_project::cancelled;
use sereno_protocol::{CommitId, EvidenceKind, Result, TreeId};

use crate::job::Job;
use crate::messages::PipelineMessage;

impl Job<'_> {
    /// Moves the work and its locks onto the branch's tip, if that has moved.
    pub fn rebase_on_work_branch(&self) -> Result<()> {
        let tip = self.context.tip()?;
        let Some(work) = self.state()?.work.filter(|work| work.base != tip) else { return Ok(()) };
        let (locked, in_tests) = self.merge_locks(&work, &tip)?;
        let merged = self.context.repo.merge(&work.base, &tip, &self.context.put_back_plan(&work.base, &work.tree)?)?;
        let (tests, in_code): (Vec<_>, Vec<_>) =
            merged.conflicts.into_iter().partition(|path| self.context.is_locked(path));
        let tree = self.context.with_tests(&merged.tree, &locked, &tests)?;

        let conflicts = [in_tests.clone(), in_code.clone()].concat();
        let commit = &tip.short().to_owned();
        let summary = match conflicts.as_slice() {
            [] => PipelineMessage::Merged { commit },
            files => PipelineMessage::MergeConflicts { commit, files },
        };
        record_evidence(
            self.context,
            &self.feature.id,
            evidence(EvidenceKind::Merge, conflicts.is_empty(), summary, &tree),
        )?;
        self.advance(FeatureEvent::Rebased { base: tip, locked, tree, in_tests, in_code })
    }

    /// Lets a feature that is resolving a conflict in the same files land first.
    pub fn wait_for_turn(&self, work: &Work) -> Result<()> {
        let files = self.context.changed_paths(&work.base, &work.tree)?;
        let may_land = self.context.project.wait_for(None, |project| {
            let must_stop = self.agent_workspace.cancel.is_cancelled() || self.must_stop(project);
            (must_stop || !project.must_land_later(&self.feature.id, &files)).then_some(!must_stop)
        });
        if may_land { Ok(()) } else { Err(cancelled()) }
    }

    /// The locked tree on `tip`, and the test files in which it has conflict markers.
    fn merge_locks(&self, work: &Work, tip: &CommitId) -> Result<(TreeId, Vec<String>)> {
        let merged = self.context.repo.merge(&work.base, tip, &work.locks.tree)?;
        let (in_tests, mut others): (Vec<_>, Vec<_>) =
            merged.conflicts.into_iter().partition(|path| self.context.is_locked(path));
        // The implementer resolves the others in the work itself. Of those, only tests inside source files are locked.
        let with_theirs = self.context.with_files(&merged.tree, &self.context.repo.tree_of(tip)?, &others)?;
        others.retain(|path| inline::may_hold_tests(path) && work.locks.files.contains(path));
        Ok((self.context.with_tests(&with_theirs, &work.locks.tree, &others)?, in_tests))
    }
}
