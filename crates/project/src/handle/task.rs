//! A project's background work, a run or the planner, and cutting it short.

use std::thread::{self, JoinHandle};

use sereno_execution::Cancel;
use sereno_protocol::FeatureId;

use super::{GatesGuard, ProjectHandle};

/// The run or the planner. A project has one at a time.
pub(super) struct Task {
    stop: Cancel,
    /// A child of `stop`, replaced each time that it is cancelled.
    cancel_scope: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl GatesGuard<'_> {
    /// Runs `work` in the background, with the token that stops it.
    pub fn launch(&self, work: impl FnOnce(&ProjectHandle, &Cancel) + Send + 'static) {
        let project = self.shared();
        let stop = Cancel::new();
        let mut task = self.task.lock();
        let cancel_scope = stop.child_token();
        let token = stop.clone();
        let thread = thread::spawn(move || {
            // `work` gets its own thread, so that its thread-local caches are freed before memory is given back.
            if thread::spawn(move || work(&project, &token)).join().is_err() {
                tracing::error!("a task panicked");
            }
            sereno_ecosystems::forget_patterns();
            sereno_host::give_back_memory();
        });
        *task = Some(Task { stop, cancel_scope, thread: Some(thread) });
    }
}

impl ProjectHandle {
    /// The token for work that a pause or a deadline cuts short.
    pub fn cancel_scope(&self) -> Cancel {
        self.task.lock().as_ref().map_or_else(Cancel::new, |task| task.cancel_scope.clone())
    }

    /// Cuts short what is being done now. The task itself goes on.
    pub fn interrupt(&self) {
        if let Some(task) = &mut *self.task.lock() {
            std::mem::replace(&mut task.cancel_scope, task.stop.child_token()).cancel();
        }
        self.wake();
    }

    /// Cuts short the job that works on one feature, if there is any. Its work is kept.
    pub fn cancel_job(&self, id: &FeatureId) {
        self.jobs.lock().get(id).into_iter().for_each(Cancel::cancel);
        self.wake();
    }

    /// Cancels the task and waits until it has saved its work and ended.
    pub fn stop_task(&self) {
        let thread = self.task.lock().as_mut().and_then(|task| {
            task.stop.cancel();
            task.thread.take()
        });
        self.wake();
        thread.map(JoinHandle::join);
    }

    /// Notes the token that cuts this feature's job short, until `end_job`.
    pub fn begin_job(&self, id: &FeatureId, cancel: Cancel) {
        self.jobs.lock().insert(id.clone(), cancel);
    }

    pub fn end_job(&self, id: &FeatureId) {
        self.jobs.lock().remove(id);
    }
}
