//! A run's limits, and why it stops.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{FeatureId, Message, Mode, QaShare, Time, Usd, messages};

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

/// A run's limits, fixed when it starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct RunLimits {
    pub jobs: u32,
    /// The user gave no number, so only features that declare their `files` are built side by side.
    #[serde(default)]
    pub automatic_jobs: bool,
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
    /// If the project's checks already fail, it has them fixed first. Named after the option `--mend`.
    pub mend: bool,
    pub scope: Scope,
    /// Set for a run that repeats: when it was meant to start.
    pub nightly: Option<Time>,
    /// None if the run calls no `qa` agent by itself.
    #[serde(default)]
    pub qa: Option<QaShare>,
}

impl RunLimits {
    /// When features stop, to leave `qa` its time.
    pub fn build_deadline(&self) -> Time {
        Time(self.deadline.0 - 1000 * i64::from(self.qa.unwrap_or_default().seconds))
    }

    /// What features may spend.
    pub fn build_budget(&self) -> Usd {
        Usd(self.budget.0 - self.qa.unwrap_or_default().usd.0)
    }
}

/// What a run works on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Scope {
    #[default]
    Plan,
    /// A task or a list of bugs. The plan may be unfinished, or waiting at a gate. With no feature, the run begins with
    /// `qa`, and builds only its fixes.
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

/// What a run found out before it built anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RunNote {
    pub is_warning: bool,
    pub text: Message,
    pub hint: Option<Message>,
}

impl RunNote {
    pub fn good(text: impl Into<Message>) -> Self {
        Self { is_warning: false, text: text.into(), hint: None }
    }

    pub fn warning(text: impl Into<Message>) -> Self {
        let text = text.into();
        Self { is_warning: true, hint: text.hint(), text }
    }
}
