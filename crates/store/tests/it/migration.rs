use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::UNIX_EPOCH;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use sereno_events::LogEvent;
use sereno_protocol::{ProjectId, SessionId};
use sereno_store::{FORMAT, Store};
use tempfile::{TempDir, tempdir};

const UNCHANGED: [&str; 4] = ["id, root FROM projects", "* FROM replies", "* FROM sessions", "* FROM items"];

/// The data folder that release 0.1.0 left.
fn format_1() -> TempDir {
    let dir = tempdir().unwrap();
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/recovery/releases/0.1.0.tar.gz");
    let mut tar = Command::new("tar");
    tar.args(["-xmz", "--no-same-owner", "--strip-components=2", "-f", archive, "./data"]).current_dir(dir.path());
    assert!(tar.status().unwrap().success());
    dir
}

fn rows(dir: &Path, tables: &[&str]) -> Vec<Vec<Value>> {
    let database = Connection::open(dir.join("sereno.db")).unwrap();
    let mut rows = Vec::new();
    for from in tables {
        let mut select = database.prepare(&format!("SELECT {from}")).unwrap();
        let columns = select.column_count();
        rows.extend(select.query_map((), |row| (0..columns).map(|at| row.get(at)).collect()).unwrap().flatten());
    }
    rows
}

#[test]
fn a_store_of_format_1_keeps_every_row_and_each_event_and_item_can_be_read() {
    let dir = format_1();
    let kept = |log| rows(dir.path(), &[&UNCHANGED[..], &[log]].concat());
    let before = kept("id, project, at FROM facts");
    let store = Store::open(dir.path()).unwrap();
    assert!(before.len() > 100 && kept("id, project, at FROM events") == before);
    assert!(rows(dir.path(), &["* FROM pragma_foreign_key_check"]).is_empty());
    store.replay(ProjectId(1), |_, _: LogEvent| {}).unwrap();
    let items = (1..=before.len() as u32).map(|id| store.items(SessionId(id), 0).unwrap().items.len());
    assert_eq!(items.sum::<usize>(), rows(dir.path(), &["* FROM items"]).len());
}

#[test]
fn a_file_of_the_vault_keeps_its_name_and_the_time_by_which_it_is_pruned() {
    let dir = format_1();
    let file = dir.path().join("projects/1/vault/0123");
    fs::write(&file, r#"{"test.py":[104,105]}"#).unwrap();
    File::options().write(true).open(&file).unwrap().set_modified(UNIX_EPOCH).unwrap();
    Store::open(dir.path()).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), r#"{"test.py":"aGk="}"#);
    assert_eq!(file.metadata().unwrap().modified().unwrap(), UNIX_EPOCH);
}

/// A kill leaves some first part of the journal, so each such part stands for a kill at that moment.
#[test]
fn a_kill_at_any_moment_of_the_migration_loses_nothing() {
    let dir = format_1();
    let database = fs::read(dir.path().join("sereno.db")).unwrap();
    let store = Store::open(dir.path()).unwrap();
    let journal = fs::read(dir.path().join("sereno.db-wal")).unwrap();
    drop(store);
    let all = |dir: &Path| rows(dir, &[&UNCHANGED[..], &["* FROM events"]].concat());
    let migrated = all(dir.path());

    let mut formats = Vec::new();
    for written in (0..journal.len()).step_by(journal.len() / 25).chain([journal.len()]) {
        let killed = tempdir().unwrap();
        fs::write(killed.path().join("sereno.db"), &database).unwrap();
        fs::write(killed.path().join("sereno.db-wal"), &journal[..written]).unwrap();
        let left = Connection::open(killed.path().join("sereno.db")).unwrap();
        left.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        formats.push(left.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap());
        drop((left, Store::open(killed.path()).unwrap()));
        assert!(all(killed.path()) == migrated, "after {written} bytes");
    }
    formats.dedup();
    assert_eq!(formats, [1, FORMAT]);
}
