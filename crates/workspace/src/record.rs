//! The record that a session leaves, whether an agent's or a command's.

use parking_lot::Mutex;
use sereno_domain::{LogEvent, OpenSession, Owner};
use sereno_protocol::{Activity, Failure, Item, Result, SessionId, Time};
use sereno_store::Transcript;

use crate::context::RunContext;

/// A session in the log. It stays open until dropped, so that after a crash recovery still finds a
/// session whose work was not yet recorded.
pub struct Record<'a> {
    context: &'a RunContext,
    transcript: Transcript,
    /// The first failure to store something, kept because agents report through callbacks that cannot fail.
    unstored: Mutex<Option<Failure>>,
    pub agent_failed: bool,
    /// Its work could not be saved yet, so dropping it does not end it.
    pub stays_open: bool,
}

impl<'a> Record<'a> {
    pub fn of_command(context: &'a RunContext, owner: &Owner, title: &str) -> Result<Self> {
        Self::begin(context, OpenSession { owner: owner.clone(), role: None, slot: None }, title, title, |_| Ok(()))
    }

    /// Calls `prepare` with the session's id before the log has it.
    pub fn begin(
        context: &'a RunContext,
        OpenSession { owner, role, slot }: OpenSession,
        title: &str,
        prompt: &str,
        prepare: impl FnOnce(SessionId) -> Result<()>,
    ) -> Result<Self> {
        let transcript = context.project.app.store.begin_session(context.project.id, prompt, &context.secrets.all())?;
        let session = transcript.id();
        prepare(session)?;
        context.project.record(LogEvent::SessionStarted { session, owner, role, title: title.to_owned(), slot })?;
        Ok(Self { context, transcript, unstored: Mutex::default(), agent_failed: false, stays_open: false })
    }

    pub fn id(&self) -> SessionId {
        self.transcript.id()
    }

    pub fn output(&self, bytes: &[u8]) {
        self.note_stored(self.transcript.write(bytes));
    }

    pub fn activity(&self, activity: Activity) {
        self.note_stored(self.transcript.item(&Item { at: Time::now(), activity }));
    }

    pub fn check_stored(&self) -> Result<()> {
        self.unstored.lock().clone().map_or(Ok(()), Err)
    }

    pub fn note_stored(&self, result: Result<()>) {
        match result {
            Ok(()) => self.context.project.app.feed.progress(self.id()),
            Err(failure) => _ = self.unstored.lock().get_or_insert(failure),
        }
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        if let Err(failure) = self.transcript.finish() {
            tracing::error!(%failure, "the end of a session's output was not stored");
        }
        self.context.project.app.feed.progress(self.id());
        if !self.stays_open {
            let ended = LogEvent::SessionEnded { session: self.id(), agent_failed: self.agent_failed };
            self.context.project.record_or_only_apply(ended);
        }
    }
}
