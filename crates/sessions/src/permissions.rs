//! Whether an agent may take an action, by the policy or by the user's answer.

use sereno_agent::Permit;
use sereno_domain::{LogEvent, Storable};
use sereno_policy::{Decision, Rules};
use sereno_project::{ProjectHandle, cancelled};
use sereno_protocol::{Action, Message, Mode, Permission, QuestionId, Result, Role};
use sereno_workspace::{Workspace, new_question};

use crate::messages::{SessionError, SessionMessage};

/// Checks an action against the policy, and asks the user if the policy says so.
pub fn permit(workspace: &Workspace, role: Role, action: Action) -> Result<Permit> {
    let project = &workspace.context.project;
    let mut action = sereno_policy::normalise(action);
    let mut amended = None;
    loop {
        let permission = Permission::Action { action: action.clone() };
        let (mode, granted) = project.read(|state| {
            (state.live_run().map_or(Mode::Unattended, |run| run.limits.mode), state.permissions.actions())
        });
        match sereno_policy::decide(&action, &Rules { mode, role, granted: &granted }) {
            Decision::Allow if !use_grant(project, &permission, granted.contains(&action))? => {}
            Decision::Allow => return Ok(amended.map_or(Permit::Allow, |why| Permit::Amend { action, why })),
            Decision::Deny { reason } | Decision::Amend { why: reason, .. } if amended.is_some() => {
                return Ok(Permit::Deny { reason });
            }
            Decision::Deny { reason } => return Ok(Permit::Deny { reason }),
            Decision::Amend { action: instead, why } => (action, amended) = (instead, Some(why)),
            Decision::Ask { .. } if project.read(|state| state.permissions.is_denied(&permission)) => {
                return Ok(Permit::Deny { reason: SessionMessage::NotAllowed.into() });
            }
            Decision::Ask { why } => await_answer(workspace, permission, why)?,
        }
    }
}

/// Consumes a one-time grant. False if the action relied on a grant that has ended meanwhile.
fn use_grant(project: &ProjectHandle, permission: &Permission, relied_on: bool) -> Result<bool> {
    let mut stands = !relied_on;
    project.decide(|state| {
        let grant = state.permissions.grant_of(permission);
        stands |= grant.is_some();
        Ok(grant.filter(|grant| grant.once).map(|grant| LogEvent::GrantEnded { grant: grant.id }))
    })?;
    Ok(stands)
}

fn await_answer(workspace: &Workspace, permission: Permission, why: Message) -> Result<()> {
    let Workspace { context, owner, cancel, .. } = workspace;
    let shown = format!("{permission:?}");
    if context.redact(&shown) != shown {
        return Err(SessionError::HoldsSecret.into());
    }
    let mut id = QuestionId(0);
    context.project.decide(|state| {
        let question = new_question(context, state, owner, vec![permission], why, true);
        id = question.id;
        Ok(Some(LogEvent::Asked { question: question.to_stored() }))
    })?;
    context.project.wait_for(None, |state| match state.permissions.open.iter().any(|open| open.id == id) {
        true => cancel.is_cancelled().then(|| Err(cancelled())),
        false => Some(Ok(())),
    })
}
