//! The record that a session leaves, whether an agent's or a command's.

use parking_lot::Mutex;
use sereno_domain::{LogEvent, OpenSession, Owner, Storable};
use sereno_protocol::{Activity, Failure, Item, Result, Role, SessionId, StopReason, Time};
use sereno_store::Transcript;

use crate::context::RunContext;
use crate::project::cancelled;
use crate::recovery::unsaved::{WorkSession, save_waiting_work};

/// A session in the log. It stays open until dropped, so that after a crash recovery still finds a
/// session whose work was not yet recorded.
pub struct Record<'a> {
    context: &'a RunContext,
    transcript: Transcript,
    /// The first failure to store something, kept because agents report through callbacks that cannot fail.
    unstored: Mutex<Option<Failure>>,
    work: Option<WorkSession>,
    pub(super) agent_failed: bool,
}

impl<'a> Record<'a> {
    /// `agent` is the role and the slot of an agent's session.
    pub fn begin(
        context: &'a RunContext,
        owner: &Owner,
        agent: Option<(Role, u32)>,
        title: &str,
        prompt: &str,
    ) -> Result<Self> {
        if let (Some(id), Some(_)) = (owner.feature(), agent)
            && save_waiting_work(&context.project, Some(context), Some(id))?
        {
            // The agent's tree was checked out without that work, so the job starts again.
            return Err(cancelled());
        }
        let transcript = context.project.app.store.begin_session(context.project.id, prompt, &context.secrets())?;
        let (session, (role, slot)) = (transcript.id(), agent.unzip());
        let work = WorkSession::of(session, &OpenSession { owner: owner.clone(), role, slot });
        work.iter().try_for_each(|work| work.write_note(context))?;
        context.project.record(LogEvent::SessionStarted {
            session,
            owner: owner.clone(),
            role,
            title: title.to_owned(),
            slot,
        })?;
        Ok(Self { context, transcript, unstored: Mutex::default(), work, agent_failed: false })
    }

    pub fn id(&self) -> SessionId {
        self.transcript.id()
    }

    pub fn output(&self, bytes: &[u8]) {
        self.stored(self.transcript.write(bytes));
    }

    pub(super) fn activity(&self, activity: Activity) {
        self.stored(self.transcript.item(&Item { at: Time::now(), activity }));
    }

    pub fn check_stored(&self) -> Result<()> {
        self.unstored.lock().clone().map_or(Ok(()), Err)
    }

    pub(super) fn stored(&self, result: Result<()>) {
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
        // An error may have come between the agent's end and the recording of its work.
        match self.work.as_ref().map_or(Ok(true), |work| work.save_or_move(&self.context.project, Some(self.context))) {
            Ok(true) => {}
            Ok(false) => return,
            // The work is still in the job's worktree, which the run must not use again.
            Err(failure) => {
                let project = &self.context.project;
                project.record_even_unstored(LogEvent::RunClosing {
                    reason: StopReason::Interrupted,
                    trouble: Some(failure).to_stored(),
                });
                return project.interrupt();
            }
        }
        self.context
            .project
            .record_even_unstored(LogEvent::SessionEnded { session: self.id(), agent_failed: self.agent_failed });
    }
}
