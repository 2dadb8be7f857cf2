use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use rusqlite::Connection;
use sereno_protocol::{ErrorCode, ProjectId, Time};
use sereno_store::{EventId, Reader, Store};
use tempfile::tempdir;

const PROJECT: ProjectId = ProjectId(1);

fn reader(dir: &Path) -> Reader {
    Reader::at(&dir.join("program"))
}

fn events_after(store: &Store, after: EventId) -> Vec<(EventId, String)> {
    let mut events = Vec::new();
    let keep = |id, _, event| {
        events.push((id, event));
        ControlFlow::Continue(())
    };
    store.replay_after(PROJECT, after, keep).unwrap();
    events
}

/// Leaves a closed store of 3 MB with no summary, and a checkpoint of 7 before its last event.
fn crash(dir: &Path) {
    fs::write(dir.join("program"), "a build").unwrap();
    let store = Store::open(dir).unwrap().read_by(reader(dir));
    store.add_project(None, "/a", None).unwrap();
    store.append(PROJECT, Time(1), &"x".repeat(3 << 20)).unwrap();
    store.append_without_waiting(PROJECT, Time(2), &"second").unwrap();
    store.save_checkpoint(PROJECT, "state", events_after(&store, EventId::default())[1].0, &7).unwrap();
    store.append(PROJECT, Time(3), &"third").unwrap();
}

fn restart(dir: &Path) -> Option<Store> {
    let store = Store::open_unchecked(dir).unwrap()?.read_by(reader(dir));
    store.note_started().unwrap();
    Some(store)
}

fn execute(dir: &Path, sql: &str) {
    Connection::open(dir.join("sereno.db")).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn after_a_crash_only_the_events_after_the_checkpoint_are_left_to_read() {
    let dir = tempdir().unwrap();
    crash(dir.path());
    let store = restart(dir.path()).unwrap();
    let (last, state) = store.checkpoint::<u32>(PROJECT, "state").unwrap();
    let rest: Vec<_> = events_after(&store, last).into_iter().map(|(_, event)| event).collect();
    assert_eq!((state, rest), (7, vec!["third".to_owned()]));
}

#[test]
fn a_checkpoint_counts_only_for_its_own_program_and_log() {
    type Change = fn(&Path);
    let changes: [(&str, Change); 5] = [
        ("an upgrade", |dir| fs::write(dir.join("program"), "a later build").unwrap()),
        ("the log's end is lost", |dir| execute(dir, "DELETE FROM events WHERE id > 1")),
        ("another event has its id", |dir| execute(dir, "UPDATE events SET at = 9 WHERE id = 2")),
        ("it is cut short", |dir| fs::write(dir.join("checkpoints/1/state"), "{\"rea").unwrap()),
        ("a start that checks everything", |dir| drop(Store::open(dir).unwrap())),
    ];
    for (what, change) in changes {
        let dir = tempdir().unwrap();
        crash(dir.path());
        change(dir.path());
        assert_eq!(restart(dir.path()).unwrap().checkpoint::<u32>(PROJECT, "state"), None, "{what}");
    }
}

#[test]
fn replacing_a_log_deletes_its_checkpoints() {
    let dir = tempdir().unwrap();
    crash(dir.path());
    let store = restart(dir.path()).unwrap();
    store.replace_log::<u32>(&store.projects().unwrap()[0], Time(4), &[]).unwrap();
    assert!(!dir.path().join("checkpoints/1").exists());
}

#[test]
fn damage_before_the_checkpoint_is_found_late_and_the_next_start_checks_first() {
    type Damage = fn(&Path);
    let garble_pages: Damage = |dir| {
        let mut bytes = fs::read(dir.join("sereno.db")).unwrap();
        bytes[1 << 20..2 << 20].fill(0xa5);
        fs::write(dir.join("sereno.db"), bytes).unwrap();
    };
    for damage in [garble_pages, |dir| execute(dir, "UPDATE events SET event = '{\"fa' WHERE id = 1")] {
        let dir = tempdir().unwrap();
        crash(dir.path());
        damage(dir.path());
        let store = restart(dir.path()).unwrap();
        assert_eq!(store.check_late::<String>().unwrap_err().code, ErrorCode::Damaged);
        store.save_summary(reader(dir.path()), || 7).unwrap();
        drop(store);
        assert!(Store::resume::<u32>(dir.path(), reader(dir.path())).unwrap().is_none());
        assert!(restart(dir.path()).is_none());
    }
}

#[test]
fn a_summary_is_left_only_once_the_late_check_has_passed() {
    let dir = tempdir().unwrap();
    let dir = dir.path();
    crash(dir);
    restart(dir).unwrap().save_summary(reader(dir), || 7).unwrap();
    assert!(Store::resume::<u32>(dir, reader(dir)).unwrap().is_none());
    let store = restart(dir).unwrap();
    store.check_late::<String>().unwrap();
    store.save_summary(reader(dir), || 7).unwrap();
    assert!(Store::resume::<u32>(dir, reader(dir)).unwrap().is_some());
}

#[test]
fn after_a_start_that_failed_the_next_checks_first() {
    let dir = tempdir().unwrap();
    crash(dir.path());
    assert!(Store::open_unchecked(dir.path()).unwrap().is_some());
    assert!(Store::open_unchecked(dir.path()).unwrap().is_none());
}

#[test]
fn every_thousandth_event_makes_checkpoints_due_for_the_projects_that_changed() {
    let dir = tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let [busy, _, rare] = ["/a", "/b", "/c"].map(|root| store.add_project(None, root, None).unwrap());
    store.append(rare, Time(0), &0).unwrap();
    (1..1000).for_each(|n| store.append_without_waiting(busy, Time(0), &n).unwrap());
    let mut due = Vec::new();
    store.when_checkpoints_are_due(|project| due.push(project.id)).unwrap();
    assert_eq!(due, [busy, rare]);
}
