//! What follows when a tester was asked for more tests, after the check or after the user's complaint. The feature
//! goes on whether or not any came.

use serde_json::Value;
use sereno_checks::scan::{is_import, loses_line};
use sereno_checks::{evidence, findings_text, record_evidence};
use sereno_domain::{CheckReport, FeatureEvent, FeatureState, Locks, Work};
use sereno_protocol::{EvidenceKind, Message, Result, SessionId, TreeId};
use sereno_repo::Moves;
use sereno_sessions::answers;

use crate::job::Job;
use crate::messages::TesterMessage;

const MOST_OPEN_CASES: usize = 10;
/// Of a feature's budget. Past this, no tester is called for survivors.
const MOST_SPENT_SHARE: f64 = 0.7;
const MOST_CODE_CHARS: usize = 200;
const MOST_PATCH_BYTES: usize = 2 << 20;

/// A tester's session, and the locks and the work as it left them.
pub struct TestersWork<'a> {
    pub session: SessionId,
    pub result: &'a Value,
    pub locks: Locks,
    pub tree: TreeId,
}

impl Job<'_> {
    /// For a prompt: each survivor, with its line of code below it.
    pub fn survivors_text(&self, report: &CheckReport, work: &Work) -> Result<String> {
        let mut lines = Vec::new();
        for survivor in report.strength.iter().flat_map(|strength| &strength.survivors) {
            lines.push(findings_text(std::slice::from_ref(survivor)));
            let Some((file, line)) = survivor.file.as_ref().zip(survivor.line) else { continue };
            let source = self.context.source(&work.tree, file)?;
            let code = (1..).zip(source.lines()).find(|(at, _)| *at == line);
            lines.extend(code.map(|(_, code)| format!("    {:.MOST_CODE_CHARS$}", code.trim())));
        }
        Ok(lines.join("\n"))
    }

    pub fn strengthen(&self, work: &Work, TestersWork { session, result, locks, tree }: TestersWork) -> Result<()> {
        for case in answers::texts(result.get("open")).iter().take(MOST_OPEN_CASES) {
            self.advance(FeatureEvent::Assumed { text: TesterMessage::LeftOpen { case }.into(), asked: false })?;
        }
        if locks == work.locks {
            return self.advance(FeatureEvent::TestsKept);
        }
        let summary = TesterMessage::Strengthened { locked: self.locked(work, &locks)? };
        self.record_from(session, evidence(EvidenceKind::Tests, true, summary, &locks.tree))?;
        let is_amended = self.changes_older_tests(&work.locks, &locks)?;
        // Tests that cannot be used must not take the place of those that have passed.
        let mut with_tests = work.clone();
        (with_tests.locks, with_tests.tree) = (locks.clone(), tree.clone());
        let red = self.feature.kind.starts_red().then(|| self.checker(&with_tests).see_red()).transpose()?;
        if matches!(red, Some(FeatureEvent::TestsRejected { .. })) {
            return self.keep_tests(work, TesterMessage::MoreTestsDropped);
        }
        self.advance(FeatureEvent::TestsStrengthened { locks, tree, is_amended })?;
        red.map_or(Ok(()), |red| self.advance(red))
    }

    /// Whether the feature has too little money left for both more tests and its review.
    pub fn cannot_afford_more_tests(&self, state: &FeatureState) -> bool {
        state.used.usd.0 > self.context.config.limits.feature_budget.0 * MOST_SPENT_SHARE
    }

    pub fn keep_tests(&self, work: &Work, why: TesterMessage) -> Result<()> {
        record_evidence(self.context, &self.feature.id, evidence(EvidenceKind::Ruling, true, why, &work.tree))?;
        self.advance(FeatureEvent::TestsKept)
    }

    /// Tests that pass on the work that was sent back are dropped, since they may pin what the user objects to.
    pub fn test_complaint(&self, work: &Work, TestersWork { session, result, locks, tree }: TestersWork) -> Result<()> {
        let mut with_tests = work.clone();
        (with_tests.locks, with_tests.tree) = (locks, tree);
        let why = match answers::text(result, "no_test") {
            _ if with_tests.locks != work.locks && self.checker(&with_tests).see_complaint_red()? => {
                self.map_criteria(work, result)?;
                return self.advance(FeatureEvent::TestsWritten { locks: with_tests.locks, tree: with_tests.tree });
            }
            _ if with_tests.locks != work.locks => TesterMessage::ComplaintNotRed.into(),
            why => {
                Message::sentences([TesterMessage::NoComplaintTest.into()].into_iter().chain(why.map(Message::text)))
            }
        };
        // Only a test that was seen red is part of the proof.
        self.record_from(session, evidence(EvidenceKind::Ruling, true, why, &work.tree))?;
        self.advance(FeatureEvent::TestsKept)
    }

    /// Whether a line of the tests is gone, imports aside.
    fn changes_older_tests(&self, old: &Locks, new: &Locks) -> Result<bool> {
        let files = self.context.repo.diff([&old.tree, &new.tree], Moves::AsTwo, &|_| true, MOST_PATCH_BYTES)?;
        if files.iter().any(|file| file.patch.as_deref().is_none_or(loses_line)) {
            return Ok(true);
        }
        let [before, after] = [old, new].map(|locks| self.vault.held(locks.held_out.as_ref()));
        let after = after?;
        Ok(before?.iter().any(|(path, bytes)| {
            let now = String::from_utf8_lossy(after.get(path).map_or(&[][..], Vec::as_slice));
            String::from_utf8_lossy(bytes).lines().map(str::trim).any(|line| !is_import(line) && !now.contains(line))
        }))
    }
}
