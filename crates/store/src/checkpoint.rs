//! A project's state as of one of its events, so that a start after a crash folds only the events that follow.
//!
//! A checkpoint is only a cache. It counts for the program that wrote it, and while the log still has that event.

use std::fs;
use std::io;
use std::path::PathBuf;

use rusqlite::Row;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, FileAction, OrFail, ProjectId, Result};

use crate::files::{CHECKPOINTS, make_private_folder, remove_folder, write_private};
use crate::messages::Doing;
use crate::{EventId, ProjectRecord, Reader, Store};

#[derive(Serialize, Deserialize)]
struct Checkpoint<S> {
    reader: Reader,
    last: EventId,
    /// Ids are used again after a log has lost its end or been replaced.
    time_and_size: (i64, i64),
    state: S,
}

impl Store {
    /// From now on it keeps the checkpoints of this program, and gives no others.
    pub fn read_by(mut self, reader: Reader) -> Self {
        self.reader = Some(reader).filter(Reader::is_known);
        self
    }

    /// The state that was saved under `name`, with the last event that it includes.
    pub fn checkpoint<S: DeserializeOwned>(&self, project: ProjectId, name: &str) -> Option<(EventId, S)> {
        let bytes = fs::read(self.checkpoints_of(project).join(name)).ok()?;
        let saved: Checkpoint<S> = serde_json::from_slice(&bytes).ok()?;
        let is_valid = Some(saved.reader) == self.reader
            && self.time_and_size(project, saved.last).ok()? == Some(saved.time_and_size);
        is_valid.then_some((saved.last, saved.state))
    }

    /// It does not wait for the disk. A file that a power cut leaves unfinished is not read.
    pub fn save_checkpoint<S: Serialize>(
        &self,
        project: ProjectId,
        name: &str,
        last: EventId,
        state: &S,
    ) -> Result<()> {
        let Some((reader, time_and_size)) = self.reader.zip(self.time_and_size(project, last)?) else { return Ok(()) };
        let folder = self.checkpoints_of(project);
        let (scratch, path) = (folder.join("new"), &folder.join(name));
        let write = || -> io::Result<()> {
            let bytes = serde_json::to_vec(&Checkpoint { reader, last, time_and_size, state })?;
            let _only_writer = self.coordination.lock_scratch_file();
            make_private_folder(&folder)?;
            write_private(&scratch, &bytes)?;
            fs::rename(&scratch, path)
        };
        write().or_fail(ErrorCode::Io, FileAction::Write { path })
    }

    /// Waits until enough events have been appended, and calls `save` for each project that has some of them. No log
    /// is replaced meanwhile.
    pub fn when_checkpoints_are_due(&self, save: impl FnMut(&ProjectRecord)) -> Result<()> {
        let after = self.coordination.wait_until_due();
        let _no_replacement = self.coordination.lock_logs();
        let select = "SELECT DISTINCT project FROM events NOT INDEXED WHERE id > ?1";
        let changed = self.events.rows(Doing::ReadLog, select, [after], |row| row.get(0).map(ProjectId))?;
        self.projects()?.iter().filter(|project| changed.contains(&project.id)).for_each(save);
        Ok(())
    }

    fn time_and_size(&self, project: ProjectId, event: EventId) -> Result<Option<(i64, i64)>> {
        let select = "SELECT at, octet_length(event) FROM events WHERE id = ?1 AND project = ?2";
        let read = |row: &Row<'_>| Ok((row.get(0)?, row.get(1)?));
        Ok(self.events.rows(Doing::ReadLog, select, (event.0, project.0), read)?.pop())
    }

    pub(crate) fn remove_checkpoints(&self, project: ProjectId) -> Result<()> {
        remove_folder(&self.checkpoints_of(project))
    }

    fn checkpoints_of(&self, project: ProjectId) -> PathBuf {
        self.dir.join(CHECKPOINTS).join(project.to_string())
    }
}
