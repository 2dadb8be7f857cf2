//! Asking the user for a permission.

use std::time::Duration;

use sereno_domain::{LogEvent, Owner, Project, Storable};
use sereno_protocol::{Message, Permission, Question, Result, Time};

use crate::context::RunContext;

/// How long a question that blocks nothing stays open.
const NON_BLOCKING_EXPIRY: Duration = Duration::from_secs(7 * 24 * 3600);

/// Keeps a program that tries every host from burying the questions that matter.
const MOST_OPEN_HOSTS: usize = 50;

/// Asks in one batch about the hosts that the user has neither granted nor denied. True if there are any.
pub fn ask_for_hosts(
    context: &RunContext,
    owner: &Owner,
    hosts: &[String],
    why: impl Into<Message>,
    parks: bool,
) -> Result<bool> {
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
            question: new_question(context, state, owner, wanted, why.into(), parks).to_stored(),
        }))
    })?;
    Ok(undecided)
}

pub fn new_question(
    context: &RunContext,
    state: &Project,
    owner: &Owner,
    permissions: Vec<Permission>,
    why: Message,
    parks: bool,
) -> Question {
    let feature = owner.feature().cloned();
    let asked = Time::now();
    let expires = asked.plus(if parks { context.config.limits.question } else { NON_BLOCKING_EXPIRY });
    Question { id: state.permissions.next_question(), feature, permissions, why, parks, asked, expires }
}
