//! Classifies a provider error that a CLI reports: wait, fail, or stop until the user acts.

use sereno_protocol::{ErrorCode, Failure, Time};

use super::CliAgent;
use crate::Ending;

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
        let (name, lower) = (&agent.name, self.text.to_lowercase());
        let text: String = self.text.trim().chars().take(QUOTED_CHARS).collect();
        let mentions = |patterns: &[&str]| patterns.iter().any(|pattern| lower.contains(pattern));
        let refused = || Ending::Refused(agent.refusal(&format!("was refused: {text}")));
        let wait = || Ending::wait(self.resets_at, format!("{name}: {text}"));
        match self.status {
            Some(429) if self.resets_at.is_some() => wait(),
            _ if mentions(&OUT_OF_CREDIT) => refused(),
            _ if mentions(&TOO_LONG) => Ending::Limit { what: format!("{name}'s context is full") },
            Some(401..=403) => refused(),
            Some(404) => Ending::Refused(
                Failure::new(ErrorCode::Settings, format!("{name} was refused: {text}"))
                    .hint(format!("check `model` under [agents.{name}] in config.toml")),
            ),
            Some(408 | 429 | 500..) => wait(),
            None if mentions(&UNAUTHENTICATED) => refused(),
            None if mentions(&TRANSIENT) => wait(),
            _ => Ending::Failed(
                Failure::new(ErrorCode::Agent, format!("{name} failed: {text}")).hint("its session's output has more"),
            ),
        }
    }
}

/// From seconds since the Unix epoch.
pub(super) fn time(seconds: &serde_json::Value) -> Option<Time> {
    seconds.as_i64().map(|seconds| Time(seconds.saturating_mul(1000)))
}
