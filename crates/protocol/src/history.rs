//! Where a plan's time and money went.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Cost, FeatureId, Message, Role, RunView, Status, Time, TokenCount};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct History {
    /// Oldest first.
    pub runs: Vec<RunRecord>,
    pub spending: Vec<Spending>,
    /// Of all the runs, and the planning.
    #[serde(default)]
    pub costs: CostBreakdown,
    /// Each time that the user stepped in, oldest first.
    pub interventions: Vec<Intervention>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct RunRecord {
    pub run: RunView,
    /// How many of the features that it landed were proven when it ended.
    pub proven: u32,
    /// The features that were blocked when it ended.
    pub blocked: Vec<FeatureId>,
    #[serde(rename = "shifts")]
    pub work_intervals: Vec<WorkInterval>,
    #[serde(rename = "lulls")]
    pub idle_periods: Vec<IdlePeriod>,
    #[serde(default)]
    pub costs: CostBreakdown,
}

/// Empty if no agent reported dollars or tokens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct CostBreakdown {
    pub by_role: Vec<CostLine>,
    /// First attempts, retries, blocked features, journeys and planning.
    pub by_outcome: Vec<CostLine>,
    /// Input, the cache and output.
    pub by_kind: Vec<CostLine>,
    /// What would have saved most, the largest amount first.
    pub savings: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct CostLine {
    pub label: Message,
    /// None where no line of its list has dollars. `percent` is then of the tokens.
    pub cost: Option<Cost>,
    pub tokens: TokenCount,
    /// None for a line with nothing known in that unit, whose share is unknown and not zero.
    pub percent: Option<u32>,
}

/// One job's unbroken work on one feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct WorkInterval {
    pub feature: FeatureId,
    /// From 0. No two intervals in a lane overlap.
    pub lane: u32,
    pub from: Time,
    pub to: Option<Time>,
    /// `Completed` or `Blocked`, if this interval left its feature so.
    #[serde(default)]
    pub outcome: Option<Status>,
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
