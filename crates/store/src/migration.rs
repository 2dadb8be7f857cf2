//! Rewrites a store of format 1 in place, with `sereno_events::migration`. A kill at any moment loses nothing: each file
//! is replaced whole and may be migrated twice, and the log changes in one transaction.

use std::fs::{self, File};
use std::io;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;

use rusqlite::Transaction;
use serde_json::Value;
use sereno_events::{BACKUP_FILE, migration};
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::files::{SUMMARY, write_private};
use crate::messages::Doing;

const EVENTS_PER_BATCH: usize = 4096;

/// An entry that is not JSON stays as it is, and fails when its own project is loaded.
pub(crate) fn migrate_log(transaction: &Transaction) -> rusqlite::Result<()> {
    let mut select = transaction.prepare("SELECT id, CAST(event AS BLOB) FROM events WHERE id > ?1 ORDER BY id")?;
    let mut update = transaction.prepare("UPDATE events SET event = ?2 WHERE id = ?1")?;
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let mut last = 0;
    loop {
        let rows = select.query_map([last], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let batch: Vec<(i64, Vec<u8>)> = rows.take(EVENTS_PER_BATCH).collect::<Result<_, _>>()?;
        let Some((id, _)) = batch.last() else { return Ok(()) };
        last = *id;
        thread::scope(|scope| {
            let parts = batch.chunks(batch.len().div_ceil(threads));
            let workers: Vec<_> = parts.map(|part| scope.spawn(|| migrate_entries(part))).collect();
            let mut migrated = workers.into_iter().flat_map(|worker| worker.join().expect("no value makes it panic"));
            migrated.try_for_each(|entry| update.execute(entry).map(drop))
        })?;
    }
}

fn migrate_entries(entries: &[(i64, Vec<u8>)]) -> Vec<(i64, String)> {
    let migrate = |event| migration::frequent_event(event).or_else(|| migrate_json(event, migration::log_event));
    entries.iter().filter_map(|(id, event)| Some((*id, migrate(event)?))).collect()
}

/// Each project's backup and vault. The summary is only a cache, so it is deleted.
pub(crate) fn migrate_files(dir: &Path) -> Result<()> {
    _ = fs::remove_file(dir.join(SUMMARY));
    let scratch = dir.join("migration.tmp");
    let migrate = |path: &Path, step| replace(path, &scratch, step).or_fail(ErrorCode::Io, Doing::Migrate { path });
    for project in list(&dir.join("projects")) {
        migrate(&project.join(BACKUP_FILE), migration::backup)?;
        list(&project.join("vault")).try_for_each(|file| migrate(&file, migration::vault_file))?;
    }
    Ok(())
}

/// Leaves alone a file that is not JSON, such as a screenshot. Keeps the time of writing, by which the vault is pruned.
fn replace(path: &Path, scratch: &Path, step: fn(&mut Value)) -> io::Result<()> {
    let old = if path.is_file() { fs::read(path)? } else { return Ok(()) };
    let Some(new) = migrate_json(&old, step).filter(|new| new.as_bytes() != old) else { return Ok(()) };
    write_private(scratch, new.as_bytes())?;
    let file = File::options().write(true).open(scratch)?;
    file.set_modified(path.metadata()?.modified()?)?;
    file.sync_all()?;
    fs::rename(scratch, path)?;
    // The rename must reach the disk before the database's commit does. Windows cannot open a folder for this.
    path.parent().and_then(|folder| File::open(folder).ok()).map_or(Ok(()), |folder| folder.sync_all())
}

fn migrate_json(json: &[u8], step: fn(&mut Value)) -> Option<String> {
    let mut value = serde_json::from_slice(json).ok()?;
    step(&mut value);
    serde_json::to_string(&value).ok()
}

fn list(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
