//! Keeps a start from waiting for the repository of every project that was ever used. Those in which nothing was
//! going on are recovered in the background, or when a command first needs them.

use std::collections::BTreeMap;
use std::sync::Once;

use sereno_branches::notice_moved_branches;
use sereno_domain::Project;
use sereno_engine::recovery::opening::Summary;
use sereno_engine::recovery::recover;
use sereno_planning::Watched;
use sereno_project::{ProjectHandle, catch_panic};
use sereno_protocol::ProjectId;

use super::Executor;

pub(super) struct Postponed(BTreeMap<ProjectId, Once>);

impl Postponed {
    /// Leaves out the projects that were used last, since their branches are watched from the start.
    pub(super) fn among(summary: &Summary) -> Self {
        let mut planned: Vec<_> = summary.iter().filter(|(_, log)| log.state.plan.is_some()).collect();
        planned.sort_by_key(|(_, log)| log.last_used);
        let older = planned.into_iter().rev().skip(Watched::MOST);
        Self(older.filter(|(_, log)| is_at_rest(&log.state)).map(|(id, _)| (*id, Once::new())).collect())
    }

    pub(super) fn includes(&self, id: ProjectId) -> bool {
        self.0.get(&id).is_some_and(|recovery| !recovery.is_completed())
    }

    /// Returns once the project is recovered, by this thread or another.
    pub(super) fn recover(&self, project: &ProjectHandle) {
        let Some(recovery) = self.0.get(&project.id) else { return };
        recovery.call_once(|| {
            if let Err(failure) = catch_panic(|| recover(project)) {
                tracing::error!(%failure, project = %project.id, "a project was not recovered");
            }
        });
    }

    /// Waits for a recovery that is under way, and leaves the others to the next start.
    pub(super) fn cancel(&self) {
        self.0.values().for_each(|recovery| recovery.call_once(|| ()));
    }
}

/// Recovery then only compares the repository with the log.
fn is_at_rest(state: &Project) -> bool {
    state.live_run().is_none()
        && state.sessions.is_empty()
        && state.intent.is_none()
        && state.schedule.is_none()
        && state.permissions.open.is_empty()
        && state.plan.as_ref().is_some_and(|plan| !plan.drafting)
}

impl Executor {
    pub(super) fn recover_postponed_in_background(&self) {
        let executor = self.clone();
        std::thread::spawn(move || {
            let wanted = executor.0.postponed.0.keys().rev().take_while(|_| !executor.0.app.closing.is_cancelled());
            wanted.filter_map(|id| executor.loaded(*id).ok()).for_each(|project| notice_moved_branches(&project));
            sereno_host::give_back_memory();
        });
    }
}
