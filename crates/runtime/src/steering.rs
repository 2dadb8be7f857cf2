//! What the user can do to one feature while a run goes, or between runs.

use std::sync::Arc;

use sereno_domain::Advance;
use sereno_protocol::{ErrorCode, Failure, FeatureId, Result, Status};

use crate::site::Site;
use crate::{branch, reading, run};

pub fn retry(site: &Site, id: &FeatureId, note: Option<String>) -> Result<()> {
    let (_, track) = reading::find(site, id)?;
    match (track.blocked, track.in_hand) {
        (None, _) => {
            Err(wrong(id, "is not blocked").hint("to have a completed feature built again, reject it with a note"))
        }
        (_, Some(_)) => Err(wrong(id, "is in your hands").hint("hand it back with `sereno hand-back`")),
        _ => site.advance(id, Advance::Retried { note: note.filter(|note| !note.trim().is_empty()) }),
    }
}

pub fn release(site: &Site, id: &FeatureId) -> Result<()> {
    let (feature, _) = reading::find(site, id)?;
    if !site.with_plan(|plan| plan.holds_dependants(&feature))? {
        return Err(wrong(id, "holds nothing back"));
    }
    site.advance(id, Advance::Released)
}

/// Withdraws what a feature's implementers called simulated or missing, on the user's word.
pub fn clear(site: &Site, id: &FeatureId) -> Result<()> {
    if reading::find(site, id)?.1.admissions.standing.is_empty() {
        return Err(wrong(id, "has no admission of simulated or missing work"));
    }
    site.advance(id, Advance::Cleared).map(|()| branch::update_messages_unless_busy(site))
}

pub fn skip(site: &Site, id: &FeatureId) -> Result<()> {
    if open_status(site, id)? != Status::Blocked {
        site.advance(id, Advance::Skipped)?;
        site.put_down(id);
    }
    Ok(())
}

/// No agent can be spoken to in mid-command, so one that is working starts again from its work so far.
pub fn tell(site: &Site, id: &FeatureId, text: &str) -> Result<()> {
    open_status(site, id)?;
    if text.trim().is_empty() {
        return Err(Failure::new(ErrorCode::BadInput, "the message is empty"));
    }
    site.advance(id, Advance::Told { note: text.trim().to_owned() })?;
    site.put_down(id);
    Ok(())
}

pub fn decide(site: &Arc<Site>, id: &FeatureId, answer: Option<String>) -> Result<()> {
    let inquiry = reading::find(site, id)?.1.inquiry.ok_or_else(|| wrong(id, "has no open question"))?;
    let answer = answer.filter(|answer| !answer.trim().is_empty()).or(inquiry.suggested);
    let answer =
        answer.ok_or_else(|| Failure::new(ErrorCode::BadInput, "its agent suggested no answer, so give one"))?;
    site.advance(id, Advance::Decided { answer })?;
    run::resume_after_answer(site)
}

/// The status of an approved feature that is not completed.
pub fn open_status(site: &Site, id: &FeatureId) -> Result<Status> {
    reading::find(site, id)?;
    match site.with_plan(|plan| plan.feature(id).map(|feature| plan.status(feature)))? {
        None => Err(wrong(id, "is not approved yet").hint("edit it in the plan")),
        Some(Status::Completed) => Err(wrong(id, "is completed").hint("send it back with `sereno reject`")),
        Some(status) => Ok(status),
    }
}

fn wrong(id: &FeatureId, what: &str) -> Failure {
    Failure::new(ErrorCode::WrongState, format!("feature {id} {what}"))
}
