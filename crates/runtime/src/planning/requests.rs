//! What the planner was last asked for, so that trying again asks for the same.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, Gate, OrFail, Result};

use super::drafts::DraftFiles;
use super::gates::hash_at;
use super::planner::DraftRequest;
use crate::files::save;
use crate::project::ProjectHandle;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub gate: Gate,
    pub wish: DraftRequest,
    /// The hash of the gate's document when the request was made.
    pub hash: Option<String>,
}

pub(super) fn keep(project: &ProjectHandle, gate: Gate, wish: &DraftRequest) -> Result<()> {
    let request = Request { gate, wish: wish.clone(), hash: project.with_plan(|plan| hash_at(plan, gate))? };
    save(&file(project)?, &serde_json::to_vec(&request).or_fail(ErrorCode::Io, "encode the planner's request")?)
}

/// The last request, if it failed and its gate has not been passed since.
pub(super) fn failed(project: &ProjectHandle) -> Result<Option<Request>> {
    let (has_failed, gate) = project.with_plan(|plan| (plan.planner_trouble.is_some(), plan.gate()))?;
    let last = fs::read(file(project)?).ok().and_then(|bytes| serde_json::from_slice::<Request>(&bytes).ok());
    Ok(last.filter(|last| has_failed && last.gate == gate.unwrap_or(Gate::Plan)))
}

fn file(project: &ProjectHandle) -> Result<PathBuf> {
    project.with_plan(|plan| DraftFiles::of(project, plan).dir.join(".last-request"))
}
