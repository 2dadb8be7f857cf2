//! Which folders a scan may skip, because nothing in them has been touched since one found them unchanged.
//!
//! Each file has a watch of its own, since a folder's would miss a write through a hard link from elsewhere. A folder
//! is skipped only if all its watches were in place before that earlier scan read it. In any doubt it is read.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use git2::Oid;

use super::inotify::Inotify;
use super::stat_cache::StatEntry;
use crate::entry::SUBMODULE;
use crate::folder::FileKind;
use crate::listing::Listing;
use crate::paths::native;

/// Paths in a tree's folders that the tree lacks, or has as another kind of file.
pub(super) type Others = Vec<(Vec<u8>, FileKind)>;

/// The default watches nothing, and skips no folder.
#[derive(Debug, Default)]
pub(super) struct Watch {
    was_started: bool,
    inotify: Option<Inotify>,
    folders: HashMap<Arc<[u8]>, WatchedFolder>,
}

#[derive(Debug, Default)]
struct WatchedFolder {
    /// Its files when their watches were added. While that matches, they are the same inodes.
    files: Option<StatEntry>,
    /// The tree that it matched at the last scan, and what else was in it. Any event clears this.
    untouched: Option<(Oid, Others)>,
}

impl Watch {
    /// Only the first call does anything.
    pub(super) fn start(&mut self, dir: &Path) {
        if !std::mem::replace(&mut self.was_started, true) {
            self.inotify = Inotify::open(dir);
        }
    }

    pub(super) fn read_events(&mut self) {
        let Self { inotify: Some(inotify), folders, .. } = self else { return };
        if !inotify.read(&mut |path| folders.get_mut(path).into_iter().for_each(|folder| folder.untouched = None)) {
            self.touch_all();
        }
    }

    /// What else is in the folder, if its files are known to be unchanged.
    pub(super) fn untouched(&self, folder: &Listing) -> Option<&Others> {
        let (tree, others) = self.folders.get(&folder.path[..])?.untouched.as_ref()?;
        (*tree == folder.id).then_some(others)
    }

    /// Call it before reading a folder. Returns whether the folder is watched, which needs the one above it to be:
    /// otherwise it could be moved along with that one unnoticed.
    pub(super) fn before_read(&mut self, root: &Path, folder: &Listing, is_parent_watched: bool) -> bool {
        let Some(inotify) = &self.inotify else { return false };
        let known = self.folders.get_mut(&folder.path[..]).map(|known| known.untouched = None);
        if !is_parent_watched || known.is_none() && !inotify.has_room(1) {
            return false;
        }
        let key = Arc::from(&folder.path[..]);
        let Some(was_watched) = self.add(&root.join(native(&folder.path)), true, &key) else { return false };
        // No watch reports that the root was replaced along with a folder above it.
        if !was_watched && folder.path.is_empty() {
            self.touch_all();
        }
        self.folders.entry(key).or_default();
        true
    }

    /// Call it for a watched folder in which every file was unchanged, with their stat entry as a whole. If they are
    /// not all watched, and `may_add`, they are from now on, and the next scan reads the folder once more.
    pub(super) fn after_read(
        &mut self,
        root: &Path,
        folder: &Listing,
        files: StatEntry,
        others: &Others,
        may_add: bool,
    ) {
        let (Some(inotify), Some(known)) = (&self.inotify, self.folders.get_mut(&folder.path[..])) else { return };
        if known.files == Some(files) {
            // The root is always read, to see that it is still the same folder.
            known.untouched = (!folder.path.is_empty()).then(|| (folder.id, others.clone()));
        } else if may_add && inotify.has_room(folder.files.len()) {
            let key = Arc::from(&folder.path[..]);
            let mut paths = folder.files.iter().filter(|(_, entry)| entry.mode != SUBMODULE);
            let are_watched = paths.all(|(path, _)| self.add(&root.join(native(path)), false, &key).is_some());
            self.folders.insert(key, WatchedFolder { files: are_watched.then_some(files), untouched: None });
        }
    }

    /// Returns whether that inode was already watched for `folder`, or None if it cannot be.
    fn add(&mut self, path: &Path, is_folder: bool, folder: &Arc<[u8]>) -> Option<bool> {
        match self.inotify.as_mut()?.add(path, is_folder, folder) {
            Ok(Some(before)) if before == *folder => Some(true),
            Ok(before) => {
                // It was moved here, or is a hard link. The other folder no longer gets its events.
                before.and_then(|other| self.folders.remove(&other));
                Some(false)
            }
            Err(error) => {
                // The user has no watch left, and their own programs need them more.
                if error.kind() == ErrorKind::StorageFull {
                    *self = Self { was_started: true, ..Self::default() };
                }
                None
            }
        }
    }

    fn touch_all(&mut self) {
        self.folders.values_mut().for_each(|folder| folder.untouched = None);
    }
}
