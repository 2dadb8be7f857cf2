//! A project and its plan as clients see them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Brief, Clarification, Commands, Cost, Estimate, ExampleView, Failure, FeatureId, FeatureView, Grant, LoopView,
    ProjectId, QaView, Question, RunState, RunView, Schedule, SessionId, messages,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ProjectView {
    pub summary: ProjectSummary,
    /// In the plan's order. Before the plan gate is passed, these are the draft's.
    pub features: Vec<FeatureView>,
}

impl ProjectView {
    pub fn run_state(&self) -> RunState {
        self.summary.run.as_ref().map_or(RunState::Idle, |run| run.state)
    }

    /// Whether it has a run that is neither over nor paused.
    pub fn is_running(&self) -> bool {
        matches!(self.run_state(), RunState::Running | RunState::Waiting)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ProjectSummary {
    pub id: ProjectId,
    pub name: String,
    pub root: String,
    /// The remote on which its plans run. None for this machine.
    #[serde(default)]
    pub machine: Option<crate::MachineView>,
    /// It is the demo, whose model replays recorded answers.
    pub demo: bool,
    pub plan: Option<PlanView>,
    /// The current run, or the last.
    pub run: Option<RunView>,
    pub schedule: Option<Schedule>,
    /// No feature has landed here yet, so a run stops after one unless the user waives that.
    pub first_run: bool,
    /// Those still open.
    pub questions: Vec<Question>,
    pub grants: Vec<Grant>,
    /// The hosts that the user has denied, and is not asked about again.
    #[serde(default)]
    pub denied_hosts: Vec<String>,
    /// A reject or a rewind can be undone.
    pub can_undo: bool,
    #[serde(default)]
    pub attention: Attention,
    /// How many open questions, blocked features and features that hold their dependants wait for the user.
    #[serde(default)]
    pub needs_user: u32,
    /// The features that left the work branch or were handed back, and that a run could now build again.
    #[serde(default)]
    pub rework: Vec<FeatureId>,
    /// The features that the last accept, reject or take-over took off the work branch, though it did not name them.
    #[serde(default)]
    pub displaced: Vec<FeatureId>,
}

messages! {
    #[catalogue = "label-attention"]
    /// Where a project stands, from least to most urgent.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
    #[serde(rename_all = "snake_case")]
    pub enum Attention {
        #[default]
        Idle,
        Waiting,
        Working,
        NeedsYou,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PlanView {
    pub number: u32,
    pub title: String,
    /// The work branch.
    pub branch: String,
    /// The user's branch, which accepting changes.
    pub base: String,
    /// The folder of the repository in which it was begun. Empty for the root.
    #[serde(default)]
    pub subfolder: String,
    /// The gate that it waits at; None once the plan is approved.
    pub gate: Option<Gate>,
    /// Set while the planner writes the document for this gate.
    pub drafting: Option<Drafting>,
    /// Why the planner's last draft failed, or why an edit of a draft file cannot be read.
    #[serde(rename = "trouble")]
    pub failure: Option<Failure>,
    /// It has no PRD and no list, only tasks, fixes and loops.
    #[serde(rename = "only_errands")]
    pub only_tasks: bool,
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
    /// The approved command that runs the whole product, if there is one.
    #[serde(default)]
    pub start: Option<String>,
    /// The checks of earlier plans' features, which runs execute too.
    #[serde(default)]
    pub earlier_checks: Vec<EarlierCheck>,
    /// The spec's requirements that no feature covers.
    pub uncovered: Vec<String>,
    /// What keeps the plan from being approved.
    pub problems: Vec<Failure>,
    /// What deserves a look before approval, such as a check that cannot fail.
    pub warnings: Vec<Failure>,
    /// The features that are too big for one session, and can be split.
    pub oversized: Vec<FeatureId>,
    /// The features that an edit since the last approval affects.
    pub affected: Vec<FeatureId>,
    /// The planner's open questions on the spec.
    pub clarifications: Vec<Clarification>,
    /// None when nothing is left to build.
    pub estimate: Option<Estimate>,
    /// The current loop, or the last.
    pub looping: Option<LoopView>,
    pub examples: Vec<ExampleView>,
    #[serde(default)]
    pub qa: QaView,
    /// What the planner has used.
    pub cost: Cost,
}

messages! {
    #[catalogue = "label-gate"]
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type, strum::Display)]
    #[serde(rename_all = "snake_case")]
    #[strum(serialize_all = "snake_case")]
    pub enum Gate {
        Spec,
        Plan,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct EarlierCheck {
    pub feature: FeatureId,
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Drafting {
    pub session: Option<SessionId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct PlanEdit {
    pub features: Vec<Brief>,
    pub commands: Commands,
    /// The new criteria of those features whose criteria were edited.
    #[serde(default)]
    pub criteria: BTreeMap<FeatureId, Vec<String>>,
}
