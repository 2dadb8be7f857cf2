//! What each release stored opens whole.
//!
//! An archive in `releases/` is never changed. It holds the `data` folder, less the worktrees, and the `repo` that its
//! release left. Its `shown.json` has what that release then printed for `status --json`, `log ID --json` and `report`.
//!
//! - `0.1.0`: `sereno demo`, an example, `accept 1`, a rewind and its undo, `reject 4`, `tell 4` and `skip 4`.
//! - `0.1.0-unfinished`: the scripted agent, with costs, on `feature(1)` to `feature(6)` and a task. 1 is proven on its
//!   second attempt, 2 is simulated, 3 asks a question, 4 failed twice, 5 was rejected and skipped, and 6 was stopped.
//!   3 and 6 have held-out tests, and their implementers have written `halfN.txt`.

use std::fs;
use std::process::Command;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use serde_json::Value;

use crate::world::{Outcome, World, builds, eventually, write, writes};

/// A later release may show more.
#[track_caller]
fn assert_holds(now: &Value, then: &Value) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().for_each(|(key, then)| assert_holds(&now[key], then)),
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then));
        }
        _ => assert_eq!(now, then),
    }
}

fn unpack(release: &str) -> World {
    let mut world = World::new();
    let archive = format!("{}/../../tests/recovery/releases/{release}.tar.gz", env!("CARGO_MANIFEST_DIR"));
    let tar = Command::new("tar").args(["-xmz", "--no-same-owner", "-f", &archive]).current_dir(&world.root).status();
    assert!(tar.unwrap().success());
    world.repo = world.root.join("repo");
    let root = world.repo.to_str().unwrap();
    let old_root: String = store(&world).query_row("SELECT root FROM projects", (), |row| row.get(0)).unwrap();
    store(&world).execute("UPDATE projects SET root = ?1", [root]).unwrap();
    let backup = world.data.join("projects/1/plan.json");
    write(&backup, &fs::read_to_string(&backup).unwrap().replace(&old_root, root));
    expect_tester_for(&world, if release == "0.1.0" { 4 } else { 5 });
    world
}

fn store(world: &World) -> Connection {
    Connection::open(world.data.join("sereno.db")).unwrap()
}

/// The one intended difference: a feature that was sent back with a note now goes to the tester first.
fn expect_tester_for(world: &World, sent_back: usize) {
    let mut shown = shown(world);
    for list in ["/status/features", "/logs"] {
        let feature = &mut shown.pointer_mut(list).unwrap()[sent_back - 1];
        (feature["stage"], feature["attempt"]) = ("test".into(), 0.into());
    }
    write(&world.root.join("shown.json"), &shown.to_string());
}

fn shown(world: &World) -> Value {
    serde_json::from_slice(&fs::read(world.root.join("shown.json")).unwrap()).unwrap()
}

/// What a release's reports said, and today's words for it.
const REWORDED: [(&str, &str); 6] = [
    ("Those built here", "The features that Sereno built"),
    ("Everything asked for is built", "The run has finished"),
    ("## Built", "## What now works"),
    ("#2 Fee of 2, simulated: ", "Simulated: "),
    ("Red × 1, Verification × 2", "Feature's check × 2, Tests fail first × 1"),
    ("Verification ×", "Feature's check ×"),
];

#[track_caller]
fn assert_shows_what_it_showed(world: &World) {
    let shown = shown(world);
    assert_holds(&world.status(), &shown["status"]);
    for log in shown["logs"].as_array().unwrap() {
        let id = log["id"].to_string();
        assert_holds(&world.sereno(&["log", id.trim_matches('"'), "--json"]).exits(0).json(), log);
    }
    for (report, args) in shown["reports"].as_array().into_iter().flatten().zip([&["report"][..], &["report", "--all"]])
    {
        let reword = |text: String, (old, new): &(&str, &str)| text.replace(old, new);
        let reworded = REWORDED.iter().fold(report.as_str().unwrap().to_owned(), reword);
        // The indented lines listed each feature's passing checks, which are compared above, in its log.
        let lines = reworded.lines().filter(|line| !line.starts_with(' '));
        // A requirement's id is now followed by its name.
        lines
            .flat_map(|line| line.splitn(2, ": "))
            .fold(world.sereno(args).exits(0), |shown, part| shown.says(part.trim_start_matches("- ")));
    }
}

/// Features 3 and 6 go on from their saved work, and must still pass their held-out tests.
fn assert_unfinished_work_goes_on(world: &World) {
    let cheats = |n: u32| writes(&format!("fee{n}.py"), &format!("def total(price):\n    return {}", 100 + n));
    for n in [3, 6] {
        world.script("implementer", n, &[&cheats(n), &builds(n)]);
    }
    world.sereno(&["answer", "--feature", "3", "Round down"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(3);
    for (n, note) in [(3, "Round down"), (6, "Keep it short")] {
        let prompts = world.prompts("implementer", n);
        assert!(prompts[0].contains(note) && prompts[1].contains("test_large_prices"), "{prompts:?}");
        assert!(world.prompts("tester", n).is_empty());
        assert_eq!(world.status()["features"][n - 1]["proven"], true);
        assert_eq!(world.on_work_branch(&format!("half{n}.txt")), "begun");
    }
}

#[test]
fn a_finished_plan_of_format_1_shows_what_it_showed_and_can_be_accepted() {
    let world = unpack("0.1.0");
    // The second start reads the summary that the first left.
    for _ in 0..2 {
        assert_shows_what_it_showed(&world);
        world.sereno(&["shutdown"]).exits(0);
    }
    world.sereno(&["log", "3", "--output"]).exits(0).says("divmod keeps every cent");
    world.sereno(&["undo"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    assert!(world.repo.join("splitbill/settle.py").exists());
}

#[test]
fn an_unfinished_plan_of_format_1_shows_what_it_showed_and_its_work_goes_on() {
    let world = unpack("0.1.0-unfinished");
    assert_shows_what_it_showed(&world);
    assert_unfinished_work_goes_on(&world);
    world.script("implementer", 4, &[&builds(4)]);
    world.script("implementer", 5, &["echo '# The fee' >> fee5.py"]);
    world.sereno(&["retry", "4"]).exits(0);
    world.sereno(&["retry", "5"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert!(world.prompts("implementer", 4)[0].contains("Why it came back: The verification failed"));
    assert!(world.prompts("implementer", 5)[0].contains("Name the constant"));
    world.sereno(&["accept"]).exits(0);
    assert!((1..=7).all(|n| world.repo.join(format!("fee{n}.py")).exists()));
}

#[test]
fn a_kill_during_the_migration_loses_nothing() {
    let world = unpack("0.1.0-unfinished");
    // Another project's log is too large for SQLite's cache. The trigger holds the migration at its last event.
    let enlarge = "
        INSERT INTO projects VALUES (2, '/gone');
        WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 60)
        INSERT INTO facts (project, at, fact) SELECT 2, at, fact FROM copies, facts WHERE fact ->> '$.fact' != 'spent';
        CREATE TRIGGER hold BEFORE UPDATE ON facts WHEN NEW.id = (SELECT max(id) FROM facts) BEGIN
            SELECT count(*) FROM (WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up);
        END";
    store(&world).execute_batch(enlarge).unwrap();
    let count = |select: &str| store(&world).query_row(select, (), |row| row.get::<_, u32>(0)).unwrap();
    let events = count("SELECT count(*) FROM facts");

    let mut executor = world.spawn(&["serve"]);
    eventually("a part of the migration is on the disk", || {
        fs::metadata(world.data.join("sereno.db-wal")).is_ok_and(|journal| journal.len() > 1 << 20)
    });
    executor.kill().unwrap();
    executor.wait().unwrap();
    assert_eq!(count("PRAGMA user_version"), 1);
    store(&world).execute_batch("DROP TRIGGER hold").unwrap();

    assert_shows_what_it_showed(&world);
    assert_eq!(count("SELECT count(*) FROM events WHERE event ->> '$.type' IS NOT NULL"), events);
    assert_unfinished_work_goes_on(&world);
}

#[test]
fn what_cannot_be_migrated_affects_its_own_project_only() {
    let world = unpack("0.1.0-unfinished");
    let garble = r#"
        INSERT INTO projects VALUES (2, '/gone');
        INSERT INTO facts (project, at, fact) VALUES
            (2, 0, '{"fa'), (2, 0, CAST(x'ff00' AS TEXT)), (2, 0, '{"fact": "feature", "advance": 7}')"#;
    store(&world).execute_batch(garble).unwrap();
    write(&world.data.join("projects/2/plan.json"), r#"{"facts": [{"#);
    write(&world.data.join("projects/2/vault/0123"), "[");
    assert_shows_what_it_showed(&world);
    let count_set_aside = world.command("sh", &["-c", "cat ../data/damaged-*/project-2.log | wc -l"]).spawn();
    assert_eq!(Outcome::of(count_set_aside.unwrap()).exits(0).stdout.trim(), "3");
}

#[test]
fn a_lost_database_of_format_1_is_rebuilt_from_its_backup() {
    let world = unpack("0.1.0-unfinished");
    write(&world.data.join("sereno.db"), &"x".repeat(5000));
    assert_eq!(world.statuses(), ["completed", "completed", "pending", "pending", "pending", "pending", "completed"]);
}

#[test]
fn a_store_of_a_newer_release_is_refused_untouched() {
    let world = World::new();
    world.status();
    world.sereno(&["shutdown"]).exits(0);
    let newer = store(&world);
    // As if it had crashed, with its last change still in the journal.
    newer.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    newer.pragma_update(None, "user_version", 99).unwrap();
    drop(newer);
    let files = || ["sereno.db", "sereno.db-wal"].map(|name| fs::read(world.data.join(name)).unwrap());
    let before = files();
    world.sereno(&["status"]).exits(1).notes("was written by a newer Sereno");
    assert!(files() == before);
}
