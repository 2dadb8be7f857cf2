//! `setup` passes on a clean checkout, which the next checks then use.

use sereno_domain::CheckResult;

use super::run::{CheckRun, Checked, refuse};
use crate::messages::CheckMessage;
use crate::refusal::Refusal;

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(failed) = run.workspace.prepare(&run.work.base, run.tree)? else { return Ok(CheckResult::Passed) };
    run.workspace.wait_if_refused(&failed)?;
    refuse(Refusal::new(CheckMessage::SetupFailed { run: failed.sentence() }).showing(&failed))
}
