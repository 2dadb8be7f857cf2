//! What has been written in a folder since a command began.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::{Dir, Metadata, MetadataExt};

use crate::remove::remove_in;

/// Empty files fill a disk too, so each file counts as at least this size.
pub(super) const LEAST_BYTES_A_FILE: u64 = 4096;

/// More files than an agent would write one by one in a new folder.
const MANY_FILES: u64 = 200;

#[derive(Default)]
pub(super) struct NewFiles {
    top: Option<Dir>,
    /// The total size of the files that were created or changed.
    pub bytes: u64,
    /// The outermost files and folders that were made.
    made: Vec<PathBuf>,
    /// New or modified files over 1 MiB, each with its size and its index in `folders`.
    changed: Vec<(PathBuf, u64, usize)>,
    /// Each folder comes after its parent.
    folders: Vec<Folder>,
}

#[derive(Default)]
struct Folder {
    path: PathBuf,
    parent: usize,
    is_made: bool,
    /// The total size of the new files directly in this folder.
    bytes: u64,
    files: u64,
}

impl NewFiles {
    /// Follows no link, and skips what cannot be read.
    pub fn find(folder: &Path, since: SystemTime) -> Self {
        let Ok(top) = Dir::open_ambient_dir(folder, cap_std::ambient_authority()) else { return Self::default() };
        let mut new = Self { folders: vec![Folder { path: ".".into(), ..Folder::default() }], ..Self::default() };
        for at in 0.. {
            let Some((folder, is_in_made)) = new.folders.get(at).map(|it| (it.path.clone(), it.is_made)) else { break };
            for entry in top.read_dir(&folder).into_iter().flatten().flatten() {
                let Ok(metadata) = entry.metadata() else { continue };
                let path = folder.join(entry.file_name());
                let is_made = metadata.created().is_ok_and(|made| made.into_std() >= since);
                let size = (metadata.blocks() * 512).max(LEAST_BYTES_A_FILE);
                if status_changed(&metadata) >= since {
                    // A package manager hard-links files from its store, which uses no extra space.
                    new.folders[at].bytes += size / if metadata.is_dir() { 1 } else { metadata.nlink().max(1) };
                    new.folders[at].files += 1;
                }
                if is_made && !is_in_made {
                    new.made.push(path.clone());
                }
                if metadata.is_dir() {
                    new.folders.push(Folder { path, parent: at, is_made: is_made || is_in_made, ..Folder::default() });
                } else if size > 1 << 20 && (is_made || metadata.modified().is_ok_and(|at| at.into_std() >= since)) {
                    new.changed.push((path, size, at));
                }
            }
        }
        Self { top: Some(top), bytes: new.folders.iter().map(|folder| folder.bytes).sum(), ..new }
    }

    /// Removes the changed files of at least `large` bytes and, with `all_made`, all new paths. Otherwise, if small
    /// files took most of the space, it removes the innermost new folders that hold them.
    pub fn remove(mut self, large: u64, all_made: bool) {
        let Some(top) = self.top else { return };
        self.changed.retain(|(_, size, _)| *size >= large);
        for (_, size, at) in &self.changed {
            self.folders[*at].bytes = self.folders[*at].bytes.saturating_sub(*size);
        }
        let whole = if all_made { self.made } else { bulky_folders(self.folders, self.bytes) };
        for path in self.changed.into_iter().map(|(path, ..)| path).chain(whole) {
            if let Err(cause) = remove_in(&top, &path) {
                tracing::warn!(%cause, "a file that a runaway command wrote was not removed");
            }
        }
    }
}

/// The new folders with many files that each hold over a tenth of `total`. Such a folder does not count towards its
/// parent, so that the source files beside several `node_modules` stay.
fn bulky_folders(mut folders: Vec<Folder>, total: u64) -> Vec<PathBuf> {
    let mut bulky_folders = Vec::new();
    if folders.iter().map(|folder| folder.bytes).sum::<u64>() <= total / 2 {
        return bulky_folders;
    }
    while let Some(Folder { path, parent, is_made, bytes, files }) = folders.pop() {
        if is_made && files > MANY_FILES && bytes > total / 10 {
            bulky_folders.push(path);
        } else if let Some(parent) = folders.get_mut(parent) {
            parent.bytes += bytes;
            parent.files += files;
        }
    }
    bulky_folders
}

/// The file's ctime, which is the only timestamp that a program cannot set.
fn status_changed(metadata: &Metadata) -> SystemTime {
    let seconds = metadata.ctime().try_into();
    let nanoseconds = metadata.ctime_nsec().try_into();
    UNIX_EPOCH + Duration::new(seconds.unwrap_or(0), nanoseconds.unwrap_or(0))
}
