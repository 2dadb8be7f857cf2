//! Checking a large store after a crash while it is already in use, since that takes seconds.
//!
//! An empty summary asks the next start to check everything first. It is there until a start has succeeded, and again
//! once damage is found.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::atomic::Ordering;

use serde::de::DeserializeOwned;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::Store;
use crate::database::{Database, IntegrityCheck};
use crate::files::{SUMMARY, size_and_time, write_private};
use crate::messages::Doing;
use crate::store::DATABASE;

/// A smaller database is checked and read whole in a few milliseconds.
const LARGE_BYTES: u64 = 2 << 20;

impl Store {
    /// Opens a large store that was in use when its executor ended, and leaves its check to `check_late`. None for any
    /// other store.
    pub fn open_unchecked(dir: &Path) -> Result<Option<Self>> {
        let is_large = size_and_time(&dir.join(DATABASE)).is_some_and(|(bytes, _)| bytes > LARGE_BYTES);
        if !is_large || dir.join(SUMMARY).exists() {
            return Ok(None);
        }
        ask_for_check(dir)?;
        let store = Self::connect(dir, IntegrityCheck::Skip)?;
        store.is_unchecked.store(true, Ordering::Relaxed);
        Ok(Some(store))
    }

    /// Call once the executor has started on this store.
    pub fn note_started(&self) -> Result<()> {
        match fs::remove_file(self.dir.join(SUMMARY)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed.or_fail(ErrorCode::Io, Doing::TakeSummary),
        }
    }

    /// Checks every page of a store that was opened unchecked, and that each event is an `F`. After a failure the
    /// caller should stop using the store, and the next start deals with the damage.
    pub fn check_late<F: DeserializeOwned>(&self) -> Result<()> {
        if !self.is_unchecked.load(Ordering::Relaxed) {
            return Ok(());
        }
        // A connection of its own holds up no other query.
        let checked = Database::open(&self.dir.join(DATABASE), "FULL", IntegrityCheck::Run)
            .and_then(|_| self.projects()?.iter().try_for_each(|project| self.replay(project.id, |_, _: F| ())));
        match checked {
            Ok(()) => self.is_unchecked.store(false, Ordering::Relaxed),
            Err(_) => ask_for_check(&self.dir)?,
        }
        checked
    }
}

pub(crate) fn ask_for_check(dir: &Path) -> Result<()> {
    write_private(&dir.join(SUMMARY), b"").or_fail(ErrorCode::Io, Doing::TakeSummary)
}
