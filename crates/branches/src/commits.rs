//! Reads a work branch and classifies each of its commits.

use std::collections::BTreeSet;

use sereno_domain::PlanState;
use sereno_project::plan_files::SEARCHED_COMMITS;
use sereno_protocol::{CommitId, FeatureId, Result};
use sereno_repo::{Commit, Repo};
use sereno_report::{FEATURE_TRAILER, PLAN_TRAILER};

use crate::compare::{has_copy, is_same_change};

/// One commit of a work branch.
#[derive(Clone)]
pub struct BranchCommit {
    pub commit: Commit,
    pub kind: CommitKind,
}

impl BranchCommit {
    /// Whether the user has amended or rebased a feature's commit.
    pub fn is_altered(&self, plan: &PlanState) -> bool {
        matches!(&self.kind, CommitKind::Feature(id) if plan.landing(id).is_some_and(|own| own.commit != self.commit.id))
    }
}

#[derive(Clone, PartialEq)]
pub enum CommitKind {
    Plan,
    Feature(FeatureId),
    /// A feature that is also on the user's branch. The work branch has not been replayed on that yet.
    Accepted(FeatureId),
    /// The user committed it to the work branch themselves, or amended it there after accepting it.
    Other,
}

impl CommitKind {
    /// The feature that it holds, accepted or not.
    pub(crate) fn feature(&self) -> Option<&FeatureId> {
        match self {
            Self::Feature(id) | Self::Accepted(id) => Some(id),
            Self::Plan | Self::Other => None,
        }
    }
}

/// The feature of this plan that a commit's trailers name.
pub(crate) fn feature_of(plan: &PlanState, commit: &Commit) -> Option<FeatureId> {
    commit.trailer(FEATURE_TRAILER).filter(|_| is_of_plan(plan, commit)).map(FeatureId::from)
}

pub(crate) fn is_of_plan(plan: &PlanState, commit: &Commit) -> bool {
    commit.trailer(PLAN_TRAILER) == Some(&plan.origin.folder)
}

/// The work branch's own commits, oldest first.
pub fn work_commits(repo: &Repo, plan: &PlanState, tip: &CommitId) -> Result<Vec<BranchCommit>> {
    branch_commits_since(repo, plan, plan.merge_base.as_ref(), tip)
}

/// As `work_commits`, for commits that were replayed on `start`.
pub(crate) fn branch_commits_since(
    repo: &Repo,
    plan: &PlanState,
    start: Option<&CommitId>,
    tip: &CommitId,
) -> Result<Vec<BranchCommit>> {
    let mut commits = Vec::new();
    for commit in repo.log(tip, start, usize::MAX)?.into_iter().rev() {
        let kind = match feature_of(plan, &commit) {
            Some(id) => match plan.landing(&id).filter(|landing| landing.accepted) {
                Some(own) if is_same_change(repo, plan, &commit.id, &own.commit)? => CommitKind::Accepted(id),
                Some(_) => CommitKind::Other,
                None => CommitKind::Feature(id),
            },
            None if is_of_plan(plan, &commit) => CommitKind::Plan,
            None => CommitKind::Other,
        };
        commits.push(BranchCommit { commit, kind });
    }
    // A reworded commit may have lost its trailers, so match it by its change.
    let held: BTreeSet<_> = features(&commits).collect();
    for (feature, _, landing) in plan.landed().filter(|(it, _, landing)| !landing.accepted && !held.contains(&it.id)) {
        for entry in commits.iter_mut().filter(|entry| entry.kind == CommitKind::Other) {
            if is_same_change(repo, plan, &landing.commit, &entry.commit.id)? {
                entry.kind = CommitKind::Feature(feature.id.clone());
                break;
            }
        }
    }
    Ok(commits)
}

pub(crate) fn features(commits: &[BranchCommit]) -> impl Iterator<Item = FeatureId> {
    commits.iter().filter_map(|entry| match &entry.kind {
        CommitKind::Feature(id) => Some(id.clone()),
        _ => None,
    })
}

/// `commits` without what `onto` already has: its commits, the merges of them, and copies of the user's own commits.
pub(crate) fn not_on(
    repo: &Repo,
    plan: &PlanState,
    onto: &CommitId,
    commits: Vec<BranchCommit>,
) -> Result<Vec<BranchCommit>> {
    let newer = repo.log_merged(onto, plan.merge_base.as_ref(), SEARCHED_COMMITS)?;
    let mut left = Vec::new();
    for BranchCommit { commit, kind } in commits {
        let is_held = left.is_empty() && repo.contains(onto, &commit.id)?
            || kind == CommitKind::Other && has_copy(repo, plan, &commit, &newer)?;
        match (&commit.parent, &commit.merged) {
            _ if is_held => {}
            (Some(parent), Some(merged)) if repo.contains(onto, merged)? => {
                left.extend(edits_in_merge(repo, &commit, parent, merged)?.map(|commit| BranchCommit { commit, kind }));
            }
            _ => left.push(BranchCommit { commit, kind }),
        }
    }
    Ok(left)
}

/// A commit of what the user added to a clean merge. None after a conflict, whose resolution belongs to no one feature.
fn edits_in_merge(repo: &Repo, merge: &Commit, ours: &CommitId, theirs: &CommitId) -> Result<Option<Commit>> {
    let plain = repo.merge(&repo.tree_or_empty(repo.merge_base(ours, theirs)?.as_ref())?, ours, theirs)?;
    if !plain.conflicts.is_empty() || plain.tree == merge.tree {
        return Ok(None);
    }
    let parent = repo.recommit(&merge.id, &plain.tree, None)?;
    repo.show(&repo.recommit(&merge.id, &merge.tree, Some(&parent))?).map(Some)
}
