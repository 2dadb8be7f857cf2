//! From a PRD or a list to an approved plan: the first two gates.

pub mod drafts;
mod gates;
mod plan;
pub mod planner;
mod spec;
mod start;

use sereno_protocol::{ErrorCode, Failure, Gate, Result};

pub use gates::{approve, redraft, save_plan, save_spec, split};
pub use spec::clarify;
pub use start::{inspect, start, start_for_errands};

use crate::site::Site;

pub fn name(gate: Gate) -> &'static str {
    match gate {
        Gate::Spec => "spec",
        Gate::Plan => "plan",
    }
}

/// The caller holds `site.gates`, so that nothing can start after this has looked.
pub fn require_idle(site: &Site) -> Result<()> {
    if !site.is_busy() {
        return Ok(());
    }
    let who = if site.read(|state| state.live_run().is_some()) { "a run is going" } else { "the planner is at work" };
    Err(Failure::new(ErrorCode::WrongState, who).hint("wait for it, or stop it with `sereno stop`"))
}
