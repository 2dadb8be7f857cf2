//! The spec and the plan as files that the user can edit in their own editor. A file is always written before its event
//! is logged, so one that differs from the log is the newer of the two.

use std::fs;
use std::path::Path;

use sereno_branches::committed_edits;
use sereno_domain::{Draft, LogEvent, PlanState, Storable};
use sereno_plan::{Document, Plan, read_commands, write_commands};
use sereno_project::plan_files::{plan_hash, shareable, spec_hash};
use sereno_project::{DraftFiles, GatesGuard, ProjectHandle, digest, save};
use sereno_protocol::{ErrorCode, Failure, FileAction, Gate, OrFail, Result};

use crate::messages::{PlanningError, PlanningMessage};
use crate::repo_commands::with_newer_commands;

/// Normalises line endings and trailing whitespace, so that an editor's habits do not change the spec's hash.
pub fn tidy(spec: &str) -> String {
    format!("{}\n", spec.replace("\r\n", "\n").trim_end())
}

/// Records an event that changes the spec or the plan.
pub fn record(project: &ProjectHandle, event: LogEvent) -> Result<()> {
    let before = project.with_plan(PlanState::clone)?;
    let after = project.plan_after(std::slice::from_ref(&event))?;
    let files = DraftFiles::of(&project.dir, &after);
    for ((file, text), (_, old)) in texts(&files, &after).into_iter().zip(texts(&files, &before)) {
        // Leave alone a file that this event does not change: it may hold an unfinished edit by the user.
        text.filter(|text| Some(text) != old.as_ref()).map_or(Ok(()), |text| save(file, text.as_bytes()))?;
    }
    project.record(event)
}

/// Writes the files of a new plan.
pub fn write(project: &ProjectHandle, plan: &PlanState) -> Result<()> {
    let files = DraftFiles::of(&project.dir, plan);
    fs::create_dir_all(&files.dir).or_fail(ErrorCode::Io, FileAction::Make { path: &files.dir })?;
    for (file, text) in texts(&files, plan) {
        match text {
            Some(text) => save(file, text.as_bytes())?,
            None if file.exists() => fs::remove_file(file).or_fail(ErrorCode::Io, PlanningMessage::ClearDraft)?,
            None => {}
        }
    }
    Ok(())
}

pub(crate) fn texts<'a>(files: &'a DraftFiles, plan: &PlanState) -> [(&'a Path, Option<String>); 3] {
    [
        (&files.spec, plan.spec.as_ref().map(|spec| spec.text.clone())),
        (&files.list, plan.shown().map(|draft| draft.list.to_feature_list())),
        (&files.commands, plan.shown().map(|draft| write_commands(&draft.commands))),
    ]
}

/// Records what the user has changed in the draft files or in the repository's `sereno.toml`, which
/// reopens its gate.
pub fn load_edits(project: &GatesGuard) -> Result<()> {
    load_each_edit(project)?.into_iter().collect()
}

/// Does not fail: a read error is shown in the plan's view instead.
pub fn load_readable_edits(project: &GatesGuard) {
    if let Err(failure) = load_edits(project) {
        tracing::info!(%failure, "an edited draft cannot be read");
    }
}

/// Call before a client's save replaces a document. Fails if its file is unreadable, so no unfinished edit is lost.
pub fn load_edits_of(project: &GatesGuard, gate: Gate) -> Result<()> {
    let [spec, plan, _] = load_each_edit(project)?;
    let read = if gate == Gate::Spec { spec } else { plan };
    read.map_err(|failure| Failure { code: ErrorCode::Stale, ..failure.hint(PlanningMessage::FixDraftFile) })
}

/// Reads each file separately, so that an unreadable one does not hide an edit of another.
fn load_each_edit(project: &GatesGuard) -> Result<[Result<()>; 3]> {
    let files = project.with_plan(|plan| DraftFiles::of(&project.dir, plan))?;
    copy_to_drafts(project)?;
    let spec = load_spec(project, &files);
    let plan = load_plan(project, &files);
    let own = if plan.is_ok() { load_repo_commands(project) } else { Ok(()) };
    let reads = [spec, plan, own];
    let failure = reads.iter().find_map(|read| read.clone().err());
    if project.with_plan(|plan| plan.file_failure != failure)? {
        project.record(LogEvent::DraftFilesRead { failure: failure.to_stored() })?;
    }
    Ok(reads)
}

fn load_spec(project: &ProjectHandle, files: &DraftFiles) -> Result<()> {
    let (has_prd, spec) =
        project.with_plan(|plan| (plan.origin.prd.is_some(), plan.spec.as_ref().map(|spec| spec.text.clone())))?;
    if !(has_prd || spec.is_some()) || !files.spec.exists() {
        return Ok(());
    }
    let text = tidy(&sereno_plan::read_plain(&files.spec).map_err(|failure| in_draft(&files.spec, failure))?);
    if Some(&text) == spec.as_ref() { Ok(()) } else { project.record(LogEvent::SpecWritten { text }) }
}

fn load_plan(project: &ProjectHandle, files: &DraftFiles) -> Result<()> {
    let Some(shown) = project.with_plan(|plan| plan.shown().cloned())? else { return Ok(()) };
    let mut edited = shown.clone();
    if changed(&files.list, &shown.list.to_feature_list()).is_some() {
        let list = sereno_plan::read_file(&files.list).and_then(|document| list_in(&files.list, document));
        edited.list = list.map_err(|failure| in_draft(&files.list, failure))?.into();
    }
    if let Some(bytes) = changed(&files.commands, &write_commands(&shown.commands)) {
        let in_drafts = |failure: Failure| Failure {
            place: failure.place.map(|place| files.dir.join(place).display().to_string()),
            ..failure
        };
        edited.commands = read_commands(&bytes).map_err(in_drafts)?;
    }
    let edited = project.with_plan(|plan| edited.begun_in(&plan.origin.subfolder))?;
    if edited == shown || plan_hash(&edited) == plan_hash(&shown) {
        return Ok(());
    }
    project.record(LogEvent::PlanDrafted { draft: edited.to_stored() })
}

pub(crate) fn list_in(path: &Path, document: Document) -> Result<Plan> {
    let Document::Plan(list) = document else { return Err(PlanningError::NoFeatureList { path }.into()) };
    Ok(list)
}

/// The app finds the file to correct by the failure's place.
fn in_draft(file: &Path, failure: Failure) -> Failure {
    let place = failure.place.clone().unwrap_or_else(|| file.display().to_string());
    failure.at(place).hint(PlanningMessage::FixDraftFile)
}

fn load_repo_commands(project: &ProjectHandle) -> Result<()> {
    let Some(shown) = project.with_plan(|plan| plan.shown().cloned())? else { return Ok(()) };
    let newer = newer_commands(project, &shown)?;
    newer.map_or(Ok(()), |draft| record(project, LogEvent::PlanDrafted { draft: draft.to_stored() }))
}

/// `draft` with the repository's own commands, if it does not have them yet.
pub(crate) fn newer_commands(project: &ProjectHandle, draft: &Draft) -> Result<Option<Draft>> {
    let (base, subfolder) = project.with_plan(|plan| (plan.origin.base.clone(), plan.origin.subfolder.clone()))?;
    // Accepting some features brings the plan's first commit, and not yet the later one that changes `setup`.
    let outdated = project.with_plan(|plan| {
        let is_partly_accepted = plan.landed().any(|(.., landing)| !landing.accepted);
        plan.commands_before_proposal.as_ref().filter(|_| is_partly_accepted).map(shareable)
    })?;
    with_newer_commands(&project.repo()?, &base, &subfolder, draft, outdated.as_ref())
}

fn changed(file: &Path, written: &str) -> Option<Vec<u8>> {
    fs::read(file).ok().filter(|bytes| bytes != written.as_bytes())
}

pub fn hash_at(plan: &PlanState, gate: Gate) -> Option<String> {
    match gate {
        Gate::Spec => plan.spec.as_ref().map(|spec| spec_hash(&spec.text)),
        Gate::Plan => plan.shown().map(plan_hash),
    }
}

/// Copies each new edit into its draft file, which reopens its gate. The replaced draft is kept beside it.
fn copy_to_drafts(project: &ProjectHandle) -> Result<()> {
    let plan = project.with_plan(PlanState::clone)?;
    let files = DraftFiles::of(&project.dir, &plan);
    for (gate, path, bytes) in committed_edits(&project.repo()?, &plan)? {
        if !plan.seen_edits.contains(&digest(&bytes)) {
            let file = if gate == Gate::Spec { &files.spec } else { &files.list };
            fs::read(file).map_or(Ok(()), |earlier| save(&file.with_added_extension("earlier"), &earlier))?;
            save(file, &as_draft(&plan, gate, &path, &bytes))?;
            project.record(LogEvent::EditSeen { digest: digest(&bytes) })?;
        }
    }
    Ok(())
}

/// Strips what Sereno adds on the branch: the approvals, and which features have landed.
fn as_draft(plan: &PlanState, gate: Gate, path: &str, bytes: &[u8]) -> Vec<u8> {
    let Ok(text) = str::from_utf8(bytes) else { return bytes.into() };
    if gate == Gate::Spec {
        return without_approvals(text).into();
    }
    let Ok(Document::Plan(mut list)) = sereno_plan::read_text(path, text) else { return bytes.into() };
    for feature in list.features.iter_mut().filter(|feature| plan.landing(&feature.id).is_some()) {
        (feature.status, feature.completed_at, feature.session) = Default::default();
    }
    list.to_feature_list().into()
}

/// A spec from a commit, without the lines that Sereno ends it with there.
pub(crate) fn without_approvals(text: &str) -> String {
    let is_approval = |line: &&str| {
        line.starts_with("Plan approved ") || line.starts_with("Approved ") && line.contains(", as text ")
    };
    let own = text.lines().filter(|line| !is_approval(line)).collect::<Vec<_>>().join("\n");
    own.trim_end().trim_end_matches("---").to_owned()
}
