//! The locks on a project's work. A function that needs one takes its guard, which also gives the project.

use std::ops::Deref;
use std::time::Duration;

use parking_lot::MutexGuard;

use super::ProjectHandle;

/// Held while the plan, its gates or the start of a run are decided on.
pub struct GatesGuard<'a> {
    project: &'a ProjectHandle,
    _lock: MutexGuard<'a, ()>,
}

/// Held while a branch moves, so that landings and replays come one at a time. Taken after `GatesGuard`.
pub struct BranchGuard<'a> {
    project: &'a ProjectHandle,
    _lock: MutexGuard<'a, ()>,
}

/// Held by the one thread that starts the nightly runs.
pub struct ScheduleGuard<'a> {
    _lock: MutexGuard<'a, ()>,
}

impl ProjectHandle {
    pub fn lock_gates(&self) -> GatesGuard<'_> {
        GatesGuard { project: self, _lock: self.gates.lock() }
    }

    pub fn try_lock_gates(&self, patience: Duration) -> Option<GatesGuard<'_>> {
        Some(GatesGuard { project: self, _lock: self.gates.try_lock_for(patience)? })
    }

    pub fn try_lock_branches(&self, patience: Duration) -> Option<BranchGuard<'_>> {
        Some(BranchGuard { project: self, _lock: self.branches.try_lock_for(patience)? })
    }
}

impl<'a> GatesGuard<'a> {
    pub fn try_lock_schedule(&self) -> Option<ScheduleGuard<'a>> {
        Some(ScheduleGuard { _lock: self.project.schedule.try_lock()? })
    }
}

impl Deref for GatesGuard<'_> {
    type Target = ProjectHandle;

    fn deref(&self) -> &ProjectHandle {
        self.project
    }
}

impl Deref for BranchGuard<'_> {
    type Target = ProjectHandle;

    fn deref(&self) -> &ProjectHandle {
        self.project
    }
}
