//! The time that a session has left.

use std::time::{Duration, Instant};

pub struct Timer {
    started: Instant,
    allowed: Duration,
}

impl Timer {
    pub fn start(allowed: Duration) -> Self {
        Self { started: Instant::now(), allowed }
    }

    pub fn left(&self) -> Duration {
        self.allowed.saturating_sub(self.started.elapsed())
    }

    /// Excludes the time from `since` until now, which was spent waiting for the user or a provider.
    pub fn exclude_since(&mut self, since: Instant) {
        self.allowed = self.allowed.saturating_add(since.elapsed());
    }
}
