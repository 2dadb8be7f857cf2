//! Which folders a scan may skip, because nothing in them has been touched since one found them unchanged.
//!
//! Each file has a watch of its own, since a folder's would miss a write through a hard link from elsewhere. A folder
//! is skipped only if all its watches were in place before that earlier scan read it. In any doubt it is read.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use crate::folder::FileKind;
use crate::inotify::Inotify;
use crate::paths::native;
use crate::stat_cache::StatEntry;

/// What is in a folder besides the files and folders that should be.
pub type Others = Vec<(Vec<u8>, FileKind)>;

/// An `Id` names what a folder should hold. Until it is started, it skips no folder.
#[derive(Debug)]
pub struct Watch<Id> {
    root: PathBuf,
    was_started: bool,
    inotify: Option<Inotify>,
    folders: HashMap<Arc<[u8]>, WatchedFolder<Id>>,
}

#[derive(Debug)]
struct WatchedFolder<Id> {
    /// Its files when their watches were added. While that matches, they are the same inodes.
    files: Option<StatEntry>,
    /// What it matched at the last scan, and what else was in it. Any event clears this.
    untouched: Option<(Id, Others)>,
}

impl<Id: PartialEq> Watch<Id> {
    pub fn new(root: PathBuf) -> Self {
        Self { root, was_started: false, inotify: None, folders: HashMap::new() }
    }

    /// Only the first call does anything.
    pub fn start(&mut self) {
        if !std::mem::replace(&mut self.was_started, true) {
            self.inotify = Inotify::open(&self.root);
        }
    }

    pub fn read_events(&mut self) {
        let Self { inotify: Some(inotify), folders, .. } = self else { return };
        if !inotify.read(&mut |path| folders.get_mut(path).into_iter().for_each(|folder| folder.untouched = None)) {
            self.touch_all();
        }
    }

    /// What else is in the folder, if its files are known to be unchanged.
    pub fn untouched(&self, folder: &[u8], id: &Id) -> Option<&Others> {
        let (matched, others) = self.folders.get(folder)?.untouched.as_ref()?;
        (matched == id).then_some(others)
    }

    /// Call it before reading a folder. Returns whether the folder is watched, which needs the one above it to be:
    /// otherwise it could be moved along with that one unnoticed.
    pub fn before_read(&mut self, folder: &[u8], is_parent_watched: bool) -> bool {
        let Some(inotify) = &self.inotify else { return false };
        let known = self.folders.get_mut(folder).map(|known| known.untouched = None);
        if !is_parent_watched || known.is_none() && !inotify.has_room(1) {
            return false;
        }
        let key = Arc::from(folder);
        let Some(was_watched) = self.add(folder, true, &key) else { return false };
        // No watch reports that the root was replaced along with a folder above it.
        if !was_watched && folder.is_empty() {
            self.touch_all();
        }
        self.folders.entry(key).or_insert(WatchedFolder { files: None, untouched: None });
        true
    }

    /// Call it for a watched folder in which every file was unchanged, with their stat entry as a whole. Returns false
    /// if they were not all watched, so that the folder cannot be skipped yet.
    pub fn found_unchanged(&mut self, folder: &[u8], id: Id, files: StatEntry, others: &Others) -> bool {
        let Some(known) = self.folders.get_mut(folder).filter(|known| known.files == Some(files)) else { return false };
        // The root is always read, to see that it is still the same folder.
        known.untouched = (!folder.is_empty()).then(|| (id, others.clone()));
        true
    }

    /// Watches the files of a folder that was just read. Nothing may be changing it meanwhile.
    pub fn add_files(&mut self, folder: &[u8], paths: &[&[u8]], files: StatEntry) {
        if self.inotify.as_ref().is_some_and(|inotify| inotify.has_room(paths.len())) {
            let key = Arc::from(folder);
            let are_watched = paths.iter().all(|path| self.add(path, false, &key).is_some());
            self.folders.insert(key, WatchedFolder { files: are_watched.then_some(files), untouched: None });
        }
    }

    /// Returns whether that inode was already watched for `folder`, or None if it cannot be.
    fn add(&mut self, path: &[u8], is_folder: bool, folder: &Arc<[u8]>) -> Option<bool> {
        match self.inotify.as_mut()?.add(&self.root.join(native(path)), is_folder, folder) {
            Ok(Some(before)) if before == *folder => Some(true),
            Ok(before) => {
                // It was moved here, or is a hard link. The other folder no longer gets its events.
                before.and_then(|other| self.folders.remove(&other));
                Some(false)
            }
            Err(error) => {
                // The user has no watch left, and their own programs need them more.
                if error.kind() == ErrorKind::StorageFull {
                    self.inotify = None;
                    self.folders.clear();
                }
                None
            }
        }
    }

    fn touch_all(&mut self) {
        self.folders.values_mut().for_each(|folder| folder.untouched = None);
    }
}
