//! The state folded from the log when the store was last closed, so that opening does not slow down as the log grows.
//!
//! A summary is only a cache. It is valid while the database and the program files are unchanged; after an upgrade
//! or a change from outside, the whole store is checked and read again. A crash leaves no summary.

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::SystemTime;

use rusqlite::Connection;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::Store;
use crate::database::IntegrityCheck;
use crate::files::{Reader, SUMMARY, size_and_time, write_private};
use crate::late_check::ask_for_check;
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

impl Store {
    /// Opens the store with the summary that `reader` left, if that is still valid. The summary is then emptied, so
    /// that after a failed start the next one checks everything.
    pub fn resume<S: DeserializeOwned>(dir: &Path, reader: Reader) -> Result<Option<(Self, S)>> {
        let summary = fs::read(dir.join(SUMMARY)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let fingerprint = reader.0.and_then(|program| Fingerprint::of(dir, program));
        let summary = summary.filter(|summary: &Summary<S>| Some(&summary.fingerprint) == fingerprint.as_ref());
        let Some(summary) = summary else { return Ok(None) };
        ask_for_check(dir)?;
        let store = Self::connect(dir, IntegrityCheck::Skip)?;
        Ok(store.projects().is_ok().then_some((store, summary.content)))
    }

    /// Saves the result of `summarize` as the summary, unless an event is appended meanwhile or a query has failed.
    /// A store whose check has not ended is left as after a crash.
    pub fn save_summary<S: Serialize>(&self, reader: Reader, summarize: impl FnOnce() -> S) -> Result<()> {
        let has_failed = || self.events.has_failed() || self.items.has_failed();
        if self.is_unchecked.load(Ordering::Relaxed) {
            return if has_failed() { ask_for_check(&self.dir) } else { Ok(()) };
        }
        ask_for_check(&self.dir)?;
        let written = written_by(&self.events.lock())?;
        let content = summarize();
        let events = self.events.lock();
        let _items = self.items.lock();
        events.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").or_fail(ErrorCode::Store, Doing::WriteSummary)?;
        let is_current = written_by(&events)? == written && !has_failed();
        let fingerprint = reader.0.filter(|_| is_current).and_then(|program| Fingerprint::of(&self.dir, program));
        let bytes = fingerprint.map(|fingerprint| serde_json::to_vec(&Summary { fingerprint, content })).transpose();
        write_private(
            &self.dir.join(SUMMARY),
            &bytes.or_fail(ErrorCode::Store, Doing::WriteSummary)?.unwrap_or_default(),
        )
        .or_fail(ErrorCode::Io, Doing::WriteSummary)
    }
}

/// Changes when this connection writes, and when the other appends an event.
fn written_by(events: &Connection) -> Result<(u64, Option<i64>)> {
    let last = events.query_row("SELECT max(id) FROM events", (), |row| row.get(0));
    Ok((events.total_changes(), last.or_fail(ErrorCode::Store, Doing::WriteSummary)?))
}
