//! `setup` passes on a clean checkout, which the next checks then use.

use super::prelude::*;

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(failed) = run.workspace.prepare(&run.work.base, run.tree)? else { return Ok(CheckResult::Passed) };
    run.workspace.wait_if_refused(&failed)?;
    refuse(Refusal::new(CheckMessage::SetupFailed { run: failed.sentence() }).showing(&failed))
}
