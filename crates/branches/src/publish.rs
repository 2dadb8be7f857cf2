//! Pushing the work branch for a pull request. Only the user's command leads here.

use sereno_domain::{Origin, PlanState, Purpose};
use sereno_project::ProjectHandle;
use sereno_project::refs::work_tip;
use sereno_protocol::{CommitId, Published, Result, Wording};

use crate::commit_messages::update_messages;
use crate::commits::work_commits;
use crate::delivery::{as_delivered, require_passing};
use crate::messages::{BranchError, Summary};
use crate::moves::lock;
use crate::reconcile::reconcile;
use crate::replay::{ReplayedBranch, sign};

/// GitHub refuses a longer text.
const MOST_CHARS: usize = 60_000;

/// What `publish` pushes, once it has passed its checks.
pub struct PreparedPush {
    pub tip: CommitId,
    pub branch: String,
    pub base: String,
    pub title: String,
    pub body: String,
}

pub fn publish(project: &ProjectHandle) -> Result<Published> {
    prepare_push(project)?.push(&project.repo()?)
}

impl PreparedPush {
    pub fn push(self, repo: &sereno_repo::Repo) -> Result<Published> {
        let Self { tip, branch, base, title, body } = self;
        let remote = repo.push(&tip, &branch, &base)?;
        let pull_request = repo.open_pull_request(&branch, &base, &title, &body)?;
        Ok(Published { remote, branch, title, body, pull_request })
    }
}

pub fn prepare_push(project: &ProjectHandle) -> Result<PreparedPush> {
    let repo = project.repo()?;
    let (plan, tip) = {
        let project = &lock(project, &project.app.closing)?;
        reconcile(project, Purpose::Push)?;
        update_messages(project);
        let plan = project.with_plan(PlanState::clone)?;
        let tip = work_tip(&repo, &plan.origin)?;
        (plan, tip)
    };
    if plan.landed().all(|(.., landing)| landing.accepted) {
        return Err(BranchError::NothingToPush.into());
    }
    let commits = work_commits(&repo, &plan, &tip)?;
    let replayed = ReplayedBranch::of(&tip, &commits);
    require_passing(project, plan.merge_base.as_ref(), &commits, &replayed)?;
    let mut replayed = as_delivered(project, &repo, replayed)?;
    sign(&repo, plan.merge_base.as_ref(), &mut replayed)?;

    let offered: Vec<_> = plan.landed().filter(|(.., landing)| !landing.accepted).collect();
    let proven = offered.iter().filter(|(feature, ..)| plan.is_proven(feature)).count();
    let tally = Summary::PullRequest { features: offered.len(), proven }.message();
    let body: String =
        format!("{tally}\n\n{}", project.report(false, Wording::default())?).chars().take(MOST_CHARS).collect();
    let Origin { branch, base, title, .. } = plan.origin;
    let title = sereno_plan::one_line(&title);
    Ok(PreparedPush { tip: replayed.tip.unwrap_or(tip), branch, base, title, body })
}
