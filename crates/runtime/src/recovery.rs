//! Closes what an executor that was killed left open, keeping the work that its agents had done.

use sereno_domain::{Advance, Fact, OpenSession, Owner, Step};
use sereno_protocol::{ErrorCode, Failure, Result, Role, StopReason};

use crate::bench::Side;
use crate::site::Site;
use crate::vault::Vault;
use crate::{branch, inbox, pipeline, reading};

pub fn recover(site: &Site) -> Result<()> {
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

fn save_work(site: &Site, session: &OpenSession) -> Result<()> {
    let OpenSession { owner: Owner::Feature(id), role: Some(role), slot: Some(slot) } = session else { return Ok(()) };
    let repo = site.repo()?;
    let worktree = repo.worktree(&site.slot_dir(*slot).join(Side::Work.folder()))?;
    // A session whose step has moved on had its work recorded before the crash.
    match (role, reading::find(site, id)?.1.next) {
        (Role::Tester, Step::Test(_)) => Vault::of(site).shelve(id, &worktree).map(drop),
        (Role::Implementer, Step::Build) => {
            let tree = worktree.snapshot(&site.common.config()?.grants_for(&site.root).copy)?;
            pipeline::keep(site, &repo, id, &tree)?;
            site.advance(id, Advance::Saved { tree })
        }
        _ => Ok(()),
    }
}
