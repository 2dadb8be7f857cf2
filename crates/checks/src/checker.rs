//! What the checks of one feature share: its work, the workspace that they run in, and the trees that they check.

use sereno_domain::{FeatureState, Feedback, Pass, StoredEvidence, Verified, Work};
use sereno_ecosystems::{inline, trip};
use sereno_plan::Feature;
use sereno_project::plan_files;
use sereno_protocol::{EvidenceKind, Message, Result, Time, TreeId};
use sereno_workspace::{FileContents, LeftOut, Outcome, RunContext, Vault, Workspace, ask_for_hosts};

use crate::evidence::{evidence, of_run, record_evidence};
use crate::refusal::Refusal;

#[derive(Clone, Copy)]
pub struct FeatureChecker<'a> {
    pub context: &'a RunContext,
    pub feature: &'a Feature,
    pub work: &'a Work,
    pub workspace: &'a Workspace<'a>,
    /// The features that land together with this one, in a batch that is checked once.
    pub batch: &'a [BatchMember],
}

/// A feature that has passed its checks and reviews on its own base.
#[derive(Clone)]
pub struct BatchMember {
    pub feature: Feature,
    pub state: FeatureState,
    pub work: Work,
}

impl<'a> FeatureChecker<'a> {
    /// A checker for one feature of a batch, in the same workspace.
    pub fn of_member<'b>(&self, member: &'b BatchMember, work: &'b Work) -> FeatureChecker<'b>
    where
        'a: 'b,
    {
        FeatureChecker { context: self.context, feature: &member.feature, work, workspace: self.workspace, batch: &[] }
    }

    pub fn held_out_files(&self) -> Result<FileContents> {
        Vault::of(&self.context.project).held(self.work.locks.held_out.as_ref())
    }

    /// Checks out `tree` with `files` on top. They never enter the object store.
    pub fn check_out_with(&self, tree: &TreeId, files: &FileContents) -> Result<()> {
        self.workspace.check_out(&self.work.base, tree)?;
        self.workspace.put_files(files)
    }

    /// The time and the run's number, as the plan's files give them for a completed feature.
    pub fn completed_now(&self) -> (Time, u32) {
        (Time::now(), self.context.project.read(|state| state.run.as_ref().map_or(0, |run| run.number)))
    }

    /// `tree` with `feature_list.json` and `PROGRESS.md` as this feature's commit has them.
    pub fn with_plan_files(&self, tree: &TreeId, completed: (Time, u32)) -> Result<TreeId> {
        let edits = self.context.project.with_plan(|plan| {
            let mut done = plan_files::done(plan, |_| true);
            let features = self.batch.iter().map(|member| &member.feature).chain([self.feature]);
            done.extend(features.map(|feature| (feature.id.clone(), completed)));
            plan_files::progress(plan, &done)
        })?;
        self.context.repo.edit(tree, &edits)
    }

    /// What to record once `verify` has passed on `tree`.
    pub fn pass_of_verify(&self, tree: &TreeId) -> Result<Pass> {
        let RunContext { project, repo, commands, toolchain, .. } = self.context;
        let steps = self.steps_for(tree)?;
        let tree = project.with_plan(LeftOut::of)?.tree(repo, &self.work.base, tree)?;
        Ok(Pass {
            tree,
            setup: commands.setup.clone(),
            toolchain: toolchain.clone(),
            commands: steps.into_iter().collect(),
        })
    }

    /// The feature's last pass of `verify`, if that was on exactly the tree that would land now.
    pub fn last_pass_of_verify(&self) -> Result<Option<Verified>> {
        let last = self.context.project.with_plan(|plan| plan.delivery.verified.get(&self.feature.id).cloned())?;
        let Some(last) = last else { return Ok(None) };
        let now = self.pass_of_verify(&self.with_plan_files(&self.work.tree, last.completed)?)?;
        Ok((now == last.pass).then_some(last))
    }

    /// The feature's tests in `tree`, made unparsable: those that the tester changed, or else all.
    pub(crate) fn unparsable_tests(&self, tree: &TreeId) -> Result<FileContents> {
        let changed = &self.work.locks.files;
        let mut unparsable = FileContents::new();
        // A broken script fails whether or not it runs the tests, so scripts are broken only if there is no test file.
        for (of_all, scripts) in [(false, false), (false, true), (true, false), (true, true)] {
            let all = of_all.then(|| self.context.repo.paths(tree)).transpose()?;
            for path in all.as_ref().unwrap_or(changed) {
                let is_test = if scripts { self.context.is_locked(path) } else { self.context.tests.is_test(path) };
                if is_test || inline::may_hold_tests(path) {
                    let broken = self.context.repo.read(tree, path)?.and_then(|source| trip(path, &source, is_test));
                    unparsable.extend(broken.map(|bytes| (path.clone(), bytes)));
                }
            }
            if !unparsable.is_empty() {
                break;
            }
        }
        Ok(unparsable)
    }

    pub(crate) fn record_run(
        &self,
        kind: EvidenceKind,
        held: bool,
        summary: impl Into<Message>,
        tree: &TreeId,
        outcome: &Outcome,
    ) -> Result<()> {
        record_evidence(self.context, &self.feature.id, of_run(outcome, evidence(kind, held, summary, tree)))
    }

    /// Records a refusal of `tree`, and gives what the next agent is told of it.
    pub(crate) fn record_refusal(&self, kind: EvidenceKind, tree: &TreeId, refusal: Refusal) -> Result<Feedback> {
        let Refusal { summary, detail, findings, run, hosts, missing, checked_tree, .. } = refusal;
        // A test may have failed for reasons unrelated to the refused hosts, so this question blocks nothing.
        ask_for_hosts(self.context, &self.workspace.owner, &hosts, summary.clone(), false)?;
        let (command, session) = run.unzip();
        command.iter().try_for_each(|failed| self.workspace.ask_for_access(&missing, &failed.command).map(drop))?;
        let seen = evidence(kind, false, summary.clone(), checked_tree.as_ref().unwrap_or(tree));
        record_evidence(self.context, &self.feature.id, StoredEvidence { command, session, findings, ..seen })?;
        Ok(Feedback { summary, detail })
    }
}
