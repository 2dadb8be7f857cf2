//! A run: starting and stopping it, and carrying out each move that the domain chooses until it says stop.

mod baseline;
mod jobs;
mod limits;
pub mod nightly;
mod trouble;
pub mod watchdog;

use std::thread;
use std::time::Duration;

use sereno_branches::examples;
use sereno_domain::{FeatureEvent, LogEvent, Move, Run, RunWait, Storable, WaitReason};
use sereno_execution::Cancel;
use sereno_project::{ProjectHandle, ROLES, catch_panic};
use sereno_protocol::{ErrorCode, Failure, Gate, Result, RunOptions, Scope, StopReason, Time};
use sereno_sessions::Sessions;
use sereno_workspace::{RunContext, disk_full_error, pruning};

use self::jobs::{JobErrors, run_job};
use self::trouble::Finding;
use crate::unsaved_work::rescue_work;

/// How often `stop` looks again while another command holds `project.gates`.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Starts a run, or resumes a paused or interrupted one. Does nothing if one is running.
pub fn start(project: &ProjectHandle, options: &RunOptions) -> Result<()> {
    let _gates = project.lock_gates();
    if let Some(run) = project.read(|state| state.live_run().cloned()) {
        let resumed = run.paused && run.stop_reason.is_none();
        return if resumed { project.record(LogEvent::RunResumed { limits: run.limits }) } else { Ok(()) };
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

/// Starts a new run of `scope` alone. The caller holds `project.gates`, and has checked that the project is idle.
pub fn start_within(project: &ProjectHandle, options: &RunOptions, scope: &Scope) -> Result<()> {
    begin(project, options, scope, |context| limits::opening(context, options, scope, None))
}

/// The answer is already recorded, so failing to resume the run is not an error.
pub fn resume_after_answer(project: &ProjectHandle) -> Result<()> {
    let _gates = project.lock_gates();
    let Some(run) = project.read(|state| state.run.clone()).filter(|run| run.awaits_answer(Time::now())) else {
        return Ok(());
    };
    // It may still be closing.
    project.wait_for(None, |state| state.live_run().is_none().then_some(()));
    begin(project, &RunOptions::default(), &run.limits.scope, |_| {
        Ok(LogEvent::RunResumed { limits: run.limits.clone() })
    })
    .or_else(|failure| {
        tracing::info!(%failure, "the run did not go on after an answer");
        Ok(())
    })
}

/// The caller holds `project.gates`.
fn begin(
    project: &ProjectHandle,
    options: &RunOptions,
    scope: &Scope,
    opening: impl FnOnce(&RunContext) -> Result<LogEvent>,
) -> Result<()> {
    require_approval(project, scope)?;
    sereno_workspace::free_space(project);
    disk_full_error(project).map_or(Ok(()), Err)?;
    rescue_work(project);
    let context = RunContext::open(project)?;
    let sessions = Sessions::open(&context, &ROLES)?;
    let opening = opening(&context)?;
    require_not_checked_out(&context)?;
    if matches!(opening, LogEvent::RunStarted { .. }) {
        mark_start(&context)?;
    }
    project.record(opening)?;
    tracing::info!(project = %project.id, sandboxed = context.sandboxed, "a run begins");
    if let Some(until) = options.start_at {
        project.record_even_unstored(LogEvent::RunWaits {
            wait: Some(RunWait { until, reason: WaitReason::StartsLater }),
        });
    }
    nightly::schedule_next(project);
    pruning::in_background(&project.app);
    project.launch(move |project, stop| {
        let _settings = project.app.webhooks.keep_settings(&context.config);
        let (over, errors) = (Cancel::new(), JobErrors::default());
        thread::scope(|scope| {
            scope.spawn(|| watchdog::keep(&context, &sessions, &over));
            let (reason, trouble) = thread::scope(|jobs| make_moves(&context, &sessions, jobs, &errors, stop));
            over.cancel();
            sereno_workspace::free_space(project);
            tracing::info!(project = %project.id, ?reason, trouble = ?trouble.as_ref().map(|it| it.code), "a run ends");
            project.record_even_unstored(LogEvent::RunEnded { reason, failure: trouble.to_stored() });
        });
    });
    Ok(())
}

fn require_not_checked_out(context: &RunContext) -> Result<()> {
    if !context.repo.is_checked_out(&context.origin.branch)? {
        return Ok(());
    }
    let message =
        format!("the work branch {} is checked out, and a run would change your files", context.origin.branch);
    Err(Failure::new(ErrorCode::Conflict, message).hint(format!("go back with `git switch {}`", context.origin.base)))
}

/// A task uses what was last approved, even if a newer draft is waiting at a gate.
fn require_approval(project: &ProjectHandle, scope: &Scope) -> Result<()> {
    let of_plan = *scope == Scope::Plan;
    if of_plan {
        sereno_planning::take_in_edits(project)?;
    }
    let Some(gate) =
        project.with_plan(|plan| plan.gate().filter(|_| of_plan).or(plan.drafting.then_some(Gate::Plan)))?
    else {
        return Ok(());
    };
    Err(Failure::new(ErrorCode::WrongState, format!("the {gate} is not approved yet"))
        .hint(format!("read it with `sereno show {gate}`, then `sereno approve {gate}`")))
}

/// Points `sereno-backup/NAME` at the work branch as it is. Where it pointed before stays reachable.
fn mark_start(context: &RunContext) -> Result<()> {
    let backup = context.origin.branch.replacen("sereno/", "sereno-backup/", 1);
    let (from, to) = (context.repo.tip(&backup)?, context.tip()?);
    if from.as_ref() == Some(&to) { Ok(()) } else { context.repo.move_branch(&backup, from.as_ref(), &to) }
}

pub fn pause(project: &ProjectHandle) -> Result<()> {
    project.decide(|state| match state.live_run() {
        Some(_) => Ok(Some(LogEvent::RunPaused)),
        None => Err(Failure::new(ErrorCode::WrongState, "no run is going")),
    })?;
    project.interrupt();
    Ok(())
}

/// Stops the run or the planner, and returns once its work is saved.
pub fn stop(project: &ProjectHandle, reason: StopReason) {
    loop {
        // The lock's holder may wait minutes for an `accept`, so do not block. It may also start a run, so loop.
        let gates = project.try_lock_gates(POLL_INTERVAL);
        if reason == StopReason::Stopped && project.read(|state| state.schedule.is_some()) {
            project.record_even_unstored(LogEvent::Scheduled { schedule: None });
        }
        if project.read(|state| state.live_run().is_some()) {
            project.record_even_unstored(LogEvent::RunClosing { reason, failure: None });
        }
        project.stop_task();
        if gates.is_some() || !project.is_busy() {
            return;
        }
    }
}

fn make_moves<'a>(
    context: &'a RunContext,
    sessions: &'a Sessions,
    jobs: &'a thread::Scope<'a, '_>,
    errors: &'a JobErrors,
    stop: &Cancel,
) -> (StopReason, Option<Failure>) {
    let (project, mut prepared, mut sweeps, mut has_retried) = (&context.project, false, true, false);
    loop {
        let (next, closed) = project.wait_for(None, |state| {
            let closed = state.run.as_ref().and_then(|run| Some((run.stop_reason?, run.failure.clone())));
            Some((errors.next_move(state), closed)).filter(|(next, _)| *next != Move::Wait)
        });
        let cancel_scope = project.cancel_scope();
        let made = catch_panic(|| match (next.clone(), &closed) {
            (Move::Stop(_) | Move::Start(_) | Move::Iterate | Move::RunExample(_) | Move::CheckBranch, None)
                if !prepared =>
            {
                baseline::prepare(context, &cancel_scope).map(|()| prepared = true)
            }
            (Move::Start(id), _) => {
                let cancel = cancel_scope.child_token();
                project.begin_job(&id, cancel.clone());
                project.advance(&id, FeatureEvent::JobStarted)?;
                jobs.spawn(move || run_job(context, sessions, &id, &cancel, errors));
                Ok(())
            }
            (Move::Iterate, _) => project.record(LogEvent::IterationStarted),
            (Move::RunExample(id), _) => examples::run(context, id, &cancel_scope),
            (Move::CheckBranch, _) if sweeps && !stop.is_cancelled() => {
                sereno_branches::final_check(context, &cancel_scope)
            }
            _ => Ok(()),
        });
        match (made, next, closed) {
            (Ok(()), Move::Stop(_), Some(closed)) => return closed,
            (Ok(()), Move::CheckBranch, Some(closed)) if !sweeps || stop.is_cancelled() => return closed,
            (Ok(()), Move::Stop(reason), None) => conclude(project, reason, errors),
            (Ok(()), ..) => has_retried = false,
            (Err(_), ..) if watchdog::stop_if_full(project) => sweeps = false,
            (Err(Failure { code: ErrorCode::Cancelled, .. }), ..) => {}
            (Err(failure @ Failure { code: ErrorCode::CheckFailed, .. }), ..) => {
                sweeps = false;
                close(project, StopReason::Baseline, Some(failure));
            }
            (Err(failure), _, closed) => match trouble::diagnose(context, &failure, &cancel_scope) {
                Ok(Finding::Passed) => {}
                Ok(Finding::NothingWrong) if !std::mem::replace(&mut has_retried, true) => {}
                Ok(Finding::NothingWrong) => {
                    sweeps = false;
                    close(project, StopReason::Interrupted, Some(context.redact_failure(&failure)));
                }
                Err(_) => sweeps &= closed.is_none(),
            },
        }
    }
}

/// Closes the run only if `reason` still applies, so that an answer arriving just now is not missed.
fn conclude(project: &ProjectHandle, reason: StopReason, errors: &JobErrors) {
    let closed = project.decide(|state| {
        let in_a_row = reason == StopReason::Blocked && state.run.as_ref().is_some_and(Run::keeps_blocking);
        let trouble = in_a_row.then(|| {
            Failure::new(
                ErrorCode::WrongState,
                format!("{} features in a row were blocked", Run::MOST_BLOCKED_IN_A_ROW),
            )
            .hint("look for a cause that they share with `sereno log ID`; `sereno run` goes on with the others")
        });
        let closing = match errors.cause().filter(|_| reason == StopReason::Blocked) {
            Some(cause) => LogEvent::RunClosing { reason: StopReason::Interrupted, failure: Some(cause).to_stored() },
            None => LogEvent::RunClosing { reason, failure: trouble.to_stored() },
        };
        Ok((errors.next_move(state) == Move::Stop(reason)).then_some(closing))
    });
    if closed.is_err() {
        close(project, reason, None);
    }
}

fn close(project: &ProjectHandle, reason: StopReason, trouble: Option<Failure>) {
    project.record_even_unstored(LogEvent::RunClosing { reason, failure: trouble.to_stored() });
    project.interrupt();
}
