//! Waiting for a time of day.

use std::time::Duration;

use sereno_protocol::Time;

use crate::Cancel;

/// Sleeps by the wall clock, so time spent suspended counts. False if cancelled first.
pub fn sleep_until(until: Time, cancel: &Cancel) -> bool {
    while !cancel.is_cancelled() {
        let left = until.since(Time::now());
        if left.is_zero() {
            return true;
        }
        std::thread::sleep(left.min(Duration::from_millis(50)));
    }
    false
}
