//! Undoing an update of a checkout whose branch never moved. Whatever the user has changed since stays as it is.

use std::fs::{self, File};
use std::path::PathBuf;

use sereno_protocol::{CommitId, ErrorCode, FileAction, Message, OrFail, Result};

use super::{Change, CheckoutUpdate, FOLDER, IndexEntry, JOURNAL, Journal, Version, files};
use crate::Repo;
use crate::checkout::Checkout;
use crate::error::present;
use crate::folder::{FileKind, Folder, remove_folder};
use crate::messages::Doing;
use crate::paths::{name, native, parents, text};
use crate::tree::{entry_at, find_tree};

/// A lock file in the git directory. Only its holder may update a checkout, or clean up after an update.
const UPDATE_LOCK: &str = "sereno-updating";

impl Repo {
    /// Crash recovery: removes the locks that a killed Sereno left, and undoes an unfinished `advance`.
    pub fn recover(&self) -> Result<()> {
        self.remove_abandoned_locks()?;
        if !self.checkouts()?.iter().any(|checkout| checkout.git_dir.join(FOLDER).exists()) {
            return Ok(());
        }
        let _only_one = self.lock_updates()?;
        self.clean_up_updates()
    }

    pub(crate) fn lock_updates(&self) -> Result<File> {
        let path = self.git_dir().join(UPDATE_LOCK);
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.or_fail(ErrorCode::Io, Doing::Lock { what: &Message::text(path.to_string_lossy()) })
    }

    /// Undoes each update whose branch has not moved, and removes every update's temporary folder.
    pub(crate) fn clean_up_updates(&self) -> Result<()> {
        for checkout in &self.checkouts()? {
            let folder = checkout.git_dir.join(FOLDER);
            let doing = FileAction::Read { path: &folder };
            let Some(dirs) = present(fs::read_dir(&folder)).or_fail(ErrorCode::Io, doing)? else { continue };
            for dir in dirs {
                clean_up_update(checkout, dir.or_fail(ErrorCode::Io, doing)?.path())?;
            }
            // A git that outlived its Sereno may still be writing there. The next call gets what is left.
            _ = remove_folder(&folder);
        }
        Ok(())
    }
}

fn clean_up_update(checkout: &Checkout<'_>, dir: PathBuf) -> Result<()> {
    let (repo, file) = (checkout.repo, dir.join(JOURNAL));
    let doing = FileAction::Read { path: &file };
    let Some(bytes) = present(fs::read(&file)).or_fail(ErrorCode::Io, doing)? else { return Ok(()) };
    let journal: Journal = serde_json::from_slice(&bytes).or_fail(ErrorCode::Io, doing)?;
    let has_moved = match repo.tip(&journal.branch)? {
        Some(tip) if repo.tree_of(&journal.to).is_ok() => repo.contains(&tip, &journal.to)?,
        _ => false,
    };
    if !has_moved {
        CheckoutUpdate { checkout, dir, journal }.undo()?;
    }
    fs::remove_file(&file).or_fail(ErrorCode::Io, FileAction::Remove { path: &file })
}

impl CheckoutUpdate<'_> {
    fn undo(&self) -> Result<()> {
        let mut locks = self.checkout.repo.checkout_locks()?;
        locks.lock_index(&self.checkout.git_dir)?;
        let (root, changes) = (&self.checkout.root, self.uncommitted_changes()?);
        let folder = Folder::open(root)?;
        for Change { path, .. } in &self.journal.changes {
            let partial = [&path[..path.len() - name(path).len()], files::PARTIAL_COPY.as_bytes()].concat();
            files::take_away(root, &partial, &self.dir.join("old").join(files::PARTIAL_COPY))?;
        }
        for (number, Change { path, written, is_new, .. }) in changes.iter().rev() {
            let (file, old) = (root.join(native(path)), self.old_file(*number));
            if has_plain_parents(&folder, path)? {
                let is_ours = written.is_some() && files::fingerprint(&file)? == *written;
                if is_ours && old.symlink_metadata().is_ok() {
                    files::put(&old, root, path)?;
                } else if is_ours && *is_new {
                    files::take_away(root, path, &old.with_extension("undone"))?;
                }
            }
        }
        for (number, Change { path, .. }) in changes.iter().filter(|(_, change)| change.written.is_none()) {
            let old = self.old_file(*number);
            if old.symlink_metadata().is_ok() && has_plain_parents(&folder, path)? && is_vacant(&folder, path)? {
                files::put(&old, root, path)?;
            }
        }

        let staged = self.checkout.staged(None)?;
        let is_ours = |change: &&Change| {
            let now = staged.get(&change.path).map(IndexEntry::from);
            now == change.index_after && now != change.index_before
        };
        let ours = changes.iter().map(|(_, change)| *change).filter(is_ours);
        let entries: Vec<_> = ours.map(|change| (&change.path[..], change.index_before.as_ref())).collect();
        if entries.is_empty() { Ok(()) } else { self.write_index(&entries) }
    }

    /// The changes to undo, with their numbers. Skips paths that the user has since committed or switched away from.
    fn uncommitted_changes(&self) -> Result<Vec<(usize, &Change)>> {
        let head = self.checkout.git(None).args(["rev-parse", "-q", "--verify", "HEAD"]).output()?;
        let git = self.checkout.repo.open()?;
        let head =
            head.status.success().then(|| find_tree(&git, &CommitId(text(head.stdout.trim_ascii())))).transpose()?;
        let mut changes = Vec::new();
        for (number, change) in self.journal.changes.iter().enumerate() {
            let entry = head.as_ref().map(|head| entry_at(head, &change.path)).transpose()?.flatten();
            if entry.filter(|entry| entry.mode != crate::entry::FOLDER).map(Version::from) == change.committed {
                changes.push((number, change));
            }
        }
        Ok(changes)
    }
}

/// Whether each ancestor of `path` is a real folder or is missing.
fn has_plain_parents(folder: &Folder, path: &[u8]) -> Result<bool> {
    for parent in parents(path) {
        if folder.file_kind(parent)?.is_some_and(|kind| kind != FileKind::Folder) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_vacant(folder: &Folder, path: &[u8]) -> Result<bool> {
    Ok(match folder.file_kind(path)? {
        Some(FileKind::Folder) => folder.files_under(path)?.is_empty(),
        kind => kind.is_none(),
    })
}
