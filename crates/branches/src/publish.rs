//! Pushing the work branch for a pull request. Only the user's command leads here.

use sereno_domain::PlanState;
use sereno_project::ProjectHandle;
use sereno_project::refs::work_tip;
use sereno_protocol::{ErrorCode, Failure, Language, Published, Result};
use sereno_report::count;

use crate::delivery::{as_delivered, require_passing};
use crate::drop_features::follow_base;
use crate::links::links;
use crate::messages::update_messages;
use crate::moves;
use crate::reconcile::require_as_shown;
use crate::replay::{ReplayedBranch, sign};

/// GitHub refuses a longer text.
const MOST_CHARS: usize = 60_000;

pub fn publish(project: &ProjectHandle) -> Result<Published> {
    let repo = project.repo()?;
    let (plan, tip) = {
        let _branches = moves::lock(project, &project.app.closing)?;
        require_as_shown(project)?;
        let (base, merge_base) = project.with_plan(|plan| (plan.origin.base.clone(), plan.merge_base.clone()))?;
        // A commit that the user has removed from their branch must not be pushed as an ancestor of the features.
        if let (Some(base), Some(merge_base)) = (repo.tip(&base)?, merge_base)
            && !repo.contains(&base, &merge_base)?
        {
            follow_base(project, None, &project.app.closing)?;
        }
        update_messages(project);
        let plan = project.with_plan(PlanState::clone)?;
        let tip = work_tip(&repo, &plan.origin)?;
        (plan, tip)
    };
    if plan.landed().all(|(.., landing)| landing.accepted) {
        return Err(Failure::new(ErrorCode::WrongState, "the work branch holds no feature that your branch lacks"));
    }
    let links = links(&repo, &plan, &tip)?;
    let replayed = ReplayedBranch::of(&tip, &links);
    require_passing(project, plan.merge_base.as_ref(), &links, &replayed)?;
    let mut replayed = as_delivered(project, &repo, replayed)?;
    sign(&repo, plan.merge_base.as_ref(), &mut replayed)?;

    let offered: Vec<_> = plan.landed().filter(|(.., landing)| !landing.accepted).collect();
    let proven = offered.iter().filter(|(feature, ..)| plan.is_proven(feature)).count();
    let tally = format!("This branch holds {}, {proven} proven.", count(offered.len(), "feature"));
    let body: String =
        format!("{tally}\n\n{}", project.report(false, Language::English)?).chars().take(MOST_CHARS).collect();
    let (branch, base, title) = (plan.origin.branch, plan.origin.base, sereno_plan::one_line(&plan.origin.title));
    let remote = repo.push(&replayed.tip.unwrap_or(tip), &branch, &base)?;
    let pull_request = repo.open_pull_request(&branch, &base, &title, &body)?;
    Ok(Published { remote, branch, title, body, pull_request })
}
