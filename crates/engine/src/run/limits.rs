//! A run's limits, from what the user asked and their settings.

use std::time::Duration;

use sereno_domain::{LogEvent, Run};
use sereno_protocol::{Mode, QaShare, Result, RunLimits, RunOptions, Scope, Time, Usd, errors};
use sereno_workspace::RunContext;

use super::automatic_jobs::automatic_jobs;

/// `qa` gets a tenth of a run.
const QA_PARTS: u32 = 10;
/// In a short run it gets this much, or a quarter if that is less.
const LEAST_QA_TIME: Duration = Duration::from_mins(5);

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
            jobs: automatic_jobs(context),
            automatic_jobs: true,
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
            qa: None,
        },
        |run| run.limits.clone(),
    );
    // The same cap as before means that the command was repeated. A different cap counts from now.
    let landed = earlier.as_ref().map_or(0, |run| run.landed.len() as u32);
    let cap = options.max_features.filter(|cap| Some(*cap) != given.max_features).map(|cap| cap.saturating_add(landed));
    let limits = RunLimits {
        jobs: options.jobs.unwrap_or(given.jobs),
        automatic_jobs: given.automatic_jobs && options.jobs.is_none(),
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
    let began = earlier.as_ref().map_or(start, |run| run.started);
    let limits = with_qa_share(context, with_ports(context, limits), began);
    Ok(if earlier.is_some() { LogEvent::RunResumed { limits } } else { LogEvent::RunStarted { limits } })
}

/// Limits a run to one job if a port is granted, since jobs would share its service and data.
pub fn with_ports(context: &RunContext, limits: RunLimits) -> RunLimits {
    let exclusive = !context.grants.ports.is_empty();
    RunLimits { jobs: if exclusive { 1 } else { limits.jobs }, exclusive, ..limits }
}

/// Keeps back no more than one session can use. A loop tries the product out by itself.
pub fn with_qa_share(context: &RunContext, limits: RunLimits, start: Time) -> RunLimits {
    let is_for_qa = limits.scope == Scope::Only { features: Vec::new() };
    let length = limits.deadline.since(start);
    let time = (length / QA_PARTS).max(LEAST_QA_TIME.min(length / 4)).min(context.config.limits.session);
    let share = QaShare {
        seconds: time.as_secs().try_into().unwrap_or_default(),
        usd: Usd((limits.budget.0 / f64::from(QA_PARTS)).min(limits.feature_budget.0)),
    };
    let is_on = is_for_qa || context.config.qa.enabled && limits.scope != Scope::Loop;
    RunLimits { qa: is_on.then_some(share), ..limits }
}
