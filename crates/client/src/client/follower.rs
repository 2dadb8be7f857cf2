//! A mirror of the executor's state.

use sereno_protocol::{Numbered, Response, Result, Snapshot};

use super::{Client, Lines, unexpected_message};

/// Follows one executor for as long as it lives, and never starts another.
pub struct Follower {
    client: Client,
    lines: Lines,
    snapshot: Snapshot,
}

#[derive(Debug, PartialEq)]
pub enum Update {
    /// The snapshot already includes this event.
    Event(Numbered),
    /// Events were missed, so the whole snapshot is new.
    Renewed,
}

impl Follower {
    pub(super) fn new(client: Client, lines: Lines, snapshot: Snapshot) -> Self {
        Self { client, lines, snapshot }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Blocks until something changes. Fails with `unreachable` once the executor has gone.
    pub fn wait(&mut self) -> Result<Update> {
        match self.lines.read().map_err(|cause| self.client.lost(&cause))? {
            Response::Event(numbered) if numbered.seq == self.snapshot.seq.wrapping_add(1) => {
                self.snapshot.apply(&numbered);
                return Ok(Update::Event(numbered));
            }
            Response::Event(_) => *self = self.client.follow()?,
            Response::Snapshot(snapshot) => self.snapshot = snapshot,
            Response::Failure(failure) => return Err(failure),
            Response::Reply(_) => return Err(unexpected_message()),
        }
        Ok(Update::Renewed)
    }
}
