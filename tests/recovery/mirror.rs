//! What a client mirrors, what the executor holds and what the log replays to are one state.

use serde_json::json;
use sereno_client::Follower;
use sereno_protocol::{Command, Reply, Snapshot};

use super::rig::{Night, chore, does, holds};
use crate::world::Outcome;

fn snapshot(night: &Night) -> Snapshot {
    let Reply::Snapshot(snapshot) = night.client().send(Command::Snapshot).unwrap() else { panic!("no snapshot") };
    snapshot
}

#[test]
fn a_snapshot_from_any_moment_plus_its_events_is_the_live_state_and_so_is_the_replayed_log() {
    let night = Night::new();
    let mut chores: Vec<_> = (1..=5).map(chore).collect();
    chores[4]["dependencies"] = json!([3]);
    night.plan_of(&chores);
    night.script("implementer", 1, &[&holds("one"), &does(1)]);
    night.script("implementer", 2, &["echo wrong > other.cfg", &(does(2) + r#"result '{"cost_usd": 0.5}'"#)]);
    night.script("implementer", 3, &[r#"result '{"blocked": "Which?"}'"#, &does(3)]);
    night.script("implementer", 4, &[""]);

    let mut followers: Vec<Follower> = Vec::new();
    let mut compare = || {
        followers.push(night.client().follow().unwrap());
        let live = snapshot(&night);
        for follower in &mut followers {
            while follower.snapshot().seq < live.seq {
                follower.wait().unwrap();
            }
            assert_eq!(*follower.snapshot(), live);
        }
    };
    compare();
    let mut run = night.start(&["run", "--unattended", "--jobs", "2"]);
    night.await_note("one");
    night.sereno(&["tell", "1", "Go on"]).exits(0);
    while run.try_wait().unwrap().is_none() {
        compare();
        std::thread::sleep(std::time::Duration::from_millis(400));
    }
    Outcome::of(run).exits(3);
    for args in [&["reject", "2"][..], &["undo"], &["answer", "--feature", "3", "This"], &["run"], &["accept", "1"]] {
        assert!(matches!(night.sereno(args).code, Some(0 | 3)), "{args:?}");
        compare();
    }

    // A restart replays the log, and derives every view anew where events only amend them.
    let live = snapshot(&night).projects;
    night.sereno(&["shutdown"]).exits(0);
    assert_eq!(night.statuses(), ["completed", "completed", "completed", "blocked", "completed"]);
    assert_eq!(snapshot(&night).projects, live);
}
