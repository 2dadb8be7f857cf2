//! A run as clients see it, and what they can ask of one.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Cost, Failure, FeatureId, Message, Mode, SessionId, Time, Usd, messages};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RunView {
    pub number: u32,
    pub state: RunState,
    pub started: Time,
    pub ended: Option<Time>,
    pub limits: RunLimits,
    pub cost: Cost,
    /// The features that landed in it.
    pub landed: Vec<FeatureId>,
    /// Set while `state` is `waiting`.
    pub wait: Option<Wait>,
    /// The command that it is running for the whole project, such as the first or the last check.
    pub session: Option<SessionId>,
    pub stop_reason: Option<StopReason>,
    /// More on why it stopped, with the next step.
    pub trouble: Option<Failure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum RunState {
    Idle,
    Running,
    Waiting,
    Paused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Wait {
    pub until: Time,
    pub reason: Message,
}

messages! {
    #[catalogue = "label-stop"]
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
    #[serde(rename_all = "snake_case")]
    pub enum StopReason {
        Done,
        Blocked,
        Guided,
        MaxFeatures,
        Deadline,
        Budget,
        AgentFailing,
        Baseline,
        Stopped,
        Interrupted,
        /// Only a loop stops for this.
        NoProgress,
    }
}

impl StopReason {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Done => "Everything asked for is built",
            Self::Blocked => "The remaining features need you",
            Self::Guided => "The first feature is ready for a look",
            Self::MaxFeatures => "The cap on features is reached",
            Self::Deadline => "The stop time is reached",
            Self::Budget => "The budget is used up",
            Self::AgentFailing => "The agent keeps failing",
            Self::Baseline => "The project's own checks fail before any change",
            Self::Stopped => "You stopped the run",
            Self::Interrupted => "The run was interrupted",
            Self::NoProgress => "Several iterations in a row brought nothing new",
        }
    }
}

/// What the user asks of a run. Whatever is left out takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct RunOptions {
    pub jobs: Option<u32>,
    pub max_features: Option<u32>,
    pub start_at: Option<Time>,
    pub deadline: Option<Time>,
    pub budget: Option<Usd>,
    /// Waives the stop after a project's first feature.
    pub unattended: bool,
    /// Asks before each command and edit of the built-in agent.
    pub supervised: bool,
    /// If the project's checks already fail, has them fixed first.
    pub mend: bool,
    /// While work is left, runs again each day at the same time, with the same limits.
    pub nightly: bool,
    /// Starts a new run of these features alone.
    #[serde(default)]
    pub only: Vec<FeatureId>,
}

/// A run's limits, fixed when it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RunLimits {
    pub jobs: u32,
    pub max_features: Option<u32>,
    pub deadline: Time,
    pub budget: Usd,
    pub feature_budget: Usd,
    pub attempts: u32,
    /// It stops after one feature, for the user to review.
    pub guided: bool,
    pub mode: Mode,
    pub sandboxed: bool,
    /// A port is granted, so no second feature starts, even while the first waits for an answer.
    pub exclusive: bool,
    pub mend: bool,
    pub scope: Scope,
    /// Set for a run that repeats: when it was meant to start.
    pub nightly: Option<Time>,
}

/// What a run works on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Scope {
    #[default]
    Plan,
    /// A task or a list of bugs. The plan may be unfinished, or waiting at a gate.
    Only {
        features: Vec<FeatureId>,
    },
    Loop,
}

/// The next of the runs that repeat every night until the plan is done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Schedule {
    pub start: Time,
    pub limits: RunLimits,
}
