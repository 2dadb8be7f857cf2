use std::fs;
use std::path::Path;
use std::process::Command;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use sereno_store::{FORMAT, Store};
use tempfile::{TempDir, tempdir};

/// The data folder that release 0.1.0 left.
fn format_1() -> TempDir {
    let dir = tempdir().unwrap();
    let archive = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/recovery/releases/0.1.0.tar.gz");
    let mut tar = Command::new("tar");
    tar.args(["-xmz", "--no-same-owner", "--strip-components=2", "-f", archive, "./data"]).current_dir(dir.path());
    assert!(tar.status().unwrap().success());
    dir
}

fn format_and_rows(dir: &Path) -> (usize, Vec<Vec<Value>>) {
    let database = Connection::open(dir.join("sereno.db")).unwrap();
    let format: u32 = database.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
    let mut rows = Vec::new();
    for from in ["id, root FROM projects", "* FROM facts", "* FROM replies", "* FROM sessions", "* FROM items"] {
        let mut select = database.prepare(&format!("SELECT {from}")).unwrap();
        let columns = select.column_count();
        rows.extend(select.query_map((), |row| (0..columns).map(|at| row.get(at)).collect()).unwrap().flatten());
    }
    (format as usize, rows)
}

#[test]
fn a_store_of_format_1_migrates_whole() {
    let dir = format_1();
    let (format, rows) = format_and_rows(dir.path());
    assert!(format == 1 && rows.len() > 100);
    drop(Store::open(dir.path()).unwrap());
    assert_eq!(format_and_rows(dir.path()), (FORMAT, rows));
    let database = Connection::open(dir.path().join("sereno.db")).unwrap();
    assert!(!database.prepare("PRAGMA foreign_key_check").unwrap().exists(()).unwrap());
}

/// A kill leaves some first part of the journal, so each such part stands for a kill at that moment.
#[test]
fn a_kill_at_any_moment_of_the_migration_loses_nothing() {
    let dir = format_1();
    let (_, rows) = format_and_rows(dir.path());
    let database = fs::read(dir.path().join("sereno.db")).unwrap();
    let store = Store::open(dir.path()).unwrap();
    let journal = fs::read(dir.path().join("sereno.db-wal")).unwrap();
    drop(store);

    let mut formats = Vec::new();
    for written in (0..journal.len()).step_by(2000).chain([journal.len()]) {
        let killed = tempdir().unwrap();
        fs::write(killed.path().join("sereno.db"), &database).unwrap();
        fs::write(killed.path().join("sereno.db-wal"), &journal[..written]).unwrap();
        let left = Connection::open(killed.path().join("sereno.db")).unwrap();
        left.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
        formats.push(left.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap() as usize);
        drop((left, Store::open(killed.path()).unwrap()));
        assert_eq!(format_and_rows(killed.path()), (FORMAT, rows.clone()), "after {written} bytes");
    }
    formats.dedup();
    assert_eq!(formats, [1, FORMAT]);
}
