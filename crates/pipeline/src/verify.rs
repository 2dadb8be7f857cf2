//! Running the project's `verify` steps on the tree that would land, the plan's files included.

use sereno_domain::{Feedback, LogEvent, Verified};
use sereno_project::plan_files::{
    CLAUDE_FILE, COMMANDS_FILE, CONSTITUTION_FILE, INSTRUCTIONS_FILE, LIST_FILE, PROGRESS_FILE,
};
use sereno_protocol::{CommitId, EvidenceKind, Result, TreeId};
use sereno_workspace::{FileContents, Outcome, Reports, leave_out_ignored};

use crate::check::{Check, CheckFailure, CheckResult};
use crate::project_checks::Before;

impl Check<'_> {
    pub fn project_checks(&mut self, before: &Before) -> CheckResult {
        let (job, held_out, on_base) = (self.job, self.held_out.clone(), &before.verify);
        let completed = job.now();
        let tree = job.with_plan_files(self.tree, completed)?;
        if self.diff.iter().any(|file| file.path.ends_with(".gitignore")) {
            leave_out_ignored(&job.context.project, &job.context.repo, &self.work.base, &tree)?;
        }
        let (mut pass, mut runs);
        loop {
            // Another job may leave files out at any time, so compute this before the checkout.
            pass = job.pass_of_verify(self.work, &tree)?;
            runs = self.verify_with(&tree, &held_out, on_base)?;
            let Some((failed, _)) = runs.last().filter(|(outcome, _)| !outcome.passed()) else { break };
            if job.pass_of_verify(self.work, &tree)? == pass && !self.leave_out_refused(&tree, failed)? {
                break;
            }
        }
        if !held_out.is_empty()
            && let Some((hidden, Some(_))) = runs.pop_if(|(_, fault)| fault.is_some())
        {
            // That output may quote held-out tests. Only what fails without them can be shown.
            runs = self.verify_with(&tree, &FileContents::new(), on_base)?;
            if runs.iter().all(|(_, fault)| fault.is_none()) {
                let why = format!("`{}` fails only with the held-out tests in place.", hidden.command);
                self.job.record_run(EvidenceKind::Verify, false, why.clone(), self.tree, &hidden)?;
                return Err(CheckFailure::Refused {
                    case: Some(format!("{why}\n\n{}", hidden.shown())),
                    feedback: Feedback::new(why),
                });
            }
        }
        for (outcome, fault) in &runs {
            if let Some(why) = fault {
                return Err(self.refuse(EvidenceKind::Verify, outcome, why.clone(), None));
            }
            self.job.record_run(EvidenceKind::Verify, true, outcome.sentence(), self.tree, outcome)?;
        }
        self.job.reports.replace(Some(runs.into_iter().map(|(outcome, _)| outcome.report).collect()));
        let verified = Verified { pass, completed };
        Ok(job.context.project.record(LogEvent::Verified { id: job.feature.id.clone(), verified })?)
    }

    /// Whether a command has failed on `tree` only because of Sereno's own files, which are then left out.
    pub fn leave_out_refused(&self, tree: &TreeId, failed: &Outcome) -> Result<bool> {
        let workspace = &self.job.check_workspace;
        workspace.leave_out_refused((&self.work.base, tree), failed, &|head, tree| {
            workspace.check_out(head, tree)?;
            self.held_out.iter().try_for_each(|(path, bytes)| workspace.worktree.put_file(path, bytes))?;
            workspace.passes_after_earlier_steps(&failed.command)
        })
    }

    /// Whether a command's output names one of Sereno's own files, as when a linter rejects it.
    pub fn names_own_file(&self, outcome: &Outcome) -> bool {
        let names = [LIST_FILE, PROGRESS_FILE, CONSTITUTION_FILE, INSTRUCTIONS_FILE, CLAUDE_FILE, COMMANDS_FILE];
        names.into_iter().chain([self.job.context.origin.folder.as_str()]).any(|name| outcome.text.contains(name))
    }

    /// Calls `run` to check out the head and the tree that `verify` has just passed on, and run a command there. If
    /// that fails only because of Sereno's own files, it runs again without them.
    pub fn run_as_it_lands(&self, run: &dyn Fn(&CommitId, &TreeId) -> Result<Outcome>) -> Result<Outcome> {
        let (job, base) = (self.job, &self.work.base);
        let completed =
            job.context.project.with_plan(|plan| Some(plan.delivery.verified.get(&job.feature.id)?.completed))?;
        let tree = job.with_plan_files(self.tree, completed.unwrap_or_else(|| job.now()))?;
        let (outcome, passes) = (run(base, &tree)?, |head: &CommitId, tree: &TreeId| Ok(run(head, tree)?.passed()));
        let is_excused =
            !outcome.passed() && job.check_workspace.leave_out_refused((base, &tree), &outcome, &passes)?;
        if is_excused { run(base, &tree) } else { Ok(outcome) }
    }

    /// Runs the `verify` steps, stopping at the first that fails or no longer runs an earlier test.
    fn verify_with(
        &mut self,
        tree: &TreeId,
        files: &FileContents,
        on_base: &Reports,
    ) -> Result<Vec<(Outcome, Option<String>)>> {
        let (job, mut runs) = (self.job, Vec::new());
        if job.context.commands.verify.is_empty() {
            return Ok(runs);
        }
        job.check_out_with(self.work, tree, files)?;
        for (at, step) in job.context.commands.verify.iter().enumerate() {
            let outcome = self.run_with_retry(step)?;
            let fault = if outcome.passed() {
                self.lost(on_base.get(at).and_then(Option::as_ref), &outcome, &self.added)?
            } else {
                Some(format!("The project's checks failed: {}.", outcome.sentence()))
            };
            let failed = fault.is_some();
            runs.push((outcome, fault));
            if failed {
                break;
            }
        }
        Ok(runs)
    }
}
