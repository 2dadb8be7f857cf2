//! Rewriting the work branch: without some features, or on the user's newer commits.

use std::collections::BTreeSet;
use std::sync::Arc;

use sereno_domain::{Fact, Intent, PlanState, Removal, Rewrite};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, Failure, FeatureId, Oid, Result};

use super::amended::note_amendments;
use super::by_hand::{dropped, note_merged};
use super::links::{Holds, Link, features, has_copy, links, not_on};
use super::messages::update_messages;
use super::replay::{Chain, replay};
use super::stock::take_stock;
use super::{files, move_work_branch};
use crate::planning::committed;
use crate::reading;
use crate::run::sweep::Examiner;
use crate::site::Site;
use crate::workshop::{Workshop, work_tip};

/// Takes a feature off on the user's word.
pub fn withdraw(site: &Arc<Site>, id: &FeatureId, removal: Removal) -> Result<Vec<FeatureId>> {
    let _branches = super::lock(site, &site.common.closing)?;
    require_on_work_branch(site, id)?;
    take_off(site, None, vec![(id.clone(), removal)], &site.common.closing)
}

pub fn rewind(site: &Arc<Site>, before: &FeatureId) -> Result<Vec<FeatureId>> {
    let (repo, _branches) = (site.repo()?, super::lock(site, &site.common.closing)?);
    require_on_work_branch(site, before)?;
    let plan = site.with_plan(PlanState::clone)?;
    let later = features(&links(&repo, &plan, &work_tip(&repo, &plan.origin)?)?)
        .skip_while(|id| id != before)
        .collect::<Vec<_>>();
    take_off(site, None, later.into_iter().map(|id| (id, Removal::Rewound)).collect(), &site.common.closing)
}

pub fn undo(site: &Site) -> Result<Vec<FeatureId>> {
    let (repo, _gates, _branches) = (site.repo()?, site.gates.lock(), super::lock(site, &site.common.closing)?);
    if site.is_busy() {
        return Err(Failure::new(ErrorCode::WrongState, "a run is going").hint("stop it first"));
    }
    let before = site.with_plan(PlanState::clone)?;
    let to = before.undo_tip().cloned().ok_or_else(|| {
        Failure::new(ErrorCode::WrongState, "there is no reject or rewind to undo, or the branch has moved on since")
    })?;
    let (origin, tip) = (&before.origin, work_tip(&repo, &before.origin)?);
    let restored = repo.log(&to, before.anchor.as_ref(), usize::MAX)?;
    for link in links(&repo, &before, &tip)? {
        let is_by_hand = link.holds == Holds::Other || link.is_altered(&before);
        if is_by_hand && !has_copy(&repo, &origin.folder, &link.commit, &restored)? {
            let (id, branch) = (link.commit.id.short(), &origin.branch);
            return Err(Failure::new(
                ErrorCode::WrongState,
                format!("undoing would drop your commit {id} on {branch}"),
            )
            .hint(format!("move that commit from {branch} to a branch of your own")));
        }
    }
    move_work_branch(site, &repo, Some(&tip), Intent { branch: origin.branch.clone(), to, then: vec![Fact::Undone] })?;
    update_messages(site);
    site.with_plan(|plan| {
        plan.landed().map(|(feature, ..)| feature.id.clone()).filter(|id| before.landing(id).is_none()).collect()
    })
}

/// Takes features off with their dependants, and returns all that left. The caller holds `site.branches`.
pub fn take_off(
    site: &Arc<Site>,
    shop: Option<&Workshop>,
    removals: Vec<(FeatureId, Removal)>,
    cancel: &Cancel,
) -> Result<Vec<FeatureId>> {
    rewrite(site, shop, site.with_plan(|plan| plan.anchor.clone())?, removals, cancel)
}

/// Puts the work branch on the base branch as it is now. The caller holds `site.branches`.
pub fn follow_base(site: &Arc<Site>, shop: Option<&Workshop>, cancel: &Cancel) -> Result<()> {
    let repo = site.repo()?;
    committed::require_approved(site, &repo)?;
    note_merged(site, &repo)?;
    let (base, anchor) = site.with_plan(|plan| (plan.origin.base.clone(), plan.anchor.clone()))?;
    match repo.tip(&base)? {
        Some(onto) if Some(&onto) != anchor.as_ref() => rewrite(site, shop, Some(onto), Vec::new(), cancel).map(drop),
        _ => Ok(()),
    }
}

fn rewrite(
    site: &Arc<Site>,
    shop: Option<&Workshop>,
    onto: Option<Oid>,
    mut taken_off: Vec<(FeatureId, Removal)>,
    cancel: &Cancel,
) -> Result<Vec<FeatureId>> {
    let (repo, before) = (site.repo()?, site.with_plan(PlanState::clone)?);
    let tip = work_tip(&repo, &before.origin)?;
    let mut links = links(&repo, &before, &tip)?;
    note_amendments(site, &repo, &before, &links)?;
    let mut plan = site.with_plan(PlanState::clone)?;
    if let Some(onto) = &onto {
        links = not_on(&repo, &plan, onto, links)?;
    }
    let (mut start, commits) = (onto.clone(), if onto == plan.anchor { Vec::new() } else { dropped(&repo, &plan)? });
    if !commits.is_empty() {
        // They come back for review, and the user's own dropped commits do not.
        let link = |(id, commit): &(FeatureId, Oid)| {
            Ok(Link { commit: repo.show(commit)?, holds: Holds::Feature(id.clone()) })
        };
        links.splice(..0, commits.iter().map(link).collect::<Result<Vec<_>>>()?);
        let rewrite = Rewrite { onto: plan.anchor.clone(), commits, ..Rewrite::default() };
        plan = site.plan_after(&[Fact::Rewritten { rewrite }])?;
        start = Some(files::commit_plan(&repo, &plan, onto.as_ref(), &files::done(&plan, |landing| landing.accepted))?);
    }
    let without = plan.with_dependants(taken_off.iter().map(|(id, _)| id.clone()));
    let mut chain = replay(&repo, &plan, start.as_ref(), &links, &without)?;
    if chain.unchecked {
        let own = shop.is_none().then(|| Workshop::open(site, &[])).transpose()?;
        if let Some(shop) = shop.or(own.as_ref()) {
            chain = sift(&Examiner::open(shop, cancel)?, &plan, start.as_ref(), &links, chain)?;
        }
    }

    let by_user = taken_off.iter().any(|(_, removal)| matches!(removal, Removal::Rejected { .. } | Removal::Rewound));
    let left: Vec<_> = features(&links).filter(|id| !chain.commits.iter().any(|(kept, _)| kept == id)).collect();
    let displaced = left.iter().filter(|id| !taken_off.iter().any(|(named, _)| named == *id));
    taken_off.extend(displaced.map(|id| (id.clone(), Removal::Displaced)).collect::<Vec<_>>());
    let rewrite = Rewrite { onto, commits: chain.commits, taken_off, undo_to: by_user.then(|| tip.clone()) };
    let intent = Intent {
        branch: plan.origin.branch,
        to: chain.tip.unwrap_or(tip.clone()),
        then: vec![Fact::Rewritten { rewrite }],
    };
    move_work_branch(site, &repo, Some(&tip), intent)?;
    update_messages(site);
    Ok(left)
}

/// Leaves out, one by one, the features at which a replayed chain begins to fail its checks.
fn sift(examiner: &Examiner, plan: &PlanState, onto: Option<&Oid>, links: &[Link], mut chain: Chain) -> Result<Chain> {
    // These fail before any feature, so no feature leaves for them. They are not recorded as passed, and so `accept`
    // and `push` refuse while they fail.
    let mut blameless = Vec::new();
    while let Some(fault) = examiner.first_fault(&chain, &blameless)? {
        let Some(culprit) = examiner.culprit(&chain, &fault)? else {
            blameless.push(fault.outcome.command);
            continue;
        };
        let mut without: BTreeSet<_> =
            features(links).filter(|id| !chain.commits.iter().any(|(kept, _)| kept == id)).collect();
        without.extend(plan.with_dependants([culprit]));
        chain = replay(examiner.repo(), plan, onto, links, &without)?;
    }
    Ok(chain)
}

fn require_on_work_branch(site: &Arc<Site>, id: &FeatureId) -> Result<()> {
    take_stock(site, None, &site.common.closing)?;
    match reading::find(site, id)?.1.landing {
        Some(landing) if landing.accepted => {
            Err(Failure::new(ErrorCode::WrongState, format!("feature {id} is already on your branch"))
                .hint(format!("take it back there with `git revert {}`, and try again", landing.commit.short())))
        }
        Some(_) => Ok(()),
        None => Err(Failure::new(ErrorCode::WrongState, format!("feature {id} is not on the work branch"))),
    }
}
