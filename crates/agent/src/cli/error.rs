//! Classifies a provider error that a CLI reports: wait, fail, or stop until the user acts.

use sereno_protocol::{Message, Time};

use super::CliAgent;
use crate::Ending;
use crate::messages::{AgentError, Hint, LimitReached};

const QUOTED_CHARS: usize = 600;

const OUT_OF_CREDIT: [&str; 6] = [
    "credit balance",
    "insufficient_quota",
    "check your plan and billing",
    "spend limit",
    "spending limit",
    "api usage limits",
];
const UNAUTHENTICATED: [&str; 6] =
    ["api key", "api-key", "unauthorized", "authentication", "not logged in", "sign in again"];
const TOO_LONG: [&str; 3] = ["prompt is too long", "context_length_exceeded", "context window"];
const TRANSIENT: [&str; 8] =
    ["rate limit", "usage limit", "quota", "overloaded", "too many requests", "connect", "timed out", "fetch failed"];

pub(super) struct CliError<'a> {
    /// The HTTP status, or the equivalent of the error code that the CLI reported.
    pub status: Option<u64>,
    pub text: &'a str,
    pub resets_at: Option<Time>,
}

impl CliError<'_> {
    pub fn ending(&self, agent: &CliAgent) -> Ending {
        let name = &agent.name;
        let lower = self.text.to_lowercase();
        let cause = &match self.text.trim() {
            "" => AgentError::TurnInterrupted.into(),
            text => Message::text(format!("{text:.QUOTED_CHARS$}")),
        };
        let mentions = |patterns: &[&str]| patterns.iter().any(|pattern| lower.contains(pattern));
        let refused = || Ending::Refused(agent.refusal(AgentError::WasRefused { name, cause }));
        let wait = || Ending::wait(self.resets_at, AgentError::MustWait { name, cause }.into());
        match self.status {
            Some(429) if self.resets_at.is_some() => wait(),
            _ if mentions(&OUT_OF_CREDIT) => refused(),
            _ if mentions(&TOO_LONG) => Ending::limit(LimitReached::ContextFull { name }),
            Some(401..=403) => refused(),
            Some(404) => Ending::misconfigured(AgentError::WasRefused { name, cause }, Hint::CheckModel { name }),
            Some(408 | 429 | 500..) => wait(),
            None if mentions(&UNAUTHENTICATED) => refused(),
            None if mentions(&TRANSIENT) => wait(),
            _ => Ending::failed(AgentError::Failed { name, cause }, Hint::ReadOutput),
        }
    }
}

/// From seconds since the Unix epoch.
pub(super) fn time(seconds: &serde_json::Value) -> Option<Time> {
    seconds.as_i64().map(|seconds| Time(seconds.saturating_mul(1000)))
}
