//! Compares the changes that commits make, ignoring the plan's own files.

use sereno_domain::PlanState;
use sereno_project::plan_files::is_managed;
use sereno_protocol::{CommitId, Result, TreeIsh};
use sereno_repo::{Commit, Repo};
use sereno_workspace::{LeftOut, is_only_proposed};

pub fn is_same_change(repo: &Repo, plan: &PlanState, one: &CommitId, other: &CommitId) -> Result<bool> {
    if one == other {
        return Ok(true);
    }
    let picked = repo.merge(&repo.parent_tree(one)?, &repo.parent_tree(other)?, one)?;
    // If Sereno's version of a proposed file was left out, the copy adds the file that the original edits.
    let conflicts = picked.conflicts.into_iter().filter(|path| !is_only_proposed(path));
    let differing = repo.changed_paths(&picked.tree, other)?;
    Ok(differing.into_iter().chain(conflicts).all(|path| is_managed(&plan.origin.folder, &path)))
}

pub fn has_copy(repo: &Repo, plan: &PlanState, commit: &Commit, among: &[Commit]) -> Result<bool> {
    for other in among.iter().filter(|other| other.subject == commit.subject) {
        if is_same_change(repo, plan, &commit.id, &other.id)? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(PartialEq)]
pub enum MergeEffect {
    Nothing,
    Changes,
    Conflicts,
}

/// What a cherry-pick of `commit` would do to `onto`.
pub fn pick_effect(repo: &Repo, plan: &PlanState, commit: &CommitId, onto: &CommitId) -> Result<MergeEffect> {
    merge_effect(repo, plan, [&repo.parent_tree(commit)?, commit], onto)
}

/// What the change between `from` and `to` would do to `onto`.
pub fn merge_effect(
    repo: &Repo,
    plan: &PlanState,
    [from, to]: [&dyn TreeIsh; 2],
    onto: &dyn TreeIsh,
) -> Result<MergeEffect> {
    let merged = repo.merge(from, onto, to)?;
    let left_out = LeftOut::of(plan);
    let is_code = |path: &String| !is_managed(&plan.origin.folder, path) && !left_out.covers(path);
    Ok(if merged.conflicts.iter().any(is_code) {
        MergeEffect::Conflicts
    } else if repo.changed_paths(onto, &merged.tree)?.iter().any(is_code) {
        MergeEffect::Changes
    } else {
        MergeEffect::Nothing
    })
}
