//! Opening the store, and reading and writing events and replies.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rusqlite::{Connection, Row};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, FileAction, OrFail, ProjectId, Reply, Result, Time};

use crate::coordination::Coordination;
use crate::database::{Database, IntegrityCheck};
use crate::files::{CHECKPOINTS, Reader, make_private_folder, remove_folder, write_private};
use crate::messages::Doing;

pub(crate) const DATABASE: &str = "sereno.db";
pub(crate) const JOURNAL: &str = "sereno.db-wal";
pub(crate) const SESSIONS: &str = "sessions";
const REPLY_LIFE_MS: i64 = 24 * 60 * 60 * 1000;
const EVENTS_PER_BATCH: u32 = 500;
pub(crate) const APPEND: &str = "INSERT INTO events (project, at, event) VALUES (?1, ?2, ?3)";

/// An event's place in the log. The default is before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EventId(pub(crate) i64);

pub struct Store {
    pub(crate) events: Database,
    /// Items are many and affect no decision, so their writes do not wait for the disk.
    pub(crate) items: Database,
    pub(crate) dir: PathBuf,
    pub(crate) is_unchecked: AtomicBool,
    pub(crate) reader: Option<Reader>,
    pub(crate) coordination: Coordination,
}

impl Store {
    /// Opens or creates `dir/sereno.db` and `dir/sessions/`, and checks every page of the database. Checkpoints are
    /// deleted, so that every event is read too.
    pub fn open(dir: &Path) -> Result<Self> {
        remove_folder(&dir.join(CHECKPOINTS))?;
        Self::connect(dir, IntegrityCheck::Run)
    }

    /// Only the user can access the files and folders that it creates.
    pub(crate) fn connect(dir: &Path, check: IntegrityCheck) -> Result<Self> {
        let sessions = dir.join(SESSIONS);
        make_private_folder(&sessions).or_fail(ErrorCode::Io, FileAction::Make { path: &sessions })?;
        let path = dir.join(DATABASE);
        if !path.exists() {
            // SQLite gives its journal the database's mode.
            write_private(&path, b"").or_fail(ErrorCode::Io, FileAction::Make { path: &path })?;
        }
        let events = Database::open(&path, "FULL", check)?;
        let items = Database::open(&path, "NORMAL", IntegrityCheck::Skip)?;
        Ok(Self {
            events,
            items,
            dir: dir.to_owned(),
            is_unchecked: AtomicBool::new(false),
            reader: None,
            coordination: Coordination::default(),
        })
    }

    /// Moves a store that nothing has open into a new folder of `dir`, which it returns.
    pub fn set_aside(dir: &Path, now: Time) -> Result<PathBuf> {
        let aside = damaged_folder(dir, now);
        let moved = std::fs::create_dir(&aside).and_then(|()| {
            let parts = [SESSIONS, "sereno.db-shm", JOURNAL, DATABASE];
            let mut present = parts.iter().filter(|part| dir.join(part).exists());
            present.try_for_each(|part| std::fs::rename(dir.join(part), aside.join(part)))
        });
        moved.or_fail(ErrorCode::Io, Doing::SetStoreAside).map(|()| aside)
    }

    /// The event is on disk when this returns.
    pub fn append<F: Serialize>(&self, project: ProjectId, at: Time, event: &F) -> Result<()> {
        self.append_through(&self.events, project, at, event)
    }

    /// The event survives a crash at once, and a power cut once a later `append` has returned. Both connections write
    /// to one journal, so a power cut loses only the end of the log.
    pub fn append_without_waiting<F: Serialize>(&self, project: ProjectId, at: Time, event: &F) -> Result<()> {
        self.append_through(&self.items, project, at, event)
    }

    fn append_through<F: Serialize>(&self, database: &Database, project: ProjectId, at: Time, event: &F) -> Result<()> {
        let event = serde_json::to_string(event).or_fail(ErrorCode::Store, Doing::WriteLog)?;
        database.insert(Doing::WriteLog, APPEND, (project.0, at.0, event)).map(|id| self.coordination.note_appended(id))
    }

    /// Calls `each` with the project's events in the order in which they were appended. `each` may use the store.
    pub fn replay<F: DeserializeOwned>(&self, project: ProjectId, mut each: impl FnMut(Time, F)) -> Result<()> {
        self.replay_after(project, EventId::default(), |_, at, event| {
            each(at, event);
            ControlFlow::Continue(())
        })
    }

    /// Like `replay`, from the event that follows `after` until `each` breaks.
    pub fn replay_after<F: DeserializeOwned>(
        &self,
        project: ProjectId,
        after: EventId,
        mut each: impl FnMut(EventId, Time, F) -> ControlFlow<()>,
    ) -> Result<()> {
        self.entries(project, after, |id, at, event| {
            let event = serde_json::from_slice(event).or_fail(ErrorCode::Damaged, Doing::ReadEntry { id })?;
            Ok(each(EventId(id), at, event))
        })
    }

    /// Like `replay`, but skips the events that cannot be read.
    pub fn replay_readable<F: DeserializeOwned>(&self, id: ProjectId, mut each: impl FnMut(Time, F)) -> Result<()> {
        self.entries(id, EventId::default(), |_, at, event| {
            serde_json::from_slice(event).into_iter().for_each(|event| each(at, event));
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Copies one project's log, an entry a line, into a new folder beside the database, and returns the file.
    pub fn copy_log_aside(&self, project: ProjectId, now: Time) -> Result<PathBuf> {
        let mut lines = Vec::new();
        self.entries(project, EventId::default(), |_, at, event| {
            lines.extend([format!("{} ", at.0).as_bytes(), event, b"\n"].concat());
            Ok(ControlFlow::Continue(()))
        })?;
        let folder = damaged_folder(&self.dir, now);
        let file = folder.join(format!("project-{project}.log"));
        let written = std::fs::create_dir_all(folder).and_then(|()| write_private(&file, &lines));
        written.or_fail(ErrorCode::Io, FileAction::Write { path: &file }).map(|()| file)
    }

    fn entries(
        &self,
        project: ProjectId,
        EventId(mut last): EventId,
        mut each: impl FnMut(i64, Time, &[u8]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        // Read as bytes, so that invalid UTF-8 fails only its own entry and not the whole query.
        let select =
            "SELECT id, at, CAST(event AS BLOB) FROM events WHERE project = ?1 AND id > ?2 ORDER BY id LIMIT ?3";
        loop {
            let event = |row: &Row<'_>| Ok((row.get(0)?, Time(row.get(1)?), row.get::<_, Vec<u8>>(2)?));
            let batch = self.events.rows(Doing::ReadLog, select, (project.0, last, EVENTS_PER_BATCH), event)?;
            if batch.is_empty() {
                return Ok(());
            }
            for (id, at, event) in batch {
                last = id;
                if each(id, at, &event)?.is_break() {
                    return Ok(());
                }
            }
        }
    }

    /// The reply that the command with this idempotency key got.
    pub fn reply(&self, key: &str) -> Result<Option<Reply>> {
        let select = "SELECT reply FROM replies WHERE key = ?1";
        let reply = self.events.rows(Doing::ReadReply, select, [key], |row| row.get::<_, String>(0))?.pop();
        reply.map(|reply| serde_json::from_str(&reply)).transpose().or_fail(ErrorCode::Store, Doing::ReadReply)
    }

    /// Stores a key's first reply, and deletes those more than a day older than `at`. A full disk is ignored, since the
    /// command has already run and the user must still be able to inspect and stop a run.
    pub fn remember(&self, key: &str, reply: &Reply, at: Time) -> Result<()> {
        let reply = serde_json::to_string(reply).or_fail(ErrorCode::Store, Doing::WriteReply)?;
        let write = |database: &mut Connection| {
            let transaction = database.transaction()?;
            transaction.execute("DELETE FROM replies WHERE at < ?1", [at.0.saturating_sub(REPLY_LIFE_MS)])?;
            transaction.execute("INSERT OR IGNORE INTO replies VALUES (?1, ?2, ?3)", (key, at.0, reply))?;
            transaction.commit()
        };
        self.events.query(Doing::WriteReply, |database| match write(database) {
            Err(error) if error.sqlite_error_code() == Some(rusqlite::ErrorCode::DiskFull) => Ok(()),
            written => written,
        })
    }
}

fn damaged_folder(dir: &Path, now: Time) -> PathBuf {
    dir.join(format!("damaged-{}", now.0))
}
