//! Forgetting a project. Its repository is not touched, and whatever is not in git is moved, never deleted.

use std::fs;
use std::path::{Path, PathBuf};

use sereno_domain::{BACKUP_FILE, Project};
use sereno_engine::recovery::opening::replace_log;
use sereno_engine::recovery::rebuild::backup_branch;
use sereno_host::real_path;
use sereno_project::{AppContext, Identity, ProjectHandle};
use sereno_protocol::{ErrorCode, Event, Failure, FileAction, Forgetting, OrFail, Result, WhichProject};
use sereno_repo::{Repo, remove_folder};
use sereno_store::ProjectRecord;

use super::{Executor, LoadingGuard, unknown};
use crate::projects_messages::ProjectsMessage;

const KEPT_FOLDER: &str = "forgotten";

impl Executor {
    pub(super) fn forget(&self, which: &WhichProject, dry_run: bool) -> Result<Forgetting> {
        let app = &self.0.app;
        let loading = self.0.loading.lock();
        let mut record = self.chosen(&loading, which)?;
        let project = self.0.projects.lock().get(&record.id).cloned();
        project.as_deref().map_or(Ok(()), ProjectHandle::require_idle)?;
        let remote = self.0.remotes.project(record.id);
        remote.iter().try_for_each(|remote| remote.require_idle())?;
        let there = remote.and_then(|remote| sereno_remote::set_aside(&remote.view().ok()?));
        let state = project.map(|project| project.read(Project::clone));

        let dir = app.project_dir(record.id);
        let gone = is_gone(app, &record);
        // An open session's work is yet to be saved, and without the repository a worktree may be the last copy.
        let jobs_are_saved = !gone && state.as_ref().is_some_and(|state| state.sessions.is_empty());
        let is_unplanned = state.as_ref().is_some_and(|state| state.plan.is_none());
        let disposable = ["caches", "browser"].into_iter().chain(jobs_are_saved.then_some("jobs"));
        let disposable: Vec<_> =
            disposable.chain(is_unplanned.then_some(BACKUP_FILE)).map(|name| dir.join(name)).collect();
        let keeps_some = fs::read_dir(&dir).into_iter().flatten().flatten().any(|it| !disposable.contains(&it.path()));

        let plan = state.as_ref().and_then(|state| state.plan.as_ref());
        let unaccepted = plan.into_iter().flat_map(|plan| plan.landed()).filter(|(.., landing)| !landing.accepted);
        let mut forgetting = Forgetting {
            project: record.id,
            root: record.root.clone(),
            gone,
            branch: plan.map(|plan| plan.origin.branch.clone()).or_else(|| backup_branch(app, record.id)),
            unaccepted: unaccepted.map(|(feature, ..)| feature.id.clone()).collect(),
            kept_in: keeps_some.then(|| kept_folder(app, &record).display().to_string()),
            spent_this_month: app.ledger.with_spending(record.id, |spent| spent.this_month()),
            on_remotes: sereno_remote::left_on_remotes(&dir),
        };
        if let Some(there) = there {
            (forgetting.branch, forgetting.unaccepted) = (Some(there.branch), there.unaccepted);
        }
        if dry_run {
            return Ok(forgetting);
        }

        self.unload(&loading, record.id)?;
        self.0.remotes.switch(record.id, None)?;
        record.forgotten = true;
        replace_log(&app.store, &mut record, &[])?;
        app.feed.publish(Event::Forgotten { project: record.id });
        drop(loading);
        let removed = disposable.iter().try_for_each(|path| match path.is_file() {
            true => fs::remove_file(path).or_fail(ErrorCode::Io, FileAction::Remove { path }),
            false => remove_folder(path),
        });
        clear_away(app, &record).and(removed).map(|()| forgetting)
    }

    fn chosen(&self, loading: &LoadingGuard, which: &WhichProject) -> Result<ProjectRecord> {
        let app = &self.0.app;
        let mut records = self.records()?;
        let path = match which {
            WhichProject::Id { id } => {
                return records.into_iter().find(|record| record.id == *id).ok_or_else(|| unknown(*id));
            }
            WhichProject::Folder { path } => real_path(&self.full_path(path.as_ref())?),
        };
        if let Some(gone) = records.iter().find(|record| Path::new(&record.root) == path && is_gone(app, record)) {
            return Ok(gone.clone());
        }
        if let Ok(repo) = Repo::discover(&path, &app.machine.env) {
            // The folder may once have been a project of its own, so do not forget the enclosing repository by mistake.
            if repo.root() != path {
                let message = ProjectsMessage::UnknownFolder { path: &path };
                let hint = ProjectsMessage::InsideRepository { path: repo.root() };
                return Err(Failure::new(ErrorCode::NotFound, message).hint(hint));
            }
            let record = self.project_of(loading, &repo)?;
            if let Err(failure) = self.load(loading, record.clone(), None) {
                tracing::warn!(%failure, "a project is forgotten without being loaded");
            }
            // Loading may have rebuilt its log.
            return self.chosen(loading, &WhichProject::Id { id: record.id });
        }
        records.retain(|record| is_gone(app, record));
        let failure = Failure::new(ErrorCode::NotFound, ProjectsMessage::UnknownFolder { path: &path });
        let gone = records.iter().map(|record| record.root.as_str()).collect::<Vec<_>>();
        Err(if gone.is_empty() { failure } else { failure.hint(ProjectsMessage::GoneFolders { gone: &gone }) })
    }
}

/// Deletes a forgotten project's transcripts and moves what is left of its folder. The next start finishes this
/// after a crash.
pub(super) fn clear_away(app: &AppContext, record: &ProjectRecord) -> Result<()> {
    let dir = app.project_dir(record.id);
    if !dir.exists() {
        return Ok(());
    }
    app.store.prune_project(record.id)?;
    if fs::remove_dir(&dir).is_ok() {
        return Ok(());
    }
    sereno_host::private_folder(&app.machine.data_dir.join(KEPT_FOLDER))?;
    fs::rename(&dir, kept_folder(app, record)).or_fail(ErrorCode::Io, FileAction::Move { path: &dir })
}

fn kept_folder(app: &AppContext, record: &ProjectRecord) -> PathBuf {
    let kept = app.machine.data_dir.join(KEPT_FOLDER);
    let name = Path::new(&record.root).file_name().unwrap_or_default().to_string_lossy();
    (1..).map(|n| kept.join(format!("{name:.60}-{n}"))).find(|folder| !folder.exists()).unwrap_or(kept)
}

fn is_gone(app: &AppContext, record: &ProjectRecord) -> bool {
    app.repo_at(record.root.as_ref(), Identity::decode(record.identity.as_deref()).as_ref()).is_err()
}
