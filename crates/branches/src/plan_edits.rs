//! Finding the edits that the user has committed to the plan's files on their own branch.

use sereno_domain::{Landing, PlanState};
use sereno_project::plan_files::{LIST_FILE, SEARCHED_COMMITS};
use sereno_project::{ProjectHandle, digest};
use sereno_protocol::{Gate, Result, TreeIsh};
use sereno_repo::Repo;

use crate::commits::is_of_plan;
use crate::messages::BranchError;

pub fn require_approved(project: &ProjectHandle, repo: &Repo) -> Result<()> {
    let plan = project.with_plan(PlanState::clone)?;
    let is_open = |bytes: &[u8]| plan.gate().is_some() || !plan.seen_edits.contains(&digest(bytes));
    let Some((gate, path, _)) = committed_edits(repo, &plan)?.into_iter().find(|(.., bytes)| is_open(bytes)) else {
        return Ok(());
    };
    let base = &plan.origin.base;
    Err(BranchError::PlanFileEdited { file: &path, base, gate: &gate.to_string() }.into())
}

/// The files of which the user's branch has a version that Sereno neither read nor wrote.
pub fn committed_edits(repo: &Repo, plan: &PlanState) -> Result<Vec<(Gate, String, Vec<u8>)>> {
    let origin = &plan.origin;
    let merge_base = plan.merge_base.as_ref();
    let mut found = Vec::new();
    let Some(base) = repo.tip(&origin.base)?.filter(|base| Some(base) != merge_base) else { return Ok(found) };
    let shared = merge_base.map_or(Ok(None), |merge_base| repo.merge_base(merge_base, &base))?;
    let is_our_list = origin.imported.is_some() || repo.read(&base, &format!("{}/plan.md", origin.folder))?.is_some();
    let spec = plan.approved_spec.as_ref().map(|_| (Gate::Spec, format!("{}/spec.md", origin.folder)));
    for (gate, path) in spec.into_iter().chain(is_our_list.then(|| (Gate::Plan, LIST_FILE.to_owned()))) {
        let Some(bytes) = repo.read(&base, &path)? else { continue };
        let mut ours = repo.log_merged(&base, merge_base, SEARCHED_COMMITS)?;
        if let Some(tip) = repo.tip(&origin.branch)? {
            ours.extend(repo.log(&tip, merge_base, usize::MAX)?);
        }
        let ours = ours.iter().filter(|commit| is_of_plan(plan, commit)).map(|commit| &commit.id);
        let mut is_known = origin.imported.as_ref().is_some_and(|(_, imported)| *imported == bytes);
        for commit in merge_base.into_iter().chain(&shared).chain(ours) {
            is_known = is_known || repo.read(commit, &path)?.as_ref() == Some(&bytes);
        }
        // A reworded commit has no trailers, and a revert brings back the list from before its feature.
        for (.., Landing { commit, accepted, .. }) in plan.landed().filter(|_| gate == Gate::Plan) {
            let has_these_bytes =
                |commit: &dyn TreeIsh| repo.read(commit, &path).map(|own| own.as_ref() == Some(&bytes));
            is_known =
                is_known || has_these_bytes(commit)? || *accepted && has_these_bytes(&repo.parent_tree(commit)?)?;
        }
        found.extend((!is_known).then_some((gate, path, bytes)));
    }
    Ok(found)
}
