//! Folds a project's log into its state, from a checkpoint where there is one.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use sereno_domain::{LogEvent, Project};
use sereno_protocol::{ProjectId, Result, Time, Wording};
use sereno_store::{EventId, ProjectRecord, Store};

use crate::ledger::Spending;

/// The checkpoint of a `ReplayedLog`.
const LATEST: &str = "latest.json";
/// The checkpoint of the `Project` as it was when its plan's first run began.
const FIRST_RUN: &str = "first-run.json";

/// The result of folding one project's log.
#[derive(Serialize, Deserialize)]
pub struct ReplayedLog {
    pub state: Project,
    /// The time of its last event.
    pub last_used: Time,
    pub spent: Spending,
}

/// Folds the events after the project's checkpoint, and saves a new one. Fails with `Damaged` if one cannot be read.
pub fn fold(store: &Store, project: &ProjectRecord) -> Result<ReplayedLog> {
    let (first, mut replayed) = store.checkpoint(project.id, LATEST).unwrap_or_else(|| {
        let empty = ReplayedLog { state: Project::default(), last_used: Time::now(), spent: earlier_spending(project) };
        (EventId::default(), empty)
    });
    let (mut last, mut first_run) = (first, None);
    store.replay_after(project.id, first, |id, at, event: LogEvent| {
        replayed.spent.note(at, &event);
        replayed.state.apply(at, &event);
        (last, replayed.last_used) = (id, at);
        if matches!(event, LogEvent::RunStarted { .. }) && replayed.state.runs().nth(1).is_none() {
            first_run = Some((id, replayed.state.clone()));
        }
        ControlFlow::Continue(())
    })?;
    let save = || {
        first_run.iter().try_for_each(|(id, state)| store.save_checkpoint(project.id, FIRST_RUN, *id, state))?;
        store.save_checkpoint(project.id, LATEST, last, &replayed)
    };
    if last != first
        && let Err(failure) = save()
    {
        tracing::warn!(%failure, "a checkpoint was not written");
    }
    Ok(replayed)
}

/// All that a project has spent, as far as its log can be read.
pub fn spending(store: &Store, project: &ProjectRecord) -> Result<Spending> {
    let mut spent = earlier_spending(project);
    store.replay_readable(project.id, |at, event: LogEvent| spent.note(at, &event)).map(|()| spent)
}

fn earlier_spending(project: &ProjectRecord) -> Spending {
    project.earlier_spending.as_deref().and_then(|stored| serde_json::from_str(stored).ok()).unwrap_or_default()
}

/// The report of run `number`, from the state at its end. Only a run of an earlier plan needs the log from its start.
pub(crate) fn report_of_run(
    store: &Store,
    project: ProjectId,
    number: u32,
    wording: Wording,
) -> Result<Option<String>> {
    for (after, mut state) in store.checkpoint(project, FIRST_RUN).into_iter().chain([Default::default()]) {
        let mut report = None;
        store.replay_after(project, after, |_, at, event: LogEvent| {
            Project::apply(&mut state, at, &event);
            let Some((plan, run)) = state.plan.as_ref().zip(state.run.as_ref()) else {
                return ControlFlow::Continue(());
            };
            // A run that is resumed ends more than once.
            if run.number == number && matches!(event, LogEvent::RunEnded { .. }) {
                report = Some(sereno_report::overnight(&state, plan, run, at, wording));
            }
            if run.number > number { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if report.is_some() {
            return Ok(report);
        }
    }
    Ok(None)
}
