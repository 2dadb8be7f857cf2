//! The remote's half of each command that also touches files on the user's machine.

use std::fs;
use std::path::Path;

use sereno_project::{DraftFiles, ProjectHandle, digest, save};
use sereno_protocol::{CommitId, FeatureId, Result, Shown};
use sereno_workspace::RunContext;

use crate::calls::{Bytes, DeliveredFeature, Delivery, DraftState, Drafts, Push, Work};
use crate::messages::RemoteError;

/// Takes the user's edits, and gives each file that they do not have yet.
pub(super) fn exchange_drafts(project: &ProjectHandle, their_number: u32, theirs: [DraftState; 3]) -> Result<Drafts> {
    // The gates are held by whoever writes a draft.
    let gates = project.lock_gates();
    let (number, files) = project.with_plan(|plan| (plan.origin.number, DraftFiles::of(&project.dir, plan)))?;
    let theirs = if number == their_number { theirs } else { Default::default() };
    let mut drafts = Drafts { number, newer: Default::default(), replaced: Default::default() };
    let is_edited = theirs.iter().any(|file| file.edited.is_some());
    for (at, (path, DraftState { agreed, edited })) in
        [files.spec, files.list, files.commands].iter().zip(theirs).enumerate()
    {
        let unseen = fs::read(path).ok().filter(|bytes| Some(digest(bytes)) != agreed).map(Bytes);
        match edited {
            Some(edited) => {
                save(path, &edited.0)?;
                drafts.replaced[at] = unseen.filter(|unseen| *unseen != edited);
            }
            None => drafts.newer[at] = unseen,
        }
    }
    if is_edited {
        // The plan's view says why an edit cannot be read.
        _ = sereno_planning::load_edits(&gates);
    }
    Ok(drafts)
}

pub(super) fn prepare_accept(project: &ProjectHandle, asked: &[Shown], only_listed: bool) -> Result<Option<Delivery>> {
    if only_listed {
        sereno_planning::shown::require_listed(project, asked)?;
    }
    sereno_planning::require_same_commands(project)?;
    let Some(prepared) = sereno_branches::prepare_accept(project, asked)? else { return Ok(None) };
    let delivered = |(id, commit): (FeatureId, CommitId)| {
        let landed = prepared.landed.get(&id).unwrap_or(&commit).clone();
        DeliveredFeature { id, landed, commit }
    };
    let features = prepared.commits.iter().cloned().map(delivered).collect();
    Ok(Some(Delivery { base: prepared.base, onto: prepared.onto, to: prepared.to, features }))
}

pub(super) fn finish_accept(project: &ProjectHandle, features: Vec<DeliveredFeature>) -> Result<()> {
    let landed = features.iter().map(|feature| (feature.id.clone(), feature.landed.clone())).collect();
    sereno_branches::finish_accept(project, &landed, features.into_iter().map(|it| (it.id, it.commit)).collect())
}

pub(super) fn prepare_push(project: &ProjectHandle) -> Result<Push> {
    sereno_planning::require_decided_setup(project)?;
    let sereno_branches::PreparedPush { tip, branch, base, title, body } = sereno_branches::prepare_push(project)?;
    Ok(Push { tip, branch, base, title, body })
}

pub(super) fn of_feature(project: &ProjectHandle, id: &FeatureId) -> Result<Work> {
    sereno_sessions::save_waiting_work(project, None, Some(id))?;
    let (_, state) = project.feature(id)?;
    match (state.landing, state.work) {
        (Some(landing), _) => Ok(Work { head: landing.commit.clone(), files: landing.commit }),
        (None, Some(work)) => {
            let files = project.repo()?.commit(&work.tree, Some(&work.base), &format!("Work on #{id}\n"))?;
            Ok(Work { head: work.base, files })
        }
        (None, None) => Err(RemoteError::NoWork.into()),
    }
}

/// Puts the user's files in the folder from which a feature is handed back.
pub(super) fn replace_taken_over(project: &ProjectHandle, id: &FeatureId, files: &CommitId) -> Result<()> {
    let (_, state) = project.feature(id)?;
    // Handing back says what is wrong.
    let (Some(folder), Some(work)) = (&state.manual_checkout, &state.work) else { return Ok(()) };
    let context = RunContext::open(project)?;
    let worktree = context.open_worktree(Path::new(folder).parent().unwrap_or(folder.as_ref()))?;
    if !worktree.changed()?.is_empty() {
        context.repo.keep(&format!("hands/{}/{id}", context.origin.number), &worktree.snapshot(&[])?)?;
    }
    worktree.reset(&work.base, files).map(drop)
}
