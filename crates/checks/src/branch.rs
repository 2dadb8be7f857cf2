//! Checking a whole chain of feature commits, and finding the one at which a check begins to fail.

use std::collections::BTreeSet;

use sereno_domain::{LogEvent, Owner, Pass, PlanState};
use sereno_execution::Cancel;
use sereno_project::Slot;
use sereno_project::refs::made_for;
use sereno_protocol::{Commands, CommitId, FeatureId, Result, TreeId};
use sereno_repo::Repo;
use sereno_workspace::{LeftOut, Outcome, RunContext, Workspace, WorkspaceKind};

use crate::landed::{LandedCheck, known_regressions, landed_checks_among};

/// A line of commits, and the features that it holds, oldest first.
#[derive(Clone, Copy)]
pub struct FeatureChain<'a> {
    pub tip: Option<&'a CommitId>,
    pub commits: &'a [(FeatureId, CommitId)],
}

/// Whether the log shows that the tree which `chain` would deliver has passed every required check.
pub fn has_passed(repo: &Repo, plan: &PlanState, toolchain: &str, chain: FeatureChain) -> Result<bool> {
    let Some(tip) = chain.tip else { return Ok(true) };
    Ok(Unrecorded::of(repo, plan, toolchain, tip, chain, &known_regressions(plan))?.is_none())
}

/// What a chain's tip has yet to pass.
struct Unrecorded {
    /// As it would be delivered.
    tree: TreeId,
    /// The `verify` steps, then the checks of the features that the chain holds.
    checks: Vec<(Option<LandedCheck>, String)>,
}

impl Unrecorded {
    /// None if nothing is left, not even `setup`. What is `settled` counts as passed.
    fn of(
        repo: &Repo,
        plan: &PlanState,
        toolchain: &str,
        tip: &CommitId,
        chain: FeatureChain,
        settled: &[String],
    ) -> Result<Option<Self>> {
        let setups = plan.commands().map(Commands::setups).unwrap_or_default();
        let commands = plan.commands().map(Commands::flattened).unwrap_or_default();
        let tree = LeftOut::of(plan).tree(repo, tip, tip)?;
        let pass = plan.delivery.pass_of(&tree, commands.setup.as_ref(), toolchain);
        let mut seen = pass.map(|pass| pass.commands.clone()).unwrap_or_default();
        // A step may need what the steps before it build, so they run together.
        if !commands.verify.iter().all(|step| seen.contains(step) || settled.contains(step)) {
            seen.retain(|command| !commands.verify.contains(command));
        }
        seen.extend(settled.iter().cloned());

        let held = landed_checks_among(plan, &repo.files(tip)?).into_iter();
        let held = held.filter(|check| check.accepted || chain.commits.iter().any(|(id, _)| *id == check.feature));
        let mut checks: Vec<_> = commands.verify.iter().map(|step| (None, step.clone())).collect();
        checks.extend(held.map(|check| (Some(check.clone()), check.command)));
        checks.retain(|(_, command)| seen.insert(command.clone()));
        let is_left = match &commands.setup {
            Some(_) if setups.iter().any(|setup| settled.contains(setup)) => false,
            Some(_) if pass.is_none() && !chain.commits.is_empty() => true,
            _ => !checks.is_empty(),
        };
        Ok(is_left.then_some(Self { tree, checks }))
    }
}

pub struct BranchChecker<'a> {
    pub workspace: Workspace<'a>,
    _slot: Slot<'a>,
}

/// A check that failed twice.
pub struct FailedCheck {
    /// None for `setup` and `verify`.
    check: Option<LandedCheck>,
    pub outcome: Outcome,
}

impl FailedCheck {
    /// Whether `setup` or `verify` failed, and not a feature's own check.
    pub fn is_the_projects(&self) -> bool {
        self.check.is_none()
    }

    pub fn feature(&self) -> Option<&FeatureId> {
        self.check.as_ref().map(|check| &check.feature)
    }
}

impl<'a> BranchChecker<'a> {
    pub fn open(context: &'a RunContext, cancel: &Cancel) -> Result<Self> {
        let slot = context.project.slot();
        Ok(Self {
            workspace: Workspace::open(context, &slot, WorkspaceKind::Check, Owner::Project, cancel)?,
            _slot: slot,
        })
    }

    pub fn repo(&self) -> &Repo {
        &self.workspace.context.repo
    }

    /// Runs `setup`, `verify` and the checks of the features that the chain holds, and records what passes. It skips
    /// those that are `settled`, and those that have passed on this tree before.
    pub fn first_failed_check(&self, chain: FeatureChain, settled: &[String]) -> Result<Option<FailedCheck>> {
        let context = self.workspace.context;
        let Some(tip) = chain.tip else { return Ok(None) };
        let plan = context.project.with_plan(PlanState::clone)?;
        let Some(Unrecorded { tree, checks }) =
            Unrecorded::of(&context.repo, &plan, &context.toolchain, tip, chain, settled)?
        else {
            return Ok(None);
        };
        // No branch holds a replayed chain yet, and `git gc` may run during its checks.
        context.repo.keep(&made_for(&plan.origin.branch), tip)?;
        if let Some(outcome) = self.workspace.prepare(tip, tip)? {
            return Ok(Some(FailedCheck { check: None, outcome }));
        }
        // `setup` may have refused some of Sereno's files, which makes it another tree.
        if context.project.with_plan(|now| now.delivery.left_out != plan.delivery.left_out)? {
            return self.first_failed_check(chain, settled);
        }
        let mut pass = Pass {
            tree,
            setup: context.commands.setup.clone(),
            toolchain: context.toolchain.clone(),
            commands: BTreeSet::new(),
        };
        let mut fault = None;
        for (check, command) in checks {
            if let Some(outcome) = self.failure(tip, check.as_ref(), &command)? {
                fault = Some(FailedCheck { check, outcome });
                break;
            }
            pass.commands.insert(command);
        }
        context.project.record(LogEvent::TreePassed { pass })?;
        match fault {
            Some(fault) if self.workspace.leave_out_refused_at(tip, tip, &fault.outcome)? => {
                self.first_failed_check(chain, settled)
            }
            fault => Ok(fault),
        }
    }

    /// Whether `fault`'s command fails on `commit` too.
    pub fn fails_at(&self, commit: &CommitId, fault: &FailedCheck) -> Result<bool> {
        Ok(self.workspace.prepare(commit, commit)?.is_some()
            || self.failure(commit, fault.check.as_ref(), &fault.outcome.command)?.is_some())
    }

    fn failure(&self, commit: &CommitId, check: Option<&LandedCheck>, command: &str) -> Result<Option<Outcome>> {
        let (outcome, _) = self.workspace.recheck(command)?;
        let holds =
            check.map_or(Ok(outcome.passed()), |check| check.holds(self.workspace.context, commit, &outcome))?;
        Ok((!holds).then_some(outcome))
    }

    /// Bisects the chain for the first feature with which `fault`'s command fails. None if it fails before them all.
    pub fn culprit(&self, chain: FeatureChain, fault: &FailedCheck) -> Result<Option<FeatureId>> {
        let fails = |commit: &CommitId| self.fails_at(commit, fault);
        let own = chain.commits.iter().position(|(id, _)| Some(id) == fault.feature());
        let mut suspects = &chain.commits[own.unwrap_or(0)..];
        let mut first_failing = None;
        while let (older, [middle, newer @ ..]) = suspects.split_at(suspects.len() / 2) {
            (suspects, first_failing) = if fails(&middle.1)? { (older, Some(middle)) } else { (newer, first_failing) };
        }
        let Some((id, commit)) = first_failing else { return Ok(None) };
        // A check cannot pass before its own feature, nor `verify` before the foundation.
        let before = self.repo().show(commit)?.parent.filter(|_| Some(id) != fault.feature());
        let failed_before = match before {
            Some(before) if !self.workspace.context.is_bare(&before)? => fails(&before)?,
            _ => false,
        };
        Ok((!failed_before).then(|| id.clone()))
    }
}
