//! Keeps a mirror as the user's machine says that their repository is.

use std::io::Read;
use std::path::Path;

use parking_lot::Mutex;
use sereno_project::plan_files::folder_of_commands_file;
use sereno_project::{AppContext, ProjectHandle};
use sereno_protocol::{CommitId, Result};
use sereno_repo::{LfsObject, MirrorSettings, Repo};

use crate::calls::{Checkout, Haves};
use crate::copy_setting;

/// A call from a link that has dropped may still be at work when it is repeated over the next.
static CHANGING: Mutex<()> = Mutex::new(());

pub(super) fn open(app: &AppContext, root: &Path, module: &[String]) -> Result<Repo> {
    let repo = Repo::discover(root, &app.machine.env)?;
    if module.is_empty() { Ok(repo) } else { repo.mirrored_submodule(module, repo.uses_sha256()) }
}

pub(super) fn haves(
    app: &AppContext,
    root: &Path,
    module: &[String],
    sha256: bool,
    asked: &[CommitId],
) -> Result<Haves> {
    let changing = CHANGING.lock();
    let repo = match module {
        [] => Repo::mirror(root, sha256, &app.machine.env)?,
        _ => open(app, root, &[])?.mirrored_submodule(module, sha256)?,
    };
    drop(changing);
    Ok(Haves { stored: repo.stored(asked)?, tips: repo.mirrored_tips()? })
}

pub(super) fn store_pack(repo: &Repo, tip: Option<CommitId>, shallow: &[String], pack: &mut dyn Read) -> Result<()> {
    repo.add_shallow_commits(shallow)?;
    repo.store_pack(pack)?;
    let _changing = CHANGING.lock();
    tip.map_or(Ok(()), |tip| repo.note_received(&tip))
}

pub(super) fn store_lfs(repo: &Repo, is_submodule: bool, objects: &[LfsObject], bytes: &mut dyn Read) -> Result<()> {
    if is_submodule {
        repo.apply_settings(&MirrorSettings { uses_lfs: true, ..MirrorSettings::default() })?;
    }
    let store = repo.lfs_store()?;
    objects.iter().try_for_each(|object| store.receive(object, bytes))
}

pub(super) fn check_out(
    project: &ProjectHandle,
    Checkout { refs, tags, settings, files, copy }: Checkout,
) -> Result<()> {
    // For a moment the committed `sereno.toml` is back in the place of the user's, which must not reopen a gate.
    let _gates = files.keys().any(|path| folder_of_commands_file(path).is_some()).then(|| project.lock_gates());
    let _changing = CHANGING.lock();
    let repo = project.repo()?;
    repo.apply_settings(&settings)?;
    let files = files.into_iter().map(|(path, bytes)| (path, bytes.map(|bytes| bytes.0))).collect();
    repo.apply_checkout(&refs, &tags, &files)?;
    copy_setting::write(&project.app, project.id, &project.root, copy.join("\n"))
}
