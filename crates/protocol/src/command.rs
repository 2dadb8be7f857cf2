//! What a client can ask, and the replies.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    AgentSetup, Answer, Diff, Documents, Example, FeatureDetail, FeatureId, Gate, ItemPage, KeyText, Oid, OutputPage,
    PlanEdit, ProjectId, ProjectView, QuestionId, RunOptions, SessionId, SettingsView, Snapshot,
};

/// Each variant's comment names its reply; the rest reply `done`. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    /// Replies `snapshot`.
    Snapshot,
    /// Finds the repository that holds `path`. With `create`, makes the folder and the repository
    /// where there is none. Replies `project`.
    Open {
        path: String,
        create: bool,
    },
    /// Makes a sample repository and starts a plan in it, with recorded answers for a model. It then
    /// goes through the gates like any other. Replies `project`.
    Demo,
    /// Reads a PRD or a plan and changes nothing. Replies `inspection`.
    Inspect {
        source: Source,
    },
    /// Starts a plan. Replies `project` at once; for a PRD the planner is then `drafting`.
    NewPlan {
        project: ProjectId,
        source: Source,
    },
    /// Has the planner write the current gate's document again, with `note` as the change asked for.
    Redraft {
        project: ProjectId,
        note: Option<String>,
    },
    /// Replies `documents`.
    Documents {
        project: ProjectId,
    },
    /// Fails with `stale` unless `hash` is still the spec's. Replies `documents`.
    SaveSpec {
        project: ProjectId,
        text: String,
        hash: String,
    },
    /// Fails with `stale` unless `hash` is still the plan's. Reopens the plan gate. Replies `project`.
    SavePlan {
        project: ProjectId,
        edit: PlanEdit,
        hash: String,
    },
    /// With `hash`, fails with `stale` unless that is what stands at the gate. Replies `project`.
    Approve {
        project: ProjectId,
        gate: Gate,
        hash: Option<String>,
    },
    AddExample {
        project: ProjectId,
        example: Example,
    },
    RemoveExample {
        project: ProjectId,
        id: u32,
    },
    /// Starts a run, resumes a paused or interrupted one, or leaves a running one be. Replies `project`.
    Run {
        project: ProjectId,
        options: RunOptions,
    },
    Pause {
        project: ProjectId,
    },
    /// Stops the run or the planner, and replies once it has stopped.
    Stop {
        project: ProjectId,
    },
    /// Gives a blocked feature fresh attempts; `note` reaches its next agent.
    Retry {
        project: ProjectId,
        feature: FeatureId,
        note: Option<String>,
    },
    /// Lets the dependants of a feature with simulated work go ahead.
    Release {
        project: ProjectId,
        feature: FeatureId,
    },
    /// `only` narrows a batch to the permissions at these positions.
    Answer {
        project: ProjectId,
        question: QuestionId,
        answer: Answer,
        only: Option<Vec<u32>>,
    },
    Revoke {
        project: ProjectId,
        grant: u32,
    },
    /// Replies `feature`.
    Feature {
        project: ProjectId,
        feature: FeatureId,
    },
    /// Replies `diff`.
    Diff {
        project: ProjectId,
        feature: FeatureId,
    },
    /// Replies `items`.
    Items {
        session: SessionId,
        from: u32,
    },
    /// Replies `output`.
    Output {
        session: SessionId,
        from: u32,
    },
    /// Replies `text`.
    Prompt {
        session: SessionId,
    },
    /// The last run's report in Markdown. Replies `text`.
    Report {
        project: ProjectId,
    },
    /// Brings these features (none: all completed) and their prerequisites to the base branch.
    /// Replies `features` with those that it brought.
    Accept {
        project: ProjectId,
        features: Vec<Shown>,
    },
    /// Replies `features` with those that it took off the work branch.
    Reject {
        project: ProjectId,
        feature: FeatureId,
        note: Option<String>,
    },
    /// Replies `features` with those that it took off the work branch.
    Rewind {
        project: ProjectId,
        before: FeatureId,
    },
    /// Replies `features` with those that it put back.
    Undo {
        project: ProjectId,
    },
    /// Replies `settings`.
    Settings,
    /// Replies `settings`.
    SetUpAgent {
        agent: AgentSetup,
    },
    /// `in_memory` keeps the key only until the executor leaves. Replies `settings`.
    SetKey {
        name: String,
        key: KeyText,
        in_memory: bool,
    },
    /// Replies `settings`.
    RemoveKey {
        name: String,
    },
    /// Replies `settings`.
    WaiveSandbox {
        waived: bool,
    },
    /// With `if_idle`, fails with `wrong_state` while anything runs.
    Shutdown {
        if_idle: bool,
    },
}

impl Command {
    /// Whether it changes something, and so carries an idempotency key.
    pub fn changes_state(&self) -> bool {
        !matches!(
            self,
            Self::Snapshot
                | Self::Inspect { .. }
                | Self::Documents { .. }
                | Self::Feature { .. }
                | Self::Diff { .. }
                | Self::Items { .. }
                | Self::Output { .. }
                | Self::Prompt { .. }
                | Self::Report { .. }
                | Self::Settings
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Source {
    File { path: String },
    Text { text: String },
}

/// A feature to accept. With `commit`, accepting fails with `stale` unless that is still its commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Shown {
    pub id: FeatureId,
    pub commit: Option<Oid>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Inspection {
    pub title: String,
    /// None for a PRD.
    pub features: Option<u32>,
    pub words: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
pub enum Reply {
    Done,
    Snapshot(Snapshot),
    Project(Box<ProjectView>),
    Inspection(Inspection),
    Documents(Documents),
    Feature(FeatureDetail),
    Features(Vec<FeatureId>),
    Diff(Diff),
    Items(ItemPage),
    Output(OutputPage),
    Text(String),
    Settings(SettingsView),
}
