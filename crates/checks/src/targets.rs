//! Measuring the PRD's targets.

use sereno_domain::LogEvent;
use sereno_protocol::{CommitId, Measurement, Result};
use sereno_workspace::{Invocation, Workspace};

/// A missed target is reported, but drops no feature.
pub fn measure_targets(workspace: &Workspace, tip: &CommitId) -> Result<()> {
    for target in &workspace.context.commands.targets {
        let outcome =
            workspace.prepare(tip, tip)?.map_or_else(|| workspace.run(Invocation::plain(&target.command)), Ok)?;
        let last = outcome.text.lines().rfind(|line| !line.trim().is_empty());
        let figure =
            last.map_or_else(|| outcome.sentence().to_string(), |line| line.trim().chars().take(300).collect());
        let measurement = Measurement { met: outcome.passed(), figure, session: outcome.session };
        workspace.context.project.record(LogEvent::Measured { target: target.name.clone(), measurement })?;
    }
    Ok(())
}
