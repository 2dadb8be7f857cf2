//! Carries out each move that the domain chooses, until it says stop.

use std::thread;

use sereno_branches::examples;
use sereno_domain::{FeatureEvent, LogEvent, Move, PlanState, Run, Storable};
use sereno_execution::Cancel;
use sereno_pipeline::LandingQueue;
use sereno_project::{ProjectHandle, catch_panic};
use sereno_protocol::{ErrorCode, Failure, StopReason};
use sereno_sessions::Sessions;
use sereno_workspace::RunContext;

use super::diagnosis::{self, Diagnosis};
use super::jobs::{JobErrors, run_job};
use super::{baseline, close, notes, watchdog};
use crate::messages::RunError;
use crate::qa;

/// None if the run is to go on with another `setup`.
pub fn make_moves<'a>(
    context: &'a RunContext,
    sessions: &'a Sessions,
    jobs: &'a thread::Scope<'a, '_>,
    queue: &'a LandingQueue,
    errors: &'a JobErrors,
    stop: &Cancel,
) -> Option<(StopReason, Option<Failure>)> {
    let project = &context.project;
    let on_trial = || project.with_plan(|plan| plan.commands_on_trial().cloned()).ok().flatten();
    let first_on_trial = on_trial();
    let mut prepared = false;
    let mut has_tried_runner = false;
    let mut checks_branch = true;
    let mut has_retried = false;
    loop {
        let (next, closed) = project.wait_for(None, |state| {
            let closed = state.run.as_ref().and_then(|run| Some((run.stop_reason?, run.failure.clone())));
            Some((errors.next_move(state), closed)).filter(|(next, _)| *next != Move::Wait)
        });
        if on_trial() != first_on_trial {
            return None;
        }
        let cancel_scope = project.cancel_scope();
        let made = catch_panic(|| match (next.clone(), &closed) {
            (
                Move::Stop(_) | Move::Start(_) | Move::Iterate | Move::RunExample(_) | Move::Qa | Move::CheckBranch,
                None,
            ) if !prepared => baseline::prepare(context, &cancel_scope).map(|()| prepared = true),
            (Move::Start(_) | Move::Stop(_), None)
                if !has_tried_runner && project.with_plan(PlanState::has_foundation)? =>
            {
                notes::note_runner(context, &cancel_scope).map(|()| has_tried_runner = true)
            }
            (Move::Start(id), _) => {
                let cancel = cancel_scope.child_token();
                project.begin_job(&id, cancel.clone());
                project.advance(&id, FeatureEvent::JobStarted)?;
                jobs.spawn(move || run_job(context, sessions, queue, &id, &cancel, errors));
                Ok(())
            }
            (Move::Iterate, _) => project.record(LogEvent::IterationStarted),
            (Move::RunExample(id), _) => examples::run(context, id, &cancel_scope),
            (Move::Qa, _) if checks_branch && !stop.is_cancelled() => qa::use_product(context, sessions, &cancel_scope),
            (Move::CheckBranch, _) if checks_branch && !stop.is_cancelled() => {
                sereno_branches::final_check(context, &cancel_scope)
            }
            _ => Ok(()),
        });
        match (made, next, closed) {
            (Ok(()), Move::Stop(_), Some(closed)) => return Some(closed),
            (Ok(()), Move::Qa | Move::CheckBranch, Some(closed)) if !checks_branch || stop.is_cancelled() => {
                return Some(closed);
            }
            (Ok(()), Move::Stop(reason), None) => conclude(project, reason, errors),
            (Ok(()), ..) => has_retried = false,
            (Err(_), ..) if watchdog::stop_if_full(project) => checks_branch = false,
            (Err(Failure { code: ErrorCode::Cancelled, .. }), ..) => {}
            (Err(failure @ Failure { code: ErrorCode::CheckFailed, .. }), ..) => {
                checks_branch = false;
                close(project, StopReason::Baseline, Some(failure));
            }
            (Err(failure), _, closed) => match diagnosis::diagnose(context, &failure, &cancel_scope) {
                Ok(Diagnosis::Passed) => {}
                Ok(Diagnosis::NothingWrong) if !std::mem::replace(&mut has_retried, true) => {}
                Ok(Diagnosis::NothingWrong) => {
                    checks_branch = false;
                    close(project, StopReason::Interrupted, Some(context.redact_failure(&failure)));
                }
                Err(_) => checks_branch &= closed.is_none(),
            },
        }
    }
}

/// Closes the run only if `reason` still applies, so that an answer arriving just now is not missed.
fn conclude(project: &ProjectHandle, reason: StopReason, errors: &JobErrors) {
    let closed = project.decide(|state| {
        let in_a_row = reason == StopReason::Blocked && state.run.as_ref().is_some_and(Run::keeps_blocking);
        let failure = in_a_row.then(|| Failure::from(RunError::KeepsBlocking { blocked: Run::MOST_BLOCKED_IN_A_ROW }));
        let closing = match errors.cause().filter(|_| reason == StopReason::Blocked) {
            Some(cause) => LogEvent::RunClosing { reason: StopReason::Interrupted, failure: Some(cause).to_stored() },
            None => LogEvent::RunClosing { reason, failure: failure.to_stored() },
        };
        Ok((errors.next_move(state) == Move::Stop(reason)).then_some(closing))
    });
    if closed.is_err() {
        close(project, reason, None);
    }
}
