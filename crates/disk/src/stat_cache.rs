//! Which files are still as they were written, known without reading them. Git's index would tell the same, at the
//! price of reading and writing all of it several times in each checkout.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Write};
use std::path::Path;

use cap_std::fs::Metadata;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::folder::present;

const FILE: &str = "stat-cache";

/// A hash of a file's path, size, mode, inode and times, and of the id of its content. While it matches, the file has
/// that content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatEntry(u64);

/// An entry that is outdated never matches again, so new ones are simply appended to the file.
#[derive(Debug)]
pub struct StatCache(HashSet<StatEntry>);

impl StatEntry {
    pub fn of(path: &[u8], content: &impl Hash, file: &Metadata) -> Self {
        #[cfg(unix)]
        let identity = (cap_std::fs::MetadataExt::ino(file), cap_std::fs::MetadataExt::mode(file));
        #[cfg(not(unix))]
        let identity = file.created().ok();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        Self(hasher.hash_one((content, path, file.len(), identity, file.modified().ok(), changed(file))))
    }

    /// One that stands for all of `entries`, in any order.
    pub fn of_all(entries: &[Self]) -> Self {
        Self(entries.iter().fold(0, |sum, entry| sum.wrapping_add(entry.0)))
    }
}

impl StatCache {
    /// A lost or damaged cache is harmless: it only costs the time to compare the files.
    pub fn read(dir: &Path) -> Self {
        let bytes = fs::read(dir.join(FILE)).unwrap_or_default();
        Self(bytes.as_chunks().0.iter().map(|stat_entry| StatEntry(u64::from_le_bytes(*stat_entry))).collect())
    }

    pub fn has(&self, stat_entry: StatEntry) -> bool {
        self.0.contains(&stat_entry)
    }

    /// Drops the outdated entries, once they are many. `current` are those of every unchanged file.
    pub fn compact(&mut self, dir: &Path, current: &[StatEntry]) -> Result<()> {
        if self.0.len() <= current.len() + current.len() / 4 {
            return Ok(());
        }
        self.0.clear();
        let path = &dir.join(FILE);
        let written = present(fs::remove_file(path)).and_then(|_| self.append(&mut File::create(path)?, current));
        written.or_fail(ErrorCode::Io, FileAction::Write { path })
    }

    /// Leaves out a file that was changed in this tick of the clock, since a second change could get the same time.
    pub fn add(&mut self, dir: &Path, files: &[(StatEntry, ChangeTime)]) -> Result<()> {
        let path = &dir.join(FILE);
        let mut write = || {
            let mut cache = File::options().create(true).append(true).open(path)?;
            // A write tells the time by the file system's clock. Linux gives a finer one to a file that was just asked.
            cache.metadata()?;
            cache.write_all(&[0; size_of::<StatEntry>()])?;
            let now = changed(&Metadata::from_file(&cache)?);
            let older = files.iter().filter(|(_, changed)| *changed < now);
            self.append(&mut cache, &older.map(|(stat_entry, _)| *stat_entry).collect::<Vec<_>>())
        };
        if files.is_empty() { Ok(()) } else { write().or_fail(ErrorCode::Io, FileAction::Write { path }) }
    }

    fn append(&mut self, cache: &mut File, entries: &[StatEntry]) -> io::Result<()> {
        self.0.extend(entries);
        cache.write_all(&entries.iter().flat_map(|stat_entry| stat_entry.0.to_le_bytes()).collect::<Vec<_>>())
    }
}

#[cfg(unix)]
pub type ChangeTime = (i64, i64);
#[cfg(not(unix))]
pub type ChangeTime = Option<cap_std::time::SystemTime>;

/// On Unix this is ctime, the only timestamp that a program cannot set.
pub fn changed(file: &Metadata) -> ChangeTime {
    #[cfg(unix)]
    return (cap_std::fs::MetadataExt::ctime(file), cap_std::fs::MetadataExt::ctime_nsec(file));
    #[cfg(not(unix))]
    return file.modified().ok();
}
