//! What the executor ran and saw for a feature.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sereno_values::{CommandRun, Criterion, EvidenceKind, FeatureId, Finding, Flag, Message, SessionId, Time, TreeId};
use specta::Type;
use strum::VariantArray;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct StoredEvidence {
    pub at: Time,
    pub kind: EvidenceKind,
    pub attempt: u32,
    /// The result is the one that proof needs. For red and the tripwire, that is a failure.
    pub held: bool,
    pub summary: Message,
    pub tree: Option<TreeId>,
    pub command: Option<CommandRun>,
    pub findings: Vec<Finding>,
    pub session: Option<SessionId>,
    pub image: Option<String>,
}

/// What the failing run showed about the check itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Red {
    /// A known runner reported, so it must report again when it passes.
    pub runner_known: bool,
    /// The check loads the feature's tests, so it must fail under the tripwire.
    pub loads_tests: bool,
    /// The feature itself adds the test runner, so the red run waits until the work is checked.
    pub deferred: bool,
    /// The earlier feature that already makes the tests pass: they fail just before its commit.
    pub delivered_by: Option<FeatureId>,
    /// How many tests ran, and the names of those that failed.
    pub ran: u32,
    pub failed: Vec<String>,
    /// Hosts that were refused but are not in the output, such as telemetry. The passing run must be refused them too.
    pub refused: Vec<String>,
    /// A digest of the toolchain and the grants with which the tests failed on the feature's base.
    pub environment: Option<String>,
}

/// The checks of a feature's tree, in the order in which they run. A proof needs each of them, so once
/// a format is released, a new check needs a migration that gives older reports a result for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Locks,
    TestData,
    Size,
    Conflicts,
    Secrets,
    Red,
    Setup,
    Verification,
    Tripwire,
    Canaries,
    HeldOut,
    AddedFixtures,
    RefusedHosts,
    ProjectChecks,
    EarlierFeatures,
    Hook,
    OldSetup,
    Strength,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CheckResult {
    Passed,
    Failed(Message),
    /// It timed out, was cut short or could not read something, so it has not passed.
    NotShown(Message),
    NotApplicable(Message),
}

impl CheckResult {
    /// Whether the check has passed, or does not apply.
    pub fn is_met(&self) -> bool {
        matches!(self, Self::Passed | Self::NotApplicable(_))
    }
}

/// What the checks found on one tree, if none of them sent the work back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct CheckReport {
    /// A check may give several.
    pub results: Vec<(CheckKind, CheckResult)>,
    /// None of these takes "proven" away.
    pub flags: Vec<Flag>,
    /// How many tests the verification passed.
    pub tests: Option<u32>,
    /// Why the change needs a security review.
    pub sensitive: Option<String>,
    pub setup_differences: Vec<SetupDifference>,
    /// None if no mutant ran.
    pub strength: Option<Strength>,
    /// None if the tester did not say which tests cover them.
    pub criteria: Option<Vec<Criterion>>,
}

/// What came of breaking a feature's code on purpose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Strength {
    /// Of the change and its tests. While that is the same, no mutant runs again.
    pub digest: String,
    pub summary: Message,
    pub survivors: Vec<Finding>,
    /// The functions of which no test noticed a wrong result or a lost effect.
    pub unpinned: Vec<String>,
    /// A function is unpinned, or a boundary or a condition has survived.
    pub needs_tester: bool,
    pub session: SessionId,
}

/// What testers said of a feature's criteria, by the criteria's ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct CriteriaMap {
    pub tests: BTreeMap<String, Vec<String>>,
    pub why_untested: BTreeMap<String, String>,
}

impl CheckReport {
    pub fn results_of(&self, check: CheckKind) -> impl Iterator<Item = &CheckResult> {
        self.results.iter().filter(move |(kind, _)| *kind == check).map(|(_, result)| result)
    }

    /// The criteria that have no passing test, and no reason for having none.
    pub fn criteria_lacking_tests(&self) -> impl Iterator<Item = &Criterion> {
        self.criteria.iter().flatten().filter(|it| it.tests.is_empty() && it.why_untested.is_none())
    }
}

/// A check that passes with the feature's changes to how checks run, and not without them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct SetupDifference {
    pub command: String,
    pub files: Vec<String>,
    /// Its output with the old versions of those files.
    pub output: String,
}
