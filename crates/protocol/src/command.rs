//! What a client can ask, and the replies.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    AgentSetup, Answer, CommitId, Diff, DiffSide, Documents, Example, FeatureDetail, FeatureId, FileContent, Finding,
    Forgetting, FoundAgent, Gate, History, ItemPage, KeyText, LimitSettings, OutputPage, PlanEdit, Probe, ProjectId,
    ProjectView, Proposal, Published, QuestionId, RoleSetting, RunOptions, SessionId, SettingsView, Snapshot,
    TaskRequest, TerminalId, TerminalPage, TerminalUse, Validation, Webhook, WhichProject,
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
    /// Drops all record of a project except its spending. Its repository is not touched. Fails with `wrong_state`
    /// during a run. Replies `forgetting`; with `dry_run` it changes nothing.
    Forget {
        project: WhichProject,
        dry_run: bool,
    },
    /// Makes a sample repository and starts a plan in it, with recorded answers for a model. It then
    /// goes through the gates like any other. Replies `project`.
    Demo,
    /// Reads a PRD or a plan and changes nothing. Replies `inspection`.
    Inspect {
        source: Source,
    },
    /// Starts a plan. Replies `project` at once; for a PRD the planner is then `drafting`.
    /// With `web`, the planner may read any public host while it writes this spec.
    NewPlan {
        project: ProjectId,
        source: Source,
        web: bool,
    },
    /// Has the planner write the current gate's document again, with `note` as the change asked for.
    /// With no note after a request that failed, it makes that request again.
    Redraft {
        project: ProjectId,
        note: Option<String>,
        web: bool,
    },
    /// Repeats the planner's last request, if that failed. Fails rather than overwrite an edit by the user.
    RetryDraft {
        project: ProjectId,
    },
    /// Answers the spec's open questions, in their order; None takes the suggestion. The answers go into the spec, and
    /// the planner revises it for those that differ from the suggestion. Replies `project`.
    Clarify {
        project: ProjectId,
        answers: Vec<Option<String>>,
    },
    /// Has the planner split a feature. Replies `project`.
    Split {
        project: ProjectId,
        feature: FeatureId,
    },
    /// Replies `validation`.
    Validation {
        project: ProjectId,
    },
    /// Adds a feature for what a requirement lacks. Replies `features` with it.
    CloseGap {
        project: ProjectId,
        requirement: String,
    },
    /// May call the planner, and take minutes. Replies `proposal`.
    Propose {
        project: ProjectId,
        errand: TaskRequest,
    },
    /// Adds what was proposed, and starts a run of that alone. If a run is active, the features join it; if that would
    /// violate `options`, it fails with `wrong_state`. Replies `project`.
    StartErrand {
        project: ProjectId,
        proposal: Box<Proposal>,
        options: RunOptions,
    },
    /// Tries all that a run needs, in a real worktree and sandbox. May take minutes. Replies `preflight`.
    Doctor {
        project: ProjectId,
    },
    /// Loads any edits of the draft files first. Replies `documents`.
    Documents {
        project: ProjectId,
    },
    /// Notes which version of a document the user has been shown, for a client that keeps no state of its own.
    MarkShown {
        project: ProjectId,
        gate: Gate,
        hash: String,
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
    /// With `hash`, fails with `stale` unless the document at the gate has that hash. Replies `project`.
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
    /// Starts a run, or resumes a paused or interrupted one. An active run is unchanged. Replies `project`.
    Run {
        project: ProjectId,
        options: RunOptions,
    },
    Pause {
        project: ProjectId,
    },
    /// Stops the run or the planner, drops any schedule, and replies once it has stopped.
    Stop {
        project: ProjectId,
    },
    /// Gives a blocked feature fresh attempts; `note` reaches its next agent.
    Retry {
        project: ProjectId,
        feature: FeatureId,
        note: Option<String>,
    },
    /// Blocks a feature, keeping its work, so that the run goes on to others.
    Skip {
        project: ProjectId,
        feature: FeatureId,
    },
    /// A note for a feature's agents. A running agent is restarted with it, and keeps its work so far.
    Tell {
        project: ProjectId,
        feature: FeatureId,
        text: String,
    },
    /// Answers a feature's `inquiry`; None takes the suggestion. Every later agent is told the answer, and a run that
    /// had stopped for it resumes.
    Decide {
        project: ProjectId,
        feature: FeatureId,
        answer: Option<String>,
    },
    /// Lets the dependants of a feature with simulated work go ahead.
    Release {
        project: ProjectId,
        feature: FeatureId,
    },
    /// Withdraws a feature's admissions of simulated or missing work.
    Clear {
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
    /// With `since_last_look`, only what changed since the user sent it back. Replies `diff`.
    Diff {
        project: ProjectId,
        feature: FeatureId,
        since_last_look: bool,
    },
    /// One side of a file in that diff. Replies `file`.
    File {
        project: ProjectId,
        feature: FeatureId,
        since_last_look: bool,
        path: String,
        side: DiffSide,
    },
    /// Replies `file`.
    Screenshot {
        project: ProjectId,
        image: String,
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
    /// The last run's report in Markdown, or the whole plan's. Replies `text`.
    Report {
        project: ProjectId,
        whole: bool,
    },
    /// Replies `history`.
    History {
        project: ProjectId,
    },
    /// Brings these features (none: all completed) and their prerequisites to the base branch.
    /// With `only_listed`, fails with `stale` rather than bring one that is not among them.
    /// Replies `features` with those that it brought.
    Accept {
        project: ProjectId,
        features: Vec<Shown>,
        #[serde(default)]
        only_listed: bool,
    },
    /// Sends a feature back. Its work is kept, for its next agent to amend by `note` and `comments`.
    /// Replies `features` with those that it took off the work branch.
    Reject {
        project: ProjectId,
        feature: FeatureId,
        note: Option<String>,
        comments: Vec<Finding>,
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
    /// Checks out a feature's commit in a folder of its own, and runs `setup`. Replies `text` with the folder.
    TryOut {
        project: ProjectId,
        feature: FeatureId,
    },
    /// Checks out a feature's work for the user to edit; no agent touches it until it is handed back. A completed one
    /// leaves the work branch as by `Reject`. Replies `text` with the folder.
    TakeOver {
        project: ProjectId,
        feature: FeatureId,
    },
    /// The next run checks and reviews the folder's files like an agent's.
    HandBack {
        project: ProjectId,
        feature: FeatureId,
    },
    /// Pushes the work branch. Replies `published`.
    Publish {
        project: ProjectId,
    },
    /// Replies `terminal`.
    OpenTerminal {
        purpose: TerminalUse,
    },
    /// Replies `terminal_page`.
    ReadTerminal {
        terminal: TerminalId,
        from: u32,
    },
    Type {
        terminal: TerminalId,
        text: String,
    },
    Resize {
        terminal: TerminalId,
        columns: u16,
        rows: u16,
    },
    CloseTerminal {
        terminal: TerminalId,
    },
    /// Replies `settings`.
    Settings,
    /// Looks for agent CLIs and local model servers. Replies `found`.
    FindAgents,
    /// Sets up a found CLI and makes it the default. It signs in by itself, unless `with_key`. Replies `settings`.
    AdoptAgent {
        name: String,
        model: Option<String>,
        with_key: bool,
    },
    /// None unassigns the role's agent. A run uses the change from its next session. Replies `settings`.
    Assign {
        duty: RoleSetting,
        agent: Option<String>,
    },
    /// Replies `settings`.
    SetLimits {
        limits: LimitSettings,
    },
    /// Replies `settings`.
    SetBrowser {
        on: bool,
    },
    /// Opens the user's Chromium on the project's browser profile, and replies once it is closed.
    SignInBrowser {
        project: ProjectId,
    },
    /// Replies `settings`.
    SetWebhook {
        webhook: Webhook,
        address: KeyText,
    },
    /// Replies `settings`.
    RemoveWebhook {
        name: String,
    },
    /// Sends the webhook a message, and fails if that is not accepted.
    TestWebhook {
        name: String,
    },
    /// Versions, settings and the executor's log, with secrets removed. Replies `text`.
    Diagnose,
    /// `key` replaces the agent's own. If either is refused, both stay as they were. Replies `settings`.
    SetUpAgent {
        agent: AgentSetup,
        #[serde(default)]
        key: Option<NewKey>,
    },
    /// `in_memory` keeps the key only until the executor exits. Replies `settings`.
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
    /// Whether it changes persistent state, and so carries an idempotency key.
    pub fn changes_state(&self) -> bool {
        !matches!(
            self,
            Self::Snapshot
                | Self::Inspect { .. }
                | Self::Forget { dry_run: true, .. }
                | Self::MarkShown { .. }
                | Self::Documents { .. }
                | Self::Feature { .. }
                | Self::Diff { .. }
                | Self::Items { .. }
                | Self::Output { .. }
                | Self::Prompt { .. }
                | Self::Report { .. }
                | Self::History { .. }
                | Self::Validation { .. }
                | Self::File { .. }
                | Self::Screenshot { .. }
                | Self::ReadTerminal { .. }
                | Self::Type { .. }
                | Self::Resize { .. }
                | Self::Settings
                | Self::FindAgents
                | Self::Diagnose
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Source {
    File { path: String },
    Text { text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct NewKey {
    pub text: KeyText,
    /// Keep the key only until the executor exits.
    pub in_memory: bool,
}

/// A feature to accept. With `commit`, accepting fails with `stale` unless that is still its commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Shown {
    pub id: FeatureId,
    pub commit: Option<CommitId>,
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
    Documents(Box<Documents>),
    Feature(FeatureDetail),
    Features(Vec<FeatureId>),
    Diff(Diff),
    Items(ItemPage),
    Output(OutputPage),
    Text(String),
    Settings(SettingsView),
    Validation(Validation),
    Proposal(Proposal),
    Preflight(Vec<Probe>),
    History(History),
    File(FileContent),
    Published(Published),
    Terminal(TerminalId),
    TerminalPage(TerminalPage),
    Found(Vec<FoundAgent>),
    Forgetting(Forgetting),
}
