use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sereno_protocol::{Activity, ErrorCode, Item, SessionId, Time};
use sereno_store::{Store, Transcript, redact};
use tempfile::{TempDir, tempdir};

const KEY: &str = "sk-\"canary\"";

fn session() -> (TempDir, Store, Transcript) {
    let dir = tempdir().unwrap();
    let store = Store::open(dir.path()).unwrap();
    let prompt = format!("Use {KEY}.");
    let transcript = store
        .begin_session(store.add_project(None, "/a", None).unwrap(), &prompt, &[KEY.into(), String::new()])
        .unwrap();
    (dir, store, transcript)
}

fn output(store: &Store, transcript: &Transcript) -> String {
    let (mut all, mut from) = (String::new(), 0);
    loop {
        let page = store.output(transcript.id(), from).unwrap();
        assert!(page.text.len() <= 256 << 10);
        if page.text.is_empty() {
            return all;
        }
        all += &page.text;
        from = page.next;
    }
}

#[test]
fn a_secret_reaches_no_file() {
    let (dir, store, transcript) = session();
    let call = |subject| Item { at: Time(1), activity: Activity::Called { tool: "run".into(), subject } };
    transcript.item(&call(format!("echo {KEY}"))).unwrap();
    KEY.bytes().for_each(|byte| transcript.write(&[byte]).unwrap());
    transcript.finish().unwrap();

    assert_eq!(store.prompt(transcript.id()).unwrap(), "Use [redacted].");
    assert_eq!(store.items(transcript.id(), 0).unwrap().items, [call("echo [redacted]".into())]);
    assert_eq!(output(&store, &transcript), "[redacted]");
    for file in ["sereno.db", "sereno.db-wal", "sessions/1.log"] {
        assert!(!String::from_utf8_lossy(&fs::read(dir.path().join(file)).unwrap()).contains("canary"), "{file}");
    }
}

#[test]
fn only_what_could_start_a_secret_is_held_back() {
    let (_dir, store, transcript) = session();
    transcript.write(b"Building...").unwrap();
    assert_eq!(output(&store, &transcript), "Building...");
    transcript.write(b" a task").unwrap();
    assert_eq!(output(&store, &transcript), "Building... a ta");
    transcript.finish().unwrap();
    assert_eq!(output(&store, &transcript), "Building... a task");
}

#[test]
fn overlapping_secrets_and_a_terminals_line_ends_leave_nothing_showing() {
    let secrets = ["abcd", "cdef", "ab", "one\ntwo\n"].map(String::from);
    assert_eq!(redact("<abcdef> <one\r\ntwo>", &secrets), "<[redacted]> <[redacted]>");
}

#[test]
fn no_page_splits_a_character() {
    let (_dir, store, transcript) = session();
    let text = "日本🙂".repeat(60_000);
    let (most, last) = text.as_bytes().split_at(text.len() - 1);
    transcript.write(most).unwrap();
    assert!(output(&store, &transcript) == text.trim_end_matches('🙂'));
    transcript.write(last).unwrap();
    transcript.write(b"\xff!").unwrap();
    assert!(output(&store, &transcript) == text + "\u{fffd}!");
}

#[test]
fn a_flood_keeps_its_start_and_its_end_and_counts_the_rest() {
    let (_dir, store, transcript) = session();
    let chunk = "日".repeat(1 << 20);
    (0..6).for_each(|_| transcript.write(chunk.as_bytes()).unwrap());
    transcript.write(format!("last: {KEY}").as_bytes()).unwrap();
    transcript.finish().unwrap();
    transcript.finish().unwrap();

    let all = output(&store, &transcript);
    let [head, note, tail] = all.split("\r\n").collect::<Vec<_>>()[..] else { panic!("there is no note") };
    assert_eq!((head.len() >> 20, (tail.len() + 3) >> 10), (8, 256));
    assert!(tail.ends_with("日last: [redacted]") && !all.contains('\u{fffd}'));
    let left_out = 6 * chunk.len() + "last: [redacted]".len() - head.len() - tail.len();
    assert_eq!(note, format!("[{left_out} bytes of output left out]"));
}

#[test]
fn items_are_read_in_pages() {
    let (_dir, store, transcript) = session();
    let note = |n| Item { at: Time(n), activity: Activity::Note { text: sereno_protocol::Message::text("note") } };
    let written: Vec<_> = (0..250).map(note).collect();
    written.iter().for_each(|item| transcript.item(item).unwrap());
    let first = store.items(transcript.id(), 0).unwrap();
    let second = store.items(transcript.id(), first.next).unwrap();
    let end = store.items(transcript.id(), second.next).unwrap();
    assert_eq!((first.next, end.items.len(), end.next), (200, 0, 250));
    assert_eq!([first.items, second.items].concat(), written);
}

#[test]
fn an_unknown_session_is_not_found() {
    let (_dir, store, _) = session();
    assert_eq!(store.prompt(SessionId(9)).unwrap_err().code, ErrorCode::NotFound);
    assert_eq!(store.output(SessionId(9), 0).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn where_chunks_are_cut_makes_no_difference() {
    let (_dir, store, _) = session();
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() };
    proptest!(config, |(text in "[xyñ]{0,30}", secrets in prop::collection::vec("[xyñ]{1,5}", 1..4), size in 1..8_usize)| {
        let transcript = store.begin_session(store.add_project(None, "/a", None).unwrap(), "", &secrets).unwrap();
        text.as_bytes().chunks(size).for_each(|chunk| transcript.write(chunk).unwrap());
        transcript.finish().unwrap();
        let stored = output(&store, &transcript);
        prop_assert!(!secrets.iter().any(|secret| stored.contains(secret)));
        prop_assert_eq!(stored, redact(&text, &secrets));
    });
}
