//! Waiting for a time of day.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

use sereno_protocol::Time;

use crate::Cancel;

/// How often to check the wall clock, since timers stop while the machine sleeps.
const POLL_INTERVAL: Duration = Duration::from_secs(5);

/// Sleeps by the wall clock, so time spent suspended counts. False if cancelled first.
pub fn sleep_until(until: Time, cancel: &Cancel) -> bool {
    let mut cancelled = pin!(cancel.cancelled());
    let waker = Waker::from(Arc::new(Sleeper(thread::current())));
    while cancelled.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
        let left = until.since(Time::now());
        if left.is_zero() {
            return true;
        }
        thread::park_timeout(left.min(POLL_INTERVAL));
    }
    false
}

struct Sleeper(Thread);

impl Wake for Sleeper {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
