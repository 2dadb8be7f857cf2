//! The record that a session leaves, whether an agent's or a command's.

use parking_lot::Mutex;
use sereno_domain::{Fact, Owner};
use sereno_protocol::{Activity, Failure, Item, Result, Role, SessionId, Time};
use sereno_store::Transcript;

use crate::run::vigil;
use crate::workshop::Workshop;

/// A session in the log. It stays open until dropped, so that after a crash recovery still finds a
/// session whose work was not yet recorded.
pub struct Record<'a> {
    shop: &'a Workshop,
    transcript: Transcript,
    /// The first failure to store something, kept because agents report through callbacks that cannot fail.
    unstored: Mutex<Option<Failure>>,
    /// It is an agent's, for a feature.
    holds_work: bool,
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
        let transcript = shop.site.common.store.begin_session(shop.site.id, prompt, &shop.secrets())?;
        let (session, (role, slot)) = (transcript.id(), agent.unzip());
        shop.site.record(Fact::SessionStarted {
            session,
            owner: owner.clone(),
            role,
            title: title.to_owned(),
            slot,
        })?;
        let holds_work = agent.is_some() && owner.feature().is_some();
        Ok(Self { shop, transcript, unstored: Mutex::default(), holds_work, agent_failed: false })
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
        // On a full disk its work may be only in the worktree. It stays open for recovery to save that.
        if self.holds_work && vigil::stop_if_full(&self.shop.site) {
            return;
        }
        self.shop.site.record_regardless(Fact::SessionEnded { session: self.id(), agent_failed: self.agent_failed });
    }
}
