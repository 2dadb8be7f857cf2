//! Seeing the project's own checks pass before any change.

use sereno_ecosystems::Absent;
use sereno_protocol::Result;
use sereno_workspace::{Outcome, Reports, Workspace};

/// Runs `setup` and `verify` on the tip.
pub fn first_failure(workspace: &Workspace) -> Result<Option<Outcome>> {
    let context = workspace.context;
    let tip = context.tip()?;
    if let Some(failed) = workspace.prepare(&tip, &tip)? {
        return Ok(Some(failed));
    }
    let untested = context.test_files(&tip)?.is_empty();
    let mut reports = Reports::new();
    for step in &context.commands.verify {
        let (outcome, _) = workspace.recheck(step)?;
        // In a project with no test yet, the first feature brings them.
        let awaits_tests = untested && matches!(outcome.absent(), Some(Absent::NoTests | Absent::Scaffold(_)));
        if !outcome.passed() && !awaits_tests {
            return if workspace.leave_out_refused_at(&tip, &tip, &outcome)? {
                first_failure(workspace)
            } else {
                Ok(Some(outcome))
            };
        }
        reports.push(outcome.report);
    }
    context.keep_reports(&tip, reports);
    Ok(None)
}
