//! Temporary folders that commands write in. Each is locked while it is in use, so a folder left by a killed
//! executor can be told apart from one that a running executor owns.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::remove_all;

const SANDBOX_PREFIX: &str = "sereno-sandbox-";
/// Longer than the suffix that `mktemp` or a person would use, so that no user's folder is mistaken for one of these.
const RANDOM_LETTERS: usize = 16;

/// A private folder, which is removed when this is dropped.
pub struct Scratch {
    path: PathBuf,
    /// None on a system that cannot lock folders. Nothing is pruned there.
    _lock: Option<File>,
}

impl Scratch {
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        loop {
            let path = builder.prefix(prefix).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?.keep();
            let lock = File::open(&path).ok().filter(|folder| folder.lock().is_ok());
            // It may have been pruned before it was locked.
            if path.exists() {
                return Ok(Self { path, _lock: lock });
            }
        }
    }

    /// For one command's sockets and, with no sandbox, its home and its temporary files.
    pub(crate) fn for_sandbox() -> io::Result<Self> {
        Self::new(&sandbox_parent(), SANDBOX_PREFIX)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes this user's folders in `parent` that were made with `prefix`, and that no process uses any more.
    pub fn prune(parent: &Path, prefix: &str) {
        prune_named(parent, |name| name.starts_with(prefix));
    }

    /// As [`prune`](Self::prune), for sandboxes' folders. They are beside the user's, so the whole name must match.
    pub fn prune_sandboxes() {
        let is_random = |rest: &str| rest.len() == RANDOM_LETTERS && rest.bytes().all(|it| it.is_ascii_alphanumeric());
        prune_named(&sandbox_parent(), |name| name.strip_prefix(SANDBOX_PREFIX).is_some_and(is_random));
    }
}

fn prune_named(parent: &Path, is_scratch: impl Fn(&str) -> bool) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if is_scratch(&entry.file_name().to_string_lossy())
            && entry.metadata().is_ok_and(|metadata| metadata.is_dir() && is_own(&metadata))
            && let Ok(folder) = File::open(entry.path())
            && folder.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn remove(folder: &Path) {
    if let Err(cause) = remove_all(folder) {
        tracing::warn!(%cause, folder = %folder.display(), "a temporary folder was not removed");
    }
}

/// Not `TMPDIR`, which may be too long for the path of a socket.
fn sandbox_parent() -> PathBuf {
    if cfg!(unix) { "/tmp".into() } else { std::env::temp_dir() }
}

#[cfg(unix)]
fn is_own(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::uid(metadata) == rustix::process::geteuid().as_raw()
}

#[cfg(not(unix))]
fn is_own(_: &fs::Metadata) -> bool {
    true
}
