//! The events of one feature.

use serde::{Deserialize, Serialize};
use sereno_values::{AgentQuestion, CommitId, Flag, ImplementerReport, Message, Role, Size, TreeId};
use specta::Type;

use crate::{CheckReport, CriteriaMap, Red, StoredEvidence};

/// The outcome of one step of a feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", content = "data", rename_all = "snake_case")]
pub enum FeatureEvent {
    JobStarted,
    JobEnded,
    WorkStarted {
        base: CommitId,
        tree: TreeId,
    },
    EvidenceAdded {
        evidence: Box<StoredEvidence>,
    },

    /// A task had no verification, and its tester named one.
    VerificationNamed {
        command: String,
    },
    /// A task that cannot have a failing test, such as a change to the docs. It continues as a chore.
    Untestable,
    TestsWritten {
        locks: Locks,
        tree: TreeId,
    },
    SeenRed {
        red: Red,
    },
    /// The tests prove nothing as they are.
    TestsRejected {
        feedback: Feedback,
    },
    TestsUpheld {
        reasoning: Option<String>,
    },
    TestsAmended {
        locks: Locks,
        tree: TreeId,
    },
    /// A tester has added tests for what the check found untested. With `is_amended`, it also changed older ones.
    TestsStrengthened {
        locks: Locks,
        tree: TreeId,
        is_amended: bool,
    },
    /// A tester that was asked for more tests gave none that count.
    TestsKept,
    CriteriaMapped {
        map: CriteriaMap,
    },

    /// An implementer's unfinished work.
    Saved {
        tree: TreeId,
    },
    /// A session reached its limit. `notes` are its last messages.
    SessionLimitReached {
        progressed: bool,
        limit: Message,
        notes: Option<String>,
    },
    /// `tips` are for the agents of later features.
    Built {
        tree: TreeId,
        report: ImplementerReport,
        tips: Option<String>,
    },
    /// The type and scope that its implementer gives its commit, such as `fix(cart)`.
    Labelled {
        label: String,
    },
    /// What an implementer called simulated or missing.
    Admitted {
        report: ImplementerReport,
    },
    /// A reviewer says that these admissions no longer apply to the code, or allows the changed set-up.
    AdmissionsResolved {
        admissions: Vec<u32>,
        allows_setup: bool,
    },
    /// What a loop's agent said of its iteration.
    IterationReported {
        promised: bool,
        scenarios: Vec<String>,
        notes: Option<String>,
    },
    /// A task had nothing to change, and leaves no commit.
    Unchanged,
    /// With `case`, a tester must give a ruling before the implementer continues.
    Failed {
        tree: TreeId,
        feedback: Feedback,
        case: Option<String>,
    },
    Disputed {
        tree: TreeId,
        objection: String,
    },
    Checked {
        tree: TreeId,
        report: CheckReport,
    },
    Approved {
        by: Role,
    },
    NoVerdict,

    Rebased {
        base: CommitId,
        locked: TreeId,
        tree: TreeId,
        in_tests: Vec<String>,
        in_code: Vec<String>,
    },
    Landed {
        commit: CommitId,
        size: Size,
        files: Vec<String>,
    },

    /// Found in git after its record was lost. `result` comes from its commit message.
    Recovered {
        commit: CommitId,
        size: Size,
        files: Vec<String>,
        result: String,
    },

    /// An agent continued on an assumption of its own. `asked` is true if it first ended its session to ask.
    Assumed {
        text: Message,
        asked: bool,
    },
    /// Changes in a submodule were left out of the work. `text` says where they are kept.
    SubmoduleEditSetAside {
        text: Message,
    },
    /// Adds to the flags of the latest check.
    Flagged {
        flag: Flag,
    },
    QuestionAsked {
        by: Role,
        question: AgentQuestion,
    },
    Blocked {
        reason: Message,
    },
    /// One of its commands or agents tried to reach a host that was not allowed.
    HostRefused {
        host: String,
    },
    HostAllowed {
        host: String,
    },

    /// `same_budget` is as for `Retried`.
    QuestionAnswered {
        answer: String,
        #[serde(default)]
        same_budget: bool,
    },
    Skipped,
    NoteAdded {
        note: String,
    },
    TakenOver {
        folder: String,
    },
    /// `locks` is set if the user changed tests.
    HandedBack {
        locks: Option<Locks>,
        tree: TreeId,
    },
    /// With `same_budget`, what it has spent still counts against its budget.
    Retried {
        note: Option<String>,
        #[serde(default)]
        same_budget: bool,
    },
    /// It is accepted once the user confirms that on the machine with their checkout.
    AcceptedOnPhone {
        commit: CommitId,
    },
    /// The user lets its dependants build on simulated work.
    Released,
    /// The user withdraws its admissions.
    AdmissionsCleared,
}

/// The tests that the implementer cannot change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Locks {
    /// The base tree plus all changes by testers.
    pub tree: TreeId,
    /// The files whose tests a tester changed.
    pub files: Vec<String>,
    /// Those of `files` that a tester added for its tests, and that are not named like tests.
    pub helpers: Vec<String>,
    /// Other features' helpers that this feature's tester has declared to be product code.
    pub freed: Vec<String>,
    pub held_out: Option<HeldOut>,
}

/// Tests that the implementer never sees. Their text lies outside git, in the vault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct HeldOut {
    pub files: Vec<String>,
    pub check: String,
    /// The key of their text in the vault.
    pub digest: String,
}

/// Why work goes back to an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Feedback {
    pub summary: Message,
    /// Output or findings that the agent may see.
    pub detail: Option<String>,
}

impl Feedback {
    pub fn new(summary: impl Into<Message>) -> Self {
        Self { summary: summary.into(), detail: None }
    }

    pub fn with(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }
}
