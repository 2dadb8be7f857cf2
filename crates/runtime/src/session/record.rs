//! The record that a session leaves, whether an agent's or a command's.

use parking_lot::Mutex;
use sereno_domain::{Fact, OpenSession, Owner};
use sereno_protocol::{Activity, Failure, Item, Result, Role, SessionId, StopReason, Time};
use sereno_store::Transcript;

use crate::recovery::unsaved::{WorkSession, save_waiting_work};
use crate::site::cancelled;
use crate::workshop::Workshop;

/// A session in the log. It stays open until dropped, so that after a crash recovery still finds a
/// session whose work was not yet recorded.
pub struct Record<'a> {
    shop: &'a Workshop,
    transcript: Transcript,
    /// The first failure to store something, kept because agents report through callbacks that cannot fail.
    unstored: Mutex<Option<Failure>>,
    work: Option<WorkSession>,
    pub(super) agent_failed: bool,
}

impl<'a> Record<'a> {
    /// `agent` is the role and the slot of an agent's session.
    pub fn begin(
        shop: &'a Workshop,
        owner: &Owner,
        agent: Option<(Role, u32)>,
        title: &str,
        prompt: &str,
    ) -> Result<Self> {
        if let (Some(id), Some(_)) = (owner.feature(), agent)
            && save_waiting_work(&shop.site, Some(shop), Some(id))?
        {
            // The agent's tree was laid without that work, so the job starts again.
            return Err(cancelled());
        }
        let transcript = shop.site.common.store.begin_session(shop.site.id, prompt, &shop.secrets())?;
        let (session, (role, slot)) = (transcript.id(), agent.unzip());
        let work = WorkSession::of(session, &OpenSession { owner: owner.clone(), role, slot });
        work.iter().try_for_each(|work| work.write_note(shop))?;
        shop.site.record(Fact::SessionStarted {
            session,
            owner: owner.clone(),
            role,
            title: title.to_owned(),
            slot,
        })?;
        Ok(Self { shop, transcript, unstored: Mutex::default(), work, agent_failed: false })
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
            Ok(()) => self.shop.site.common.feed.progress(self.id()),
            Err(failure) => _ = self.unstored.lock().get_or_insert(failure),
        }
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        if let Err(failure) = self.transcript.finish() {
            tracing::error!(%failure, "the end of a session's output was not stored");
        }
        self.shop.site.common.feed.progress(self.id());
        // An error may have come between the agent's end and the recording of its work.
        match self.work.as_ref().map_or(Ok(true), |work| work.save_or_move(&self.shop.site, Some(self.shop))) {
            Ok(true) => {}
            Ok(false) => return,
            // The work is still in the job's worktree, which the run must not use again.
            Err(failure) => {
                let site = &self.shop.site;
                site.record_regardless(Fact::RunClosing { reason: StopReason::Interrupted, trouble: Some(failure) });
                return site.interrupt();
            }
        }
        self.shop.site.record_regardless(Fact::SessionEnded { session: self.id(), agent_failed: self.agent_failed });
    }
}
