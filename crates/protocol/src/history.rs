//! Where a plan's time and money went.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Cost, FeatureId, Message, Role, RunView, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct History {
    /// Oldest first.
    pub runs: Vec<RunRecord>,
    pub spending: Vec<Spending>,
    /// Each time that the user stepped in, oldest first.
    pub interventions: Vec<Intervention>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RunRecord {
    pub run: RunView,
    #[serde(rename = "shifts")]
    pub work_intervals: Vec<WorkInterval>,
    #[serde(rename = "lulls")]
    pub idle_periods: Vec<IdlePeriod>,
}

/// One job's unbroken work on one feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct WorkInterval {
    pub feature: FeatureId,
    /// From 0. No two intervals in a lane overlap.
    pub lane: u32,
    pub from: Time,
    pub to: Option<Time>,
}

/// A time in which a run did nothing: a wait, a pause, or the machine's sleep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct IdlePeriod {
    pub reason: Message,
    pub from: Time,
    pub to: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Spending {
    /// None for the planner.
    pub feature: Option<FeatureId>,
    pub role: Role,
    pub sessions: u32,
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Intervention {
    pub at: Time,
    /// Such as `Retried #4`.
    pub what: Message,
}
