//! Saving the work of the sessions that a crash or an error left open.

use sereno_domain::LogEvent;
use sereno_project::ProjectHandle;
use sereno_protocol::Result;
use sereno_sessions::{WorkSession, save_waiting_work};

/// Saves the work of the sessions that are still open. The caller has checked that no run is going.
pub fn rescue_work(project: &ProjectHandle) {
    // What still cannot be saved holds up its own feature, and no other.
    if let Err(failure) = close_work_sessions(project).and_then(|()| save_waiting_work(project, None, None)) {
        tracing::warn!(code = ?failure.code, "an interrupted session's work still waits to be saved");
    }
}

/// Afterwards no job's worktree holds work that is not saved.
pub fn close_work_sessions(project: &ProjectHandle) -> Result<()> {
    for session in WorkSession::all(project) {
        if session.save_or_move(project, None)? {
            project.record_or_only_apply(LogEvent::SessionEnded { session: session.id, agent_failed: false });
        }
    }
    Ok(())
}
