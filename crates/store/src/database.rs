//! The SQLite file and its schema.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite_migration::{M, Migrations};
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

/// Migrations, only ever appended. Those that a store lacks are applied in one transaction.
const SCHEMA: [&str; 2] = [FORMAT_1, FORMAT_2];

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

/// The log may hold kinds of event that format 1 lacks. A project is identified by its `identity`, so several may have
/// had the same `root`.
const FORMAT_2: &str = "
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

pub const FORMAT: usize = SCHEMA.len();

#[derive(Clone, Copy)]
pub(crate) enum Durability {
    /// A commit waits for the disk.
    PowerCut,
    /// A commit survives the process, and reaches the disk with the next durable one.
    Crash,
}

#[derive(Clone, Copy)]
pub(crate) enum Pages {
    Check,
    Trust,
}

pub(crate) fn connect(path: &Path, durability: Durability, pages: Pages) -> Result<Connection> {
    let doing = format!("open {}", path.display());
    let unreadable = |error| failure(&doing, &error);
    let mut connection = Connection::open(path).map_err(unreadable)?;
    connection.busy_timeout(Duration::from_secs(30)).map_err(unreadable)?;
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0)).map_err(unreadable)?;
    if version as usize > FORMAT {
        // Closing would otherwise checkpoint a journal that the newer release has left.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).map_err(unreadable)?;
        return Err(Failure::new(ErrorCode::Version, format!("{} was written by a newer Sereno", path.display()))
            .hint("update Sereno"));
    }
    let synchronous = match durability {
        Durability::PowerCut => "FULL",
        Durability::Crash => "NORMAL",
    };
    // A migration may replace a table that others refer to, so foreign keys are enforced only after the last.
    for (pragma, value) in [("journal_mode", "WAL"), ("synchronous", synchronous), ("foreign_keys", "OFF")] {
        connection.pragma_update(None, pragma, value).map_err(unreadable)?;
    }
    if let Pages::Check = pages {
        let found: String = connection.query_row("PRAGMA quick_check(1)", (), |row| row.get(0)).map_err(unreadable)?;
        if found != "ok" {
            return Err(Failure::new(ErrorCode::Damaged, format!("could not {doing}: {found}")));
        }
    }
    Migrations::new(SCHEMA.map(M::up).into()).to_latest(&mut connection).or_fail(ErrorCode::Store, &doing)?;
    connection.pragma_update(None, "foreign_keys", "ON").map_err(unreadable)?;
    Ok(connection)
}

/// Records whether any query has failed. The database may then be damaged, or lack an event that took effect.
#[derive(Clone, Default)]
pub(crate) struct Health(Arc<AtomicBool>);

impl Health {
    pub(crate) fn watch<T>(&self, query: rusqlite::Result<T>, doing: &str) -> Result<T> {
        self.0.fetch_or(query.is_err(), Ordering::Relaxed);
        query.or_fail(ErrorCode::Store, doing)
    }

    pub(crate) fn is_good(&self) -> bool {
        !self.0.load(Ordering::Relaxed)
    }
}

fn failure(doing: &str, error: &rusqlite::Error) -> Failure {
    let code = match error.sqlite_error_code() {
        Some(rusqlite::ErrorCode::NotADatabase | rusqlite::ErrorCode::DatabaseCorrupt) => ErrorCode::Damaged,
        _ => ErrorCode::Store,
    };
    Failure::new(code, format!("could not {doing}: {error}"))
}
