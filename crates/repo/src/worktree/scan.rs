//! Compares a tree's folders with the disk, to find the files that git needs to examine.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cap_std::fs::Metadata;
use git2::Oid;
use sereno_disk::{Others, StatCache, StatEntry, Watch, in_parallel};
use sereno_protocol::Result;

use super::Worktree;
use crate::entry::{Entry, SUBMODULE};
use crate::folder::{FileKind, Folder};
use crate::listing::Listing;

const FOLDERS_A_THREAD: usize = 32;

/// What a worktree and its clones remember from one scan or reset to the next.
#[derive(Debug)]
pub(super) struct Seen {
    pub stat_cache: StatCache,
    pub watch: Watch<Oid>,
    /// The files whose size and times in the agent's index may be outdated.
    pub rewritten: BTreeSet<Vec<u8>>,
}

pub(super) type SharedSeen = Arc<Mutex<Seen>>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScanFor {
    /// No command is running in the tree.
    Reset,
    Status,
}

#[derive(Default)]
pub(super) struct Scan<'a> {
    /// The tree's files that may have changed.
    pub maybe_changed: BTreeMap<&'a [u8], (&'a Entry, Metadata)>,
    /// The tree's files that are not on disk.
    pub missing: Vec<(&'a [u8], &'a Entry)>,
    /// Paths that the tree lacks, or has as another kind of file. Folders among them are not entered.
    pub others: Others,
}

/// What is directly in one folder.
#[derive(Default)]
struct FolderScan<'a> {
    differences: Scan<'a>,
    unchanged: Vec<StatEntry>,
    /// Its own folders that are on disk.
    folders: Vec<&'a Listing>,
}

impl Worktree {
    pub(super) fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Also restores the owner's permissions on each folder, since git treats one that it cannot enter as unchanged.
    pub(super) fn scan<'a>(&self, root: &Folder, tree: &'a Listing, purpose: ScanFor) -> Result<Scan<'a>> {
        let Seen { stat_cache, watch, .. } = &mut *self.seen();
        root.unlock(b"")?;
        watch.read_events();
        let (mut whole, mut unchanged, mut has_skipped) = (Scan::default(), Vec::new(), false);
        // Each folder comes with whether the one above it is watched.
        let mut pending = vec![(tree, true)];
        while !pending.is_empty() {
            let mut to_read = Vec::new();
            while let Some((folder, is_parent_watched)) = pending.pop() {
                if let Some(others) = watch.untouched(&folder.path, &folder.id).filter(|_| is_parent_watched) {
                    whole.others.extend_from_slice(others);
                    pending.extend(folder.folders.iter().map(|inner| (&**inner, true)));
                    has_skipped = true;
                } else {
                    to_read.push((folder, watch.before_read(&folder.path, is_parent_watched)));
                }
            }
            let read =
                in_parallel(&to_read, FOLDERS_A_THREAD, &|(folder, _)| FolderScan::of(root, folder, stat_cache))?;
            for ((folder, is_watched), found) in to_read.into_iter().zip(read) {
                let Scan { maybe_changed, missing, others } = found.differences;
                if is_watched && maybe_changed.is_empty() && missing.is_empty() {
                    let files = StatEntry::of_all(&found.unchanged);
                    if !watch.found_unchanged(&folder.path, folder.id, files, &others) && purpose == ScanFor::Reset {
                        let own = folder.files.iter().filter(|(_, entry)| entry.mode != SUBMODULE);
                        watch.add_files(&folder.path, &own.map(|(path, _)| &path[..]).collect::<Vec<_>>(), files);
                    }
                }
                whole.maybe_changed.extend(maybe_changed);
                whole.missing.extend(missing);
                whole.others.extend(others);
                unchanged.extend(found.unchanged);
                pending.extend(found.folders.into_iter().map(|inner| (inner, is_watched)));
            }
        }
        if purpose == ScanFor::Reset && !has_skipped {
            stat_cache.compact(&self.dir, &unchanged)?;
        }
        Ok(whole)
    }
}

impl<'a> FolderScan<'a> {
    fn of(root: &Folder, folder: &'a Listing, stat_cache: &StatCache) -> Result<Self> {
        let (mut scan, mut is_there) = (Self::default(), vec![false; folder.files.len()]);
        for (path, found) in root.list(&folder.path)? {
            match (folder.own_file(&path), FileKind::from(found.file_type())) {
                (Some(at), FileKind::File | FileKind::Link) => {
                    let (path, entry) = &folder.files[at];
                    is_there[at] = true;
                    match StatEntry::of(path, entry, &found) {
                        stat_entry if stat_cache.has(stat_entry) => scan.unchanged.push(stat_entry),
                        _ => _ = scan.differences.maybe_changed.insert(path, (entry, found)),
                    }
                }
                (Some(at), FileKind::Folder) if folder.files[at].1.mode == SUBMODULE => is_there[at] = true,
                (_, FileKind::Folder) if let Some(inner) = folder.own_folder(&path) => {
                    root.unlock_as_seen(&path, &found)?;
                    scan.folders.push(inner);
                }
                _ if path == b".git" => {}
                (_, kind) => scan.differences.others.push((path, kind)),
            }
        }
        let gone = folder.files.iter().zip(is_there).filter(|(_, is_there)| !is_there);
        scan.differences.missing.extend(gone.map(|((path, entry), _)| (&path[..], entry)));
        if scan.folders.len() < folder.folders.len() {
            let there: BTreeSet<_> = scan.folders.iter().map(|inner| &inner.path).collect();
            let gone = folder.folders.iter().filter(|inner| !there.contains(&inner.path));
            scan.differences.missing.extend(gone.flat_map(|inner| inner.all_files()));
        }
        Ok(scan)
    }
}
