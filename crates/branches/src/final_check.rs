//! The check of all features on the work branch's tip, with which a run ends.

use sereno_checks::{BranchChecker, breaks, measure_targets, record_after_landing, run_examples_again};
use sereno_domain::{Feedback, LogEvent, PlanState, Removal};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, EvidenceKind, Failure, FeatureId, Result, Scope};
use sereno_workspace::{Outcome, RunContext};

use crate::drop_features::drop_features;
use crate::links::links;
use crate::messages::update_messages;
use crate::moves;
use crate::replay::ReplayedBranch;

/// Runs every check that has not yet passed on the tip. A feature that broke one is dropped from the branch.
pub fn final_check(context: &RunContext, cancel: &Cancel) -> Result<()> {
    let (project, _branches) = (&context.project, moves::lock(&context.project, cancel)?);
    let (plan, tip) = (project.with_plan(PlanState::clone)?, context.tip()?);
    let replayed = ReplayedBranch::of(&tip, &links(&context.repo, &plan, &tip)?);
    let checker = BranchChecker::open(context, cancel)?;
    // With no feature to deliver, `verify` is left to the baseline check.
    let mut settled = if replayed.commits.is_empty() { context.commands.verify.clone() } else { Vec::new() };
    let (mut regressed, mut broken) = (Vec::new(), None);
    while let Some(fault) = checker.first_failed_check(replayed.chain(), &settled)? {
        if context.commands.setup.as_ref() == Some(&fault.outcome.command) && fault.is_the_projects() {
            let failure = fault.outcome.failure("the last check of all features could not be set up");
            return Err(Failure { code: ErrorCode::Io, ..failure.hint("`sereno run` tries it again") });
        }
        if let Some(culprit) =
            checker.culprit(replayed.chain(), &fault)?.filter(|culprit| Some(culprit) != fault.feature())
        {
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
    run_examples_again(&checker.workspace)?;
    if plan.open_in(&Scope::Plan).all(|open| plan.is_task(&open.id)) {
        measure_targets(&checker.workspace, &tip)?;
    }
    project.record(LogEvent::BranchChecked { regressed })?;
    update_messages(project);
    broken.map_or(Ok(()), |outcome| {
        Err(outcome
            .failure("the work branch fails the project's checks through no feature's fault, so it cannot be accepted")
            .hint("mend it and commit, or have it mended first with `sereno run --mend`"))
    })
}

fn blame(
    context: &RunContext,
    culprit: FeatureId,
    broken_feature: &FeatureId,
    outcome: &Outcome,
    cancel: &Cancel,
) -> Result<()> {
    let summary = breaks(broken_feature, outcome);
    record_after_landing(context, &culprit, EvidenceKind::Earlier, false, summary.clone(), outcome)?;
    let removal = Removal::Culprit { feedback: Feedback::new(summary).with(outcome.shown()) };
    drop_features(&context.project, Some(context), vec![(culprit, removal)], cancel).map(drop)
}
