//! Reads a work branch and classifies each of its commits.

use std::collections::BTreeSet;

use sereno_domain::PlanState;
use sereno_project::plan_files::{SEARCHED_COMMITS, is_managed};
use sereno_protocol::{CommitId, FeatureId, Result};
use sereno_repo::{Commit, Repo};
use sereno_report::{FEATURE_TRAILER, PLAN_TRAILER};
use sereno_workspace::is_only_proposed;

/// One commit of a work branch.
#[derive(Clone)]
pub struct BranchCommit {
    pub commit: Commit,
    pub holds: CommitKind,
}

impl BranchCommit {
    /// Whether the user has amended or rebased a feature's commit.
    pub fn is_altered(&self, plan: &PlanState) -> bool {
        matches!(&self.holds, CommitKind::Feature(id) if plan.landing(id).is_some_and(|own| own.commit != self.commit.id))
    }
}

#[derive(Clone, PartialEq)]
pub enum CommitKind {
    Plan,
    Feature(FeatureId),
    /// A feature that is also on the user's branch. The work branch has not been replayed on that yet.
    Accepted,
    /// The user committed it to the work branch themselves, or amended it there after accepting it.
    Other,
}

/// The work branch's own commits, oldest first.
pub fn links(repo: &Repo, plan: &PlanState, tip: &CommitId) -> Result<Vec<BranchCommit>> {
    branch_commits_since(repo, plan, plan.merge_base.as_ref(), tip)
}

/// As `links`, for commits that were replayed on `start`.
pub(crate) fn branch_commits_since(
    repo: &Repo,
    plan: &PlanState,
    start: Option<&CommitId>,
    tip: &CommitId,
) -> Result<Vec<BranchCommit>> {
    let (folder, mut links) = (&plan.origin.folder, Vec::new());
    for commit in repo.log(tip, start, usize::MAX)?.into_iter().rev() {
        let holds = match commit.trailer(FEATURE_TRAILER).map(FeatureId::from) {
            _ if commit.trailer(PLAN_TRAILER) != Some(folder) => CommitKind::Other,
            Some(id) => match plan.landing(&id).filter(|landing| landing.accepted) {
                Some(own) if is_same_change(repo, folder, &commit.id, &own.commit)? => CommitKind::Accepted,
                Some(_) => CommitKind::Other,
                None => CommitKind::Feature(id),
            },
            None => CommitKind::Plan,
        };
        links.push(BranchCommit { commit, holds });
    }
    // A reworded commit may have lost its trailers, so match it by its change.
    for (id, own) in missing(plan, &links) {
        for link in links.iter_mut().filter(|link| link.holds == CommitKind::Other) {
            if is_same_change(repo, folder, &own, &link.commit.id)? {
                link.holds = CommitKind::Feature(id);
                break;
            }
        }
    }
    Ok(links)
}

pub(crate) fn features(links: &[BranchCommit]) -> impl Iterator<Item = FeatureId> {
    links.iter().filter_map(|link| match &link.holds {
        CommitKind::Feature(id) => Some(id.clone()),
        CommitKind::Plan | CommitKind::Accepted | CommitKind::Other => None,
    })
}

/// The features that wait for review and are not among `links`, each with the commit that it had.
pub(crate) fn missing(plan: &PlanState, links: &[BranchCommit]) -> Vec<(FeatureId, CommitId)> {
    let held: BTreeSet<_> = features(links).collect();
    let missing = plan.landed().filter(|(feature, _, landing)| !landing.accepted && !held.contains(&feature.id));
    missing.map(|(feature, _, landing)| (feature.id.clone(), landing.commit.clone())).collect()
}

/// `links` without what `onto` already has: its commits, the merges of them, and copies of the user's own commits.
pub(crate) fn not_on(
    repo: &Repo,
    plan: &PlanState,
    onto: &CommitId,
    links: Vec<BranchCommit>,
) -> Result<Vec<BranchCommit>> {
    let (newer, mut left) = (repo.log_merged(onto, plan.merge_base.as_ref(), SEARCHED_COMMITS)?, Vec::new());
    for BranchCommit { commit, holds } in links {
        let is_held = left.is_empty() && repo.contains(onto, &commit.id)?
            || holds == CommitKind::Other && has_copy(repo, &plan.origin.folder, &commit, &newer)?;
        match (&commit.parent, &commit.merged) {
            _ if is_held => {}
            (Some(parent), Some(merged)) if repo.contains(onto, merged)? => {
                left.extend(
                    edits_in_merge(repo, &commit, parent, merged)?.map(|commit| BranchCommit { commit, holds }),
                );
            }
            _ => left.push(BranchCommit { commit, holds }),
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

/// Whether two commits make the same change, ignoring the plan's files.
pub(crate) fn is_same_change(repo: &Repo, plan_folder: &str, one: &CommitId, other: &CommitId) -> Result<bool> {
    let picked = repo.merge(&repo.parent_tree(one)?, &repo.parent_tree(other)?, one)?;
    let differing = repo.changes(&picked.tree, other)?.into_iter().map(|(path, _)| path);
    // If Sereno's version of a proposed file was left out, the copy adds the file that the original edits.
    let conflicts = picked.conflicts.into_iter().filter(|path| !is_only_proposed(path));
    Ok(differing.chain(conflicts).all(|path| is_managed(plan_folder, &path)))
}

pub(crate) fn has_copy(repo: &Repo, plan_folder: &str, commit: &Commit, among: &[Commit]) -> Result<bool> {
    for other in among.iter().filter(|other| other.subject == commit.subject) {
        if is_same_change(repo, plan_folder, &commit.id, &other.id)? {
            return Ok(true);
        }
    }
    Ok(false)
}
