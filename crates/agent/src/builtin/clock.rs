//! The time that a session has left.

use std::time::{Duration, Instant};

pub struct Clock {
    started: Instant,
    allowed: Duration,
}

impl Clock {
    pub fn start(allowed: Duration) -> Self {
        Self { started: Instant::now(), allowed }
    }

    pub fn left(&self) -> Duration {
        self.allowed.saturating_sub(self.started.elapsed())
    }

    /// The time from `since` until now was not the agent's doing.
    pub fn give_back(&mut self, since: Instant) {
        self.allowed = self.allowed.saturating_add(since.elapsed());
    }
}
