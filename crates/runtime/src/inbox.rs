//! What waits for the user: the permissions that agents ask for.

use std::sync::Arc;
use std::time::Duration;

use sereno_agent::Permit;
use sereno_domain::{LogEvent, Owner, Project, Storable};
use sereno_policy::{Decision, Rules};
use sereno_protocol::{
    Action, Answer, ErrorCode, Failure, Mode, Permission, Question, QuestionId, Result, Role, StopReason, Time,
};

use crate::context::RunContext;
use crate::project::{ProjectHandle, cancelled};
use crate::run;
use crate::workspace::Workspace;

/// How long a question that blocks nothing stays open.
const NON_BLOCKING_EXPIRY: Duration = Duration::from_secs(7 * 24 * 3600);
/// Keeps a program that tries every host from burying the questions that matter.
const MOST_OPEN_HOSTS: usize = 50;

/// Checks an action against the policy, and asks the user if the policy says so.
pub fn permit(workspace: &Workspace, role: Role, action: Action) -> Result<Permit> {
    let project = &workspace.context.project;
    let (mut action, mut amended) = (sereno_policy::normalise(action), None);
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
                return Ok(Permit::Deny { reason: "the user did not allow this; find another way".to_owned() });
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

fn await_answer(workspace: &Workspace, permission: Permission, why: String) -> Result<()> {
    let Workspace { context, owner, cancel, .. } = workspace;
    let shown = format!("{permission:?}");
    if context.redact(&shown) != shown {
        return Err(Failure::new(
            ErrorCode::BadInput,
            "this holds one of the user's secrets, so it cannot be put to them",
        ));
    }
    let mut id = QuestionId(0);
    context.project.decide(|state| {
        let question = question(context, state, owner, vec![permission], why, true);
        id = question.id;
        Ok(Some(LogEvent::Asked { question: question.to_stored() }))
    })?;
    context.project.wait_for(None, |state| match state.permissions.open.iter().any(|open| open.id == id) {
        true => cancel.is_cancelled().then(|| Err(cancelled())),
        false => Some(Ok(())),
    })
}

/// Asks in one batch about the hosts that the user has neither granted nor denied. True if there are any.
pub fn ask_for_hosts(context: &RunContext, owner: &Owner, hosts: &[String], why: &str, parks: bool) -> Result<bool> {
    let parks = parks && matches!(owner, Owner::Feature(_));
    let mut undecided = false;
    context.project.decide(|state| {
        let known = &state.permissions;
        let mut wanted: Vec<_> = hosts.iter().map(|host| Permission::Host { host: context.redact(host) }).collect();
        wanted.retain(|host| known.grant_of(host).is_none() && !known.is_denied(host));
        undecided = !wanted.is_empty();
        if !parks {
            wanted.retain(|host| known.question_on(host).is_none());
            wanted.truncate(MOST_OPEN_HOSTS.saturating_sub(known.open.iter().map(|open| open.permissions.len()).sum()));
        }
        let asked = !wanted.is_empty();
        Ok(asked.then(|| LogEvent::Asked {
            question: question(context, state, owner, wanted, why.to_owned(), parks).to_stored(),
        }))
    })?;
    Ok(undecided)
}

fn question(
    context: &RunContext,
    state: &Project,
    owner: &Owner,
    permissions: Vec<Permission>,
    why: String,
    parks: bool,
) -> Question {
    let feature = owner.feature().cloned();
    let asked = Time::now();
    let expires = asked.plus(if parks { context.config.limits.question } else { NON_BLOCKING_EXPIRY });
    Question { id: state.permissions.next_question(), feature, permissions, why: why.into(), parks, asked, expires }
}

/// If the run stopped because the project's own commands needed these hosts, allowing them resumes it.
pub fn answer(
    project: &Arc<ProjectHandle>,
    question: QuestionId,
    answer: Answer,
    only: Option<Vec<u32>>,
) -> Result<()> {
    expire(project);
    let mut stopped_for_it = false;
    project.decide(|state| {
        let open = state.permissions.open.iter().find(|open| open.id == question).ok_or_else(|| {
            Failure::new(
                ErrorCode::NotFound,
                format!("question {question} is not open: it was answered, or it expired"),
            )
            .hint("`sereno answer` lists the open ones")
        })?;
        if only.iter().flatten().any(|position| *position as usize >= open.permissions.len()) {
            let message =
                format!("question {question} asks for {}", sereno_report::count(open.permissions.len(), "permission"));
            return Err(Failure::new(ErrorCode::BadInput, message));
        }
        let failed_at_start = state.run.as_ref().is_some_and(|run| run.stop_reason == Some(StopReason::Baseline));
        stopped_for_it = failed_at_start && open.feature.is_none() && answer != Answer::Deny;
        Ok(Some(LogEvent::Answered { question, answer, only, expired: false }))
    })?;
    if stopped_for_it { run::resume_after_answer(project) } else { Ok(()) }
}

/// Counts each question that is past its time as denied.
pub fn expire(project: &ProjectHandle) {
    let open = project.read(|state| state.permissions.open.clone());
    for late in open.iter().filter(|question| question.expires <= Time::now()) {
        project.record_even_unstored(LogEvent::Answered {
            question: late.id,
            answer: Answer::Deny,
            only: None,
            expired: true,
        });
    }
}

pub fn revoke(project: &ProjectHandle, grant: u32) -> Result<()> {
    project.decide(|state| match state.permissions.grants.iter().any(|known| known.id == grant) {
        true => Ok(Some(LogEvent::GrantEnded { grant })),
        false => {
            Err(Failure::new(ErrorCode::NotFound, format!("there is no grant {grant}"))
                .hint("`sereno grants` lists them"))
        }
    })
}
