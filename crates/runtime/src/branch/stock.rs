//! Catching up with what the user has done to either branch, before a decision or a run. The caller holds
//! `site.branches`.

use std::sync::Arc;

use sereno_domain::{Advance, PlanState};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, Failure, FeatureId, Result};
use sereno_repo::Repo;

use super::by_hand::{dropped, note_merged};
use super::links::{Holds, Link, links, missing};
use super::messages::update_messages;
use super::replay::carry;
use super::take_off::{follow_base, take_off};
use crate::pipeline;
use crate::site::Site;
use crate::workshop::{Workshop, work_tip};

pub(super) struct Stock {
    /// A feature's commit was amended or rebased.
    altered: bool,
    /// Accepted features that wait for review again.
    returned: Vec<FeatureId>,
}

/// Puts the work branch, checked as it stands, on the base branch.
pub fn catch_up(site: &Arc<Site>, shop: &Workshop, cancel: &Cancel) -> Result<()> {
    let stock = take_stock(site, Some(shop), cancel)?;
    follow_base(site, Some(shop), cancel)?;
    if stock.altered {
        take_off(site, Some(shop), Vec::new(), cancel)?;
    }
    update_messages(site);
    Ok(())
}

/// Refuses once if the work branch offers anything other than what the user could last see.
pub(super) fn require_as_shown(site: &Arc<Site>) -> Result<()> {
    let Stock { altered, returned } = take_stock(site, None, &site.common.closing)?;
    let origin = site.with_plan(|plan| plan.origin.clone())?;
    let message = if !returned.is_empty() {
        let ids = returned.iter().map(|id| format!("#{id}")).collect::<Vec<_>>().join(", ");
        format!("what you took off {} is back for review: {ids}", origin.base)
    } else if altered {
        take_off(site, None, Vec::new(), &site.common.closing)?;
        format!("commits on {} were changed by hand, and have been checked again", origin.branch)
    } else {
        return Ok(());
    };
    Err(Failure::new(ErrorCode::Stale, message).hint("look at them again"))
}

pub(super) fn take_stock(site: &Arc<Site>, shop: Option<&Workshop>, cancel: &Cancel) -> Result<Stock> {
    let repo = site.repo()?;
    note_merged(site, &repo)?;
    let plan = site.with_plan(PlanState::clone)?;
    let links = links(&repo, &plan, &work_tip(&repo, &plan.origin)?)?;
    if let Some((id, commit)) = missing(&plan, &links).first() {
        let (branch, commit) = (&plan.origin.branch, commit.short());
        return Err(Failure::new(ErrorCode::WrongState, format!("feature {id}'s commit is no longer on {branch}"))
            .hint(format!("put {commit} back there; if you change its files, keep the last lines of its message")));
    }
    let altered: Vec<_> = links.iter().filter(|link| link.is_altered(&plan)).collect();
    altered.iter().try_for_each(|link| keep_amendment(site, &repo, &plan, link))?;
    let returned: Vec<_> = dropped(&repo, &plan)?.into_iter().map(|(id, _)| id).collect();
    if !returned.is_empty() || has_taken_in_base(&repo, &plan, &links)? {
        follow_base(site, shop, cancel)?;
    }
    Ok(Stock { altered: !altered.is_empty(), returned })
}

/// Whether the user has merged their branch into the work branch, or rebased it on theirs. Their commits would
/// otherwise be replayed as the work branch's own.
fn has_taken_in_base(repo: &Repo, plan: &PlanState, links: &[Link]) -> Result<bool> {
    let Some(base) = repo.tip(&plan.origin.base)? else { return Ok(false) };
    for Link { commit, .. } in links.iter().filter(|link| link.holds == Holds::Other) {
        if repo.contains(&base, commit.merged.as_ref().unwrap_or(&commit.id))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds what the user amended to the feature's kept work, from which any rework starts.
fn keep_amendment(site: &Arc<Site>, repo: &Repo, plan: &PlanState, Link { commit, holds }: &Link) -> Result<()> {
    let Holds::Feature(id) = holds else { return Ok(()) };
    let work = plan.tracks.get(id).and_then(|track| track.work.as_ref());
    let (Some(work), Some(landing), parent) = (work, plan.landing(id), commit.parent.as_ref()) else { return Ok(()) };
    let (Ok(before), Ok(after)) = (carry(repo, &repo.show(&landing.commit)?, parent)?, carry(repo, commit, parent)?)
    else {
        return Ok(());
    };
    let merged = repo.merge(&before, &work.tree, &after)?;
    if !merged.conflicts.is_empty() || merged.tree == work.tree {
        return Ok(());
    }
    let (shop, tree) = (Workshop::open(site, &[])?, merged.tree);
    let locked = shop.with_tests(&work.locks.tree, &tree, &shop.test_changes(&work.tree, &tree)?)?;
    [&locked, &tree].into_iter().try_for_each(|tree| pipeline::keep(site, repo, id, tree))?;
    let base = work.base.clone();
    site.advance(id, Advance::Rebased { base, locked, tree, in_tests: Vec::new(), in_code: Vec::new() })
}
