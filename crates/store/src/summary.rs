//! The state folded from the log when the store was last closed, so that opening does not slow down as the log grows.
//!
//! A summary is only a cache. It is valid while the database and the program files are unchanged; after a crash, an
//! upgrade or a change from outside, the whole store is checked and read again.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::Store;
use crate::database::IntegrityCheck;
use crate::files::{SUMMARY, write_private};
use crate::messages::Doing;
use crate::store::{DATABASE, JOURNAL};

#[derive(Serialize, Deserialize)]
struct Summary<S> {
    fingerprint: Fingerprint,
    content: S,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Fingerprint {
    database: (u64, SystemTime),
    program: (u64, SystemTime),
}

impl Fingerprint {
    /// None while the journal holds writes that the database's file does not.
    fn of(dir: &Path, program: (u64, SystemTime)) -> Option<Self> {
        let is_whole = size_and_time(&dir.join(JOURNAL)).is_none_or(|(bytes, _)| bytes == 0);
        Some(Self { database: size_and_time(&dir.join(DATABASE)).filter(|_| is_whole)?, program })
    }
}

/// The size and mtime of the program that folds the log, taken at its start: an upgrade replaces the running file.
#[derive(Clone, Copy)]
pub struct Reader(Option<(u64, SystemTime)>);

impl Reader {
    pub fn at(program: &Path) -> Self {
        Self(size_and_time(program))
    }
}

fn size_and_time(file: &Path) -> Option<(u64, SystemTime)> {
    fs::metadata(file).and_then(|about| Ok((about.len(), about.modified()?))).ok()
}

impl Store {
    /// Opens the store with the summary that `reader` left, if that is still valid. The summary is then deleted, so
    /// that after a failed start the next one checks everything.
    pub fn resume<S: DeserializeOwned>(dir: &Path, reader: Reader) -> Result<Option<(Self, S)>> {
        let summary = fs::read(dir.join(SUMMARY)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let fingerprint = reader.0.and_then(|program| Fingerprint::of(dir, program));
        let summary = summary.filter(|summary: &Summary<S>| Some(&summary.fingerprint) == fingerprint.as_ref());
        let Some(summary) = summary else { return Ok(None) };
        fs::remove_file(dir.join(SUMMARY)).or_fail(ErrorCode::Io, Doing::TakeSummary)?;
        let store = Self::connect(dir, IntegrityCheck::Skip)?;
        Ok(store.projects().is_ok().then_some((store, summary.content)))
    }

    /// Saves the result of `summarize` as the summary, unless an event is appended meanwhile or a query has failed.
    pub fn save_summary<S: Serialize>(&self, reader: Reader, summarize: impl FnOnce() -> S) -> Result<()> {
        let written = self.events.lock().total_changes();
        let content = summarize();
        let events = self.events.lock();
        let _items = self.items.lock();
        events.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").or_fail(ErrorCode::Store, Doing::WriteSummary)?;
        let is_current = events.total_changes() == written && !self.events.has_failed() && !self.items.has_failed();
        let fingerprint = reader.0.filter(|_| is_current).and_then(|program| Fingerprint::of(&self.dir, program));
        let bytes = fingerprint.map(|fingerprint| serde_json::to_vec(&Summary { fingerprint, content })).transpose();
        write_private(
            &self.dir.join(SUMMARY),
            &bytes.or_fail(ErrorCode::Store, Doing::WriteSummary)?.unwrap_or_default(),
        )
        .or_fail(ErrorCode::Io, Doing::WriteSummary)
    }
}
