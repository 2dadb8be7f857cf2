//! Starting a task, a list of bugs or a loop, in a new run or in the one that is going.

use sereno_domain::{LogEvent, PlanState, Run};
use sereno_plan::Plan;
use sereno_planning::tasks::{add_tasks, is_over};
use sereno_project::{ProjectHandle, ROLES};
use sereno_protocol::{ErrorCode, Failure, Mode, Proposal, Result, RunOptions, Scope, Usd};
use sereno_sessions::Sessions;
use sereno_workspace::RunContext;

use crate::messages::{RunError, RunMessage};
use crate::run;

pub fn start(project: &ProjectHandle, proposal: Proposal, options: &RunOptions) -> Result<()> {
    if proposal.features.is_empty() && proposal.looping.is_none() {
        return Err(RunError::NoTask.into());
    }
    let project = &project.lock_gates();
    let going = project.read(|state| state.live_run().map(|run| run.limits.scope.clone()));
    if going.is_none() || going == Some(Scope::Loop) || proposal.looping.is_some() {
        project.require_idle()?;
    }
    project
        .read(|state| state.live_run().map_or(Ok(()), |run| require_within(run, options, proposal.features.len())))?;
    // Find anything that would stop a run from starting before the task is added.
    let context = RunContext::open(project)?;
    Sessions::open(&context, &ROLES)?;
    let is_unfit = |plan: &PlanState| {
        context.repo.current_branch().is_ok_and(|current| current != plan.origin.base)
            || plan.approved.as_ref().is_some_and(|approved| approved.commands != proposal.commands)
    };
    if going.is_none() && project.with_plan(|plan| is_over(plan) && is_unfit(plan)).unwrap_or(true) {
        sereno_planning::start_for_tasks(project)?;
    }
    if going.is_none() && project.with_plan(|plan| plan.approved.is_none())? {
        project.record(LogEvent::CommandsConfirmed { commands: proposal.commands })?;
    }
    let scope = match proposal.looping {
        Some(brief) => {
            project.record(LogEvent::LoopStarted { brief, subfolder: proposal.subfolder }).map(|()| Scope::Loop)?
        }
        None => {
            let mut features = Plan::default().edited(proposal.features).features;
            features.iter_mut().for_each(|feature| feature.subfolder = Some(proposal.subfolder.clone()));
            Scope::Only { features: add_tasks(project, features)? }
        }
    };
    if going.is_some() { Ok(()) } else { run::start_within(project, options, &scope) }
}

/// A run has one set of limits, so a task can join it only if they are at least as strict as the task's own.
fn require_within(run: &Run, options: &RunOptions, features: usize) -> Result<()> {
    let limits = &run.limits;
    let left = Usd(limits.budget.0 - run.cost.usd.0);
    let message = if options.supervised && limits.mode != Mode::Supervised {
        RunMessage::RunIsUnsupervised
    } else if let Some(budget) = options.budget.filter(|budget| budget.0 < left.0) {
        RunMessage::RunMaySpendMore { left, budget }
    } else if options.deadline.is_some_and(|deadline| deadline < limits.deadline) {
        RunMessage::RunMayLastLonger
    } else if options.start_at.is_some() {
        RunMessage::RunWouldNotWait
    } else if options.max_features.is_some_and(|most| (most as usize) < features)
        || options.jobs.is_some_and(|jobs| jobs < limits.jobs && !limits.automatic_jobs)
    {
        RunMessage::RunHasOtherCounts
    } else {
        return Ok(());
    };
    Err(Failure::new(ErrorCode::WrongState, message).hint(RunMessage::JoinOrWait))
}
