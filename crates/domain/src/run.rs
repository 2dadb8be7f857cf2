//! One run, and what it may still spend.

use sereno_protocol::{Cost, Failure, FeatureId, RunLimits, RunState, StopReason, Time, Wait};

use crate::Track;

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub number: u32,
    pub started: Time,
    pub limits: RunLimits,
    pub cost: Cost,
    pub landed: Vec<FeatureId>,
    pub paused: bool,
    pub wait: Option<Wait>,
    /// Set from the moment that it begins to close.
    pub stop_reason: Option<StopReason>,
    pub trouble: Option<Failure>,
    pub ended: Option<Time>,
    pub agent_failures_in_a_row: u32,
    pub(crate) blocked_in_a_row: u32,
    pub(crate) past_deadline: bool,
}

/// The limit that a model call would pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    RunBudget,
    UnpricedTokens,
    FeatureBudget,
}

impl Run {
    pub(crate) fn new(number: u32, started: Time, limits: RunLimits) -> Self {
        Self {
            number,
            started,
            limits,
            cost: Cost::default(),
            landed: Vec::new(),
            paused: false,
            wait: None,
            stop_reason: None,
            trouble: None,
            ended: None,
            agent_failures_in_a_row: 0,
            blocked_in_a_row: 0,
            past_deadline: false,
        }
    }

    pub fn state(&self) -> RunState {
        match self {
            Self { ended: Some(_), .. } => RunState::Idle,
            Self { paused: true, .. } => RunState::Paused,
            Self { wait: Some(_), .. } => RunState::Waiting,
            _ => RunState::Running,
        }
    }

    /// An interrupted run goes on within its first limits, so that a restart resets none.
    pub fn can_resume(&self, now: Time) -> bool {
        self.stop_reason == Some(StopReason::Interrupted) && now < self.limits.deadline
    }

    /// Whether `track` may start a call that costs `at_most`, while other jobs' calls may cost `reserved`.
    pub fn shortage(&self, track: &Track, at_most: Cost, reserved: Cost, token_cap: u64) -> Option<Shortage> {
        // A spent limit also refuses a call of unknown cost, whose `at_most` is zero.
        let passes = |spent: f64, more: f64, limit: f64| spent >= limit || spent + more > limit;
        if passes(self.cost.usd.0, at_most.usd.0 + reserved.usd.0, self.limits.budget.0) {
            Some(Shortage::RunBudget)
        } else if self.cost.unpriced_tokens + at_most.unpriced_tokens + reserved.unpriced_tokens > token_cap {
            Some(Shortage::UnpricedTokens)
        } else {
            passes(track.used.usd.0, at_most.usd.0, self.limits.feature_budget.0).then_some(Shortage::FeatureBudget)
        }
    }
}
