//! A project, its plan and its run as clients see them.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Brief, Cost, ExampleView, Failure, FeatureId, FeatureView, Grant, Mode, ProjectId, Question, SessionId, Time, Usd,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ProjectView {
    pub summary: ProjectSummary,
    /// In the plan's order. Before the plan gate is passed, these are the draft's.
    pub features: Vec<FeatureView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ProjectSummary {
    pub id: ProjectId,
    pub name: String,
    pub root: String,
    /// Its model's answers are recorded.
    pub demo: bool,
    pub plan: Option<PlanView>,
    /// The current run, or the last.
    pub run: Option<RunView>,
    /// No feature has landed here yet, so a run stops after one unless the user waives that.
    pub first_run: bool,
    /// Those still open.
    pub questions: Vec<Question>,
    pub grants: Vec<Grant>,
    /// A reject or a rewind can be undone.
    pub can_undo: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PlanView {
    pub number: u32,
    pub title: String,
    /// The work branch.
    pub branch: String,
    /// The user's branch, which accepting changes.
    pub base: String,
    /// The gate that it stands at; None once the plan is approved.
    pub gate: Option<Gate>,
    /// Set while the planner writes the document for this gate.
    pub drafting: Option<Drafting>,
    /// Why the planner's last draft failed, or why an edit of a draft file cannot be read.
    pub trouble: Option<Failure>,
    /// False for an imported list.
    pub has_prd: bool,
    /// Identifies the spec's text; None until there is one.
    pub spec_hash: Option<String>,
    /// Identifies the features and the commands; None until there are any.
    pub plan_hash: Option<String>,
    /// The files that the user can edit in their own editor.
    pub spec_file: String,
    pub plan_file: String,
    pub commands: Commands,
    /// The spec's requirements that no feature covers.
    pub uncovered: Vec<String>,
    /// What keeps the plan from being approved.
    pub problems: Vec<Failure>,
    pub examples: Vec<ExampleView>,
    /// What the planner has used.
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    Spec,
    Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Drafting {
    pub session: Option<SessionId>,
}

/// What a run will execute and reach besides each feature's verification. Approved with the plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Commands {
    pub setup: Option<String>,
    pub verify: Vec<String>,
    /// Hosts that the sandbox may reach, beyond those that the user's package managers are set to use.
    pub hosts: Vec<String>,
    /// A command that starts services outside the sandbox before a run.
    pub services: Option<String>,
    /// Globs that decide which files are tests, in place of each ecosystem's conventions.
    pub tests: Vec<String>,
    /// A glob for the JUnit XML files that the checks write.
    pub junit: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Documents {
    pub prd: Option<String>,
    pub spec: Option<String>,
    pub spec_hash: Option<String>,
    /// The ids of the spec's requirements.
    pub requirements: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PlanEdit {
    pub features: Vec<Brief>,
    pub commands: Commands,
}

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
    pub reason: String,
}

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
}

impl StopReason {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Done => "Every feature is built",
            Self::Blocked => "The remaining features need you",
            Self::Guided => "The first feature is ready for a look",
            Self::MaxFeatures => "The feature cap is reached",
            Self::Deadline => "The stop time is reached",
            Self::Budget => "The budget is used up",
            Self::AgentFailing => "The agent keeps failing",
            Self::Baseline => "The project's own checks fail before any change",
            Self::Stopped => "You stopped the run",
            Self::Interrupted => "The run was interrupted",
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
    /// If the project's checks already fail, has that mended first.
    pub mend: bool,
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
    /// It stops after one feature for a look.
    pub guided: bool,
    pub mode: Mode,
    pub sandboxed: bool,
}
