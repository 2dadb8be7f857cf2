//! Deleting the folders of `try` and `take-over` in which the user has changed nothing.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use sereno_ecosystems::{cache_markers, is_regenerated};
use sereno_project::{ProjectHandle, save};
use sereno_protocol::Result;
use sereno_repo::Worktree;

use super::{WORKTREE_LIFE, is_older, list, move_to_trash};

/// A marker beside the checkout. It is written once the checkout is complete, and holds the number of files.
const CHECKOUT_MARKER: &str = "laid";
/// In `CHECKOUT_MARKER`, in place of the number, once the user has changed a file.
const EDITED: &str = "edited";

/// Keeps a folder from being deleted during its checkout.
static IN_USE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Runs `check_out`, so that what it writes in `place` does not count as the user's.
pub fn track_checkout(place: &Path, check_out: impl FnOnce() -> Result<()>) -> Result<()> {
    IN_USE.lock().push(place.to_owned());
    // The user's ignored files survive `check_out`, so a folder that was once edited stays marked as edited.
    let was_edited = is_edited(place);
    let noted = if was_edited { save(&place.join(CHECKOUT_MARKER), EDITED.as_bytes()) } else { Ok(()) };
    let checked_out = noted.and_then(|()| check_out()).and_then(|()| match files(place).filter(|_| !was_edited) {
        Some(files) => save(&place.join(CHECKOUT_MARKER), files.len().to_string().as_bytes()),
        None => Ok(()),
    });
    IN_USE.lock().retain(|other| other != place);
    checked_out
}

pub(super) fn prune(project: &ProjectHandle) -> Result<()> {
    let in_hand = |plan: &sereno_domain::PlanState| {
        plan.feature_states.values().filter_map(|it| it.manual_checkout.clone()).collect()
    };
    let in_hand: Vec<String> = project.with_plan(in_hand).unwrap_or_default();
    for place in ["try", "hands"].into_iter().flat_map(|purpose| list(&project.dir.join(purpose))) {
        let in_use = IN_USE.lock();
        let is_open = in_use.contains(&place) || in_hand.iter().any(|folder| Path::new(folder).starts_with(&place));
        if is_open || checked_out_at(&place).is_none_or(|at| !is_older(at, WORKTREE_LIFE)) {
            continue;
        }
        let is_edited = is_edited(&place);
        if !is_edited {
            Worktree::preserve_history(&place)?;
        }
        let mut holds_history = false;
        for history in list(&place).filter(|path| super::name(path).starts_with("git-")) {
            if project.repo()?.has_all_objects_of(&history)? {
                move_to_trash(project, &history)?
            } else {
                holds_history = true
            }
        }
        if !is_edited && !holds_history {
            move_to_trash(project, &place)?;
        }
    }
    Ok(())
}

/// Release 0.1.0 wrote no `CHECKOUT_MARKER`. Its worktree's `base` file dates from the checkout, before `setup` ran.
fn checked_out_at(place: &Path) -> Option<SystemTime> {
    [CHECKOUT_MARKER, "base"].into_iter().find_map(|name| place.join(name).metadata().ok()?.modified().ok())
}

/// Whether a file was added, changed or removed since the checkout, ignored ones included. True if unknown.
fn is_edited(place: &Path) -> bool {
    let (Some(files), Some(checked_out)) = (files(place), checked_out_at(place)) else { return true };
    let count = fs::read_to_string(place.join(CHECKOUT_MARKER)).ok();
    count.is_some_and(|count| count != files.len().to_string())
        || files.iter().any(|file| changed_at(file) > checked_out)
}

/// All files outside `.git` and caches. None if some cannot be listed.
fn files(place: &Path) -> Option<Vec<Metadata>> {
    let root = Worktree::path_in(place);
    let (mut files, mut folders) = (Vec::new(), Vec::from_iter(root.exists().then(|| root.clone())));
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).ok()? {
            let entry = entry.ok()?;
            let (path, found) = (entry.path(), entry.metadata().ok()?);
            let is_cache = || {
                is_regenerated(&entry.file_name().to_string_lossy())
                    || cache_markers().any(|mark| path.join(mark).exists())
            };
            if !found.is_dir() {
                files.push(found);
            } else if path != root.join(".git") && !is_cache() {
                folders.push(path);
            }
        }
    }
    Some(files)
}

/// Uses ctime, because a file that was moved or unpacked there keeps its old mtime.
fn changed_at(file: &Metadata) -> SystemTime {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        Some(SystemTime::UNIX_EPOCH + Duration::new(file.ctime().cast_unsigned(), file.ctime_nsec() as u32))
    };
    #[cfg(not(unix))]
    let changed = file.created().ok().max(file.modified().ok());
    changed.unwrap_or_else(|| SystemTime::now() + Duration::from_secs(1))
}
