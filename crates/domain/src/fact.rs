//! What the log holds. These types are a stored format: a change to them needs a migration.

use serde::{Deserialize, Serialize};
use sereno_plan::Feature;
use sereno_protocol::{
    Account, Answer, Cost, Evidence, Example, Failure, FeatureId, Flag, Oid, Question, QuestionId, Role, RunLimits,
    SessionId, Size, StopReason, Wait,
};

use crate::{Draft, Origin};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "fact", rename_all = "snake_case")]
pub enum Fact {
    MarkedAsDemo,

    PlanStarted {
        origin: Origin,
    },
    DraftingStarted,
    DraftingEnded {
        trouble: Option<Failure>,
    },
    SpecWritten {
        text: String,
    },
    SpecApproved {
        hash: String,
    },
    PlanDrafted {
        draft: Box<Draft>,
    },
    /// Set while a draft file that the user edited cannot be read.
    DraftFilesRead {
        trouble: Option<Failure>,
    },
    /// `skeleton` is the feature that first makes `setup` and `verify` apply.
    PlanApproved {
        skeleton: Option<FeatureId>,
    },
    /// Puts a feature that repairs the project's checks ahead of all others.
    MendAdded {
        feature: Box<Feature>,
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

    RunStarted {
        limits: RunLimits,
    },
    RunResumed {
        limits: RunLimits,
    },
    RunPaused,
    /// None when the wait is over.
    RunWaits {
        wait: Option<Wait>,
    },
    /// No more agents start. The run ends once its jobs have put their work away.
    RunClosing {
        reason: StopReason,
        trouble: Option<Failure>,
    },
    RunEnded {
        reason: StopReason,
        trouble: Option<Failure>,
    },
    /// Every landed feature's check has run on the branch's tip; `regressed` fail there with no culprit to take off.
    Swept {
        regressed: Vec<FeatureId>,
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
        advance: Advance,
    },

    Asked {
        question: Question,
    },
    Answered {
        question: QuestionId,
        answer: Answer,
        only: Option<Vec<u32>>,
    },
    GrantEnded {
        grant: u32,
    },

    /// A branch is about to move. After a crash, git says whether it did.
    Intended {
        intent: Intent,
    },
    Settled {
        happened: bool,
    },
    Rewritten {
        rewrite: Rewrite,
    },
    Undone,
    Accepted {
        commits: Vec<(FeatureId, Oid)>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub branch: String,
    pub to: Oid,
    /// What holds once the branch has moved.
    pub then: Vec<Fact>,
}

/// The work branch after a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    /// The base branch's commit that it now starts from; None in a repository with no commit.
    pub onto: Option<Oid>,
    pub commits: Vec<(FeatureId, Oid)>,
    pub taken_off: Vec<(FeatureId, Removal)>,
    /// Moving the branch back here undoes it.
    pub undo_to: Option<Oid>,
}

/// Whom a session works for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Owner {
    Planner,
    Feature(FeatureId),
    Project,
}

/// Why a landed feature left the work branch. Its work is kept in every case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "because", rename_all = "snake_case")]
pub enum Removal {
    Rejected {
        note: Option<String>,
    },
    /// It needs a feature that left, or does not replay. It lands again once it merges and passes.
    Displaced,
    /// The user went back to before it, so it is built anew.
    Rewound,
    FailedExample {
        setback: Setback,
    },
    Culprit {
        setback: Setback,
    },
}

/// One step of a feature, as the executor saw it end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Advance {
    /// A job takes it up, or puts it down.
    Taken,
    Left,
    Began {
        base: Oid,
        tree: Oid,
    },
    Saw {
        evidence: Box<Evidence>,
    },

    Tested {
        locks: Locks,
        tree: Oid,
    },
    SeenRed {
        red: Red,
    },
    /// The tests prove nothing as they are.
    Empty {
        setback: Setback,
    },
    Upheld {
        reasoning: Option<String>,
    },
    Amended {
        locks: Locks,
        tree: Oid,
    },

    /// An implementer's unfinished work.
    Saved {
        tree: Oid,
    },
    /// A session reached its limit. `notes` are the last things that it said.
    RanOut {
        progressed: bool,
        what: String,
        notes: Option<String>,
    },
    /// `tips` are for the agents of later features.
    Built {
        tree: Oid,
        account: Account,
        tips: Option<String>,
    },
    /// `case` asks a tester for a ruling before the implementer goes on.
    Failed {
        tree: Oid,
        setback: Setback,
        case: Option<String>,
    },
    Disputed {
        tree: Oid,
        objection: String,
    },
    Checked {
        tree: Oid,
        passed: Passed,
    },
    Approved {
        by: Role,
    },
    NoVerdict,

    Rebased {
        base: Oid,
        locked: Oid,
        tree: Oid,
        in_tests: Vec<String>,
        in_code: Vec<String>,
    },
    Landed {
        commit: Oid,
        size: Size,
        files: Vec<String>,
    },

    Blocked {
        reason: String,
    },
    Retried {
        note: Option<String>,
    },
    /// The user lets its dependants build on simulated work.
    Released,
}

/// The tests that the implementer cannot change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Locks {
    /// The base with everything that testers did.
    pub tree: Oid,
    /// The files whose tests a tester changed.
    pub files: Vec<String>,
    pub held_out: Option<HeldOut>,
}

/// Tests that the implementer never sees. Their text lies outside git, in the vault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    pub files: Vec<String>,
    pub check: String,
    /// Names their text in the vault.
    pub digest: String,
}

/// What the failing run showed about the check itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Red {
    /// A known runner reported, so it must report again when it passes.
    pub runner_known: bool,
    /// It loads the feature's tests, so the tripwire must hold.
    pub loads_tests: bool,
    /// The feature itself brings the runner, so red is seen when the work is checked.
    pub deferred: bool,
    /// The tests pass already, and fail just before this feature.
    pub delivered_by: Option<FeatureId>,
}

/// What a passed check leaves for the reviewers and the user.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passed {
    pub flags: Vec<Flag>,
    pub tests: Option<u32>,
    /// Why the change needs a security review.
    pub sensitive: Option<String>,
}

/// Why work goes back to an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setback {
    pub summary: String,
    /// Output or findings that the agent may see.
    pub detail: Option<String>,
}

impl Setback {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), detail: None }
    }

    pub fn with(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }
}
