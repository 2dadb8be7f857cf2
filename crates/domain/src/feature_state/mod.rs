//! One feature's progress from pending to landed, and how much of its limits it has used.

mod admissions;
mod refused_hosts;
mod steering;
mod steps;

use serde::{Deserialize, Serialize};
use sereno_plan::Feature;
use sereno_protocol::{
    AgentQuestion, CommitId, Cost, Evidence, Finding, ImplementerReport, Kind, Message, Role, SessionView, Size, Stage,
    Status, Time, TreeId, Usd,
};

pub use admissions::{Admission, Admissions};
pub use refused_hosts::RefusedHosts;

use crate::messages::BlockedReason;
use crate::{CheckReport, CriteriaMap, Feedback, Locks, Red};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureState {
    pub next: Step,
    pub work: Option<Work>,
    pub used: Usage,
    /// Since its last fresh start.
    pub refused_hosts: RefusedHosts,
    /// Why the work last went back to the implementer.
    pub feedback: Option<Feedback>,
    /// A note for the next agent, such as where a session stopped at its limit.
    pub handover: Option<String>,
    /// From the user, for every agent on this feature.
    pub notes: Vec<String>,
    /// The user's comments on lines, from when they last sent it back.
    pub comments: Vec<Finding>,
    /// The note that came with them.
    pub send_back_note: Option<String>,
    /// The commit that they sent back.
    pub reviewed_commit: Option<CommitId>,
    pub assumptions: Vec<Message>,
    /// Where each change that was made in a submodule is kept.
    pub submodule_edits: Vec<Message>,
    /// What its latest implementer said.
    pub report: Option<ImplementerReport>,
    pub admissions: Admissions,
    /// What its implementer left for the agents of later features.
    pub tips: Option<String>,
    /// The type and scope that its implementer gave its commit.
    pub label: Option<String>,
    /// From its latest check, which may be of an earlier version of the work.
    pub check_report: CheckReport,
    /// The commands whose `setup_differences` a reviewer has allowed.
    pub allowed_setup: Vec<String>,
    pub amended: bool,
    pub regressed: bool,
    pub released: bool,
    pub outdated: bool,
    /// The result stated in its commit message, if its record was lost.
    pub recovered: Option<String>,
    pub blocked: Option<Message>,
    pub question: Option<AgentQuestion>,
    /// The folder in which the user works on it.
    pub manual_checkout: Option<String>,
    /// Counts every failure that used an attempt. Unlike `used`, it is never reset.
    pub failed_attempts: u32,
    pub landing: Option<Landing>,
    /// The commit that the user last accepted on their phone, for a checkout on another machine.
    pub accepted_on_phone: Option<CommitId>,
    /// A job is working on it.
    pub active: bool,
    pub started: Option<Time>,
    pub evidence: Vec<Evidence>,
    pub sessions: Vec<SessionView>,
    pub cost: Cost,
    pub revision: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// The commit that the work is based on.
    pub base: CommitId,
    pub locks: Locks,
    /// All the work so far, without the held-out tests.
    pub tree: TreeId,
    pub red: Option<Red>,
    /// None until a tester has said which tests cover the criteria.
    pub criteria: Option<CriteriaMap>,
    /// Files in which a merge left conflict markers.
    pub conflicts: Vec<String>,
    /// Each merge that left conflicts, oldest first.
    pub conflicted: Vec<ConflictedMerge>,
    /// An implementer has called `tree` finished.
    built: bool,
    /// A tester has added tests that no implementer has seen, so that failing them uses no attempt.
    has_unseen_tests: bool,
    /// The tree that `check_report` is of, while that still counts.
    pub checked: Option<TreeId>,
    /// Who approved which tree. An approval follows the work through a clean merge.
    approvals: Vec<(Role, TreeId)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConflictedMerge {
    /// The work's base commit before this merge.
    pub from: CommitId,
    pub files: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landing {
    pub commit: CommitId,
    pub at: Time,
    pub run: u32,
    pub size: Size,
    pub files: Vec<String>,
    pub accepted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Step {
    #[default]
    Begin,
    Test(TesterJob),
    Red,
    Build,
    Check,
    Review(Role),
    Land,
}

/// What a tester is asked to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TesterJob {
    Write,
    Rewrite(Feedback),
    Ruling {
        case: String,
    },
    Conflict {
        files: Vec<String>,
    },
    /// Add tests for the survivors and the criteria in the check's report.
    Strengthen,
    /// Turn what the user said when they sent the feature back into a failing test.
    Complaint,
}

impl TesterJob {
    /// Whether the feature goes on as it is if nothing comes of it.
    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Strengthen | Self::Complaint)
    }
}

/// What a feature has used since the user last gave it a fresh start. Each count is capped at `attempts`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub attempts: u32,
    pub rulings: u32,
    pub empty_checks: u32,
    /// Not capped: a conflict comes from other work that landed first, which is not this feature's fault.
    pub conflicts: u32,
    pub continuations: u32,
    pub missing_verdicts: u32,
    pub questions: u32,
    /// A tester is asked for stronger tests only once.
    pub strengthened: bool,
    /// The fresh start came after failed attempts, so the next one repeats their work.
    #[serde(default)]
    pub had_failed: bool,
    pub usd: Usd,
}

impl Usage {
    fn has_failed(self) -> bool {
        self.had_failed || self.attempts > 0
    }
}

impl FeatureState {
    pub fn unstarted(feature: &Feature) -> Self {
        let blocked = (feature.status == Status::Blocked).then(|| BlockedReason::MarkedInList.into());
        Self { blocked, ..Self::default() }
    }

    pub fn stage(&self) -> Option<Stage> {
        match self.next {
            _ if self.landing.is_some() => None,
            // Whether a tester comes first depends on the feature's kind. The next event, `WorkStarted`, decides that.
            Step::Begin => None,
            Step::Test(_) => Some(Stage::Test),
            Step::Red => Some(Stage::Red),
            Step::Build => Some(Stage::Build),
            Step::Check => Some(Stage::Check),
            Step::Review(_) => Some(Stage::Review),
            Step::Land => Some(Stage::Land),
        }
    }

    /// The build attempt under way, from 1; 0 before the first.
    pub fn attempt(&self) -> u32 {
        match self.next {
            Step::Test(TesterJob::Strengthen) => self.used.attempts + 1,
            Step::Red if self.work.as_ref().is_some_and(|work| work.has_unseen_tests) => self.used.attempts + 1,
            Step::Begin | Step::Test(_) | Step::Red => self.used.attempts,
            _ if self.blocked.is_some() => self.used.attempts.max(1),
            _ => self.used.attempts + 1,
        }
    }

    /// Whether a session of `role` would repeat that role's work because of a failure. A first review is no retry,
    /// however many attempts came before it.
    pub(crate) fn would_retry(&self, role: Role) -> bool {
        let follows_failure = match self.next {
            Step::Test(TesterJob::Strengthen) => false,
            Step::Test(TesterJob::Ruling { .. }) => true,
            Step::Test(_) => self.used.empty_checks > 0,
            _ => self.used.has_failed() || self.used.missing_verdicts > 0,
        };
        follows_failure && self.sessions.iter().any(|session| session.role == Some(role))
    }

    /// Why the next step may not be taken, once a cap is reached.
    pub fn exhausted(&self, kind: Kind, cap: u32) -> Option<Message> {
        let used = self.used;
        let nothing = Message::text("");
        let why = self.feedback.as_ref().map_or(&nothing, |feedback| &feedback.summary);
        let reason = match &self.next {
            _ if used.continuations > cap => BlockedReason::RanOut { n: used.continuations },
            Step::Test(TesterJob::Rewrite(Feedback { summary: why, .. })) if used.empty_checks >= cap => match kind {
                Kind::Fix => BlockedReason::NotReproduced { why },
                _ => BlockedReason::NoFailingTest { why },
            },
            Step::Test(TesterJob::Ruling { .. }) if used.rulings >= cap => {
                BlockedReason::TestsInDoubt { n: used.rulings, why }
            }
            Step::Test(_) if used.empty_checks >= cap => BlockedReason::TesterChangedNothing,
            Step::Build if used.attempts >= cap => {
                BlockedReason::Failed { n: if used.had_failed { self.failed_attempts } else { used.attempts }, why }
            }
            Step::Review(role) if used.missing_verdicts >= cap => BlockedReason::NoVerdict { role: *role },
            _ => return None,
        };
        Some(self.with_submodule_edit(reason.into()))
    }

    /// Adds to why it is blocked the last change that was left out, for want of which it may have failed.
    fn with_submodule_edit(&self, reason: Message) -> Message {
        match self.submodule_edits.last() {
            Some(edit) => Message::lines([reason, edit.clone()]),
            None => reason,
        }
    }
}
