//! The ways in which a session can end, with the messages and wait times that all kinds of agent share.

use std::time::Duration;

use sereno_execution::Exceeded;
use sereno_protocol::{Failure, Time};

use crate::{Assignment, format_duration};

/// Used when a provider gives no retry time.
const DEFAULT_WAIT: Duration = Duration::from_mins(5);
/// A longer wait ends the session, so that the run can show the wait and keep it across a restart.
pub(crate) const MAX_RETRY_DELAY: Duration = Duration::from_mins(1);
/// Keeps an agent that names a time in the past from being started over and over.
const MIN_WAIT: Duration = Duration::from_secs(1);
/// How many bytes from the end of a program's output a failure message quotes.
pub(crate) const QUOTED_OUTPUT: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// `result` is an object, or None when the agent gave none that could be read.
    Finished {
        result: Option<serde_json::Value>,
    },
    /// Out of time, turns or context, or over a limit of its sandbox. The work so far stays in the tree.
    Limit {
        what: String,
    },
    OutOfBudget,
    Cancelled,
    /// The agent or its provider cannot work before `until`.
    Wait {
        until: Time,
        reason: String,
    },
    /// The agent's own failure, worth a retry.
    Failed(Failure),
    /// A wrong key, spent credit or an unknown model: a retry cannot help.
    Refused(Failure),
}

impl Ending {
    pub(crate) fn out_of_time(assignment: &Assignment) -> Self {
        Self::Limit { what: format!("the session ran out of time after {}", format_duration(assignment.timeout)) }
    }

    pub(crate) fn out_of_turns(assignment: &Assignment) -> Self {
        Self::Limit { what: format!("the session used all of its {} turns", assignment.turns) }
    }

    pub(crate) fn over_limit(exceeded: Exceeded) -> Self {
        Self::Limit { what: format!("the session {exceeded}") }
    }

    pub(crate) fn wait(until: Option<Time>, reason: String) -> Self {
        let now = Time::now();
        Self::Wait { until: until.unwrap_or(now.plus(DEFAULT_WAIT)).max(now.plus(MIN_WAIT)), reason }
    }
}

pub(crate) fn quote_output(end: &str) -> String {
    match end.trim() {
        "" => "it printed nothing".to_owned(),
        end => format!("its output ends:\n{end}"),
    }
}
