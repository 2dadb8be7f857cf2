//! From a PRD or a list to an approved plan: the first two gates.

pub mod committed;
pub mod drafts;
mod gates;
mod plan;
pub mod planner;
mod requests;
pub mod shown;
pub mod source;
mod spec;
mod start;
pub mod watched;

use sereno_domain::PlanState;
use sereno_protocol::{ErrorCode, Failure, Result};

pub use gates::{approve, documents, redraft, retry, save_plan, save_spec, split};
pub use spec::clarify;
pub use start::{inspect, start, start_for_tasks};

use crate::project::ProjectHandle;

/// The approved spec as the work branch holds it: with the date and the hash of its approval, and of the plan's.
pub fn spec_file(plan: &PlanState) -> Option<String> {
    let of_plan = plan.approved.as_ref().zip(plan.approved_at).and_then(|(approved, at)| {
        let date = jiff::Timestamp::from_second(at.0 / 1000).ok()?;
        Some(format!("\nPlan approved {date}, as plan {}.\n", drafts::plan_hash(approved)))
    });
    Some(sereno_report::spec_with_approval(plan.approved_spec.as_ref()?) + &of_plan.unwrap_or_default())
}

/// The caller holds `project.gates`, so that nothing can start after this has looked.
pub fn require_idle(project: &ProjectHandle) -> Result<()> {
    if !project.is_busy() {
        return Ok(());
    }
    let who =
        if project.read(|state| state.live_run().is_some()) { "a run is going" } else { "the planner is at work" };
    Err(Failure::new(ErrorCode::WrongState, who).hint("wait for it, or stop it with `sereno stop`"))
}
