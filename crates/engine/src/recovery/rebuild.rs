//! Rebuilds a project's state after its log was lost or damaged. Git records what landed, and a backup beside the
//! worktrees holds what the user wrote and approved.

use std::collections::BTreeSet;
use std::fs;

use sereno_domain::{Backup, FeatureEvent, LogEvent, Origin, Project};
use sereno_project::backup;
use sereno_project::plan_files::{SEARCHED_COMMITS, measure};
use sereno_project::replay::fold;
use sereno_project::{AppContext, Identity, ProjectHandle, ReplayedLog};
use sereno_protocol::{CommitId, ErrorCode, FeatureId, FileAction, OrFail, ProjectId, Result, Status, Time};
use sereno_repo::{Commit, Repo};
use sereno_report::{FEATURE_TRAILER, PLAN_TRAILER, RESULT_TRAILER};
use sereno_store::ProjectRecord;

use super::opening::replace_log;

/// Adds each project that has a backup but is missing from the store. Loading one rebuilds its log.
pub fn restore_projects(app: &AppContext) -> Result<()> {
    let known = app.store.projects()?;
    for entry in fs::read_dir(app.machine.data_dir.join("projects")).into_iter().flatten().flatten() {
        let id = entry.file_name().to_str().and_then(|name| name.parse().ok()).map(ProjectId);
        let Some(id) = id.filter(|id| known.iter().all(|other| other.id != *id)) else { continue };
        let restored = backup::read(&app.project_dir(id)).and_then(|Backup { root, identity, .. }| {
            app.store.add_project(Some(id), &root.to_string_lossy(), identity.as_deref())
        });
        if let Err(failure) = restored {
            tracing::error!(%failure, project = %id, "a project could not be rebuilt");
            // Its id will go to another repository, which must not find these worktrees.
            let aside = entry.path().with_extension(format!("lost-{}", Time::now().0));
            fs::rename(entry.path(), aside).or_fail(ErrorCode::Io, FileAction::Move { path: &entry.path() })?;
        }
    }
    Ok(())
}

/// The work branch that the backup names.
pub fn backup_branch(app: &AppContext, id: ProjectId) -> Option<String> {
    origin_in(&backup::read(&app.project_dir(id)).ok()?.events).map(|origin| origin.branch)
}

/// Folds a project's log, first rebuilding it if it is lost or has an unreadable event. Rebuilding needs the
/// repository. Without it, this fails and leaves the log as it is.
pub fn fold_or_rebuild(app: &AppContext, project: &mut ProjectRecord) -> Result<ReplayedLog> {
    let from_backup = || backup::read(&app.project_dir(project.id)).map(|backup| backup.events).unwrap_or_default();
    let damage = match fold(&app.store, project) {
        Ok(replayed) if replayed.state != Project::default() || from_backup().is_empty() => return Ok(replayed),
        Ok(_) => None,
        Err(failure) if failure.code == ErrorCode::Damaged => Some(failure),
        Err(failure) => return Err(failure),
    };
    let events = with_landings(app, project, from_backup())?;
    if let Some(failure) = damage {
        let aside = app.store.copy_log_aside(project.id, Time::now())?;
        tracing::error!(%failure, aside = %aside.display(), "a project's log is damaged, and is rebuilt from git");
    }
    replace_log(&app.store, project, &events)?;
    fold(&app.store, project)
}

fn origin_in(events: &[LogEvent]) -> Option<Origin> {
    events.iter().find_map(|event| match event {
        LogEvent::PlanStarted { origin } => Some(origin.clone()),
        _ => None,
    })
}

fn with_landings(app: &AppContext, project: &ProjectRecord, mut events: Vec<LogEvent>) -> Result<Vec<LogEvent>> {
    let Some(origin) = origin_in(&events) else { return Ok(events) };
    let repo = app.repo_at(project.root.as_ref(), Identity::decode(project.identity.as_deref()).as_ref())?;
    let mut seen = BTreeSet::new();
    for branch in [&origin.base, &origin.branch] {
        let commits = feature_commits(&repo, &origin, branch, None)?;
        for (id, commit) in commits.into_iter().filter(|(id, _)| seen.insert(id.clone())) {
            events.push(LogEvent::Feature { id: id.clone(), event: landing(&repo, &origin.folder, &commit)? });
            events.extend((*branch == origin.base).then(|| LogEvent::Accepted { commits: vec![(id, commit.id)] }));
        }
    }
    Ok(events)
}

/// Records landings that git has and the log lacks. A truncated log reads without error, and they would be built twice.
pub fn adopt_commits(project: &ProjectHandle, repo: &Repo) -> Result<()> {
    let Ok((origin, merge_base)) = project.with_plan(|plan| (plan.origin.clone(), plan.merge_base.clone())) else {
        return Ok(());
    };
    for (id, commit) in feature_commits(repo, &origin, &origin.branch, merge_base.as_ref())? {
        if project.with_plan(|plan| plan.feature(&id).is_some_and(|it| plan.status(it) != Status::Completed))? {
            project.advance(&id, landing(repo, &origin.folder, &commit)?)?;
        }
    }
    Ok(())
}

/// The commits of the plan's features on `branch` that `hide` does not reach, oldest first.
fn feature_commits(
    repo: &Repo,
    origin: &Origin,
    branch: &str,
    hide: Option<&CommitId>,
) -> Result<Vec<(FeatureId, Commit)>> {
    let log = repo.tip(branch)?.map(|tip| repo.log(&tip, hide, SEARCHED_COMMITS)).transpose()?.unwrap_or_default();
    let own = log.into_iter().rev().filter(|commit| commit.trailer(PLAN_TRAILER) == Some(&origin.folder));
    Ok(own.filter_map(|commit| Some((commit.trailer(FEATURE_TRAILER)?.into(), commit))).collect())
}

fn landing(repo: &Repo, plan_folder: &str, commit: &Commit) -> Result<FeatureEvent> {
    let (size, files) = measure(repo, plan_folder, &repo.parent_tree(&commit.id)?, &commit.tree)?;
    let result = commit.trailer(RESULT_TRAILER).unwrap_or("nothing").to_owned();
    Ok(FeatureEvent::Recovered { commit: commit.id.clone(), size, files, result })
}
