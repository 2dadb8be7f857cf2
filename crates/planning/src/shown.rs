//! Tracks what the user has been shown at a gate, so that nothing else is approved or accepted.

use std::fs;
use std::path::PathBuf;

use sereno_domain::PlanState;
use sereno_project::{DraftFiles, ProjectHandle, save};
use sereno_protocol::{Gate, Result, Shown};

use crate::messages::PlanningError;

/// Notes the version of a document that the command line has printed.
pub fn mark(project: &ProjectHandle, gate: Gate, hash: &str) -> Result<()> {
    let (file, before) = project.with_plan(|plan| (file(project, plan, gate), last(project, plan, gate)))?;
    if before.as_deref() == Some(hash) { Ok(()) } else { save(&file, hash.as_bytes()) }
}

pub fn last(project: &ProjectHandle, plan: &PlanState, gate: Gate) -> Option<String> {
    fs::read_to_string(file(project, plan, gate)).ok()
}

/// Refuses to accept an unlisted prerequisite. Clients show the draft's dependencies; accepting uses the approved ones.
pub fn require_listed(project: &ProjectHandle, listed: &[Shown]) -> Result<()> {
    let unlisted = project.with_plan(|plan| {
        let waits = |id: &_| plan.landing(id).is_some_and(|landing| !landing.accepted);
        let going = plan.with_prerequisites(listed.iter().map(|shown| shown.id.clone()));
        going.into_iter().find(|id| waits(id) && listed.iter().all(|shown| shown.id != *id))
    })?;
    unlisted.map_or(Ok(()), |id| Err(PlanningError::UnshownPrerequisite { id: &id }.into()))
}

fn file(project: &ProjectHandle, plan: &PlanState, gate: Gate) -> PathBuf {
    DraftFiles::of(&project.dir, plan).dir.join(format!(".shown-{gate}"))
}
