//! The folders on this machine in which the user tries a feature out or takes it over. No command of the project is
//! run in them, `setup` included, since their files are the remote's.

use std::fs;
use std::path::{Path, PathBuf};

use sereno_project::{digest, save};
use sereno_protocol::{Command, ErrorCode, FeatureId, FileAction, OrFail, Reply, Result, path_within};
use sereno_repo::{Ignored, Repo, Worktree};

use super::RemoteProject;
use super::sending::Depth;
use crate::calls::{MirrorCall, Work};
use crate::machine::Connection;

/// Beside a taken-over folder, from when it is checked out until it is handed back. It holds the folder's HEAD.
const HELD_MARKER: &str = "held";

impl RemoteProject {
    pub(super) fn taken_over_folder(&self, number: u32, id: &FeatureId) -> PathBuf {
        Worktree::path_in(&self.place_in("hands", number, id))
    }

    pub(super) fn try_out(&self, id: &FeatureId) -> Result<PathBuf> {
        let _delivering = self.delivering.lock();
        let place = self.place("try", id);
        self.machine.with_link(|connection| self.check_out(connection, &place, id))?;
        Ok(Worktree::path_in(&place))
    }

    pub(super) fn take_over(&self, key: &str, id: &FeatureId) -> Result<PathBuf> {
        let _delivering = self.delivering.lock();
        let place = self.place("hands", id);
        let (marker, folder) = (place.join(HELD_MARKER), Worktree::path_in(&place));
        self.machine.with_link(|connection| {
            self.sync(connection, Depth::Quick)?;
            self.ask::<()>(connection, MirrorCall::View)?;
            let card =
                |view: &sereno_protocol::ProjectView| view.features.iter().find(|it| it.brief.id == *id).cloned();
            if self.with_received(card).is_none_or(|card| card.manual_checkout.is_none()) {
                remove_marker(&marker)?;
            }
            let command = Box::new(Command::TakeOver { project: self.id, feature: id.clone() });
            self.ask::<Reply>(connection, MirrorCall::Command { key: Some(key.to_owned()), command })?;
            if is_held(&place) {
                return Ok(());
            }
            save(&marker, self.check_out(connection, &place, id)?.head.0.as_bytes())
        })?;
        Ok(folder)
    }

    pub(super) fn hand_back(&self, key: &str, id: &FeatureId) -> Result<()> {
        let _delivering = self.delivering.lock();
        let (repo, place) = (&self.repo()?, self.place("hands", id));
        let marker = &place.join(HELD_MARKER);
        // A folder that was never checked out, or that the user has deleted, holds no version of the work.
        if !is_held(&place) {
            let command = Command::HandBack { project: self.id, feature: id.clone() };
            let call = || MirrorCall::Command { key: Some(key.to_owned()), command: Box::new(command.clone()) };
            return self.machine.with_link(|connection| self.ask::<Reply>(connection, call())).map(drop);
        }
        let head = fs::read_to_string(marker).or_fail(ErrorCode::Io, FileAction::Read { path: marker })?;
        let head = sereno_protocol::CommitId(head);
        let (worktree, copy) = (worktree(repo, &place)?, self.app.config()?.grants_for(&self.root).copy);
        keep_submodule_edits(&worktree, &copy)?;
        let tree = worktree.snapshot(&copy)?;
        let commit = repo.commit(&tree, Some(&head), &format!("Edits to #{id}\n"))?;
        repo.keep(&kept_name(&place), &commit)?;
        self.machine.with_link(|connection| {
            self.send_objects(connection, repo, &[], std::slice::from_ref(&commit), std::slice::from_ref(&head))?;
            let call = MirrorCall::HandBack { key: key.to_owned(), feature: id.clone(), commit: commit.clone() };
            self.ask::<()>(connection, call)
        })?;
        remove_marker(marker)
    }

    /// First saves the user's edits in the folder under a ref.
    fn check_out(&self, connection: &Connection, place: &Path, id: &FeatureId) -> Result<Work> {
        let repo = &self.repo()?;
        let work: Work = self.ask(connection, MirrorCall::GetWork { feature: id.clone() })?;
        let objects = self.fetch(connection, repo, &[work.files.clone(), work.head.clone()])?;
        self.fetch_lfs(connection, repo, objects)?;
        let (worktree, copy) = (worktree(repo, place)?, self.app.config()?.grants_for(&self.root).copy);
        keep_submodule_edits(&worktree, &copy)?;
        if !worktree.changed()?.is_empty() {
            repo.keep(&kept_name(place), &worktree.snapshot(&copy)?)?;
        }
        [&work.files, &work.head].into_iter().try_for_each(|commit| repo.keep(&kept_name(place), commit))?;
        worktree.reset(&work.head, &work.files)?;
        // One that is missing here stops the next run, which says so.
        for name in &copy {
            fs::read(self.root.join(name)).map_or(Ok(()), |bytes| worktree.put_file(name, &bytes))?;
        }
        Ok(work)
    }

    fn place(&self, purpose: &str, id: &FeatureId) -> PathBuf {
        self.place_in(purpose, self.with_received(|view| Some(view.summary.plan.as_ref()?.number)).unwrap_or(0), id)
    }

    fn place_in(&self, purpose: &str, number: u32, id: &FeatureId) -> PathBuf {
        self.dir.join(purpose).join(format!("{number}-{}-{}", sereno_plan::slug(&id.0), &digest(id.0.as_bytes())[..4]))
    }
}

/// They cannot land, and the next checkout would undo them, so they are kept as a commit in the user's submodule.
fn keep_submodule_edits(worktree: &Worktree, copy: &[String]) -> Result<()> {
    for (folder, nested) in &worktree.submodules()? {
        let inside = copy.iter().filter_map(|path| path_within(folder, path.trim_start_matches("./")));
        nested.keep_edits(&nested.snapshot(&inside.map(str::to_owned).collect::<Vec<_>>())?)?;
    }
    Ok(())
}

fn is_held(place: &Path) -> bool {
    place.join(HELD_MARKER).exists() && Worktree::path_in(place).read_dir().is_ok_and(|files| files.count() > 1)
}

fn remove_marker(path: &Path) -> Result<()> {
    if path.exists() { fs::remove_file(path).or_fail(ErrorCode::Io, FileAction::Remove { path }) } else { Ok(()) }
}

fn worktree(repo: &Repo, place: &Path) -> Result<Worktree> {
    use sereno_ecosystems::{cache_markers, never_committed};
    Worktree::preserve_history(place)?;
    repo.worktree(place, Ignored { patterns: never_committed().collect(), cache_markers: cache_markers().collect() })
}

/// The remote's name, the purpose and the feature. These refs hold the user's own edits, and are never pruned.
fn kept_name(place: &Path) -> String {
    let last: Vec<_> = place.iter().rev().take(3).map(|name| name.to_string_lossy()).collect();
    last.into_iter().rev().collect::<Vec<_>>().join("/")
}
