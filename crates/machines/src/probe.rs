//! Making a probe from a message.

use sereno_protocol::{Failure, Health, Message, Probe, ProbeSubject};

/// Its fix is the summary's hint.
pub(crate) fn probe(subject: ProbeSubject, health: Health, summary: impl Into<Message>) -> Probe {
    let summary = summary.into();
    Probe { subject, health, fix: summary.hint(), summary, session: None }
}

/// For a machine that has `sereno`, whose executor failed to answer.
pub fn unreachable_executor(failure: Failure) -> Probe {
    Probe { fix: failure.hint, ..probe(ProbeSubject::Sereno, Health::Failed, failure.message) }
}
