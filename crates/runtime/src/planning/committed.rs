//! Edits that the user commits to the plan's files on their own branch. Sereno writes those files anew with each
//! feature, so an edit must pass a gate before anything is replayed over it.

use std::fs;

use sereno_domain::{Landing, LogEvent, PlanState};
use sereno_plan::Document;
use sereno_protocol::{CommitId, ErrorCode, Failure, Gate, Result, TreeIsh};
use sereno_repo::Repo;
use sereno_report::PLAN_TRAILER;

use super::drafts::{DraftFiles, newer_commands, take_in_readable_edits};
use crate::branch::files::{COMMANDS_FILE, LIST_FILE, SEARCHED_COMMITS};
use crate::files::{digest, save};
use crate::project::ProjectHandle;

/// Copies each new edit into its draft file, which reopens its gate. The replaced draft is kept beside it.
pub(super) fn copy_to_drafts(project: &ProjectHandle) -> Result<()> {
    let plan = project.with_plan(PlanState::clone)?;
    let files = DraftFiles::of(project, &plan);
    for (gate, path, bytes) in edits(&project.repo()?, &plan)? {
        if !plan.seen_edits.contains(&digest(&bytes)) {
            let file = if gate == Gate::Spec { &files.spec } else { &files.list };
            fs::read(file).map_or(Ok(()), |earlier| save(&file.with_added_extension("earlier"), &earlier))?;
            save(file, &as_draft(&plan, gate, &path, &bytes))?;
            project.record(LogEvent::EditSeen { digest: digest(&bytes) })?;
        }
    }
    Ok(())
}

pub fn require_approved(project: &ProjectHandle, repo: &Repo) -> Result<()> {
    let plan = project.with_plan(PlanState::clone)?;
    let is_open = |bytes: &[u8]| plan.gate().is_some() || !plan.seen_edits.contains(&digest(bytes));
    let Some((gate, path, _)) = edits(repo, &plan)?.into_iter().find(|(.., bytes)| is_open(bytes)) else {
        return Ok(());
    };
    let base = &plan.origin.base;
    Err(Failure::new(ErrorCode::WrongState, format!("you have changed {path} on {base}, and this would overwrite it"))
        .hint(format!("take the change in with `sereno approve {gate}`")))
}

/// Refuses if the user has committed newer commands, since accepting would check only the approved ones. The newer ones
/// reopen the plan's gate, so the caller must hold neither `gates` nor `branches`.
pub fn require_same_commands(project: &ProjectHandle, repo: &Repo) -> Result<()> {
    let (base, merge_base, approved) =
        project.with_plan(|plan| (plan.origin.base.clone(), plan.merge_base.clone(), plan.approved.clone()))?;
    let file_at = |commit: Option<CommitId>| commit.map_or(Ok(None), |commit| repo.read(&commit, COMMANDS_FILE));
    let Some(approved) = approved else { return Ok(()) };
    if file_at(repo.tip(&base)?)? == file_at(merge_base)? || newer_commands(project, &base, &approved)?.is_none() {
        return Ok(());
    }
    let _gates = project.gates.lock();
    take_in_readable_edits(project);
    let message = format!("you have changed {COMMANDS_FILE} on {base}, and the work was not checked by its commands");
    Err(Failure::new(ErrorCode::WrongState, message).hint("read them with `sereno show plan`, then approve again"))
}

/// The files of which the user's branch has a version that Sereno neither read nor wrote.
fn edits(repo: &Repo, plan: &PlanState) -> Result<Vec<(Gate, String, Vec<u8>)>> {
    let (origin, merge_base, mut found) = (&plan.origin, plan.merge_base.as_ref(), Vec::new());
    let Some(base) = repo.tip(&origin.base)?.filter(|base| Some(base) != merge_base) else { return Ok(found) };
    let fork = merge_base.map_or(Ok(None), |merge_base| repo.fork(merge_base, &base))?;
    let is_our_list = origin.imported.is_some() || repo.read(&base, &format!("{}/plan.md", origin.folder))?.is_some();
    let spec = plan.approved_spec.as_ref().map(|_| (Gate::Spec, format!("{}/spec.md", origin.folder)));
    for (gate, path) in spec.into_iter().chain(is_our_list.then(|| (Gate::Plan, LIST_FILE.to_owned()))) {
        let Some(bytes) = repo.read(&base, &path)? else { continue };
        let mut ours = repo.log_merged(&base, merge_base, SEARCHED_COMMITS)?;
        ours.extend(
            repo.tip(&origin.branch)?
                .map(|tip| repo.log(&tip, merge_base, usize::MAX))
                .transpose()?
                .unwrap_or_default(),
        );
        let ours =
            ours.iter().filter(|commit| commit.trailer(PLAN_TRAILER) == Some(&origin.folder)).map(|commit| &commit.id);
        let mut is_known = origin.imported.as_ref().is_some_and(|(_, imported)| *imported == bytes);
        for commit in merge_base.into_iter().chain(&fork).chain(ours) {
            is_known = is_known || repo.read(commit, &path)?.as_ref() == Some(&bytes);
        }
        // A reworded commit has no trailers, and a revert brings back the list from before its feature.
        for (.., Landing { commit, accepted, .. }) in plan.landed().filter(|_| gate == Gate::Plan) {
            let holds = |commit: &dyn TreeIsh| repo.read(commit, &path).map(|own| own.as_ref() == Some(&bytes));
            is_known = is_known || holds(commit)? || *accepted && holds(&repo.parent_tree(commit)?)?;
        }
        found.extend((!is_known).then_some((gate, path, bytes)));
    }
    Ok(found)
}

/// Strips what Sereno adds on the branch: the approvals, and which features have landed.
fn as_draft(plan: &PlanState, gate: Gate, path: &str, bytes: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(bytes) else { return bytes.into() };
    if gate == Gate::Spec {
        let is_approval = |line: &&str| {
            line.starts_with("Plan approved ") || line.starts_with("Approved ") && line.contains(", as text ")
        };
        let own = text.lines().filter(|line| !is_approval(line)).collect::<Vec<_>>().join("\n");
        return own.trim_end().trim_end_matches("---").into();
    }
    let Ok(Document::Plan(mut list)) = sereno_plan::read_text(path, text) else { return bytes.into() };
    for feature in list.features.iter_mut().filter(|feature| plan.landing(&feature.id).is_some()) {
        (feature.status, feature.completed_at, feature.session) = Default::default();
    }
    list.to_feature_list().into()
}
