//! The facts that are worth interrupting the user for.

use sereno_domain::{Advance, Fact, Project};
use sereno_protocol::{Gate, StopReason};

use crate::overnight::tally;
use crate::wording::one_line;

pub struct Notice {
    pub title: String,
    pub body: String,
}

/// `project` is the state after `fact`.
pub fn notice(project: &Project, fact: &Fact) -> Option<Notice> {
    let plan = project.plan.as_ref()?;
    let (title, body) = match fact {
        Fact::RunEnded { reason: StopReason::Stopped, .. } => return None,
        Fact::RunEnded { reason, trouble } => {
            let title = match reason {
                StopReason::Done | StopReason::MaxFeatures => "the run has finished",
                StopReason::AgentFailing | StopReason::Baseline => "the run has failed",
                _ => "the run has stopped",
            };
            let more = trouble.as_ref().map_or(tally(plan, project.run.as_ref()?), |trouble| trouble.message.clone());
            (title.to_owned(), format!("{}: {more}", reason.sentence()))
        }
        Fact::Feature { id, advance: Advance::Blocked { reason } } => (format!("#{id} is blocked"), reason.clone()),
        Fact::Asked { question } => ("a question needs you".to_owned(), question.why.clone()),
        Fact::DraftingEnded { trouble: None } => {
            let document = if plan.gate() == Some(Gate::Spec) { "spec" } else { "plan" };
            (format!("the {document} is ready"), "Read it, and approve it or ask for a change.".to_owned())
        }
        _ => return None,
    };
    Some(Notice { title: one_line(&format!("{}: {title}", plan.origin.title)), body: one_line(&body) })
}
