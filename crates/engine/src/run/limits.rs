//! A run's limits, from what the user asked and their settings.

use sereno_domain::{LogEvent, Run};
use sereno_protocol::{Mode, Result, RunLimits, RunOptions, Scope, Time, errors};
use sereno_workspace::RunContext;

errors! {
    #[catalogue = "engine-limits"]
    enum LimitError {
        StopsBeforeStart = BadInput,
        NoBudget = BadInput,
        ZeroCount = BadInput,
    }
}

/// The event that starts a run, or resumes an `earlier` one with its own limits wherever no new one is given.
pub fn opening(context: &RunContext, options: &RunOptions, scope: &Scope, earlier: Option<Run>) -> Result<LogEvent> {
    let now = Time::now();
    let defaults = &context.config.limits;
    let start = options.start_at.unwrap_or(now).max(now);
    match options {
        RunOptions { deadline: Some(deadline), .. } if *deadline <= start => {
            return Err(LimitError::StopsBeforeStart.into());
        }
        RunOptions { budget: Some(budget), .. } if !(budget.0.is_finite() && budget.0 > 0.0) => {
            return Err(LimitError::NoBudget.into());
        }
        RunOptions { jobs: Some(0), .. } | RunOptions { max_features: Some(0), .. } => {
            return Err(LimitError::ZeroCount.into());
        }
        _ => {}
    }

    let first_run = context.project.read(|state| !state.has_landed);
    let given = earlier.as_ref().map_or(
        RunLimits {
            jobs: 1,
            max_features: None,
            deadline: start.plus(defaults.run),
            budget: defaults.budget,
            feature_budget: defaults.feature_budget,
            attempts: defaults.attempts,
            guided: first_run,
            mode: Mode::Unattended,
            sandboxed: context.sandboxed,
            exclusive: false,
            mend: false,
            scope: scope.clone(),
            nightly: None,
        },
        |run| run.limits.clone(),
    );
    // The same cap as before means that the command was repeated. A different cap counts from now.
    let landed = earlier.as_ref().map_or(0, |run| run.landed.len() as u32);
    let cap = options.max_features.filter(|cap| Some(*cap) != given.max_features).map(|cap| cap.saturating_add(landed));
    let limits = RunLimits {
        jobs: options.jobs.unwrap_or(given.jobs),
        mend: given.mend || options.mend,
        max_features: cap.or(given.max_features),
        deadline: options.deadline.unwrap_or(given.deadline),
        budget: options.budget.unwrap_or(given.budget),
        guided: given.guided && !options.unattended,
        mode: if options.supervised { Mode::Supervised } else { given.mode },
        sandboxed: given.sandboxed && context.sandboxed,
        nightly: (options.nightly && *scope == Scope::Plan).then_some(start).or(given.nightly),
        ..given
    };
    let limits = with_ports(context, limits);
    Ok(if earlier.is_some() { LogEvent::RunResumed { limits } } else { LogEvent::RunStarted { limits } })
}

/// Limits a run to one job if a port is granted, since jobs would share its service and data.
pub fn with_ports(context: &RunContext, limits: RunLimits) -> RunLimits {
    let exclusive = !context.grants.ports.is_empty();
    RunLimits { jobs: if exclusive { 1 } else { limits.jobs }, exclusive, ..limits }
}
