//! Closes what an executor that was killed left open, keeping the work that its agents had done.

pub mod opening;
pub mod rebuild;
mod session_note;
pub mod unsaved;

use std::sync::Arc;

use sereno_domain::Fact;
use sereno_protocol::{Cost, ErrorCode, Failure, Result, StopReason};

use self::unsaved::{WorkSession, save_waiting_work};
use crate::run::vigil;
use crate::site::Site;
use crate::{branch, inbox};

pub fn recover(site: &Arc<Site>) -> Result<()> {
    // The project's folder may be away. Whoever next takes `site.branches` settles the move.
    if let Err(failure) = recover_repository(site) {
        tracing::warn!(%failure, "the repository was not compared with the log");
    }
    for (session, open) in site.read(|state| state.sessions.clone()) {
        if open.role.is_some() {
            // Whatever its last request cost was never reported.
            site.record_regardless(Fact::Spent { session, cost: Cost { partly_unknown: true, ..Cost::default() } });
        }
        if WorkSession::of(session, &open).is_none() {
            site.record_regardless(Fact::SessionEnded { session, agent_failed: false });
        }
    }
    close_work_sessions(site)?;
    if site.read(|state| state.plan.as_ref().is_some_and(|plan| plan.drafting)) {
        let trouble = Failure::new(ErrorCode::Cancelled, "the planner was interrupted")
            .hint("start it again with `sereno redraft`");
        site.record(Fact::DraftingEnded { trouble: Some(trouble) })?;
    }
    if let Some(run) = site.read(|state| state.live_run().cloned()) {
        let paused = run.paused.then(|| {
            Failure::new(ErrorCode::Cancelled, "it was paused when the executor ended").hint("go on with `sereno run`")
        });
        let (reason, trouble) = match run.stop_reason {
            Some(reason) => (reason, run.trouble),
            None => (StopReason::Interrupted, paused.or_else(|| vigil::disk_trouble(site))),
        };
        site.record_regardless(Fact::RunEnded { reason, trouble });
    }
    inbox::expire(site);
    Ok(())
}

fn recover_repository(site: &Site) -> Result<()> {
    branch::settle(site)?;
    let Ok(work_branch) = site.with_plan(|plan| plan.origin.branch.clone()) else { return Ok(()) };
    let repo = site.repo()?;
    repo.recover()?;
    branch::history::note_tip(&repo, &work_branch);
    rebuild::adopt_commits(site)
}

/// Saves the work of the sessions that are still open. The caller has seen that no run is going.
pub fn rescue_work(site: &Arc<Site>) {
    // What still cannot be saved holds up its own feature, and no other.
    if let Err(failure) = close_work_sessions(site).and_then(|()| save_waiting_work(site, None, None)) {
        tracing::warn!(code = ?failure.code, "an interrupted session's work still waits to be saved");
    }
}

/// Afterwards no job's worktree holds work that is not saved.
fn close_work_sessions(site: &Arc<Site>) -> Result<()> {
    for session in WorkSession::all(site) {
        if session.save_or_move(site, None)? {
            site.record_regardless(Fact::SessionEnded { session: session.id, agent_failed: false });
        }
    }
    Ok(())
}
