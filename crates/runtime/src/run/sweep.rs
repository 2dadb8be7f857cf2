//! Checking a whole chain of feature commits, and finding the one at which a check begins to fail.

use std::collections::BTreeSet;

use sereno_domain::{FeatureEvent, Feedback, LogEvent, Owner, Pass, PlanState, Removal, Storable};
use sereno_execution::Cancel;
use sereno_protocol::{
    CommitId, ErrorCode, Evidence, EvidenceKind, Failure, FeatureId, Measurement, Result, Scope, Time, TreeId, TreeIsh,
};
use sereno_repo::Repo;

use super::examples;
use crate::branch::history::made_for;
use crate::branch::left_out::LeftOut;
use crate::branch::links::links;
use crate::branch::replay::ReplayedBranch;
use crate::branch::{drop_features, update_messages};
use crate::context::RunContext;
use crate::project::Slot;
use crate::workspace::{Invocation, Outcome, Workspace, WorkspaceKind};

/// A landed feature's verification.
#[derive(Clone)]
pub struct LandedCheck {
    pub feature: FeatureId,
    pub command: String,
    /// What its commit changed.
    pub files: Vec<String>,
    pub regressed: bool,
    accepted: bool,
    commit: CommitId,
    /// The files of its tests, if a runner reported on them when it landed.
    reported: Option<Vec<String>>,
}

impl LandedCheck {
    /// Whether it still passes. A check that ran tests must still report them, unless a tester has since removed some.
    pub fn holds(&self, context: &RunContext, tree: &dyn TreeIsh, outcome: &Outcome) -> Result<bool> {
        let ran = outcome.report.as_ref().is_some_and(|report| report.counts.passed > 0 && report.counts.failed == 0);
        match &self.reported {
            Some(files) if outcome.passed() && !ran => Ok(!context.new_tests(tree, &self.commit, files)?.is_empty()),
            _ => Ok(outcome.passed()),
        }
    }
}

/// Says what a change did to a landed feature's check.
pub fn breaks(broken_feature: &FeatureId, outcome: &Outcome) -> String {
    let but = if outcome.passed() { ", but its tests did not" } else { "" };
    format!("It breaks #{broken_feature}: {}{but}.", outcome.sentence())
}

/// The checks of landed features, less those whose tests a later tester has removed from `tree`.
pub fn landed_checks(context: &RunContext, tree: &dyn TreeIsh) -> Result<Vec<LandedCheck>> {
    let present = BTreeSet::from_iter(context.repo.paths(tree)?);
    context.project.with_plan(|plan| landed_checks_among(plan, &present))
}

fn landed_checks_among(plan: &PlanState, present: &BTreeSet<String>) -> Vec<LandedCheck> {
    let standing = plan.landed().filter(|(feature, feature_state, _)| {
        let tests = feature_state.work.iter().flat_map(|work| &work.locks.files).collect::<Vec<_>>();
        !feature.verification.is_empty() && (tests.is_empty() || tests.iter().any(|path| present.contains(*path)))
    });
    standing
        .map(|(feature, feature_state, landing)| LandedCheck {
            feature: feature.id.clone(),
            command: feature.verification.clone(),
            files: landing.files.clone(),
            regressed: feature_state.regressed,
            accepted: landing.accepted,
            commit: landing.commit.clone(),
            reported: (feature_state.work.as_ref())
                .filter(|_| feature_state.passed.tests.is_some_and(|passed| passed > 0))
                .map(|work| work.locks.files.clone()),
        })
        .collect()
}

/// The checks of features flagged as regressed. The user knows that those fail, so they do not block delivery.
pub fn known_regressions(plan: &PlanState) -> Vec<String> {
    let regressed = plan.landed().filter(|(_, feature_state, _)| feature_state.regressed);
    let is_step = |command: &String| plan.commands().is_some_and(|commands| commands.verify.contains(command));
    regressed.map(|(feature, ..)| feature.verification.clone()).filter(|command| !is_step(command)).collect()
}

/// Whether the log shows that the tree which `chain` would deliver has passed every required check.
pub fn has_passed(repo: &Repo, plan: &PlanState, replayed: &ReplayedBranch) -> Result<bool> {
    let Some(tip) = &replayed.tip else { return Ok(true) };
    Ok(Unrecorded::of(repo, plan, tip, replayed, &known_regressions(plan))?.is_none())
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
        tip: &CommitId,
        replayed: &ReplayedBranch,
        settled: &[String],
    ) -> Result<Option<Self>> {
        let commands = plan.commands().cloned().unwrap_or_default();
        let tree = LeftOut::of(plan).tree(repo, tip, tip)?;
        let pass = plan.delivery.pass_of(&tree, commands.setup.as_ref());
        let mut seen = pass.map(|pass| pass.commands.clone()).unwrap_or_default();
        // A step may need what the steps before it build, so they run together.
        if !commands.verify.iter().all(|step| seen.contains(step) || settled.contains(step)) {
            seen.retain(|command| !commands.verify.contains(command));
        }
        seen.extend(settled.iter().cloned());

        let held = landed_checks_among(plan, &BTreeSet::from_iter(repo.paths(tip)?)).into_iter();
        let held = held.filter(|check| check.accepted || replayed.commits.iter().any(|(id, _)| *id == check.feature));
        let mut checks: Vec<_> = commands.verify.iter().map(|step| (None, step.clone())).collect();
        checks.extend(held.map(|check| (Some(check.clone()), check.command)));
        checks.retain(|(_, command)| seen.insert(command.clone()));
        let is_left = match &commands.setup {
            Some(setup) if settled.contains(setup) => false,
            Some(_) if pass.is_none() && !replayed.commits.is_empty() => true,
            _ => !checks.is_empty(),
        };
        Ok(is_left.then_some(Self { tree, checks }))
    }
}

/// Runs every check that has not yet passed on the tip. A feature that broke one is dropped from the branch.
pub fn sweep(context: &RunContext, cancel: &Cancel) -> Result<()> {
    let (project, _branches) = (&context.project, crate::branch::lock(&context.project, cancel)?);
    let (plan, tip) = (project.with_plan(PlanState::clone)?, context.tip()?);
    let replayed = ReplayedBranch::of(&tip, &links(&context.repo, &plan, &tip)?);
    let checker = BranchChecker::open(context, cancel)?;
    // With no feature to deliver, `verify` is left to the baseline check.
    let mut settled = if replayed.commits.is_empty() { context.commands.verify.clone() } else { Vec::new() };
    let (mut regressed, mut broken) = (Vec::new(), None);
    while let Some(fault) = checker.first_failed_check(&replayed, &settled)? {
        if context.commands.setup.as_ref() == Some(&fault.outcome.command) && fault.is_the_projects() {
            let failure = fault.outcome.failure("the last check of all features could not be set up");
            return Err(Failure { code: ErrorCode::Io, ..failure.hint("`sereno run` tries it again") });
        }
        if let Some(culprit) = checker.culprit(&replayed, &fault)?.filter(|culprit| Some(culprit) != fault.feature()) {
            drop(checker);
            return match fault.feature() {
                Some(broken_feature) => blame(context, culprit, broken_feature, &fault.outcome, cancel),
                None => drop_features(project, Some(context), vec![(culprit, Removal::Displaced)], cancel).map(drop),
            };
        }
        settled.push(fault.outcome.command.clone());
        match fault.feature() {
            Some(broken_feature) => regressed.push(broken_feature.clone()),
            None => broken = broken.or(Some(fault.outcome)),
        }
    }
    examples::run_again(&checker.workspace)?;
    if plan.open_in(&Scope::Plan).all(|open| plan.is_task(&open.id)) {
        measure_targets(&checker.workspace, &tip)?;
    }
    project.record(LogEvent::Swept { regressed })?;
    update_messages(project);
    broken.map_or(Ok(()), |outcome| {
        Err(outcome
            .failure("the work branch fails the project's checks through no feature's fault, so it cannot be accepted")
            .hint("mend it and commit, or have it mended first with `sereno run --mend`"))
    })
}

/// A missed target is reported, but drops no feature.
fn measure_targets(workspace: &Workspace, tip: &CommitId) -> Result<()> {
    for target in &workspace.context.commands.targets {
        let outcome =
            workspace.prepare(tip, tip)?.map_or_else(|| workspace.run(Invocation::plain(&target.command)), Ok)?;
        let last = outcome.text.lines().rfind(|line| !line.trim().is_empty());
        let figure = last.map_or_else(|| outcome.sentence(), |line| line.trim().chars().take(300).collect());
        let measurement = Measurement { met: outcome.passed(), figure, session: outcome.session };
        workspace.context.project.record(LogEvent::Measured { target: target.name.clone(), measurement })?;
    }
    Ok(())
}

fn blame(
    context: &RunContext,
    culprit: FeatureId,
    broken_feature: &FeatureId,
    outcome: &Outcome,
    cancel: &Cancel,
) -> Result<()> {
    let summary = breaks(broken_feature, outcome);
    context.record_after_landing(&culprit, EvidenceKind::Earlier, false, summary.clone(), outcome)?;
    let removal = Removal::Culprit { setback: Feedback::new(summary).with(outcome.shown()) };
    drop_features(&context.project, Some(context), vec![(culprit, removal)], cancel).map(drop)
}

impl RunContext {
    pub fn record_after_landing(
        &self,
        id: &FeatureId,
        kind: EvidenceKind,
        held: bool,
        summary: String,
        outcome: &Outcome,
    ) -> Result<()> {
        let attempt = self.project.with_plan(|plan| plan.feature_states[id].attempt())?;
        let (tree, command, session) =
            (Some(self.repo.tree_of(&self.tip()?)?), Some(outcome.as_run()), Some(outcome.session));
        let evidence = Evidence {
            at: Time::now(),
            kind,
            attempt,
            held,
            summary: summary.into(),
            tree,
            command,
            findings: Vec::new(),
            session,
            image: None,
        };
        self.project.advance(id, FeatureEvent::Saw { evidence: Box::new(evidence.to_stored()) })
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

    fn feature(&self) -> Option<&FeatureId> {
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
    pub fn first_failed_check(&self, replayed: &ReplayedBranch, settled: &[String]) -> Result<Option<FailedCheck>> {
        let (context, Some(tip)) = (self.workspace.context, &replayed.tip) else { return Ok(None) };
        let plan = context.project.with_plan(PlanState::clone)?;
        let Some(Unrecorded { tree, checks }) = Unrecorded::of(&context.repo, &plan, tip, replayed, settled)? else {
            return Ok(None);
        };
        // No branch holds a replayed chain yet, and `git gc` may run during its checks.
        context.repo.keep(&made_for(&context.origin.branch), tip)?;
        if let Some(outcome) = self.workspace.prepare(tip, tip)? {
            if self.workspace.leave_out_refused_at(tip, &outcome)? {
                return self.first_failed_check(replayed, settled);
            }
            return Ok(Some(FailedCheck { check: None, outcome }));
        }
        let (mut pass, mut fault) =
            (Pass { tree, setup: context.commands.setup.clone(), commands: BTreeSet::new() }, None);
        for (check, command) in checks {
            if let Some(outcome) = self.failure(tip, check.as_ref(), &command)? {
                fault = Some(FailedCheck { check, outcome });
                break;
            }
            pass.commands.insert(command);
        }
        context.project.record(LogEvent::TreePassed { pass })?;
        match fault {
            Some(fault) if self.workspace.leave_out_refused_at(tip, &fault.outcome)? => {
                self.first_failed_check(replayed, settled)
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
    pub fn culprit(&self, replayed: &ReplayedBranch, fault: &FailedCheck) -> Result<Option<FeatureId>> {
        let fails = |commit: &CommitId| self.fails_at(commit, fault);
        let own = replayed.commits.iter().position(|(id, _)| Some(id) == fault.feature());
        let suspects = &replayed.commits[own.unwrap_or(0)..];
        let (mut low, mut high) = (0, suspects.len());
        while low < high {
            let middle = low.midpoint(high);
            if fails(&suspects[middle].1)? { high = middle } else { low = middle + 1 }
        }
        let Some((id, commit)) = suspects.get(low) else { return Ok(None) };
        // A check cannot pass before its own feature, nor `verify` before the skeleton.
        let before = self.repo().show(commit)?.parent.filter(|_| Some(id) != fault.feature());
        let failed_before = match before {
            Some(before) if !self.workspace.context.is_bare(&before)? => fails(&before)?,
            _ => false,
        };
        Ok((!failed_before).then(|| id.clone()))
    }
}
