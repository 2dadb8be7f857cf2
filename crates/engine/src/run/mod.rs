//! Starting, pausing and stopping a run.

mod automatic_jobs;
mod baseline;
mod diagnosis;
mod jobs;
mod limits;
pub mod nightly;
mod notes;
mod scheduler;
mod unpriced;
pub mod watchdog;

use std::thread;
use std::time::Duration;

use sereno_domain::{LogEvent, Run, RunWait, Storable, WaitReason};
use sereno_execution::Cancel;
use sereno_pipeline::LandingQueue;
use sereno_project::refs::backup_of;
use sereno_project::{GatesGuard, ProjectHandle, ROLES};
use sereno_protocol::{Failure, Gate, Result, RunLimits, RunNote, RunOptions, Scope, StopReason, Time};
use sereno_sessions::Sessions;
use sereno_workspace::{RunContext, disk_full_error, pruning};

use self::jobs::JobErrors;
use crate::allowed_hosts::revive_features;
use crate::git_warnings::git_warnings;
use crate::messages::{Interruption, RunError};
use crate::unsaved_work::rescue_work;

/// How often `stop` looks again while another command holds the gates.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Starts a run, or resumes a paused or interrupted one. Does nothing if one is running.
pub fn start(project: &ProjectHandle, options: &RunOptions) -> Result<()> {
    let project = &project.lock_gates();
    if let Some(run) = project.read(|state| state.live_run().cloned()) {
        return unpause(project, run).map(drop);
    }
    if !options.only.is_empty() {
        options.only.iter().try_for_each(|id| project.feature(id).map(drop))?;
        if !project.with_plan(|plan| options.only.iter().all(|id| plan.is_task(id)))? {
            require_approval(project, &Scope::Plan)?;
        }
        return start_within(project, options, &Scope::Only { features: options.only.clone() });
    }
    let start = options.start_at.unwrap_or_else(Time::now);
    let earlier = project.read(|state| state.run.clone()).filter(|run| run.can_resume(start));
    let scope = earlier.as_ref().map(|run| run.limits.scope.clone()).unwrap_or_default();
    begin(project, options, &scope, |context| limits::opening(context, options, &scope, earlier))
}

/// Starts a new run of `scope` alone. The caller has checked that the project is idle.
pub fn start_within(project: &GatesGuard, options: &RunOptions, scope: &Scope) -> Result<()> {
    begin(project, options, scope, |context| limits::opening(context, options, scope, None))
}

/// Has `qa` use the product now, in the run that is going or in one that builds only its fixes.
pub fn start_qa(project: &ProjectHandle, options: &RunOptions) -> Result<()> {
    let project = &project.lock_gates();
    match project.read(|state| state.live_run().map(|run| run.stop_reason)) {
        Some(None) => project.record(LogEvent::QaRequested),
        Some(Some(_)) => Err(RunError::RunIsClosing.into()),
        None => {
            if project.with_plan(|plan| plan.agreed_commands().is_none())? {
                require_approval(project, &Scope::Plan)?;
            }
            start_within(
                project,
                &RunOptions { unattended: true, ..options.clone() },
                &Scope::Only { features: vec![] },
            )
        }
    }
}

/// The answer is already recorded, so failing to resume the run is not an error.
pub fn resume_after_answer(project: &ProjectHandle) -> Result<()> {
    let project = &project.lock_gates();
    let Some(run) = project.read(|state| state.run.clone()).filter(|run| run.awaits_answer(Time::now())) else {
        return Ok(());
    };
    // It may still be closing.
    project.wait_for(None, |state| state.live_run().is_none().then_some(()));
    project.use_env_of_run();
    resume(project, &run).or_else(|failure| {
        tracing::info!(%failure, "the run did not go on after an answer");
        Ok(())
    })
}

/// False if the last run cannot be resumed for a retried feature.
pub fn resume_for_retry(project: &ProjectHandle) -> Result<bool> {
    let project = &project.lock_gates();
    let run = project.read(|state| state.run.clone()).filter(|run| run.retry_by() > Some(Time::now()));
    run.map_or(Ok(false), |run| resume(project, &run).map(|()| true))
}

/// Resumes a paused or interrupted run with its limits and what it has spent. Never starts a new one: false instead.
pub fn resume_within_limits(project: &ProjectHandle) -> Result<bool> {
    let project = &project.lock_gates();
    match project.read(|state| state.run.clone()) {
        Some(run) if run.ended.is_none() => unpause(project, run),
        Some(run) if run.can_resume(Time::now()) => resume(project, &run).map(|()| true),
        _ => Ok(false),
    }
}

/// False if the live run is not paused, or is closing.
fn unpause(project: &GatesGuard, run: Run) -> Result<bool> {
    if !run.paused || run.stop_reason.is_some() {
        return Ok(false);
    }
    project.record(LogEvent::RunResumed { limits: run.limits }).map(|()| true)
}

fn resume(project: &GatesGuard, run: &Run) -> Result<()> {
    begin(project, &RunOptions::default(), &run.limits.scope, |context| {
        let sandboxed = run.limits.sandboxed && context.sandboxed;
        Ok(LogEvent::RunResumed { limits: limits::with_ports(context, RunLimits { sandboxed, ..run.limits.clone() }) })
    })
}

fn begin(
    project: &GatesGuard,
    options: &RunOptions,
    scope: &Scope,
    opening: impl FnOnce(&RunContext) -> Result<LogEvent>,
) -> Result<()> {
    require_approval(project, scope)?;
    sereno_workspace::free_space(project);
    disk_full_error(project).map_or(Ok(()), Err)?;
    rescue_work(project);
    let (context, sessions) = open(project)?;
    let opening = opening(&context)?;
    require_not_checked_out(&context)?;
    let warnings = git_warnings(&context)?;
    if matches!(opening, LogEvent::RunStarted { .. }) {
        mark_start(&context)?;
    }
    revive_features(project, &[context.grants.hosts.as_slice(), &context.commands.hosts].concat())?;
    project.keep_env_of_run(&context.machine)?;
    project.record(opening)?;
    tracing::info!(project = %project.id, sandboxed = context.sandboxed, "a run begins");
    for text in warnings {
        if let Err(failure) = notes::add_note(&context, RunNote::warning(text)) {
            tracing::warn!(%failure, "a warning was not recorded");
        }
    }
    unpriced::warn(&context);
    if let Some(until) = options.start_at {
        project.record_or_only_apply(LogEvent::RunWaits {
            wait: Some(RunWait { until, reason: WaitReason::StartsLater }),
        });
    }
    nightly::schedule_next(project);
    pruning::in_background(&project.app);
    project.launch(move |project, stop| {
        let _settings = project.app.webhooks.keep_settings(&context.config);
        let (reason, failure) = carry_out(project, (context, sessions), stop);
        sereno_workspace::free_space(project);
        tracing::info!(project = %project.id, ?reason, failure = ?failure.as_ref().map(|it| it.code), "a run ends");
        project.record_or_only_apply(LogEvent::RunEnded { reason, failure: failure.to_stored() });
    });
    Ok(())
}

/// A context's commands are fixed, so the run gets a new one when it is to try another `setup`.
fn carry_out(
    project: &ProjectHandle,
    mut opened: (RunContext, Sessions),
    stop: &Cancel,
) -> (StopReason, Option<Failure>) {
    let queue = LandingQueue::default();
    let errors = JobErrors::default();
    loop {
        let (context, sessions) = &opened;
        let over = Cancel::new();
        let ending = thread::scope(|scope| {
            scope.spawn(|| watchdog::keep(context, sessions, &over));
            let ending = thread::scope(|jobs| scheduler::make_moves(context, sessions, jobs, &queue, &errors, stop));
            over.cancel();
            ending
        });
        if let Some(ending) = ending {
            return ending;
        }
        // Another client may have spoken since the run began.
        project.use_env_of_run();
        match open(project) {
            Ok(again) => opened = again,
            Err(failure) => return (StopReason::Interrupted, Some(failure)),
        }
    }
}

fn open(project: &ProjectHandle) -> Result<(RunContext, Sessions)> {
    let context = RunContext::open(project)?;
    let sessions = Sessions::open(&context, &ROLES)?;
    Ok((context, sessions))
}

fn require_not_checked_out(context: &RunContext) -> Result<()> {
    if !context.repo.is_checked_out(&context.origin.branch)? {
        return Ok(());
    }
    Err(RunError::WorkBranchCheckedOut { branch: &context.origin.branch, base: &context.origin.base }.into())
}

/// A task uses what was last approved, even if a newer draft is waiting at a gate.
fn require_approval(project: &GatesGuard, scope: &Scope) -> Result<()> {
    let of_plan = *scope == Scope::Plan;
    if of_plan {
        sereno_planning::load_edits(project)?;
    }
    let Some(gate) = project.with_plan(|plan| {
        plan.gate().filter(|_| of_plan && !plan.only_awaits_trial()).or(plan.drafting.then_some(Gate::Plan))
    })?
    else {
        return Ok(());
    };
    Err(RunError::GateNotApproved { gate, gate_name: &gate.to_string() }.into())
}

/// Points `sereno-backup/NAME` at the work branch as it is. Where it pointed before stays reachable.
fn mark_start(context: &RunContext) -> Result<()> {
    let backup = backup_of(&context.origin.branch);
    let from = context.repo.tip(&backup)?;
    let to = context.tip()?;
    if from.as_ref() == Some(&to) { Ok(()) } else { context.repo.move_branch(&backup, from.as_ref(), &to) }
}

pub fn pause(project: &ProjectHandle) -> Result<()> {
    project.decide(|state| match state.live_run() {
        Some(_) => Ok(Some(LogEvent::RunPaused)),
        None => Err(RunError::NoRun.into()),
    })?;
    project.interrupt();
    Ok(())
}

/// Does nothing if the wait has just ended by itself.
pub fn end_wait(project: &ProjectHandle) -> Result<()> {
    project.decide(|state| {
        let run = state.live_run().ok_or(RunError::NoRun)?;
        Ok(run.wait.as_ref().is_some_and(RunWait::can_end).then_some(LogEvent::RunWaits { wait: None }))
    })
}

/// Stops the run or the planner, and returns once its work is saved.
pub fn stop(project: &ProjectHandle, reason: StopReason) {
    loop {
        // The lock's holder may wait minutes for an `accept`, so do not block. It may also start a run, so loop.
        let gates = project.try_lock_gates(POLL_INTERVAL);
        if reason == StopReason::Stopped && project.read(|state| state.schedule.is_some()) {
            project.record_or_only_apply(LogEvent::Scheduled { schedule: None });
        }
        if let Some(paused) = project.read(|state| state.live_run().map(|run| run.paused)) {
            // Without a failure, an interrupted run goes on by itself after a reboot.
            let failure = (paused && reason == StopReason::Interrupted).then(|| Failure::from(Interruption::WasPaused));
            project.record_or_only_apply(LogEvent::RunClosing { reason, failure: failure.to_stored() });
        }
        project.stop_task();
        if gates.is_some() || !project.is_busy() {
            return;
        }
    }
}

fn close(project: &ProjectHandle, reason: StopReason, failure: Option<Failure>) {
    project.record_or_only_apply(LogEvent::RunClosing { reason, failure: failure.to_stored() });
    project.interrupt();
}
