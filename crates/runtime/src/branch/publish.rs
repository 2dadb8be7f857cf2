//! Pushing the work branch for a pull request. Only the user's command leads here.

use std::sync::Arc;

use sereno_domain::PlanState;
use sereno_protocol::{ErrorCode, Failure, Published, Result};
use sereno_report::count;

use super::delivery::{as_delivered, require_passing};
use super::links::links;
use super::messages::update_messages;
use super::replay::{Chain, sign};
use super::stock::require_as_shown;
use super::take_off::follow_base;
use crate::reading;
use crate::site::Site;
use crate::workshop::work_tip;

/// GitHub refuses a longer text.
const MOST_CHARS: usize = 60_000;

pub fn publish(site: &Arc<Site>) -> Result<Published> {
    let repo = site.repo()?;
    let (plan, tip) = {
        let _branches = super::lock(site, &site.common.closing)?;
        require_as_shown(site)?;
        let (base, anchor) = site.with_plan(|plan| (plan.origin.base.clone(), plan.anchor.clone()))?;
        // A commit that the user has taken off their branch must not reach the remote under the features.
        if let (Some(base), Some(anchor)) = (repo.tip(&base)?, anchor)
            && !repo.contains(&base, &anchor)?
        {
            follow_base(site, None, &site.common.closing)?;
        }
        update_messages(site);
        let plan = site.with_plan(PlanState::clone)?;
        let tip = work_tip(&repo, &plan.origin)?;
        (plan, tip)
    };
    if plan.landed().all(|(.., landing)| landing.accepted) {
        return Err(Failure::new(ErrorCode::WrongState, "the work branch holds no feature that your branch lacks"));
    }
    let links = links(&repo, &plan, &tip)?;
    let chain = Chain::of(&tip, &links);
    require_passing(site, plan.anchor.as_ref(), &links, &chain)?;
    let mut chain = as_delivered(site, &repo, chain)?;
    sign(&repo, plan.anchor.as_ref(), &mut chain)?;

    let offered: Vec<_> = plan.landed().filter(|(.., landing)| !landing.accepted).collect();
    let proven = offered.iter().filter(|(feature, ..)| plan.is_proven(feature)).count();
    let tally = format!("This branch holds {}, {proven} proven.", count(offered.len(), "feature"));
    let body: String = format!("{tally}\n\n{}", reading::report(site, false)?).chars().take(MOST_CHARS).collect();
    let (branch, base, title) = (plan.origin.branch, plan.origin.base, sereno_plan::one_line(&plan.origin.title));
    let remote = repo.push(&chain.tip.unwrap_or(tip), &branch, &base)?;
    let pull_request = repo.open_pull_request(&branch, &base, &title, &body)?;
    Ok(Published { remote, branch, title, body, pull_request })
}
