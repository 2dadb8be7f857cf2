//! A feature as clients see it.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    AgentQuestion, CommitId, Cost, Criterion, Evidence, FeatureId, Finding, Flag, ImplementerReport, Kind, Message,
    SessionId, SessionView, Size, Status, Time,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Test,
    Red,
    Build,
    Check,
    Review,
    Land,
}

/// The part of a feature that the user can edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Brief {
    pub id: FeatureId,
    pub name: String,
    pub description: String,
    pub kind: Kind,
    /// Empty when the plan gives none.
    pub verification: String,
    pub dependencies: Vec<FeatureId>,
    pub requirements: Vec<String>,
    /// `qa` uses the product once it has landed.
    #[serde(default)]
    pub milestone: bool,
}

/// A card on the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FeatureView {
    pub brief: Brief,
    /// Its criteria, steps and subtasks, which go into its agents' prompts.
    #[serde(default)]
    pub criteria: Vec<String>,
    /// What the plan allows it to simulate.
    #[serde(default)]
    pub may_simulate: Option<String>,
    pub status: Status,
    /// Its pipeline stage, once it has started and until it lands.
    pub stage: Option<Stage>,
    /// The current build attempt, from 1; 0 before the first.
    pub attempt: u32,
    /// The dependencies that hold a pending feature back.
    pub waits_for: Vec<FeatureId>,
    /// Why it is blocked.
    pub reason: Option<Message>,
    /// Set when it is blocked on an agent's question.
    #[serde(rename = "inquiry")]
    pub question: Option<AgentQuestion>,
    /// The folder in which the user has taken it over.
    #[serde(rename = "in_hand")]
    pub manual_checkout: Option<String>,
    /// It is a task, a fix, a gap or a loop's iteration, and no part of the plan's list.
    #[serde(rename = "errand")]
    pub is_task: bool,
    /// Every other feature depends on it, so accepting any of them accepts it too.
    pub foundation: bool,
    pub proven: bool,
    /// Most serious first.
    pub flags: Vec<Flag>,
    /// None for a feature that was already completed when its plan was imported.
    pub commit: Option<CommitId>,
    /// It is on the user's own branch.
    pub accepted: bool,
    /// It is completed with work that the spec did not allow to be simulated, so its dependants wait.
    pub holds_dependants: bool,
    /// It is on the work branch, and not yet accepted.
    #[serde(default)]
    pub awaits_review: bool,
    /// The user has accepted this commit on their phone, and has yet to confirm that where their checkout is.
    #[serde(default)]
    pub awaits_confirmation: bool,
    /// The nearest of the features that accepting it brings along, in the plan's order. Each brings its own too.
    #[serde(default)]
    pub prerequisites: Vec<FeatureId>,
    #[serde(default)]
    pub needs_user: Option<UserAction>,
    pub size: Option<Size>,
    /// How many of its own tests passed.
    pub tests: Option<u32>,
    pub security_reviewed: bool,
    /// What its reviewers noted while they approved it.
    #[serde(default)]
    pub reviewer_notes: Vec<Message>,
    /// It has landed again since the user sent it back or took it over.
    #[serde(default)]
    pub reworked: bool,
    /// Why it has left the work branch, unless the user named it.
    #[serde(default)]
    pub left_because: Option<Message>,
    pub started: Option<Time>,
    pub cost: Cost,
    /// The session that is running for it.
    pub session: Option<SessionId>,
    /// Grows whenever its `FeatureDetail` changes.
    pub revision: u32,
}

/// What a feature waits for the user to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum UserAction {
    /// Answer its agent's question.
    Decide,
    HandBack,
    Retry,
    /// Let its dependants build on its simulated work.
    Release,
    /// Allow or deny what it has asked for.
    Answer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FeatureDetail {
    pub requirements: Vec<Requirement>,
    /// Each with the passing tests that cover it, as of its latest check.
    #[serde(default)]
    pub criteria: Vec<Criterion>,
    /// False if no check has had a tester's word on which tests cover them.
    #[serde(default)]
    pub criteria_mapped: bool,
    /// Oldest first, failed attempts included.
    pub evidence: Vec<Evidence>,
    /// The part of `evidence` that the landed commit rests on; empty until it lands.
    pub proof: Vec<Evidence>,
    /// Agents' sessions and the executor's commands, oldest first.
    pub sessions: Vec<SessionView>,
    /// The latest implementer's own words. `admissions` lists those that still apply.
    #[serde(rename = "account")]
    pub report: Option<ImplementerReport>,
    /// What any of its implementers called simulated or missing, and neither a reviewer nor the user has withdrawn.
    #[serde(default)]
    pub admissions: Vec<Flag>,
    /// What the user said when they last sent it back.
    pub comments: Vec<Finding>,
    /// The note that came with `comments`.
    #[serde(default)]
    pub note: Option<String>,
    /// The completed features that would leave the branch with it if it were rejected.
    pub dependants: Vec<FeatureId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Requirement {
    pub id: String,
    /// Markdown, with its acceptance criteria.
    pub text: String,
}
