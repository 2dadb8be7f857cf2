//! The events in a project's log.

use serde::{Deserialize, Serialize};
use sereno_values::{
    Answer, Clarification, Commands, CommitId, Cost, Discovery, Example, FeatureId, Finding, LoopBrief, Measurement,
    Message, QuestionId, Role, RunLimits, RunNote, Schedule, SessionId, Size, StopReason, Time,
};
use specta::Type;

use crate::{
    Earlier, FeatureEvent, Feedback, OpenTask, Origin, OwnFiles, Pass, QaRound, RefusedBy, RunWait, StoredDraft,
    StoredFailure, StoredFeature, StoredQuestion, Verified,
};

/// The fields are in `data`, apart from the tag, since serde reads that form without buffering them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", content = "data", rename_all = "snake_case")]
pub enum LogEvent {
    MarkedAsDemo,

    PlanStarted {
        origin: Origin,
    },
    /// Follows `PlanStarted` in a project that has had other plans.
    Continued {
        earlier: Box<Earlier>,
        tasks: Vec<OpenTask>,
    },
    DraftingStarted,
    DraftingEnded {
        failure: Option<StoredFailure>,
    },
    SpecWritten {
        text: String,
    },
    /// `heading` is the one under which answers go into the spec, in its language.
    Discovered {
        discovery: Discovery,
        clarifications: Vec<Clarification>,
        heading: Option<String>,
    },
    /// The answers are in the spec.
    Clarified,
    SpecApproved {
        hash: String,
    },
    PlanDrafted {
        draft: Box<StoredDraft>,
    },
    /// Set while a draft file that the user edited cannot be read.
    DraftFilesRead {
        failure: Option<StoredFailure>,
    },
    /// A version of the spec or the list that the user committed is now in the drafts.
    EditSeen {
        digest: String,
    },
    /// `foundation` is the feature that first makes `setup` and `verify` apply.
    PlanApproved {
        foundation: Option<FeatureId>,
    },
    /// The foundation's implementer wants another `setup`. With `is_tried`, runs use it until the user decides.
    SetupProposed {
        command: String,
        is_tried: bool,
    },
    /// Adds a task that repairs the project's checks. All other features wait for it.
    BaselineFixAdded {
        feature: Box<StoredFeature>,
    },

    /// The user has confirmed these commands. Tasks use them while no plan is approved.
    CommandsConfirmed {
        commands: Commands,
    },
    TasksAdded {
        features: Vec<StoredFeature>,
    },
    LoopStarted {
        #[serde(default)]
        subfolder: String,
        brief: LoopBrief,
    },
    /// The loop's next iteration becomes a feature.
    IterationStarted,
    Measured {
        target: String,
        measurement: Measurement,
    },

    ExampleAdded {
        example: Example,
    },
    ExampleRemoved {
        id: u32,
    },
    ExampleRan {
        id: u32,
        passed: bool,
        session: SessionId,
    },

    /// The user wants the product used now, in the run that is going.
    QaRequested,
    /// `fixes` become tasks.
    QaEnded {
        round: QaRound,
        fixes: Vec<StoredFeature>,
    },

    Scheduled {
        schedule: Option<Schedule>,
    },
    RunStarted {
        limits: RunLimits,
    },
    RunResumed {
        limits: RunLimits,
    },
    RunPaused,
    RunNoted {
        note: RunNote,
    },
    /// None when the wait is over.
    RunWaits {
        wait: Option<RunWait>,
    },
    /// The wall clock jumped from `from` to now, as it does when the machine sleeps.
    Slept {
        from: Time,
    },
    /// The executor died during a run. `from` is its last sign of life.
    Outage {
        from: Time,
    },
    /// No more agents start. The run ends once its jobs have saved their work.
    RunClosing {
        reason: StopReason,
        failure: Option<StoredFailure>,
    },
    RunEnded {
        reason: StopReason,
        failure: Option<StoredFailure>,
    },
    /// Every landed feature's check has run on the branch's tip; `regressed` fail there, with no culprit to drop.
    BranchChecked {
        regressed: Vec<FeatureId>,
    },
    /// Some check has not passed on the branch's tip, so the run checks it before it ends.
    BranchCheckDue,
    TreePassed {
        pass: Pass,
    },
    Verified {
        id: FeatureId,
        verified: Verified,
    },
    FilesLeftOut {
        files: OwnFiles,
        refused_by: RefusedBy,
    },

    /// `slot` is the job whose work tree an agent is using.
    SessionStarted {
        session: SessionId,
        owner: Owner,
        role: Option<Role>,
        title: String,
        slot: Option<u32>,
    },
    Spent {
        session: SessionId,
        cost: Cost,
    },
    SessionEnded {
        session: SessionId,
        agent_failed: bool,
    },

    Feature {
        id: FeatureId,
        event: FeatureEvent,
    },

    Asked {
        question: StoredQuestion,
    },
    Answered {
        question: QuestionId,
        answer: Answer,
        only: Option<Vec<u32>>,
        expired: bool,
    },
    GrantEnded {
        grant: u32,
    },
    /// The user takes back their denial of a host, so that it can be asked about again.
    DenialEnded {
        host: String,
    },

    /// A branch is about to move. After a crash, git says whether it did.
    Intended {
        intent: Intent,
    },
    Settled {
        happened: bool,
    },
    /// The user has renamed their branch, or the work branch.
    BranchRenamed {
        from: String,
        to: String,
    },
    Rewritten {
        rewrite: Rewrite,
    },
    /// These features' commits were recreated with the same trees, to update a message.
    Reworded {
        commits: Vec<(FeatureId, CommitId)>,
    },
    /// The user has changed what a feature's commit does. `size` and `files` are those of their version.
    AmendedByHand {
        id: FeatureId,
        size: Size,
        files: Vec<String>,
    },
    Undone,
    Accepted {
        commits: Vec<(FeatureId, CommitId)>,
    },
    /// The user has taken these features off their branch again, and the work branch has them.
    Unaccepted {
        commits: Vec<(FeatureId, CommitId)>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Intent {
    pub branch: String,
    pub to: CommitId,
    /// The events to apply once the branch has moved.
    pub then: Vec<LogEvent>,
}

/// The work branch after a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Rewrite {
    /// The base branch's commit that it now starts from; None in a repository with no commit.
    pub onto: Option<CommitId>,
    pub commits: Vec<(FeatureId, CommitId)>,
    pub removed: Vec<(FeatureId, Removal)>,
    /// Moving the branch back here undoes it.
    pub undo_to: Option<CommitId>,
    /// Why each of `removed` left, unless the user named it.
    #[serde(default)]
    pub reasons: Vec<(FeatureId, Message)>,
}

/// Whom a session works for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Planner,
    Feature(FeatureId),
    Project,
    Qa,
}

impl Owner {
    pub fn feature(&self) -> Option<&FeatureId> {
        if let Self::Feature(id) = self { Some(id) } else { None }
    }
}

/// Why a landed feature left the work branch. Its work is kept in every case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "because", rename_all = "snake_case")]
pub enum Removal {
    /// With `same_budget`, what it has spent still counts against its budget.
    Rejected {
        note: Option<String>,
        comments: Vec<Finding>,
        #[serde(default)]
        same_budget: bool,
    },
    TakenOver {
        folder: String,
    },
    /// It depends on a removed feature, or could not be replayed. It lands again once it merges and passes.
    Displaced,
    /// The user rewound to before it, so it is built from scratch.
    Rewound,
    FailedExample {
        feedback: Feedback,
    },
    Culprit {
        feedback: Feedback,
    },
}
