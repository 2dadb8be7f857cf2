//! Making a feature's one commit on the work branch's tip.

use sereno_domain::{FeatureEvent, FeatureState, Intent, LogEvent, Pass, Step, Verified, Work};
use sereno_project::{cancelled, plan_files};
use sereno_protocol::{Result, Time, TreeId};
use sereno_repo::TreeEdit;
use sereno_report::feature_message;
use sereno_workspace::LeftOut;

use crate::Job;

impl Job<'_> {
    /// Holds the branch lock during any recheck, so that other features cannot keep landing first.
    pub(crate) fn land(&self) -> Result<()> {
        let _branches = sereno_branches::lock(&self.context.project, &self.check_workspace.cancel)?;
        self.catch_up()?;
        let mut has_checked = false;
        loop {
            if self.context.project.read(|state| self.must_stop(state)) {
                return Err(cancelled());
            }
            let feature_state = self.feature_state()?;
            let (Step::Check | Step::Land, Some(work)) = (&feature_state.next, &feature_state.work) else {
                return Ok(());
            };
            let verified = self.verified(work)?;
            if feature_state.next == Step::Land && (verified.is_some() || has_checked) {
                return self.commit(&feature_state, work, verified);
            }
            self.check(&feature_state, work)?;
            has_checked = true;
        }
    }

    /// The time, and the run's number.
    pub(crate) fn now(&self) -> (Time, u32) {
        (Time::now(), self.context.project.read(|state| state.run.as_ref().map_or(0, |run| run.number)))
    }

    /// `tree` with `feature_list.json` and `PROGRESS.md` as this feature's commit has them.
    pub(crate) fn with_plan_files(&self, tree: &TreeId, completed: (Time, u32)) -> Result<TreeId> {
        let plan_files = self.context.project.with_plan(|plan| {
            let mut done = plan_files::done(plan, |_| true);
            done.insert(self.feature.id.clone(), completed);
            plan_files::progress(plan, &done)
        })?;
        self.context.repo.edit(tree, &plan_files)
    }

    /// What to record once `verify` has passed on `tree`.
    pub(crate) fn pass_of_verify(&self, work: &Work, tree: &TreeId) -> Result<Pass> {
        let (context, commands) = (self.context, &self.context.commands);
        let tree = context.project.with_plan(LeftOut::of)?.tree(&context.repo, &work.base, tree)?;
        Ok(Pass { tree, setup: commands.setup.clone(), commands: commands.verify.iter().cloned().collect() })
    }

    /// The feature's last pass of `verify`, if that was on exactly the tree that would land now.
    fn verified(&self, work: &Work) -> Result<Option<Verified>> {
        let last = self.context.project.with_plan(|plan| plan.delivery.verified.get(&self.feature.id).cloned())?;
        let Some(last) = last else { return Ok(None) };
        let now = self.pass_of_verify(work, &self.with_plan_files(&work.tree, last.completed)?)?;
        Ok((now == last.pass).then_some(last))
    }

    /// A commit that is not `verified` gets no record of a pass, and is checked before it is delivered.
    fn commit(&self, feature_state: &FeatureState, work: &Work, verified: Option<Verified>) -> Result<()> {
        let (context, id) = (self.context, &self.feature.id);
        let held_out = self.vault.held(work.locks.held_out.as_ref())?;
        let code = if held_out.is_empty() {
            work.tree.clone()
        } else {
            // Write the held-out tests to disk first, so that the user's git filters apply to them.
            self.check_out_with(work, &work.tree, &held_out)?;
            // Take only those files from the check tree, since it may lack Sereno's own files.
            let stored = self.check_workspace.worktree.snapshot_of(held_out.keys())?;
            let tests = held_out.keys().map(|path| TreeEdit::Take { path: path.clone(), from: stored.clone() });
            context.repo.edit(&work.tree, &tests.collect::<Vec<_>>())?
        };

        let tree = self.with_plan_files(&code, verified.as_ref().map_or_else(|| self.now(), |it| it.completed))?;
        let message = context.project.with_plan(|plan| feature_message(plan, &self.feature, feature_state))?;
        let commit = context.repo.commit(&tree, Some(&work.base), &message)?;

        let (size, files) = plan_files::measure(&context.repo, &context.origin.folder, &work.base, &code)?;
        let event = FeatureEvent::Landed { commit: commit.clone(), size, files };
        if let Some(reports) = self.reports.take() {
            context.keep_reports(&commit, reports);
        }
        let mut then = vec![LogEvent::Feature { id: id.clone(), event }];
        if verified.is_some() {
            then.push(LogEvent::TreePassed { pass: self.pass_of_verify(work, &tree)? });
        }
        sereno_branches::move_work_branch(
            &context.project,
            &context.repo,
            Some(&work.base),
            Intent { branch: context.origin.branch.clone(), to: commit, then },
        )
    }
}
