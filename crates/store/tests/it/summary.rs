use std::fs;
use std::path::Path;

use sereno_protocol::{ErrorCode, ProjectId, Time};
use sereno_store::{Reader, Store};
use tempfile::tempdir;

fn reader(dir: &Path) -> Reader {
    Reader::at(&dir.join("program"))
}

#[test]
fn a_summary_counts_only_while_it_tells_the_whole_log_to_the_same_program() {
    type Event = fn(&Store, &Path);
    let nothing: Event = |_, _| {};
    let append: Event = |store, _| store.append(ProjectId(1), Time(0), &2).unwrap();
    let append_lazily: Event = |store, _| store.append_without_waiting(ProjectId(1), Time(0), &2).unwrap();
    let fail: Event = |store, _| _ = store.append(ProjectId(9), Time(0), &2).unwrap_err();
    let upgrade: Event = |_, dir| fs::write(dir.join("program"), "a later build").unwrap();
    let cut_short: Event = |_, dir| fs::write(dir.join("summary.json"), "{\"seal").unwrap();
    let cases = [
        ("nothing", nothing, nothing, Some(7)),
        ("an event meanwhile", append, nothing, None),
        ("one that does not wait for the disk", append_lazily, nothing, None),
        ("an event that was not stored", fail, nothing, None),
        ("an event afterwards", nothing, append, None),
        ("an upgrade while it ran", upgrade, nothing, None),
        ("a summary cut short", nothing, cut_short, None),
    ];
    for (what, meanwhile, afterwards, expected) in cases {
        let dir = tempdir().unwrap();
        let dir = dir.path();
        fs::write(dir.join("program"), "a build").unwrap();
        let store = Store::open(dir).unwrap();
        store.append(store.add_project(None, "/a", None).unwrap(), Time(0), &1).unwrap();
        let summarize = || {
            meanwhile(&store, dir);
            7
        };
        store.save_summary(reader(dir), summarize).unwrap();
        afterwards(&store, dir);
        let resumed = Store::resume::<u32>(dir, reader(dir)).unwrap();
        assert_eq!(resumed.map(|(_, summary)| summary), expected, "{what}");
    }
}

#[test]
fn damage_that_leaves_the_size_and_the_time_alone_is_not_hidden_by_the_summary() {
    let dir = tempdir().unwrap();
    let (dir, file) = (dir.path(), dir.path().join("sereno.db"));
    fs::write(dir.join("program"), "a build").unwrap();
    let store = Store::open(dir).unwrap();
    store.add_project(None, "/a", None).unwrap();
    store.save_summary(reader(dir), || 7).unwrap();
    drop(store);
    let (mut bytes, written) = (fs::read(&file).unwrap(), file.metadata().unwrap().modified().unwrap());
    bytes[4096..].fill(0xa5);
    fs::write(&file, bytes).unwrap();
    fs::File::open(&file).unwrap().set_modified(written).unwrap();
    assert!(Store::resume::<u32>(dir, reader(dir)).unwrap().is_none());
    assert_eq!(Store::open(dir).err().unwrap().code, ErrorCode::Damaged);
}
