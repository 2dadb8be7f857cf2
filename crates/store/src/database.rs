//! The SQLite file and its schema.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, Params, Row, Transaction};
use rusqlite_migration::{M, Migrations};
use sereno_events::FORMAT;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::messages::{Doing, StoreError};
use crate::migration::{migrate_files, migrate_log};

const CACHE_KIB: i32 = 256;

const FORMAT_1: &str = "
    CREATE TABLE projects (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE) STRICT;
    CREATE TABLE facts (
        id INTEGER PRIMARY KEY,
        project INTEGER NOT NULL REFERENCES projects,
        at INTEGER NOT NULL,
        fact TEXT NOT NULL
    ) STRICT;
    CREATE INDEX facts_by_project ON facts (project, id);
    CREATE TABLE replies (key TEXT PRIMARY KEY, at INTEGER NOT NULL, reply TEXT NOT NULL) STRICT;
    CREATE INDEX replies_by_time ON replies (at);
    CREATE TABLE sessions (
        id INTEGER PRIMARY KEY,
        project INTEGER NOT NULL REFERENCES projects,
        prompt TEXT NOT NULL
    ) STRICT;
    CREATE TABLE items (
        session INTEGER NOT NULL REFERENCES sessions,
        position INTEGER NOT NULL,
        item TEXT NOT NULL,
        PRIMARY KEY (session, position)
    ) STRICT;
";

/// A project is identified by its `identity`, so several may have had the same `root`.
const FORMAT_2: &str = "
    ALTER TABLE facts RENAME TO events;
    ALTER TABLE events RENAME COLUMN fact TO event;
    CREATE TABLE new_projects (
        id INTEGER PRIMARY KEY,
        root TEXT NOT NULL,
        identity TEXT,
        displaced INTEGER NOT NULL DEFAULT 0,
        earlier_spending TEXT,
        forgotten INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    INSERT INTO new_projects (id, root) SELECT id, root FROM projects;
    DROP TABLE projects;
    ALTER TABLE new_projects RENAME TO projects;
";

/// Steps are only ever appended. Those that a store lacks are applied in one transaction.
fn steps() -> [M<'static>; FORMAT as usize] {
    [M::up(FORMAT_1), M::up_with_hook(FORMAT_2, |transaction: &Transaction| Ok(migrate_log(transaction)?))]
}

#[derive(Clone, Copy)]
pub(crate) enum IntegrityCheck {
    Run,
    Skip,
}

/// One connection, which its clones take turns at.
#[derive(Clone)]
pub(crate) struct Database {
    connection: Arc<Mutex<Connection>>,
    has_failed: Arc<AtomicBool>,
}

impl Database {
    /// With `synchronous` at `FULL`, a commit waits for the disk. At `NORMAL` it survives a crash, but not a power cut.
    pub(crate) fn open(path: &Path, synchronous: &str, check: IntegrityCheck) -> Result<Self> {
        let connection = Arc::new(Mutex::new(connect(path, synchronous, check)?));
        Ok(Self { connection, has_failed: Arc::default() })
    }

    pub(crate) fn query<T>(
        &self,
        doing: Doing,
        query: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let result = query(&mut self.connection.lock());
        self.has_failed.fetch_or(result.is_err(), Ordering::Relaxed);
        result.or_fail(ErrorCode::Store, doing)
    }

    pub(crate) fn execute(&self, doing: Doing, statement: &str, params: impl Params) -> Result<()> {
        self.query(doing, |connection| connection.execute(statement, params).map(drop))
    }

    /// Gives the id of the new row.
    pub(crate) fn insert<Id: TryFrom<i64>>(&self, doing: Doing, insert: &str, params: impl Params) -> Result<Id> {
        self.query(doing, |connection| {
            let id = connection.prepare_cached(insert)?.insert(params)?;
            Id::try_from(id).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(0, id))
        })
    }

    pub(crate) fn rows<T>(
        &self,
        doing: Doing,
        select: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.query(doing, |connection| connection.prepare(select)?.query_map(params, read)?.collect())
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }

    /// After a failed query the database may be damaged, or lack an event that took effect.
    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }
}

fn connect(path: &Path, synchronous: &str, check: IntegrityCheck) -> Result<Connection> {
    let mut connection = opening(Connection::open(path), path)?;
    opening(connection.busy_timeout(Duration::from_secs(30)), path)?;
    let version: u32 = opening(connection.pragma_query_value(None, "user_version", |row| row.get(0)), path)?;
    if version > FORMAT {
        // Closing would otherwise checkpoint a journal that the newer release has left.
        opening(connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true), path)?;
        return Err(StoreError::NewerFormat { path }.into());
    }
    // A migration may replace a table that others refer to, so foreign keys are enforced only after the last.
    for (pragma, value) in [("journal_mode", "WAL"), ("synchronous", synchronous), ("foreign_keys", "OFF")] {
        opening(connection.pragma_update(None, pragma, value), path)?;
    }
    // The system caches the file too, and can take that memory back from an idle executor.
    opening(connection.pragma_update(None, "cache_size", -CACHE_KIB), path)?;
    if matches!(check, IntegrityCheck::Run) || version < FORMAT {
        let found: String = opening(connection.query_row("PRAGMA quick_check(1)", (), |row| row.get(0)), path)?;
        if found != "ok" {
            return Err(found).or_fail(ErrorCode::Damaged, FileAction::Open { path });
        }
    }
    // The files go first, so that they are done once the database has the new format. A new database may take the place
    // of a lost one, whose files are still there.
    if version < FORMAT {
        path.parent().map_or(Ok(()), migrate_files)?;
    }
    Migrations::new(steps().into()).to_latest(&mut connection).or_fail(ErrorCode::Store, Doing::Migrate { path })?;
    opening(connection.pragma_update(None, "foreign_keys", "ON"), path)?;
    Ok(connection)
}

/// Tells a damaged database from one that cannot be opened for another reason.
fn opening<T>(query: rusqlite::Result<T>, path: &Path) -> Result<T> {
    let code = match query.as_ref().err().and_then(rusqlite::Error::sqlite_error_code) {
        Some(rusqlite::ErrorCode::NotADatabase | rusqlite::ErrorCode::DatabaseCorrupt) => ErrorCode::Damaged,
        _ => ErrorCode::Store,
    };
    query.or_fail(code, FileAction::Open { path })
}
