//! Replays a work branch's commits on another base, or without some features.

use std::collections::BTreeSet;

use sereno_checks::FeatureChain;
use sereno_domain::PlanState;
use sereno_project::plan_files::{self, LIST_FILE, PROGRESS_FILE};
use sereno_project::refs::work_tip;
use sereno_protocol::{CommitId, Failure, FeatureId, Result, TreeId, TreeIsh};
use sereno_repo::{Commit, Repo, TreeEdit};
use sereno_workspace::{LeftOut, is_only_proposed};

use crate::commits::{BranchCommit, CommitKind, work_commits};
use crate::messages::BranchError;

#[derive(Default)]
pub struct ReplayedBranch {
    /// None only when nothing was replayed in a repository with no commit.
    pub tip: Option<CommitId>,
    /// The features that it holds, oldest first.
    pub commits: Vec<(FeatureId, CommitId)>,
    /// Those that did not merge, each with its conflicting files. Their dependants are left out too.
    pub conflicts: Vec<(FeatureId, Vec<String>)>,
    /// It needs a check: it holds a feature with a new parent, or code that the user wrote.
    pub unchecked: bool,
}

impl ReplayedBranch {
    pub fn chain(&self) -> FeatureChain<'_> {
        FeatureChain { tip: self.tip.as_ref(), commits: &self.commits }
    }

    pub(crate) fn contains(&self, id: &FeatureId) -> bool {
        self.commits.iter().any(|(held, _)| held == id)
    }

    /// The work branch as it stands.
    pub fn of(tip: &CommitId, commits: &[BranchCommit]) -> Self {
        let commits = commits.iter().filter_map(|entry| match &entry.kind {
            CommitKind::Feature(id) => Some((id.clone(), entry.commit.id.clone())),
            _ => None,
        });
        Self { tip: Some(tip.clone()), commits: commits.collect(), ..Self::default() }
    }
}

/// Moves no ref. A commit whose parent is unchanged is kept as it is.
pub fn replay(
    repo: &Repo,
    plan: &PlanState,
    onto: Option<&CommitId>,
    commits: &[BranchCommit],
    without: &BTreeSet<FeatureId>,
) -> Result<ReplayedBranch> {
    let mut replayed = ReplayedBranch { tip: onto.cloned(), ..ReplayedBranch::default() };
    let mut without = without.clone();
    let landed = plan_files::done(plan, |_| true);
    let mut done = plan_files::done(plan, |landing| landing.accepted);
    for entry @ BranchCommit { commit, kind } in commits {
        let in_place = commit.parent == replayed.tip;
        let next = match kind {
            CommitKind::Feature(id) if without.contains(id) => continue,
            CommitKind::Accepted(_) if onto != plan.merge_base.as_ref() => continue,
            CommitKind::Plan | CommitKind::Accepted(_) | CommitKind::Other if in_place => commit.id.clone(),
            CommitKind::Plan => {
                let written = plan_files::commit_plan(repo, plan, replayed.tip.as_ref(), &done)?;
                match with_amendments(repo, plan, commit, replayed.tip.as_ref(), &written)? {
                    Some(tree) => repo.recommit(&commit.id, &tree, replayed.tip.as_ref())?,
                    None => written,
                }
            }
            CommitKind::Accepted(_) | CommitKind::Other => {
                match cherry_pick(repo, commit, &repo.tree_or_empty(replayed.tip.as_ref())?)? {
                    Ok(tree) => repo.recommit(&commit.id, &tree, replayed.tip.as_ref())?,
                    Err(files) => return Err(own_commit_conflict(plan, commit, &files)),
                }
            }
            CommitKind::Feature(id) => {
                let tree = if in_place {
                    Ok(commit.tree.clone())
                } else {
                    cherry_pick(repo, commit, &repo.tree_or_empty(replayed.tip.as_ref())?)?
                };
                let tree = match tree {
                    Ok(tree) => tree,
                    Err(files) => {
                        without.extend(plan.with_dependants([id.clone()]));
                        replayed.conflicts.push((id.clone(), files));
                        continue;
                    }
                };
                done.extend(landed.get(id).map(|when| (id.clone(), *when)));
                let made = match in_place {
                    true => commit.id.clone(),
                    false => repo.recommit(
                        &commit.id,
                        &repo.edit(&tree, &plan_files::progress(plan, &done))?,
                        replayed.tip.as_ref(),
                    )?,
                };
                replayed.unchecked |= !in_place || entry.is_altered(plan);
                replayed.commits.push((id.clone(), made.clone()));
                made
            }
        };
        replayed.unchecked |= *kind == CommitKind::Other;
        replayed.tip = Some(next);
    }
    Ok(replayed)
}

/// The tree of `written`, which is the plan's `commit` rewritten on `onto`, plus what the user had amended into
/// `commit`. None if that adds nothing.
fn with_amendments(
    repo: &Repo,
    plan: &PlanState,
    commit: &Commit,
    onto: Option<&CommitId>,
    written: &CommitId,
) -> Result<Option<TreeId>> {
    let parent = repo.parent_tree(&commit.id)?;
    let mut proposed = Vec::new();
    let mut others = Vec::new();
    for path in LeftOut::of(plan).users_files(repo, &parent, &commit.id)? {
        let is_proposed = is_only_proposed(&path) && repo.read(&parent, &path)?.is_none();
        let is_on_base = onto.map(|onto| repo.read(onto, &path)).transpose()?.flatten().is_some();
        let take = TreeEdit::Take { path, from: commit.tree.clone() };
        match (is_proposed, is_on_base) {
            (true, false) => proposed.push(take),
            // The version on the user's branch takes the place of a proposed file.
            (true, true) => {}
            (false, _) => others.push(take),
        }
    }
    if proposed.is_empty() && others.is_empty() {
        return Ok(None);
    }
    let merged = repo.merge(&parent, written, &repo.edit(&parent, &others)?)?;
    if !merged.conflicts.is_empty() {
        return Err(own_commit_conflict(plan, commit, &merged.conflicts));
    }
    let tree = repo.edit(&merged.tree, &proposed)?;
    Ok((tree != repo.tree_of(written)?).then_some(tree))
}

/// The features that would leave the branch with `id`: its dependants, and features that changed the same lines.
pub fn leaving_with(repo: &Repo, plan: &PlanState, id: &FeatureId) -> Result<Vec<FeatureId>> {
    let commits = work_commits(repo, plan, &work_tip(repo, &plan.origin)?)?;
    let mut later = commits.iter().skip_while(|entry| entry.kind != CommitKind::Feature(id.clone()));
    let Some(own) = later.next() else { return Ok(Vec::new()) };
    let mut tree = repo.parent_tree(&own.commit.id)?;
    let mut needing = plan.with_dependants([id.clone()]);
    let mut leaving = Vec::new();
    for entry in later {
        match (&entry.kind, cherry_pick(repo, &entry.commit, &tree)?) {
            (CommitKind::Feature(other), picked) if picked.is_err() || needing.contains(other) => {
                needing.extend(plan.with_dependants([other.clone()]));
                leaving.push(other.clone());
            }
            (_, picked) => tree = picked.unwrap_or(tree),
        }
    }
    Ok(leaving)
}

/// The tree of `onto` with `commit`'s change, or the files that conflict.
pub(crate) fn cherry_pick(repo: &Repo, commit: &Commit, onto: &dyn TreeIsh) -> Result<Result<TreeId, Vec<String>>> {
    let parent = repo.tree_or_empty(commit.parent.as_ref())?;
    let unchanged =
        [LIST_FILE, PROGRESS_FILE].map(|path| TreeEdit::Take { path: path.to_owned(), from: parent.clone() });
    let merged = repo.merge(&parent, onto, &repo.edit(&commit.tree, &unchanged)?)?;
    Ok(if merged.conflicts.is_empty() { Ok(merged.tree) } else { Err(merged.conflicts) })
}

fn own_commit_conflict(plan: &PlanState, commit: &Commit, files: &[String]) -> Failure {
    let branch = &plan.origin.branch;
    Failure::from(BranchError::OwnCommitConflicts { commit: commit.id.short(), branch, files })
}

/// Replaces the chain's commits with signed copies, if the user signs their commits.
pub fn sign(repo: &Repo, onto: Option<&CommitId>, replayed: &mut ReplayedBranch) -> Result<()> {
    if !repo.signs()? {
        return Ok(());
    }
    let Some(tip) = std::mem::replace(&mut replayed.tip, onto.cloned()) else { return Ok(()) };
    for commit in repo.log(&tip, onto, usize::MAX)?.iter().rev() {
        let signed = repo.sign(&commit.id, replayed.tip.as_ref())?;
        replayed.commits.iter_mut().filter(|(_, made)| *made == commit.id).for_each(|(_, made)| *made = signed.clone());
        replayed.tip = Some(signed);
    }
    Ok(())
}
