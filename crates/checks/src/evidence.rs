//! Recording what the executor ran and saw, for people to read. The verdict rests on a check's result instead.

use sereno_domain::{FeatureEvent, FeatureState, StoredEvidence};
use sereno_protocol::{EvidenceKind, FeatureId, Finding, Message, Result, Time, TreeId};
use sereno_workspace::{Outcome, RunContext};

/// `record_evidence` fills in its attempt.
pub fn evidence(kind: EvidenceKind, held: bool, summary: impl Into<Message>, tree: &TreeId) -> StoredEvidence {
    StoredEvidence {
        at: Time::now(),
        kind,
        attempt: 0,
        held,
        summary: summary.into(),
        tree: Some(tree.clone()),
        command: None,
        findings: Vec::new(),
        session: None,
        image: None,
    }
}

pub(crate) fn of_run(outcome: &Outcome, evidence: StoredEvidence) -> StoredEvidence {
    StoredEvidence { command: Some(outcome.as_run()), session: Some(outcome.session), ..evidence }
}

pub fn record_evidence(context: &RunContext, id: &FeatureId, evidence: StoredEvidence) -> Result<()> {
    let attempt = context.project.with_plan(|plan| plan.feature_states.get(id).map_or(0, FeatureState::attempt))?;
    let evidence = Box::new(StoredEvidence { attempt, ..evidence });
    context.project.advance(id, FeatureEvent::EvidenceAdded { evidence })
}

/// Records a command that ran on the work branch's tip.
pub fn record_after_landing(
    context: &RunContext,
    id: &FeatureId,
    kind: EvidenceKind,
    held: bool,
    summary: impl Into<Message>,
    outcome: &Outcome,
) -> Result<()> {
    let tree = context.repo.tree_of(&context.tip()?)?;
    record_evidence(context, id, of_run(outcome, evidence(kind, held, summary, &tree)))
}

/// One finding a line, for a prompt.
pub fn findings_text(findings: &[Finding]) -> String {
    let line = |Finding { file, line, text }: &Finding| match (file, line) {
        (Some(file), Some(line)) => format!("{file}:{line}: {text}"),
        (Some(file), None) => format!("{file}: {text}"),
        (None, _) => text.english().to_owned(),
    };
    findings.iter().map(line).collect::<Vec<_>>().join("\n")
}
