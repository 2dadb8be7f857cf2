//! Making a feature's one commit on the work branch's tip.

use sereno_domain::{FeatureEvent, FeatureState, Intent, LogEvent, Step, Verified, Work};
use sereno_project::{BranchGuard, cancelled, plan_files};
use sereno_protocol::Result;
use sereno_report::feature_messages;

use crate::job::Job;

impl Job<'_> {
    /// Holds the branch lock during any recheck, so that other features cannot keep landing first.
    pub fn land(&self) -> Result<()> {
        let branches = sereno_branches::lock(&self.context.project, &self.check_workspace.cancel)?;
        self.rebase_on_work_branch()?;
        let mut has_checked = false;
        loop {
            if self.context.project.read(|project| self.must_stop(project)) {
                return Err(cancelled());
            }
            let state = self.state()?;
            let (Step::Check | Step::Land, Some(work)) = (&state.next, &state.work) else {
                return Ok(());
            };
            let verified = self.verified(work)?;
            if state.next == Step::Land && (verified.is_some() || has_checked) {
                return self.commit(&branches, &state, work, verified);
            }
            self.check(&state, work)?;
            has_checked = true;
        }
    }

    /// The feature's last pass of `verify`, if that was on exactly the tree that would land now.
    fn verified(&self, work: &Work) -> Result<Option<Verified>> {
        let last = self.context.project.with_plan(|plan| plan.delivery.verified.get(&self.feature.id).cloned())?;
        let Some(last) = last else { return Ok(None) };
        let checker = self.checker(work);
        let now = checker.pass_of_verify(&checker.with_plan_files(&work.tree, last.completed)?)?;
        Ok((now == last.pass).then_some(last))
    }

    /// A commit that is not `verified` gets no record of a pass, and is checked before it is delivered.
    fn commit(
        &self,
        branches: &BranchGuard,
        state: &FeatureState,
        work: &Work,
        verified: Option<Verified>,
    ) -> Result<()> {
        let context = self.context;
        let checker = self.checker(work);
        let held_out = checker.held_out_files()?;
        let code = if held_out.is_empty() {
            work.tree.clone()
        } else {
            // Write the held-out tests to disk first, so that the user's git filters apply to them.
            checker.check_out_with(&work.tree, &held_out)?;
            // Take only those files from the check tree, since it may lack Sereno's own files.
            let stored = self.check_workspace.worktree.snapshot_of(held_out.keys())?;
            context.with_files(&work.tree, &stored, &held_out.into_keys().collect::<Vec<_>>())?
        };

        let tree = checker
            .with_plan_files(&code, verified.as_ref().map_or_else(|| checker.completed_now(), |it| it.completed))?;
        let wordings = context.project.with_plan(|plan| feature_messages(plan, &self.feature, state))?;
        let message = checker.choose_message(&wordings)?;
        let commit = context.repo.commit(&tree, Some(&work.base), &message)?;

        let (size, files) = plan_files::measure(&context.repo, &context.origin.folder, &work.base, &code)?;
        let event = FeatureEvent::Landed { commit: commit.clone(), size, files };
        if let Some(reports) = self.verify_reports.take() {
            context.keep_reports(&commit, reports);
        }
        let mut then = vec![LogEvent::Feature { id: self.feature.id.clone(), event }];
        if verified.is_some() {
            then.push(LogEvent::TreePassed { pass: checker.pass_of_verify(&tree)? });
        }
        sereno_branches::move_work_branch(
            branches,
            &context.repo,
            Some(&work.base),
            Intent { branch: context.origin.branch.clone(), to: commit, then },
        )
    }
}
