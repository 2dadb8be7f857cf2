//! What the user can do to one feature while a run goes, or between runs.

use sereno_domain::FeatureEvent;
use sereno_project::ProjectHandle;
use sereno_protocol::{FeatureId, Result, Status};

use crate::messages::RunError;
use crate::run;

/// Whether a feature that starts over gets its whole budget again.
#[derive(Clone, Copy, PartialEq)]
pub enum Budget {
    Fresh,
    Same,
}

pub fn retry(project: &ProjectHandle, id: &FeatureId, note: Option<String>, budget: Budget) -> Result<()> {
    let note = note.filter(|note| !note.trim().is_empty());
    let (_, feature_state) = project.feature(id)?;
    match (feature_state.blocked, feature_state.manual_checkout) {
        (None, _) => Err(RunError::NotBlocked { id }.into()),
        (_, Some(_)) => Err(RunError::TakenOver { id }.into()),
        _ => project.advance(id, FeatureEvent::Retried { note, same_budget: budget == Budget::Same }),
    }
}

pub fn release(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    let (feature, _) = project.feature(id)?;
    if !project.with_plan(|plan| plan.holds_dependants(&feature))? {
        return Err(RunError::HoldsNothing { id }.into());
    }
    project.advance(id, FeatureEvent::Released)
}

/// Withdraws a feature's admissions of simulated or missing work, at the user's request.
pub fn clear(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    if project.feature(id)?.1.admissions.standing.is_empty() {
        return Err(RunError::NoAdmission { id }.into());
    }
    project.advance(id, FeatureEvent::AdmissionsCleared).map(|()| sereno_branches::update_messages_unless_busy(project))
}

pub fn skip(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    if status_if_unfinished(project, id)? != Status::Blocked {
        project.advance(id, FeatureEvent::Skipped)?;
        project.cancel_job(id);
    }
    Ok(())
}

/// An agent cannot receive a message during a command, so a working one is restarted from its work so far.
pub fn tell(project: &ProjectHandle, id: &FeatureId, text: &str) -> Result<()> {
    status_if_unfinished(project, id)?;
    if text.trim().is_empty() {
        return Err(RunError::EmptyNote.into());
    }
    project.advance(id, FeatureEvent::NoteAdded { note: text.trim().to_owned() })?;
    project.cancel_job(id);
    Ok(())
}

pub fn decide(project: &ProjectHandle, id: &FeatureId, answer: Option<String>, budget: Budget) -> Result<()> {
    let inquiry = project.feature(id)?.1.question.ok_or(RunError::NoQuestion { id })?;
    let answer = answer.filter(|answer| !answer.trim().is_empty()).or(inquiry.suggested);
    let answer = answer.ok_or(RunError::NoSuggestion)?;
    project.advance(id, FeatureEvent::QuestionAnswered { answer, same_budget: budget == Budget::Same })?;
    run::resume_after_answer(project)
}

/// The status of an approved feature that is not completed.
pub fn status_if_unfinished(project: &ProjectHandle, id: &FeatureId) -> Result<Status> {
    project.feature(id)?;
    match project.with_plan(|plan| plan.feature(id).map(|feature| plan.status(feature)))? {
        None => Err(RunError::NotApproved { id }.into()),
        Some(Status::Completed) => Err(RunError::Completed { id }.into()),
        Some(status) => Ok(status),
    }
}
