//! The facts about one feature. Like all facts they are a stored format: a change to them needs a migration.

use serde::{Deserialize, Serialize};
use sereno_protocol::{AgentQuestion, Evidence, FeatureId, Flag, ImplementerReport, Oid, Role, Size};

/// One step of a feature, as the executor saw it end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum FeatureEvent {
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

    /// An errand had no verification, and its tester named one.
    Verifies {
        command: String,
    },
    /// A task that no test can fail for, such as a change to the docs. It goes on as a chore.
    Untestable,
    Tested {
        locks: Locks,
        tree: Oid,
    },
    SeenRed {
        red: Red,
    },
    /// The tests prove nothing as they are.
    Empty {
        setback: Feedback,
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
        account: ImplementerReport,
        tips: Option<String>,
    },
    /// What an implementer called simulated or missing.
    Admitted {
        account: ImplementerReport,
    },
    /// A reviewer says that the code no longer bears these admissions out, or allows the changed set-up.
    Resolved {
        admissions: Vec<u32>,
        allows_setup: bool,
    },
    /// What a loop's agent said of its iteration.
    Reported {
        promised: bool,
        scenarios: Vec<String>,
        notes: Option<String>,
    },
    /// An errand had nothing to change, and leaves no commit.
    Unchanged,
    /// `case` asks a tester for a ruling before the implementer goes on.
    Failed {
        tree: Oid,
        setback: Feedback,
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

    /// Found in git after its record was lost. `result` is what its commit says.
    Recovered {
        commit: Oid,
        size: Size,
        files: Vec<String>,
        result: String,
    },

    /// An agent went on with an answer of its own. `asked` if it ended its session to ask first.
    Assumed {
        text: String,
        asked: bool,
    },
    Inquired {
        by: Role,
        inquiry: AgentQuestion,
    },
    Blocked {
        reason: String,
    },

    Decided {
        answer: String,
    },
    Skipped,
    Told {
        note: String,
    },
    TakenOver {
        folder: String,
    },
    /// `locks` is set if the user changed tests.
    HandedBack {
        locks: Option<Locks>,
        tree: Oid,
    },
    Retried {
        note: Option<String>,
    },
    /// The user lets its dependants build on simulated work.
    Released,
    /// The user withdraws its admissions.
    Cleared,
}

/// The tests that the implementer cannot change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Locks {
    /// The base with everything that testers did.
    pub tree: Oid,
    /// The files whose tests a tester changed.
    pub files: Vec<String>,
    /// Those of `files` that a tester added for its tests, and that are not named like tests.
    #[serde(default)]
    pub helpers: Vec<String>,
    /// Other features' helpers that its tester has named as the product's own code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub freed: Vec<String>,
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
    /// How many tests ran, and the names of those that failed.
    #[serde(default)]
    pub ran: u32,
    #[serde(default)]
    pub failed: Vec<String>,
    /// Hosts that it was refused and said nothing of, as with telemetry. They must be refused when it passes too.
    #[serde(default)]
    pub refused: Vec<String>,
}

/// What a passed check leaves for the reviewers and the user.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passed {
    pub flags: Vec<Flag>,
    pub tests: Option<u32>,
    /// Why the change needs a security review.
    pub sensitive: Option<String>,
    #[serde(default)]
    pub setup_differences: Vec<SetupDifference>,
}

/// A check that passes with the feature's changes to how checks run, and not without them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetupDifference {
    pub command: String,
    pub files: Vec<String>,
    /// What it printed with those files as they were.
    pub output: String,
}

/// Why work goes back to an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feedback {
    pub summary: String,
    /// Output or findings that the agent may see.
    pub detail: Option<String>,
}

impl Feedback {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), detail: None }
    }

    pub fn with(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }
}
