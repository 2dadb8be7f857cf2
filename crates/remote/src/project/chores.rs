//! What is done for a remote's project with no command: new commits and edited drafts go there, new drafts and the
//! work branch come here, and the view is saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use sereno_host::Watch;
use sereno_protocol::{CommitId, Gate, Result};
use sereno_repo::DETACHED;

use super::RemoteProject;
use super::sending::{Depth, PATIENCE};

/// A run changes its view many times a second.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Chores {
    due: Mutex<Due>,
    woken: Condvar,
    /// The version of the work branch that was fetched or refused last.
    fetched: Mutex<Option<WorkVersion>>,
    has_fetched: Condvar,
}

#[derive(Default)]
struct Due {
    any: bool,
    sync: bool,
}

impl Chores {
    pub(super) fn wake(&self) {
        self.due.lock().any = true;
        self.woken.notify_all();
    }

    pub(super) fn ask_for_sync(&self) {
        self.due.lock().sync = true;
        self.wake();
    }

    fn next(&self) -> Due {
        let mut due = self.due.lock();
        self.woken.wait_while(&mut due, |due| !due.any);
        std::mem::take(&mut due)
    }
}

/// The work branch moves only when one of these changes: its name, the plan's hash, the gate, or a feature's commit.
type WorkVersion = (String, Option<String>, Option<Gate>, Vec<Option<CommitId>>);

impl RemoteProject {
    pub(super) fn do_chores(self: &Arc<Self>) {
        let (mut watched, mut _watch) = (None, None);
        loop {
            let due = self.chores.next();
            if !self.is_shown() {
                return;
            }
            let record = self.record.lock();
            let to_watch = (Vec::from_iter(record.bases.keys().cloned()), record.drafts.0);
            drop(record);
            let is_newly_watched = watched.as_ref() != Some(&to_watch);
            if is_newly_watched {
                _watch = self.watch(&to_watch.0, to_watch.1).ok();
                watched = Some(to_watch);
            }
            let exchanged = self.exchange(due.sync || is_newly_watched);
            if let Err(failure) = self.save_view().and(exchanged) {
                tracing::info!(%failure, "a remote's project is not up to date");
            }
            thread::sleep(PAUSE);
        }
    }

    fn exchange(&self, needs_sync: bool) -> Result<()> {
        let Some(connection) = &self.machine.connected() else { return Ok(()) };
        if !needs_sync && self.room_for_unasked() == 0 {
            return Ok(());
        }
        let synced = if needs_sync { self.sync(connection, Depth::Quick) } else { self.sync_drafts(connection) };
        let work = self.work_version();
        if work.is_some() && work != *self.chores.fetched.lock() {
            let result = self.fetch_work_branch(connection, false);
            // What was refused once would be refused again.
            *self.chores.fetched.lock() = work.filter(|_| connection.link.is_open());
            self.chores.has_fetched.notify_all();
            result?;
        }
        synced
    }

    fn work_version(&self) -> Option<WorkVersion> {
        self.with_received(|view| {
            let plan = view.summary.plan.as_ref()?;
            let commits = view.features.iter().map(|feature| feature.commit.clone()).collect();
            Some((plan.branch.clone(), plan.plan_hash.clone(), plan.gate, commits))
        })
    }

    /// So that git here agrees with what a command has just said of the work branch. A large one is not waited for, and
    /// nor is one that a run keeps moving.
    pub(super) fn wait_for_work_branch(&self) {
        let is_running = self.with_received(|view| Some(view.is_running())).unwrap_or(false);
        if !is_running && self.room_for_unasked() > 0 && self.is_shown() {
            let is_behind = |fetched: &mut Option<_>| self.work_version().is_some_and(|work| Some(work) != *fetched);
            self.chores.has_fetched.wait_while_for(&mut self.chores.fetched.lock(), is_behind, PATIENCE);
        }
    }

    fn watch(self: &Arc<Self>, bases: &[String], number: u32) -> Result<Watch> {
        let branches = self.repo()?.branch_reader();
        let tips = bases.iter().map(String::as_str).chain([DETACHED]).map(|branch| branches.file(branch));
        let files: Vec<PathBuf> = tips.chain(self.draft_files(number)).collect();
        let project = Arc::downgrade(self);
        sereno_host::watch(files, move || _ = project.upgrade().inspect(|project| project.chores.ask_for_sync()))
    }
}
