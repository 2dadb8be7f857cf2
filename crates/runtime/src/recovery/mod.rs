//! Closes what an executor that was killed left open, keeping the work that its agents had done.

pub mod rebuild;

use std::sync::Arc;

use sereno_domain::{Advance, Fact, OpenSession, Owner, Step};
use sereno_protocol::{ErrorCode, Failure, Result, Role, StopReason};

use crate::bench::{Side, snapshot};
use crate::site::Site;
use crate::vault::Vault;
use crate::workshop::Workshop;
use crate::{branch, inbox, pipeline, reading};

pub fn recover(site: &Arc<Site>) -> Result<()> {
    branch::settle(site)?;
    for (session, open) in site.read(|state| state.sessions.clone()) {
        if let Err(failure) = save_work(site, &open) {
            tracing::error!(%failure, %session, "an interrupted session's work was not saved");
        }
        site.record(Fact::SessionEnded { session, agent_failed: false })?;
    }
    if site.read(|state| state.plan.as_ref().is_some_and(|plan| plan.drafting)) {
        let trouble = Failure::new(ErrorCode::Cancelled, "the planner was interrupted")
            .hint("start it again with `sereno redraft`");
        site.record(Fact::DraftingEnded { trouble: Some(trouble) })?;
    }
    if let Some(run) = site.read(|state| state.live_run().cloned()) {
        site.record(Fact::RunEnded {
            reason: run.stop_reason.unwrap_or(StopReason::Interrupted),
            trouble: run.trouble,
        })?;
    }
    inbox::expire(site);
    Ok(())
}

fn save_work(site: &Arc<Site>, session: &OpenSession) -> Result<()> {
    let OpenSession { owner: Owner::Feature(id), role: Some(role), slot: Some(slot) } = session else { return Ok(()) };
    let repo = site.repo()?;
    let worktree = repo.worktree(&site.slot_dir(*slot).join(Side::Work.folder()))?;
    // A session whose step has moved on had its work recorded before the crash.
    match (role, reading::find(site, id)?.1.next) {
        (Role::Tester, Step::Test(_)) => Vault::of(site).shelve(id, &worktree).map(drop),
        (Role::Implementer, Step::Build) => {
            // The implementer's key is wanted only to keep it out of git, and the work matters more.
            let shop = Workshop::open(site, &[*role]).or_else(|_| Workshop::open(site, &[]))?;
            let tree = snapshot(&shop, &worktree)?;
            pipeline::keep(site, &repo, id, &tree)?;
            site.advance(id, Advance::Saved { tree })
        }
        _ => Ok(()),
    }
}
