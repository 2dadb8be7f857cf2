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
use crate::database::Pages;
use crate::store::{DATABASE, JOURNAL, write_private};

const FILE: &str = "summary.json";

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
        let summary = fs::read(dir.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let fingerprint = reader.0.and_then(|program| Fingerprint::of(dir, program));
        let summary = summary.filter(|summary: &Summary<S>| Some(&summary.fingerprint) == fingerprint.as_ref());
        let Some(summary) = summary else { return Ok(None) };
        fs::remove_file(dir.join(FILE)).or_fail(ErrorCode::Io, "take the store's summary")?;
        let store = Self::connect(dir, Pages::Trust)?;
        Ok(store.projects().is_ok().then_some((store, summary.content)))
    }

    /// Saves the result of `summarize` as the summary, unless an event is appended meanwhile or a query has failed.
    pub fn save_summary<S: Serialize>(&self, reader: Reader, summarize: impl FnOnce() -> S) -> Result<()> {
        const DOING: &str = "write the store's summary";
        let (file, written) = (self.dir.join(FILE), self.facts.lock().total_changes());
        let content = summarize();
        let (facts, _items) = (self.facts.lock(), self.items.lock());
        facts.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").or_fail(ErrorCode::Store, DOING)?;
        let is_true = facts.total_changes() == written && self.health.is_good();
        let fingerprint = reader.0.filter(|_| is_true).and_then(|program| Fingerprint::of(&self.dir, program));
        let bytes = fingerprint.map(|fingerprint| serde_json::to_vec(&Summary { fingerprint, content })).transpose();
        write_private(&file, &bytes.or_fail(ErrorCode::Store, DOING)?.unwrap_or_default()).or_fail(ErrorCode::Io, DOING)
    }
}
