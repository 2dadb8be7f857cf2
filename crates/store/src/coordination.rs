//! When checkpoints are due, and the locks under which they are made.

use parking_lot::{Condvar, Mutex, MutexGuard};

/// It goes by the ids of events, so the count carries on from one executor to the next.
const EVENTS_PER_CHECKPOINT: i64 = 1000;

#[derive(Default)]
pub(crate) struct Coordination {
    /// The id of the last event before those that wait for a checkpoint.
    due_after: Mutex<Option<i64>>,
    became_due: Condvar,
    logs: Mutex<()>,
    scratch_file: Mutex<()>,
}

impl Coordination {
    pub(crate) fn note_appended(&self, id: i64) {
        if id % EVENTS_PER_CHECKPOINT == 0 {
            self.due_after.lock().get_or_insert(id - EVENTS_PER_CHECKPOINT);
            self.became_due.notify_one();
        }
    }

    pub(crate) fn wait_until_due(&self) -> i64 {
        let mut after = self.due_after.lock();
        self.became_due.wait_while(&mut after, |after| after.is_none());
        after.take().unwrap_or_default()
    }

    /// Keeps a log from being replaced while it is folded for a checkpoint. Taken before the store's other locks.
    pub(crate) fn lock_logs(&self) -> MutexGuard<'_, ()> {
        self.logs.lock()
    }

    pub(crate) fn lock_scratch_file(&self) -> MutexGuard<'_, ()> {
        self.scratch_file.lock()
    }
}
