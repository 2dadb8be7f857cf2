//! Which projects have their draft files and their two branches watched. A watch costs two threads and one of the
//! user's few inotify instances, so only the most recently used projects have one. Others are read when next used.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use sereno_host::Watch;
use sereno_project::{DraftFiles, ProjectHandle};
use sereno_protocol::ProjectId;

use crate::drafts;

/// The project used last is at the front.
#[derive(Default)]
pub struct Watched(Mutex<VecDeque<WatchedProject>>);

struct WatchedProject {
    id: ProjectId,
    /// Each plan has a folder of its own.
    folder: PathBuf,
    _watch: Option<Watch>,
}

impl Watched {
    pub const MOST: usize = 8;

    pub fn begin(&self, projects: &[Arc<ProjectHandle>]) {
        let mut planned: Vec<_> =
            projects.iter().filter(|project| project.read(|state| state.plan.is_some())).collect();
        planned.sort_by_cached_key(|project| project.last_used());
        planned.iter().skip(planned.len().saturating_sub(Self::MOST)).for_each(|project| self.touch(project));
    }

    pub fn touch(&self, project: &ProjectHandle) {
        let Ok(files) = project.with_plan(|plan| DraftFiles::of(&project.dir, plan)) else { return };
        let mut watched = self.0.lock();
        let known = watched.iter().position(|known| known.id == project.id).and_then(|at| watched.remove(at));
        if known.as_ref().is_some_and(|known| known.folder == files.dir) {
            return known.into_iter().for_each(|known| watched.push_front(known));
        }
        watched.push_front(WatchedProject { id: project.id, folder: files.dir.clone(), _watch: watch(project, files) });
        let oldest = (watched.len() > Self::MOST).then(|| watched.pop_back());
        let project = project.shared();
        // Ending a watch waits for its callback, which may be waiting for the gates.
        std::thread::spawn(move || {
            drop((known, oldest));
            let project = &project.lock_gates();
            drafts::load_readable_edits(project);
        });
    }

    pub fn remove(&self, project: ProjectId) {
        self.0.lock().retain(|known| known.id != project);
    }
}

/// Picks up edits as they are saved. Every gate reads the files too, so no gate depends on this.
fn watch(project: &ProjectHandle, files: DraftFiles) -> Option<Watch> {
    let files = [vec![files.spec, files.list, files.commands], project.branch_files()].concat();
    let project = Arc::downgrade(&project.shared());
    let watch = sereno_host::watch(files, move || {
        let Some(project) = project.upgrade() else { return };
        sereno_branches::notice_moved_branches(&project);
        let project = &project.lock_gates();
        drafts::load_readable_edits(project);
    });
    watch.inspect_err(|failure| tracing::warn!(%failure, "the drafts are not watched")).ok()
}
