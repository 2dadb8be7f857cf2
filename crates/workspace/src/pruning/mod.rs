//! Frees disk space. The only copy of unaccepted work, or of the user's edits, is never pruned.

pub mod folders;
mod refs;
mod vault;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sereno_domain::{FeatureState, PlanState};
use sereno_project::{AppContext, ProjectHandle};
use sereno_protocol::{ErrorCode, OrFail, Result, Time};
use sereno_repo::Repo;

use crate::storage_messages::StorageMessage;

const SESSION_LIFE: Duration = Duration::from_hours(30 * 24);
const WORKTREE_LIFE: Duration = Duration::from_hours(14 * 24);
const TRASH: &str = "trash";

/// Call while loading a project, after recovery, when its jobs' worktrees are unused and their work is saved.
pub fn retire_worktrees(project: &ProjectHandle) -> Result<()> {
    let unused = Time::now().since(project.last_used()) > WORKTREE_LIFE;
    for folder in ["jobs", "caches"].map(|name| project.dir.join(name)).iter().filter(|it| unused && it.exists()) {
        move_to_trash(project, folder)?;
    }
    warn_if_failed(folders::prune(project));
    Ok(())
}

/// Prunes what accepted features no longer need, in the project's plan or in the one that it has just `replaced`. The
/// caller holds `project.branches`.
pub fn accepted_work(project: &ProjectHandle, repo: &Repo, replaced: Option<PlanState>) {
    let (read_at, is_replaced) = (SystemTime::now(), replaced.is_some());
    // An undo would restore feature states that the plan does not show.
    let is_due = |plan: &PlanState| plan.undo_tip().is_none() && plan.feature_states.values().any(is_accepted);
    let plan = match replaced {
        Some(plan) => Some(with_merged_as_accepted(repo, plan)).filter(is_due),
        None => project.read(|state| state.plan.as_ref().filter(|plan| is_due(plan)).cloned()),
    };
    let Some(plan) = plan else { return };
    warn_if_failed(refs::prune(repo, &plan, is_replaced));
    warn_if_failed(vault::prune(project, &plan, read_at, is_replaced));
    warn_if_failed(folders::prune(project));
}

/// The user may have merged the work branch and begun the next plan, with no decision or run in between.
fn with_merged_as_accepted(repo: &Repo, mut plan: PlanState) -> PlanState {
    let Ok(Some(base)) = repo.tip(&plan.origin.base) else { return plan };
    for landing in plan.feature_states.values_mut().filter_map(|feature_state| feature_state.landing.as_mut()) {
        landing.accepted |= repo.contains(&base, &landing.commit).unwrap_or(false);
    }
    plan
}

pub fn in_background(app: &Arc<AppContext>) {
    let app = Arc::clone(app);
    std::thread::spawn(move || {
        let data_dir = &app.machine.data_dir;
        warn_if_failed(app.store.prune(SystemTime::now() - SESSION_LIFE).map(drop));
        list(&data_dir.join("projects")).for_each(|project| warn_if_failed(vault::prune_screenshots(&project)));
        warn_if_failed(sereno_repo::remove_folder(&data_dir.join(TRASH)));
    });
}

fn warn_if_failed(pruned: Result<()>) {
    if let Err(failure) = pruned {
        tracing::warn!(%failure, "pruning was cut short");
    }
}

fn is_accepted(feature_state: &FeatureState) -> bool {
    feature_state.landing.as_ref().is_some_and(|landing| landing.accepted)
}

/// Whether every feature that was ever begun is accepted.
fn is_all_accepted(plan: &PlanState) -> bool {
    let is_begun = |feature_state: &FeatureState| {
        feature_state.active
            || feature_state.work.is_some()
            || feature_state.landing.is_some()
            || !feature_state.sessions.is_empty()
    };
    plan.feature_states.values().all(|feature_state| is_accepted(feature_state) || !is_begun(feature_state))
}

/// `in_background` deletes it from there.
fn move_to_trash(project: &ProjectHandle, folder: &Path) -> Result<()> {
    let trash = project.app.machine.data_dir.join(TRASH);
    let moved =
        fs::create_dir_all(&trash).and_then(|()| fs::rename(folder, tempfile::tempdir_in(trash)?.keep().join("gone")));
    moved.or_fail(ErrorCode::Io, StorageMessage::RetireWorktrees)
}

fn is_older(at: SystemTime, life: Duration) -> bool {
    at.elapsed().is_ok_and(|age| age > life)
}

/// Empty for a folder that cannot be read.
fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
