use std::{fs, thread};

use sereno_protocol::{ErrorCode, ProjectId, Reply, Time};
use sereno_store::Store;
use tempfile::tempdir;

fn events(store: &Store, project: ProjectId) -> Vec<(i64, u32)> {
    let mut events = Vec::new();
    store.replay(project, |at, event| events.push((at.0, event))).unwrap();
    events
}

#[test]
fn events_come_back_by_project_in_the_order_written_whatever_the_clock_said() {
    let dir = tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let (one, other) = (
        store.add_project(None, "/a'; DROP TABLE events; --", None).unwrap(),
        store.add_project(None, "/ñ", None).unwrap(),
    );
    let written: Vec<_> = (0..520_u32).map(|n| (-i64::from(n), n)).collect();
    for (at, event) in &written {
        store.append(one, Time(*at), event).unwrap();
    }
    store.append(other, Time(1), &7).unwrap();
    drop(store);

    let store = Store::open(dir.path()).unwrap();
    let projects: Vec<_> = store.projects().unwrap().into_iter().map(|project| (project.id, project.root)).collect();
    assert_eq!(projects, [(one, "/a'; DROP TABLE events; --".into()), (other, "/ñ".into())]);
    assert_eq!((events(&store, one), events(&store, other)), (written, vec![(1, 7)]));
}

#[test]
fn eight_writers_lose_nothing() {
    let dir = tempdir().unwrap();
    let stores = [Store::open(dir.path()).unwrap(), Store::open(dir.path()).unwrap()];
    let project = stores[0].add_project(None, "/a", None).unwrap();
    thread::scope(|scope| {
        for writer in 0..8_u32 {
            let store = &stores[writer as usize % 2];
            scope.spawn(move || (0..10).for_each(|n| store.append(project, Time(0), &(writer * 10 + n)).unwrap()));
        }
    });
    let mut seen: Vec<_> = events(&stores[0], project).into_iter().map(|(_, event)| event).collect();
    seen.sort_unstable();
    assert_eq!(seen, Vec::from_iter(0..80));
}

#[test]
fn an_unreadable_event_is_named_and_other_projects_still_load() {
    let dir = tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let (broken, sound) = (store.add_project(None, "/a", None).unwrap(), store.add_project(None, "/b", None).unwrap());
    store.append(sound, Time(0), &1).unwrap();
    store.append(broken, Time(0), &"not a number").unwrap();
    assert!(store.replay(broken, |_, _: u32| {}).unwrap_err().message.english().contains("entry 2"));
    assert_eq!(events(&store, sound), [(0, 1)]);
}

#[test]
fn a_key_keeps_its_first_reply_for_a_day() {
    const DAY: i64 = 86_400_000;
    let dir = tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let first = Reply::Text("first".into());
    store.remember("key", &first, Time(0)).unwrap();
    store.remember("key", &Reply::Done, Time(DAY)).unwrap();
    assert_eq!(store.reply("key").unwrap(), Some(first));
    store.remember("other", &Reply::Done, Time(DAY + 1)).unwrap();
    assert_eq!((store.reply("key").unwrap(), store.reply("other").unwrap()), (None, Some(Reply::Done)));
}

#[test]
fn a_newer_or_damaged_database_is_refused_untouched() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("sereno.db");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    for (bytes, code) in [(fs::read(&path).unwrap(), ErrorCode::Version), (vec![b'x'; 5000], ErrorCode::Damaged)] {
        fs::write(&path, &bytes).unwrap();
        let failure = Store::open(dir.path()).err().unwrap();
        assert_eq!(failure.code, code);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}
