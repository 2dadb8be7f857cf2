//! Bringing a user's checkout to a new commit, so that a kill at any moment can be undone.
//!
//! Git writes only in a temporary folder, under `sereno-update` in the checkout's git directory. Each file is then
//! copied beside its destination and renamed into place. The index is also replaced by a rename. The branch moves last.
//!
//! | In that folder | Holds |
//! |---|---|
//! | `new/` | The incoming files, at their paths |
//! | `old/N` | The file that the journal's change number N replaced or removed |
//! | `journal` | The changes. Nothing of the user's is touched before it is written |

mod advance;
mod files;
mod overlap;
mod undo;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sereno_protocol::{CommitId, ErrorCode, FileAction, OrFail, Result, TreeId};

use crate::Repo;
use crate::checkout::{Checkout, Staged};
use crate::diff::{Delta, deltas};
use crate::entry::{Entry, zero_id};
use crate::error::present;
use crate::filters::{LFS_ROOT, filters};
use crate::folder::{FileKind, Folder, copy_index, read_at_most};
use crate::git::Git;
use crate::messages::Doing;
use crate::paths::{child, native, parents};
use crate::tree::find_tree;

const FOLDER: &str = "sereno-update";
const JOURNAL: &str = "journal";

struct CheckoutUpdate<'a> {
    checkout: &'a Checkout<'a>,
    dir: PathBuf,
    journal: Journal,
}

#[derive(Serialize, Deserialize)]
struct Journal {
    branch: String,
    to: CommitId,
    changes: Vec<Change>,
}

#[derive(Serialize, Deserialize)]
struct Change {
    path: Vec<u8>,
    /// The path's version in the old commit.
    committed: Option<Version>,
    index_before: Option<IndexEntry>,
    index_after: Option<IndexEntry>,
    /// The `files::fingerprint` of what is put at the path.
    written: Option<String>,
    /// Whether the path was absent on disk, or a folder that this replaces. If so, undoing removes the new file.
    is_new: bool,
}

/// A mode and an object's id, as `git update-index --index-info` reads them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Version(String);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct IndexEntry {
    version: Version,
    sparse: bool,
}

impl From<Entry> for Version {
    fn from(entry: Entry) -> Self {
        Self(format!("{:o} {}", entry.mode, entry.id))
    }
}

impl From<&Staged> for IndexEntry {
    fn from(staged: &Staged) -> Self {
        Self { version: staged.entry.into(), sparse: staged.sparse }
    }
}

impl<'a> CheckoutUpdate<'a> {
    /// Has git write the incoming files to `new/`, applying the user's filters and sparse checkout.
    fn prepare(checkout: &'a Checkout<'a>, branch: &str, from: &TreeId, to: &CommitId) -> Result<Self> {
        let doing = Doing::UpdateFiles { path: &checkout.root };
        let make = || {
            fs::create_dir_all(checkout.git_dir.join(FOLDER))?;
            // Use a new folder: a git process that outlived an earlier Sereno may still be writing in the old one.
            let dir = tempfile::Builder::new().prefix("").tempdir_in(checkout.git_dir.join(FOLDER))?.keep();
            ["new", "old"].into_iter().try_for_each(|name| fs::create_dir(dir.join(name))).map(|()| dir)
        };
        let dir = make().or_fail(ErrorCode::Io, doing)?;
        let git = checkout.repo.open()?;
        let incoming = deltas(&git, &find_tree(&git, from)?, &find_tree(&git, to)?)?;
        let staged_attributes = copy_attributes(checkout, &incoming, &dir.join("new"))?;
        let git = || checkout.git(Some(&dir.join("new.index"))).env("GIT_WORK_TREE", dir.join("new"));
        git().args(["read-tree", &from.0]).run(doing)?;
        if !staged_attributes.is_empty() {
            git().args(["update-index", "-z", "--index-info"]).records(staged_attributes).run(doing)?;
        }
        let write = with_filters_in(&checkout.root, checkout.repo, git())?;
        write.args(["read-tree", "-m", "-u", &from.0, &to.0]).run(doing)?;

        let change = |Delta { path, old, new, .. }| {
            // Skip removed files: one of their ancestors may now be a link.
            let written = new.map_or(Ok(None), |_| files::fingerprint(&dir.join("new").join(native(&path))))?;
            let index_after = new.map(|new| IndexEntry { version: new.into(), sparse: written.is_none() });
            Ok(Change {
                path,
                committed: old.map(Version::from),
                index_before: None,
                index_after,
                written,
                is_new: false,
            })
        };
        let changes = incoming.into_iter().map(change).collect::<Result<_>>()?;
        Ok(Self { checkout, dir, journal: Journal { branch: branch.to_owned(), to: to.clone(), changes } })
    }

    /// `staged` is the user's index, which is locked.
    fn write_journal(&mut self, staged: &BTreeMap<Vec<u8>, Staged>) -> Result<()> {
        let folder = Folder::open(&self.checkout.root)?;
        for change in &mut self.journal.changes {
            let on_disk = folder.file_kind(&change.path)?;
            let replaces_folder =
                on_disk == Some(FileKind::Folder) && change.written.as_deref() != Some(files::A_FOLDER);
            change.is_new = on_disk.is_none() || replaces_folder;
            change.index_before = staged.get(&change.path).map(IndexEntry::from);
            if let (Some(IndexEntry { sparse: true, .. }), Some(after)) =
                (&change.index_before, &mut change.index_after)
            {
                after.sparse = true;
                change.written.take_if(|_| on_disk.is_none());
            }
        }
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.dir)?;
            file.write_all(&serde_json::to_vec(&self.journal)?)?;
            file.as_file().sync_data()?;
            fs::rename(file.path(), self.dir.join(JOURNAL))
        };
        write().or_fail(ErrorCode::Io, FileAction::Write { path: &self.dir.join(JOURNAL) })
    }

    fn apply(&self) -> Result<()> {
        let (root, changes) = (&self.checkout.root, &self.journal.changes);
        let folder = Folder::open(root)?;
        // Removals come first, since a folder may take the place of a file, or a file that of a folder.
        for (number, Change { path, index_before, written, .. }) in changes.iter().enumerate().rev() {
            if written.is_none() && index_before.is_some() {
                files::take_away(root, path, &self.old_file(number))?;
            }
        }
        for (number, Change { path, .. }) in changes.iter().enumerate().filter(|(_, it)| it.written.is_some()) {
            if matches!(folder.file_kind(path)?, Some(FileKind::File | FileKind::Link)) {
                files::back_up(&root.join(native(path)), &self.old_file(number))?;
            }
            files::put_new(&self.dir.join("new").join(native(path)), root, path)?;
        }
        self.write_index(
            &changes.iter().map(|change| (&change.path[..], change.index_after.as_ref())).collect::<Vec<_>>(),
        )
    }

    /// Replaces the user's index, which is locked, with a copy that has these entries.
    fn write_index(&self, entries: &[(&[u8], Option<&IndexEntry>)]) -> Result<()> {
        let doing = Doing::UpdateFiles { path: &self.checkout.root };
        let scratch = tempfile::tempdir_in(&self.dir).or_fail(ErrorCode::Io, doing)?;
        let (index, copy) = (self.checkout.git_dir.join("index"), scratch.path().join("index"));
        present(copy_index(&index, &copy)).or_fail(ErrorCode::Io, Doing::ReadIndex)?;
        // In a sparse index git would add an entry beside the folder entry that covers it. The user's git collapses it.
        let update = || self.checkout.git(Some(&copy)).settings(["index.sparse=false"]).args(["update-index"]);

        let removed = format!("0 {}", zero_id(self.checkout.repo.format));
        let (gone, there): (Vec<_>, Vec<_>) = entries.iter().partition(|(_, entry)| entry.is_none());
        let line = |(path, entry): &(&[u8], Option<&IndexEntry>)| {
            [entry.map_or(&removed, |entry| &entry.version.0).as_bytes(), b"\t", path].concat()
        };
        update().args(["-z", "--index-info"]).records(gone.into_iter().chain(there).map(line)).run(doing)?;
        let sparse: Vec<_> =
            entries.iter().filter(|(_, entry)| entry.is_some_and(|it| it.sparse)).map(|(path, _)| path).collect();
        if !sparse.is_empty() {
            update().args(["--skip-worktree", "-z", "--stdin"]).records(sparse).run(doing)?;
        }
        update().args(["-q", "--ignore-submodules", "--refresh"]).run(doing)?;
        let replace = || File::options().write(true).open(&copy)?.sync_data().and_then(|()| fs::rename(&copy, index));
        // Git writes no index where there was none and nothing changed.
        present(replace()).or_fail(ErrorCode::Io, doing).map(drop)
    }

    fn old_file(&self, number: usize) -> PathBuf {
        self.dir.join("old").join(number.to_string())
    }
}

/// Git reads a `.gitattributes` from its index, or else from the disk. So this copies the user's untracked ones, and
/// returns their staged ones as lines for `git update-index --index-info`.
fn copy_attributes(checkout: &Checkout<'_>, incoming: &[Delta], to: &Path) -> Result<Vec<Vec<u8>>> {
    let (own, new, staged) = (Folder::open(&checkout.root)?, Folder::open(to)?, checkout.staged(None)?);
    let folders: BTreeSet<_> = incoming.iter().flat_map(|delta| parents(&delta.path).chain([&b""[..]])).collect();
    let mut lines = Vec::new();
    for path in folders.into_iter().map(|folder| child(folder, b".gitattributes")) {
        let is_incoming = || incoming.iter().any(|delta| delta.path == path);
        match staged.get(&path) {
            Some(file) if !is_incoming() => lines.push([Version::from(file.entry).0.as_bytes(), b"\t", &path].concat()),
            None if own.file_kind(&path)? == Some(FileKind::File) && !is_incoming() => {
                new.write(&path, &read_at_most(&own, &path, u32::MAX.into())?)?;
            }
            _ => {}
        }
    }
    Ok(lines)
}

/// Filters expect to run in the user's checkout, whichever folder `git` writes to.
fn with_filters_in(root: &Path, repo: &Repo, git: Git) -> Result<Git> {
    let git = git.env(LFS_ROOT, root).env("SERENO_CHECKOUT", root);
    Ok(git.settings(filters(repo)?.into_iter().map(|(key, command)| format!("{key}={command}"))))
}
