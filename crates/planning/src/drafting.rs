//! Has the planner write a gate's document in the background.

use std::time::Duration;

use serde_json::json;
use sereno_domain::{LogEvent, Owner, PlanState, Storable};
use sereno_execution::Cancel;
use sereno_project::{ProjectHandle, cancelled, catch_panic};
use sereno_protocol::{ErrorCode, Failure, Gate, Result, Role};
use sereno_sessions::Sessions;
use sereno_workspace::{RunContext, Workspace, WorkspaceKind};

use crate::drafts::{self, hash_at};
use crate::requests::{self, DraftRequest};
use crate::{plan, planner, spec};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Has the planner write the document for `gate` in the background. The caller holds `project.gates`.
pub fn launch(project: &ProjectHandle, gate: Gate, wish: DraftRequest) -> Result<()> {
    requests::keep(project, gate, &wish)?;
    project.record(LogEvent::DraftingStarted)?;
    project.launch(move |project, stop| {
        let trouble = catch_panic(|| draft(project, gate, &wish, stop)).err();
        let trouble = trouble.map(|failure| match failure.code {
            ErrorCode::Cancelled => Failure { message: "the planner was stopped".into(), ..failure },
            _ => failure,
        });
        let again = |failure: Failure| Failure {
            hint: failure.hint.or(Some("try again with `sereno redraft`".into())),
            ..failure
        };
        project.record_even_unstored(LogEvent::DraftingEnded { failure: trouble.map(again).to_stored() });
    });
    Ok(())
}

fn draft(project: &ProjectHandle, gate: Gate, wish: &DraftRequest, stop: &Cancel) -> Result<()> {
    let (context, state, slot) = (RunContext::open(project)?, project.with_plan(PlanState::clone)?, project.slot());
    let sessions = Sessions::open(&context, &[Role::Planner])?;
    let workspace = Workspace::open(&context, &slot, WorkspaceKind::Work, Owner::Planner, stop)?;
    let inherited = drafts::inherited_commands(project, &context.repo, &state.origin.base)?;
    let mut facts = planner::repository(&context, inherited.as_ref())?;
    facts["spec"] = json!(state.spec.as_ref().map(|spec| &spec.text));
    facts["note"] = json!(wish.note);
    let written = match gate {
        Gate::Spec => spec::draft(&sessions, &workspace, &state, facts, wish.web)?,
        Gate::Plan => vec![plan::draft(&sessions, &workspace, &state, facts, inherited, wish)?],
    };
    deliver(project, &state, gate, written, stop)
}

/// Never overwrites an edit that the user made while the planner worked.
fn deliver(project: &ProjectHandle, before: &PlanState, gate: Gate, facts: Vec<LogEvent>, stop: &Cancel) -> Result<()> {
    // Whoever stops the planner holds `gates` until it has ended.
    let _gates = loop {
        match project.try_lock_gates(POLL_INTERVAL) {
            _ if stop.is_cancelled() => return Err(cancelled()),
            Some(gates) => break gates,
            None => {}
        }
    };
    drafts::take_in_edits(project)?;
    if project.with_plan(|plan| hash_at(plan, gate))? != hash_at(before, gate) {
        return Err(Failure::new(
            ErrorCode::Stale,
            format!("you edited the {gate} while the planner worked, so your edit was kept"),
        ));
    }
    facts.into_iter().try_for_each(|event| drafts::record(project, event))
}
