//! Closes what an executor that was killed left open, keeping the work that its agents had done.

pub mod opening;
pub mod rebuild;

use sereno_domain::{LogEvent, Storable};
use sereno_project::{ProjectHandle, refs};
use sereno_protocol::{Cost, Failure, Result, StopReason};
use sereno_sessions::WorkSession;
use sereno_workspace::disk_full_error;

use crate::heartbeat::last_sign_of_life;
use crate::messages::Interruption;
use crate::run::watchdog;
use crate::unsaved_work::close_work_sessions;

pub fn recover(project: &ProjectHandle) -> Result<()> {
    if project.read(|state| state.live_run().is_some()) {
        project.record_or_only_apply(LogEvent::Outage { from: last_sign_of_life(project) });
    }
    // The repository may be unreachable. Whoever next takes `project.branches` records the move's outcome.
    if let Err(failure) = recover_repository(project) {
        tracing::warn!(%failure, "the repository was not compared with the log");
    }
    for (session, open) in project.read(|state| state.sessions.clone()) {
        if open.role.is_some() {
            // Whatever its last request cost was never reported.
            project.record_or_only_apply(LogEvent::Spent {
                session,
                cost: Cost { partly_unknown: true, ..Cost::default() },
            });
        }
        if WorkSession::of(session, &open).is_none() {
            project.record_or_only_apply(LogEvent::SessionEnded { session, agent_failed: false });
        }
    }
    close_work_sessions(project)?;
    if project.read(|state| state.plan.as_ref().is_some_and(|plan| plan.drafting)) {
        let failure = Failure::from(Interruption::PlannerInterrupted);
        project.record(LogEvent::DraftingEnded { failure: Some(failure).to_stored() })?;
    }
    if let Some(run) = project.read(|state| state.live_run().cloned()) {
        let paused = run.paused.then(|| Failure::from(Interruption::WasPaused));
        let (reason, failure) = match run.stop_reason {
            Some(reason) => (reason, run.failure),
            None => (StopReason::Interrupted, paused.or_else(|| disk_full_error(project))),
        };
        project.record_or_only_apply(LogEvent::RunEnded { reason, failure: failure.to_stored() });
    }
    watchdog::expire_questions(project);
    Ok(())
}

fn recover_repository(project: &ProjectHandle) -> Result<()> {
    sereno_branches::settle(project)?;
    let Ok(work_branch) = project.with_plan(|plan| plan.origin.branch.clone()) else { return Ok(()) };
    let repo = project.repo()?;
    repo.recover()?;
    refs::note_tip(&repo, &work_branch);
    rebuild::adopt_commits(project, &repo)
}
