//! A session's prompt, activity and terminal output.

use std::path::PathBuf;
use std::time::SystemTime;

use parking_lot::Mutex;
use sereno_protocol::{
    Activity, ErrorCode, FileAction, Item, ItemPage, OrFail, OutputPage, ProjectId, Result, SessionId,
};

use crate::Store;
use crate::database::Database;
use crate::messages::{Doing, OutputNote, StoreError};
use crate::output::{self, Output};
use crate::redaction::Secrets;
use crate::store::SESSIONS;

const ITEMS_A_PAGE: u32 = 200;

/// Records one session, with its secrets redacted before anything is stored.
pub struct Transcript {
    id: SessionId,
    items: Database,
    secrets: Secrets,
    output: Mutex<Output>,
}

impl Store {
    pub fn begin_session(&self, project: ProjectId, prompt: &str, secrets: &[String]) -> Result<Transcript> {
        let secrets = Secrets::new(secrets);
        let insert = "INSERT INTO sessions (project, prompt) VALUES (?1, ?2)";
        let id = SessionId(self.items.insert(Doing::AddSession, insert, (project.0, secrets.redact(prompt)))?);
        let path = &self.output_path(id);
        let output = Output::create(path).or_fail(ErrorCode::Io, FileAction::Make { path })?;
        Ok(Transcript { id, items: self.items.clone(), secrets, output: Mutex::new(output) })
    }

    pub fn prompt(&self, session: SessionId) -> Result<String> {
        let select = "SELECT prompt FROM sessions WHERE id = ?1";
        let prompt = self.items.rows(Doing::ReadPrompt, select, [session.0], |row| row.get(0))?.pop();
        Ok(prompt.ok_or(StoreError::UnknownSession { session })?)
    }

    pub fn items(&self, session: SessionId, from: u32) -> Result<ItemPage> {
        let select = "SELECT item FROM items WHERE session = ?1 AND position >= ?2 ORDER BY position LIMIT ?3";
        let stored: Vec<String> =
            self.items.rows(Doing::ReadActivity, select, (session.0, from, ITEMS_A_PAGE), |row| row.get(0))?;
        let items: Result<_, _> = stored.iter().map(|item| serde_json::from_str(item)).collect();
        Ok(ItemPage { items: items.or_fail(ErrorCode::Store, Doing::ReadActivity)?, next: from + stored.len() as u32 })
    }

    /// Up to 256 KiB from the byte `from`, ending on a whole character. The session may still be writing.
    pub fn output(&self, session: SessionId, from: u32) -> Result<OutputPage> {
        match output::page(&self.output_path(session), from) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => self.prompt(session).map(|_| {
                let pruned = format!("{}\r\n", OutputNote::OutputPruned.message());
                OutputPage { next: pruned.len() as u32, text: if from == 0 { pruned } else { String::new() } }
            }),
            page => page.or_fail(ErrorCode::Io, Doing::ReadOutput),
        }
    }

    /// Deletes the prompt, the activity and the output of each session that last wrote before `before`.
    pub fn prune(&self, before: SystemTime) -> Result<()> {
        for entry in std::fs::read_dir(self.dir.join(SESSIONS)).or_fail(ErrorCode::Io, Doing::Prune)?.flatten() {
            let is_old = entry.metadata().and_then(|file| file.modified()).is_ok_and(|written| written < before);
            let id = entry.path().file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok());
            id.filter(|_| is_old).map_or(Ok(()), |id| self.prune_session(SessionId(id)))?;
        }
        Ok(())
    }

    /// Like `prune`, for every session of a project.
    pub fn prune_project(&self, project: ProjectId) -> Result<()> {
        let select = "SELECT id FROM sessions WHERE project = ?1";
        let sessions = self.items.rows(Doing::Prune, select, [project.0], |row| row.get(0).map(SessionId))?;
        sessions.into_iter().try_for_each(|id| self.prune_session(id))
    }

    fn prune_session(&self, session: SessionId) -> Result<()> {
        for forget in ["DELETE FROM items WHERE session = ?1", "UPDATE sessions SET prompt = '' WHERE id = ?1"] {
            self.items.execute(Doing::Prune, forget, [session.0])?;
        }
        match std::fs::remove_file(self.output_path(session)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            removed => removed.or_fail(ErrorCode::Io, Doing::Prune),
        }
    }

    fn output_path(&self, session: SessionId) -> PathBuf {
        self.dir.join(SESSIONS).join(format!("{session}.log"))
    }
}

impl Transcript {
    pub fn id(&self) -> SessionId {
        self.id
    }

    pub fn item(&self, item: &Item) -> Result<()> {
        let mut item = item.clone();
        let redact = |text: &str| self.secrets.redact(text);
        match &mut item.activity {
            Activity::Said { text } => *text = redact(text),
            Activity::Note { text } | Activity::Returned { summary: text, .. } => *text = text.map_text(&redact),
            Activity::Called { tool, subject } => (*tool, *subject) = (redact(tool), redact(subject)),
        }
        let item = serde_json::to_string(&item).or_fail(ErrorCode::Store, Doing::WriteActivity)?;
        let insert = "INSERT INTO items SELECT ?1, coalesce(max(position) + 1, 0), ?2 FROM items WHERE session = ?1";
        self.items.execute(Doing::WriteActivity, insert, (self.id.0, item))
    }

    /// Adds terminal output. Only bytes that could be the start of a secret wait for the next call.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.output.lock().write(bytes, &self.secrets).or_fail(ErrorCode::Io, Doing::WriteOutput)
    }

    /// Writes what was held back and, if the output exceeded its cap, how much was left out and its tail.
    pub fn finish(&self) -> Result<()> {
        self.output.lock().finish(&self.secrets).or_fail(ErrorCode::Io, Doing::WriteOutput)
    }
}
