//! The user's edits and approvals of the spec and the plan.

use sereno_branches::{CommitKind, move_work_branch, update_messages, work_commits};
use sereno_domain::{Draft, Intent, LogEvent, PlanState, Rewrite, Storable};
use sereno_ecosystems::TestPaths;
use sereno_project::refs::work_tip;
use sereno_project::{GatesGuard, ProjectHandle, plan_files};
use sereno_protocol::{CommitId, Documents, FeatureId, Gate, Kind, PlanEdit, Result, Status};
use sereno_repo::Repo;
use sereno_workspace::is_bare;

use crate::drafts::{self, hash_at};
use crate::messages::PlanningError;
use crate::repo_commands::{is_checked, settles};
use crate::requests::{self, DraftRequest, LastRequest};
use crate::{documents, drafting, spec};

/// A client approves the hash in the reply to its save, so no other edit may come between the two.
pub fn save_spec(project: &ProjectHandle, text: &str, hash: &str) -> Result<Documents> {
    let project = &project.lock_gates();
    drafts::load_edits_of(project, Gate::Spec)?;
    require_current(Gate::Spec, project.with_plan(|plan| hash_at(plan, Gate::Spec))?, Some(hash))?;
    if text.trim().is_empty() {
        return Err(PlanningError::EmptySpec.into());
    }
    drafts::record(project, LogEvent::SpecWritten { text: drafts::tidy(text) })?;
    documents::view(project)
}

/// As in `save_spec`, `reply` is called before another edit can be recorded.
pub fn save_plan<T>(
    project: &ProjectHandle,
    edit: PlanEdit,
    hash: &str,
    reply: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let project = &project.lock_gates();
    drafts::load_edits_of(project, Gate::Plan)?;
    require_current(Gate::Plan, project.with_plan(|plan| hash_at(plan, Gate::Plan))?, Some(hash))?;
    let Some(shown) = project.with_plan(|plan| plan.shown().cloned())? else { return reply() };
    let mut list = shown.list.edited(edit.features);
    for feature in &mut list.features {
        if let Some(criteria) = edit.criteria.get(&feature.id) {
            feature.set_criteria(criteria);
        }
    }
    let draft = Draft { list: list.into(), commands: edit.commands, inherited: shown.inherited.clone() };
    let draft = project.with_plan(|plan| draft.begun_in(&plan.origin.subfolder))?;
    if draft != shown {
        drafts::record(project, LogEvent::PlanDrafted { draft: draft.to_stored() })?;
    }
    reply()
}

pub fn redraft(project: &ProjectHandle, note: Option<String>, web: bool) -> Result<()> {
    let project = &project.lock_gates();
    project.require_idle()?;
    drafts::load_edits(project)?;
    if project.with_plan(|plan| plan.origin.only_tasks)? {
        return Err(PlanningError::NoDocuments.into());
    }
    let gate = project.with_plan(PlanState::gate)?.unwrap_or(Gate::Plan);
    let note = note.filter(|it| !it.trim().is_empty());
    if let Some(failed) = requests::failed(project)?.filter(|_| note.is_none()) {
        return drafting::launch(project, failed.gate, DraftRequest { web, ..failed.request });
    }
    let is_whole = |plan: &PlanState| {
        plan.origin.prd.is_none() && plan.shown().is_some_and(|draft| draft.list.without_checks().is_empty())
    };
    if note.is_none() && project.with_plan(is_whole)? {
        return Err(PlanningError::NothingToDraft.into());
    }
    let answers = requests::unapplied_answers(project)?;
    drafting::launch(project, gate, DraftRequest { note, web, answers, split: None })
}

/// Asks the planner again for what it failed to give, and for nothing more.
pub fn retry(project: &ProjectHandle) -> Result<()> {
    let project = &project.lock_gates();
    project.require_idle()?;
    drafts::load_edits(project)?;
    let gate = project.with_plan(PlanState::gate)?.unwrap_or(Gate::Plan);
    let (hash, is_imported) = project.with_plan(|plan| (hash_at(plan, gate), plan.origin.prd.is_none()))?;
    match requests::failed(project)? {
        // With no note, the planner would rewrite the document the user edited. An imported list only gains checks.
        Some(LastRequest { request: DraftRequest { note: None, answers: None, .. }, hash: then, .. })
            if then != hash && !is_imported => {}
        Some(failed) => return drafting::launch(project, failed.gate, failed.request),
        None if hash.is_none() => return drafting::launch(project, gate, DraftRequest::default()),
        None => {}
    }
    Err(PlanningError::RetryWouldReplace { gate }.into())
}

pub fn split(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    let project = &project.lock_gates();
    project.require_idle()?;
    drafts::load_edits(project)?;
    project.feature(id)?;
    let is_open = |plan: &PlanState| {
        let feature = plan.shown().and_then(|draft| draft.list.feature(id));
        plan.gate() != Some(Gate::Spec) && feature.is_some_and(|feature| plan.status(feature) != Status::Completed)
    };
    if !project.with_plan(is_open)? {
        return Err(PlanningError::CannotSplit { id }.into());
    }
    let note = format!(
        "Split feature {id} into features of 20 to 30 minutes that together do all that it does, and cover its \
         requirements. If it has `criteria`, hand them out among the parts under that name. Return only the parts, \
         with ids that the plan does not use yet."
    );
    drafting::launch(
        project,
        Gate::Plan,
        DraftRequest { note: Some(note), split: Some(id.clone()), ..DraftRequest::default() },
    )
}

pub fn approve(project: &ProjectHandle, gate: Gate, hash: Option<&str>) -> Result<()> {
    let project = &project.lock_gates();
    let inherited =
        |project: &ProjectHandle| project.with_plan(|plan| plan.shown().and_then(|draft| draft.inherited.clone()));
    let before = inherited(project)?;
    let edits_seen = project.with_plan(|plan| plan.seen_edits.len())?;
    drafts::load_edits(project)?;
    if project.with_plan(|plan| plan.seen_edits.len() != edits_seen && plan.gate().is_some())? {
        return Err(PlanningError::CommittedEditInDraft { gate_name: &gate.to_string() }.into());
    }
    match (gate, project.with_plan(PlanState::gate)?) {
        (Gate::Spec, _) if project.with_plan(|plan| plan.origin.prd.is_none() && plan.spec.is_none())? => {
            return Err(PlanningError::ImportedPlan.into());
        }
        (Gate::Plan, Some(Gate::Spec)) => {
            return Err(PlanningError::SpecFirst.into());
        }
        (_, standing) if standing != Some(gate) => return Ok(()),
        _ => project.require_idle()?,
    }
    if gate == Gate::Plan && inherited(project)? != before {
        return Err(PlanningError::CommandsChanged.into());
    }
    require_current(gate, project.with_plan(|plan| hash_at(plan, gate))?, hash)?;
    match gate {
        Gate::Spec if requests::unapplied_answers(project)?.is_some() => Err(PlanningError::AnswersNotApplied.into()),
        Gate::Spec => {
            spec::write_answers(project, &[])?;
            let hash = project.with_plan(|plan| hash_at(plan, gate))?.unwrap_or_default();
            pass_gate(project, |_, _| Ok(LogEvent::SpecApproved { hash }))?;
            if project.with_plan(|plan| plan.shown().is_none())? {
                drafting::launch(project, Gate::Plan, DraftRequest::default())
            } else {
                Ok(())
            }
        }
        Gate::Plan => approve_plan(project),
    }
}

fn approve_plan(project: &GatesGuard) -> Result<()> {
    let plan = project.with_plan(PlanState::clone)?;
    let Some(draft) = &plan.draft else { return Ok(()) };
    plan.problems(&draft.list).into_iter().next().map_or(Ok(()), Err)?;
    TestPaths::of(&draft.commands)?;
    let first = draft.list.features.first();
    let first = first.filter(|first| first.kind == Kind::Chore && plan.status(first) != Status::Completed);
    let subfolder = &plan.origin.subfolder;
    let had_checks = draft.inherited.as_ref().is_some_and(|own| settles(own, subfolder));
    let brings_checks = !had_checks && is_checked(&draft.commands, subfolder);
    pass_gate(project, |repo, parent| {
        let is_new = parent.map_or(Ok(true), |commit| is_bare(repo, &plan.origin, commit, subfolder))?;
        Ok(LogEvent::PlanApproved {
            foundation: first.filter(|_| is_new || brings_checks).map(|first| first.id.clone()),
        })
    })
}

/// Records an approval together with the commit that puts its documents on the work branch.
fn pass_gate(project: &GatesGuard, approval: impl FnOnce(&Repo, Option<&CommitId>) -> Result<LogEvent>) -> Result<()> {
    let repo = project.repo()?;
    let project = &sereno_branches::lock(project, &project.app.closing)?;
    let plan = project.with_plan(PlanState::clone)?;
    // Until something is built, the branch is one commit with the plan on the base as it is now.
    let tip = work_tip(&repo, &plan.origin)?;
    let unbuilt = work_commits(&repo, &plan, &tip)?.iter().all(|entry| entry.kind == CommitKind::Plan);
    let parent = if unbuilt { repo.tip(&plan.origin.base)?.or(plan.merge_base.clone()) } else { Some(tip.clone()) };
    let mut then = vec![approval(&repo, parent.as_ref())?];
    then.extend(
        unbuilt.then(|| LogEvent::Rewritten { rewrite: Rewrite { onto: parent.clone(), ..Rewrite::default() } }),
    );

    let after = project.plan_after(&then)?;
    let to = plan_files::commit_plan(&repo, &after, parent.as_ref(), &plan_files::done(&after, |_| true))?;
    move_work_branch(project, &repo, Some(&tip), Intent { branch: plan.origin.branch.clone(), to, then })?;
    // The commit of a feature that the approval makes outdated must stop saying that it is proven.
    update_messages(project);
    Ok(())
}

fn require_current(gate: Gate, current: Option<String>, seen: Option<&str>) -> Result<()> {
    match current {
        None => Err(PlanningError::NoDocument { gate }.into()),
        Some(current) if seen.is_some_and(|seen| seen != current) => {
            Err(PlanningError::DocumentChanged { gate }.into())
        }
        Some(_) => Ok(()),
    }
}
