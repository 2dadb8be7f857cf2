//! Which files are still as a reset left them, known without reading them. Git's index would tell the same, at the
//! price of reading and writing all of it several times in each reset.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use cap_std::fs::Metadata;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use super::Worktree;
use crate::entry::Entry;
use crate::error::present;
use crate::folder::Folder;

const FILE: &str = "stat-cache";

/// A hash of a file's path, tree entry, size, mode, inode and times. While it matches, the file holds that entry.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StatEntry(u64);

#[derive(Default)]
pub(super) struct StatCache {
    all: HashSet<StatEntry>,
    /// When the cache was written. A file changed in the same clock tick may have changed again, so is not trusted.
    written: ChangeTime,
}

impl StatEntry {
    pub(super) fn of(path: &[u8], entry: &Entry, file: &Metadata) -> Self {
        #[cfg(unix)]
        let identity = (cap_std::fs::MetadataExt::ino(file), cap_std::fs::MetadataExt::mode(file));
        #[cfg(not(unix))]
        let identity = file.created().ok();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        Self(hasher.hash_one((path, entry, file.len(), identity, file.modified().ok(), changed(file))))
    }
}

impl StatCache {
    pub(super) fn is_unchanged(&self, stat_entry: StatEntry, file: &Metadata) -> bool {
        changed(file) < self.written && self.all.contains(&stat_entry)
    }
}

impl Worktree {
    /// A lost or damaged cache is harmless: it only costs the time to compare the files.
    pub(super) fn stat_cache(&self) -> Result<StatCache> {
        let Some(file) = Folder::open(&self.dir)?.metadata(FILE.as_bytes())? else { return Ok(StatCache::default()) };
        let bytes =
            fs::read(self.dir.join(FILE)).or_fail(ErrorCode::Io, FileAction::Read { path: &self.dir.join(FILE) })?;
        let all = bytes.as_chunks().0.iter().map(|stat_entry| StatEntry(u64::from_le_bytes(*stat_entry))).collect();
        Ok(StatCache { all, written: changed(&file) })
    }

    pub(super) fn save_stat_cache(&self, stat_cache: &[StatEntry]) -> Result<()> {
        let (file, bytes) = (self.dir.join(FILE), stat_cache.iter().flat_map(|stat_entry| stat_entry.0.to_le_bytes()));
        // Writing over the old file would have ext4 wait for the disk.
        let written = present(fs::remove_file(&file)).and_then(|_| fs::write(&file, bytes.collect::<Vec<_>>()));
        written.or_fail(ErrorCode::Io, FileAction::Write { path: &file })
    }
}

#[cfg(unix)]
type ChangeTime = (i64, i64);
#[cfg(not(unix))]
type ChangeTime = Option<cap_std::time::SystemTime>;

/// On Unix this is ctime, the only timestamp that a program cannot set.
fn changed(file: &Metadata) -> ChangeTime {
    #[cfg(unix)]
    return (cap_std::fs::MetadataExt::ctime(file), cap_std::fs::MetadataExt::ctime_nsec(file));
    #[cfg(not(unix))]
    return file.modified().ok();
}
