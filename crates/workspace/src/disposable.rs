//! What can be thrown away and made again: check trees, work trees whose work is saved, package caches, and the
//! scratch folders that a kill has left.

use std::fs;
use std::path::{Path, PathBuf};

use sereno_execution::{LEAST_FREE_BYTES, Scratch, remove_all};
use sereno_project::ProjectHandle;
use sereno_protocol::{ErrorCode, Failure, FileAction, OrFail, Result};

use crate::storage_messages::StorageMessage;

pub const SCRATCH_PREFIX: &str = "scratch-";

/// Runs before the executor opens its store, which would fail on a full disk.
pub fn clean_up_at_start(data_dir: &Path) {
    let projects = folders_in(&data_dir.join("projects"));
    // Only the store can tell whose work is saved.
    projects.iter().for_each(|project| remove_while_full(project, |_| true, |_| false));
    let tools = data_dir.join("tools");
    std::thread::spawn(move || {
        Scratch::prune_sandboxes();
        let jobs = projects.iter().flat_map(|project| folders_in(&project.join("jobs")));
        jobs.flat_map(|job| folders_in(&job)).chain([tools]).for_each(|dir| Scratch::prune(&dir, SCRATCH_PREFIX));
    });
}

/// If the disk is full, removes the project's unused worktrees and caches.
pub fn free_space(project: &ProjectHandle) {
    if is_full(&project.dir) {
        let count = folders_in(&project.dir.join("jobs")).len();
        let slots: Vec<_> = (0..count).map(|_| project.slot()).collect();
        let slot_of = |job: &Path| slots.iter().map(|slot| slot.number).find(|number| project.slot_dir(*number) == job);
        let is_saved = |job: &Path| slot_of(job).is_some_and(|number| !holds_unsaved_work(project, number));
        remove_while_full(&project.dir, |job| slot_of(job).is_some(), is_saved);
    }
}

/// A session stays open until its work is saved.
pub fn holds_unsaved_work(project: &ProjectHandle, slot: u32) -> bool {
    project.read(|state| state.sessions.values().any(|open| open.slot == Some(slot)))
}

/// Empties a worktree's folder, including its metadata files. Scratch folders may be in use, and stay.
pub fn discard_worktree(dir: &Path) -> Result<()> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX));
    let (folders, notes): (Vec<_>, Vec<_>) = entries.map(|entry| entry.path()).partition(|path| path.is_dir());
    // Metadata goes first, so that after a kill it cannot describe a half-deleted tree as intact.
    let removed = notes.iter().chain(&folders).try_for_each(|path| remove_all(path));
    removed.or_fail(ErrorCode::Io, StorageMessage::DiscardWorktree { path: dir })
}

/// Removes what is cheapest to recreate first: check trees, then saved work trees, then caches.
fn remove_while_full(project: &Path, is_idle: impl Fn(&Path) -> bool, is_saved: impl Fn(&Path) -> bool) {
    let (idle, used): (Vec<_>, Vec<_>) = folders_in(&project.join("jobs")).into_iter().partition(|job| is_idle(job));
    let remove = |path: &Path| remove_all(path).or_fail(ErrorCode::Io, FileAction::Remove { path });
    let work = |job: &PathBuf| job.join(WorkspaceKind::Work.folder());
    let checks = idle.iter().map(|job| job.join(WorkspaceKind::Check.folder()));
    let mut trees = checks.chain(idle.iter().filter(|job| is_saved(job)).map(work)).take_while(|_| is_full(project));
    let removed = trees.try_for_each(|dir| discard_worktree(&dir).and_then(|()| remove(&dir))).and_then(|()| {
        if !used.is_empty() || !is_full(project) {
            return Ok(());
        }
        // What `setup` has installed may lie in the caches.
        idle.iter().try_for_each(|job| remove(&work(job).join(SETUP_STAMP)))?;
        remove(&project.join("caches"))
    });
    if let Err(failure) = removed {
        tracing::warn!(%failure, "not all disk space was given back");
    }
}

pub fn is_full(folder: &Path) -> bool {
    sereno_host::free_space(folder).is_ok_and(|free| free < LEAST_FREE_BYTES)
}

fn folders_in(parent: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()).collect()
}

/// The error for a full disk, if one is full. Everything then fails, and no feature is to blame.
pub fn disk_full_error(project: &ProjectHandle) -> Option<Failure> {
    let machine = &project.app.machine;
    let full = [&machine.data_dir, &project.root].into_iter().find(|at| is_full(at))?;
    let failure = Failure::new(ErrorCode::Io, StorageMessage::DiskFull { path: full });
    Some(failure.hint(StorageMessage::FreeSpace))
}

/// A file in a worktree's folder, with a digest of the inputs on which `setup` last succeeded there.
pub const SETUP_STAMP: &str = "installed";

#[derive(Clone, Copy, PartialEq)]
pub enum WorkspaceKind {
    /// Where agents work.
    Work,
    /// Where the executor checks. No agent enters it, or shares its package caches.
    Check,
}

impl WorkspaceKind {
    pub fn folder(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Check => "check",
        }
    }
}
