//! Which projects have their draft files watched. A watch costs two threads and one of the user's few inotify
//! instances, so only the most recently used projects have one. Other projects' edits are read when they are next used.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use sereno_protocol::ProjectId;

use super::drafts;
use crate::project::ProjectHandle;

const MOST_WATCHED: usize = 8;

/// The project used last is at the front.
#[derive(Default)]
pub struct Watched(Mutex<VecDeque<(ProjectId, Weak<ProjectHandle>)>>);

impl Watched {
    pub fn begin(&self, projects: &[Arc<ProjectHandle>]) {
        let mut planned: Vec<_> =
            projects.iter().filter(|project| project.read(|state| state.plan.is_some())).collect();
        planned.sort_by_cached_key(|project| *project.last_used.lock());
        planned.iter().skip(planned.len().saturating_sub(MOST_WATCHED)).for_each(|project| self.touch(project));
    }

    pub fn touch(&self, project: &Arc<ProjectHandle>) {
        let mut watched = self.0.lock();
        if let Some(entry) = watched.iter().position(|(id, _)| *id == project.id).and_then(|at| watched.remove(at)) {
            return watched.push_front(entry);
        }
        watched.push_front((project.id, Arc::downgrade(project)));
        if watched.len() > MOST_WATCHED
            && let Some(oldest) = watched.pop_back().and_then(|(_, project)| project.upgrade())
        {
            *oldest.watch.lock() = None;
        }
        drafts::watch(project);
    }

    /// Starts watching the files of a plan that is new.
    pub fn renew(&self, project: &Arc<ProjectHandle>) {
        self.remove(project.id);
        self.touch(project);
    }

    pub fn remove(&self, project: ProjectId) {
        self.0.lock().retain(|(id, _)| *id != project);
    }
}
