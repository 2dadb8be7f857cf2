//! What the executor ran and saw for a feature.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{CommandRun, EvidenceKind, Example, Finding, Message, SessionId, Time, TreeId};

/// One thing that was run or inspected, and its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Evidence {
    pub at: Time,
    pub kind: EvidenceKind,
    /// The build attempt that it belongs to; 0 before the first.
    pub attempt: u32,
    /// The result is the one that proof needs. For `red` and `tripwire`, that means that the command failed.
    pub held: bool,
    /// One line for people.
    pub summary: Message,
    pub tree: Option<TreeId>,
    pub command: Option<CommandRun>,
    pub findings: Vec<Finding>,
    /// Where its output or activity can be read.
    pub session: Option<SessionId>,
    /// The name to pass to `Command::Screenshot` for its picture.
    pub image: Option<String>,
}

impl Evidence {
    /// The kind whose name goes before the summary. That no test was added is stored as a ruling, so that it is no
    /// part of the proof, but nobody gave a second opinion there.
    pub fn subject(&self) -> EvidenceKind {
        let says = |codes: [&str; 2]| codes.iter().any(|code| self.summary.has_code(code));
        if says(["pipeline-tester-no-complaint-test", "pipeline-tester-complaint-not-red"]) {
            EvidenceKind::Complaint
        } else if says(["pipeline-tester-more-tests-dropped", "pipeline-tester-no-money-for-more-tests"]) {
            EvidenceKind::Strength
        } else {
            self.kind
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ExampleView {
    pub id: u32,
    pub example: Example,
    /// None until it has run.
    pub passed: Option<bool>,
    pub session: Option<SessionId>,
}
