//! Putting a feature on the work branch's tip.

use sereno_domain::{FeatureState, Intent, LogEvent, Step, Verified, Work};
use sereno_project::{BranchGuard, cancelled};
use sereno_protocol::Result;

use crate::commit::make_commit;
use crate::job::Job;
use crate::landing_queue::LandingQueue;

impl Job<'_> {
    /// Holds the branch lock during any recheck, so that other features cannot keep landing first.
    pub fn land(&self, queue: &LandingQueue, state: &FeatureState, work: &Work) -> Result<()> {
        let branches = queue.waiting(&self.feature.id, || {
            self.wait_for_batch(state, work)?;
            sereno_branches::lock(&self.context.project, &self.check_workspace.cancel)
        })?;
        if self.state()?.landing.is_some() || self.land_in_batch(&branches, queue)? {
            return Ok(());
        }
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
            let verified = self.checker(work).last_pass_of_verify()?;
            if state.next == Step::Land && (verified.is_some() || has_checked) {
                return self.commit(&branches, work, verified);
            }
            self.check(&state, work)?;
            has_checked = true;
        }
    }

    /// A commit that is not `verified` gets no record of a pass, and is checked before it is delivered.
    fn commit(&self, branches: &BranchGuard, work: &Work, verified: Option<Verified>) -> Result<()> {
        let context = self.context;
        let checker = self.checker(work);
        let commit =
            make_commit(checker, verified.as_ref().map_or_else(|| checker.completed_now(), |it| it.completed))?;
        if let Some(reports) = self.verify_reports.take() {
            context.keep_reports(&commit.id, reports);
        }
        let mut then = vec![commit.landed];
        if verified.is_some() {
            then.push(LogEvent::TreePassed { pass: checker.pass_of_verify(&commit.tree)? });
        }
        let intent = Intent { branch: context.origin.branch.clone(), to: commit.id, then };
        sereno_branches::move_work_branch(branches, &context.repo, Some(&work.base), intent)
    }
}
