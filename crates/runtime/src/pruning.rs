//! Giving disk space back. The only copy of unaccepted work, or of the user's edits, is never pruned.

pub mod folders;
mod refs;
mod vault;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sereno_domain::{PlanState, Track};
use sereno_protocol::{ErrorCode, OrFail, Result, Time};
use sereno_repo::Repo;

use crate::common::Common;
use crate::site::Site;

const SESSION_LIFE: Duration = Duration::from_hours(30 * 24);
const WORKTREE_LIFE: Duration = Duration::from_hours(14 * 24);
const TRASH: &str = "trash";

/// For a project that is being loaded and has been recovered, so that its jobs' worktrees are unused and saved.
pub fn retire_worktrees(site: &Site) -> Result<()> {
    let unused = Time::now().since(*site.last_used.lock()) > WORKTREE_LIFE;
    for folder in ["jobs", "caches"].map(|name| site.dir.join(name)).iter().filter(|it| unused && it.exists()) {
        move_to_trash(site, folder)?;
    }
    warn_if_failed(folders::prune(site));
    Ok(())
}

/// Prunes what accepting has made spare, in the project's plan or in the one that it has just `replaced`. The caller
/// holds `site.branches`.
pub fn accepted_work(site: &Site, repo: &Repo, replaced: Option<PlanState>) {
    let (read_at, is_replaced) = (SystemTime::now(), replaced.is_some());
    // An undo brings back tracks that the plan does not show.
    let is_due = |plan: &PlanState| plan.undo_tip().is_none() && plan.tracks.values().any(is_accepted);
    let plan = match replaced {
        Some(plan) => Some(with_merged_as_accepted(repo, plan)).filter(is_due),
        None => site.read(|state| state.plan.as_ref().filter(|plan| is_due(plan)).cloned()),
    };
    let Some(plan) = plan else { return };
    warn_if_failed(refs::prune(repo, &plan, is_replaced));
    warn_if_failed(vault::prune(site, &plan, read_at, is_replaced));
    warn_if_failed(folders::prune(site));
}

/// The user may have merged the work branch and begun the next plan, with no decision or run in between.
fn with_merged_as_accepted(repo: &Repo, mut plan: PlanState) -> PlanState {
    let Ok(Some(base)) = repo.tip(&plan.origin.base) else { return plan };
    for landing in plan.tracks.values_mut().filter_map(|track| track.landing.as_mut()) {
        landing.accepted |= repo.contains(&base, &landing.commit).unwrap_or(false);
    }
    plan
}

pub fn in_background(common: &Arc<Common>) {
    let common = Arc::clone(common);
    std::thread::spawn(move || {
        let data_dir = &common.machine.data_dir;
        warn_if_failed(common.store.prune(SystemTime::now() - SESSION_LIFE).map(drop));
        list(&data_dir.join("projects")).for_each(|project| warn_if_failed(vault::prune_screenshots(&project)));
        warn_if_failed(sereno_repo::remove_folder(&data_dir.join(TRASH)));
    });
}

fn warn_if_failed(pruned: Result<()>) {
    if let Err(failure) = pruned {
        tracing::warn!(%failure, "pruning was cut short");
    }
}

fn is_accepted(track: &Track) -> bool {
    track.landing.as_ref().is_some_and(|landing| landing.accepted)
}

/// Whether every feature that was ever begun is accepted.
fn is_all_accepted(plan: &PlanState) -> bool {
    let is_begun =
        |track: &Track| track.active || track.work.is_some() || track.landing.is_some() || !track.sessions.is_empty();
    plan.tracks.values().all(|track| is_accepted(track) || !is_begun(track))
}

/// `in_background` deletes it from there.
fn move_to_trash(site: &Site, folder: &Path) -> Result<()> {
    let trash = site.common.machine.data_dir.join(TRASH);
    let moved =
        fs::create_dir_all(&trash).and_then(|()| fs::rename(folder, tempfile::tempdir_in(trash)?.keep().join("gone")));
    moved.or_fail(ErrorCode::Io, "retire unused worktrees")
}

fn is_older(at: SystemTime, life: Duration) -> bool {
    at.elapsed().is_ok_and(|age| age > life)
}

/// Nothing for a folder that cannot be read.
fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
