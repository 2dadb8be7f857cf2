//! The events that are worth a notification.

use sereno_domain::{FeatureEvent, LogEvent, Project, Removal};
use sereno_plan::one_line;
use sereno_protocol::{Gate, StopReason};

use crate::overnight::tally;
use crate::wording::result_text;

#[derive(Clone)]
pub struct Notice {
    /// `feature_landed`, `feature_blocked`, `question`, `draft_ready` or `run_ended`.
    pub event: &'static str,
    pub title: String,
    pub body: String,
}

impl Notice {
    pub const LANDED: &str = "feature_landed";
}

/// `project` is the state after `event`.
pub fn notice(project: &Project, event: &LogEvent) -> Option<Notice> {
    let plan = project.plan.as_ref()?;
    let (event, title, body) = match event {
        LogEvent::RunEnded { reason: StopReason::Stopped, .. } => return None,
        LogEvent::RunEnded { reason, trouble } => {
            let title = match reason {
                StopReason::Done | StopReason::MaxFeatures => "the run has finished",
                StopReason::AgentFailing | StopReason::Baseline => "the run has failed",
                _ => "the run has stopped",
            };
            let more = trouble
                .as_ref()
                .map_or(tally(plan, project.run.as_ref()?), |trouble| trouble.message.clone().to_string());
            ("run_ended", title.to_owned(), format!("{}: {more}", reason.sentence()))
        }
        LogEvent::Feature { id, advance: FeatureEvent::Landed { .. } } => {
            let feature = plan.feature(id)?;
            let body = format!("{}: {}", feature.name, result_text(plan, feature, plan.feature_states.get(id)?));
            (Notice::LANDED, format!("#{id} has landed"), body)
        }
        LogEvent::Feature { id, advance: FeatureEvent::Blocked { reason } } => {
            ("feature_blocked", format!("#{id} is blocked"), reason.clone())
        }
        LogEvent::Feature { id, advance: FeatureEvent::Inquired { inquiry, .. } } => {
            ("question", format!("#{id} has a question"), inquiry.question.clone())
        }
        LogEvent::Rewritten { rewrite } => rewrite.taken_off.iter().find_map(|(id, removal)| match removal {
            Removal::Culprit { setback } => {
                Some(("feature_blocked", format!("#{id} is blocked"), setback.summary.clone()))
            }
            _ => None,
        })?,
        LogEvent::Asked { question } => ("question", "a question needs you".to_owned(), question.why.to_string()),
        LogEvent::DraftingEnded { trouble: None } => {
            let document = if plan.gate() == Some(Gate::Spec) { "spec" } else { "plan" };
            (
                "draft_ready",
                format!("the {document} is ready"),
                "Read it, and approve it or ask for a change.".to_owned(),
            )
        }
        _ => return None,
    };
    Some(Notice { event, title: one_line(&format!("{}: {title}", plan.origin.title)), body: one_line(&body) })
}
