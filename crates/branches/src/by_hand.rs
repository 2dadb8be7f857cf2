//! Detects what the user has done to features on their own branch with plain git.

use std::collections::BTreeSet;

use sereno_domain::{LogEvent, PlanState};
use sereno_project::ProjectHandle;
use sereno_project::plan_files::{LIST_FILE, SEARCHED_COMMITS, is_managed};
use sereno_project::refs::{made_for, work_tip};
use sereno_protocol::{CommitId, FeatureId, Result, TreeIsh};
use sereno_repo::{Commit, Repo};
use sereno_report::{FEATURE_TRAILER, PLAN_TRAILER};
use sereno_workspace::LeftOut;

use crate::amended::note_amendments;
use crate::links::{CommitKind, is_same_change, links};

/// Features that the user merged, squashed, rebased or picked onto their branch count as accepted. One that they
/// amended first has lost its proof.
pub fn note_merged(project: &ProjectHandle, repo: &Repo) -> Result<()> {
    let plan = project.with_plan(PlanState::clone)?;
    let links = links(repo, &plan, &work_tip(repo, &plan.origin)?)?;
    note_amendments(project, repo, &plan, &links)?;
    let Some(base) = repo.tip(&plan.origin.base)? else {
        return Ok(());
    };
    let (folder, newer) = (&plan.origin.folder, repo.log_merged(&base, plan.merge_base.as_ref(), SEARCHED_COMMITS)?);
    let (mut commits, mut waiting) = (Vec::new(), Vec::new());
    for (feature, _, landing) in plan.landed().filter(|(.., landing)| !landing.accepted) {
        let id = feature.id.clone();
        let link = links.iter().find(|link| link.holds == CommitKind::Feature(id.clone()));
        let own = link.map_or(&landing.commit, |link| &link.commit.id);
        if repo.contains(&base, own)? {
            commits.push((id, own.clone()));
        } else if let Some(copy) = naming(&newer, folder, &id)
            && (is_same_change(repo, folder, own, &copy.id)?
                || is_same_change(repo, folder, &landing.commit, &copy.id)?)
        {
            commits.push((id, copy.id.clone()));
        } else {
            waiting.push((id, own.clone()));
        }
    }
    if let Some(merge_base) = &plan.merge_base {
        let others: Vec<_> = newer.iter().filter(|one| !commits.iter().any(|(_, copy)| *copy == one.id)).collect();
        commits.extend(squashed(repo, &plan, merge_base, &others, waiting)?);
    }
    commits.iter().try_for_each(|(_, commit)| repo.keep(&made_for(&plan.origin.branch), commit))?;
    if commits.is_empty() { Ok(()) } else { project.record(LogEvent::Accepted { commits }) }
}

/// The squashed features among `waiting`: one `newer` commit holds all the work branch's changes up to them.
fn squashed(
    repo: &Repo,
    plan: &PlanState,
    merge_base: &CommitId,
    newer: &[&Commit],
    mut waiting: Vec<(FeatureId, CommitId)>,
) -> Result<Vec<(FeatureId, CommitId)>> {
    let mut squashed = Vec::new();
    for (age, Commit { id: squash, .. }) in newer.iter().enumerate() {
        if waiting.is_empty() || age > 0 && !may_be_squash(repo, plan, squash, &waiting)? {
            continue;
        }
        for (_, commit) in waiting.clone().iter().rev() {
            if waiting.iter().any(|(_, own)| own == commit)
                && merge_effect(repo, plan, merge_base, squash, commit)? == MergeEffect::Nothing
                && merge_effect(repo, plan, merge_base, merge_base, commit)? == MergeEffect::Changes
            {
                // A later feature may have changed an earlier one's lines.
                let held: Vec<_> =
                    repo.log(commit, Some(merge_base), usize::MAX)?.into_iter().map(|one| one.id).collect();
                squashed.extend(waiting.extract_if(.., |(_, own)| held.contains(own)));
            }
        }
    }
    Ok(squashed)
}

/// A squash changes `feature_list.json`. If that file is left out, it changes at least one file of a waiting feature.
fn may_be_squash(repo: &Repo, plan: &PlanState, commit: &CommitId, waiting: &[(FeatureId, CommitId)]) -> Result<bool> {
    let parent = repo.parent_tree(commit)?;
    if !LeftOut::of(plan).covers(LIST_FILE) {
        return Ok(repo.read(commit, LIST_FILE)? != repo.read(&parent, LIST_FILE)?);
    }
    let files: BTreeSet<_> = waiting.iter().filter_map(|(id, _)| plan.landing(id)).flat_map(|own| &own.files).collect();
    Ok(repo.changes(&parent, commit)?.iter().any(|(path, _)| files.contains(path)))
}

/// The newest commit whose trailers name the feature.
fn naming<'a>(commits: &'a [Commit], plan_folder: &str, id: &FeatureId) -> Option<&'a Commit> {
    let mut own = commits.iter().filter(|commit| commit.trailer(PLAN_TRAILER) == Some(plan_folder));
    own.find(|commit| commit.trailer(FEATURE_TRAILER) == Some(&id.0))
}

/// The accepted features that the user has reset off their branch or reverted there, oldest first.
pub fn dropped(repo: &Repo, plan: &PlanState) -> Result<Vec<(FeatureId, CommitId)>> {
    let (Some(merge_base), Some(base)) = (&plan.merge_base, repo.tip(&plan.origin.base)?) else {
        return Ok(Vec::new());
    };
    let (mut dropped, reset_off) = (Vec::new(), reset_off(repo, plan, merge_base, &base)?);
    // The last feature is reverted first.
    for revert in repo.log_merged(&base, Some(merge_base), SEARCHED_COMMITS)? {
        let Some(subject) = revert.subject.strip_prefix("Revert \"").and_then(|rest| rest.strip_suffix('"')) else {
            continue;
        };
        for (feature, _, landing) in plan.landed().filter(|(.., landing)| landing.accepted) {
            let found = (feature.id.clone(), landing.commit.clone());
            if repo.show(&landing.commit)?.subject == subject
                && !dropped.contains(&found)
                && !reset_off.contains(&found)
                && change_of(repo, plan, &landing.commit, &base)? == MergeEffect::Changes
            {
                dropped.push(found);
            }
        }
    }
    Ok([dropped, reset_off].concat())
}

/// The accepted features removed by a reset. A rebase or amend keeps their trailers, and a squash their changes.
fn reset_off(
    repo: &Repo,
    plan: &PlanState,
    merge_base: &CommitId,
    base: &CommitId,
) -> Result<Vec<(FeatureId, CommitId)>> {
    let Some(fork) = repo.merge_base(merge_base, base)?.filter(|fork| fork != merge_base) else {
        return Ok(Vec::new());
    };
    let changed = |to: &CommitId| -> Result<BTreeSet<_>> {
        Ok(repo.changes(&fork, to)?.into_iter().map(|(path, _)| path).collect())
    };
    let lost = &changed(merge_base)? - &changed(base)?;
    let (folder, newer) = (&plan.origin.folder, repo.log_merged(base, Some(&fork), SEARCHED_COMMITS)?);
    let mut dropped = Vec::new();
    for (feature, _, landing) in plan.landed().filter(|(.., landing)| landing.accepted) {
        let commit = &landing.commit;
        if repo.contains(base, commit)? || naming(&newer, folder, &feature.id).is_some() {
            continue;
        }
        if landing.files.iter().any(|path| lost.contains(path))
            || change_of(repo, plan, commit, base)? == MergeEffect::Changes
                && change_of(repo, plan, commit, merge_base)? != MergeEffect::Changes
        {
            dropped.push((repo.log(commit, Some(&fork), SEARCHED_COMMITS)?.len(), feature.id.clone(), commit.clone()));
        }
    }
    dropped.sort_by_key(|(distance, ..)| *distance);
    Ok(dropped.into_iter().map(|(_, id, commit)| (id, commit)).collect())
}

/// What a merge would change on a branch, ignoring the plan's own files.
#[derive(PartialEq)]
enum MergeEffect {
    Nothing,
    Changes,
    Conflicts,
}

fn change_of(repo: &Repo, plan: &PlanState, commit: &CommitId, onto: &CommitId) -> Result<MergeEffect> {
    merge_effect(repo, plan, &repo.parent_tree(commit)?, onto, commit)
}

fn merge_effect(
    repo: &Repo,
    plan: &PlanState,
    since: &dyn TreeIsh,
    onto: &CommitId,
    commit: &CommitId,
) -> Result<MergeEffect> {
    let (merged, left_out) = (repo.merge(since, onto, commit)?, LeftOut::of(plan));
    let is_code = |path: &String| !is_managed(&plan.origin.folder, path) && !left_out.covers(path);
    Ok(if merged.conflicts.iter().any(is_code) {
        MergeEffect::Conflicts
    } else if repo.changes(onto, &merged.tree)?.iter().any(|(path, _)| is_code(path)) {
        MergeEffect::Changes
    } else {
        MergeEffect::Nothing
    })
}
