//! The executor is held at a boundary from outside, and killed there. Every side effect lies between two events
//! of the log, so a trigger that never lets one be written holds it just after the side effect before.

use std::fs;
use std::process::Child;
use std::time::Duration;

use serde_json::json;

use super::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, eventually, feature, write};

const LAST_EVENT: &str = "(SELECT event FROM events ORDER BY id DESC LIMIT 1)";

impl Night {
    /// Runs a command, and kills the executor as it is about to record the event `name`.
    fn kill_before(&self, name: &str, args: &[&str]) {
        self.kill_when(&is("NEW.event", name), args);
    }

    /// The same, as it is about to record whatever follows `name`.
    fn kill_after(&self, name: &str, args: &[&str]) {
        self.kill_when(&is(LAST_EVENT, name), args);
    }

    fn kill_when(&self, condition: &str, args: &[&str]) {
        let (executor, store) = (self.pid(), self.store());
        let for_ever = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up";
        let hold = format!("BEFORE INSERT ON events WHEN {condition} BEGIN SELECT count(*) FROM ({for_ever}); END");
        store.execute_batch(&format!("CREATE TRIGGER hold {hold}")).unwrap();
        let mut client = self.start(args);
        // Only that trigger computes while it keeps the store locked. Time on the processor does not depend on load.
        store.busy_timeout(Duration::ZERO).unwrap();
        let mut unlocked = (0, ticks(executor));
        eventually(condition, || {
            assert!(client.try_wait().unwrap().is_none(), "`{args:?}` ended without meeting {condition}");
            let version: i64 = store.pragma_query_value(None, "data_version", |row| row.get(0)).unwrap_or(unlocked.0);
            if store.execute_batch("BEGIN IMMEDIATE; ROLLBACK").is_ok() || version != unlocked.0 {
                unlocked = (version, ticks(executor));
            }
            ticks(executor) >= unlocked.1 + 8
        });
        self.kill(executor, client);
        store.execute_batch("DROP TRIGGER hold").unwrap();
    }

    /// Runs a command, and leaves things as a kill between its intent to move `branch` and the move does.
    fn kill_at_the_ref(&self, branch: &str, args: &[&str]) {
        let before = self.git(&["rev-parse", branch]);
        self.kill_before("settled", args);
        if branch == "main" {
            self.git(&["reset", "-q", "--hard", &before]);
        } else {
            self.git(&["branch", "-f", branch, &before]);
        }
    }

    fn kill_at_note(&self, name: &str, client: Child) {
        self.await_note(name);
        self.kill(self.pid(), client);
        eventually("no process is left", || self.processes().is_empty());
    }
}

fn is(event: &str, name: &str) -> String {
    format!("'{name}' IN ({event} ->> '$.type', {event} ->> '$.data.event.type') IS TRUE")
}

/// The hundredths of a second that a process has computed for.
fn ticks(pid: u32) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ").unwrap().1.split(' ').nth(11).unwrap().parse().unwrap()
}

#[test]
fn a_kill_on_either_side_of_each_step_loses_no_work_and_repeats_no_finished_step() {
    let night = Night::new();
    night.honest(1);
    // An agent that is called again writes nothing, so the feature lands only if the first one's work was kept.
    for role in ["tester", "implementer"] {
        write(&night.root.join(format!("agent/{role}-1.1")), "");
    }
    night.plan(&[feature(1, &[])]);
    let before = night.git(&["rev-parse", "main"]);

    night.kill_before("run_started", UNATTENDED);
    for step in ["work_started", "tests_written", "seen_red", "built", "checked", "approved"] {
        night.kill_before(step, UNATTENDED);
        night.kill_after(step, UNATTENDED);
    }
    night.kill_before("intended", UNATTENDED);
    night.kill_at_the_ref("sereno/shop", UNATTENDED);
    assert_eq!((night.statuses(), night.landed()), (vec!["pending".to_owned()], vec![]));
    night.kill_before("settled", UNATTENDED);
    assert_eq!((night.statuses(), night.landed()), (vec!["completed".to_owned()], vec![1]));
    night.kill_before("branch_checked", UNATTENDED);
    night.kill_before("run_ended", UNATTENDED);

    let status = night.status();
    assert_eq!((&status["run"]["number"], &status["run"]["stop_reason"]), (&json!(1), &json!("done")));
    assert_eq!((&status["features"][0]["proven"], &status["features"][0]["attempt"]), (&json!(true), &json!(1)));
    // Each was killed once before its result was recorded, and was not called after that had been.
    assert_eq!(["tester", "implementer", "reviewer"].map(|role| night.calls(role, 1)), [2, 2, 2]);
    assert_eq!(night.landed(), [1]);
    assert_eq!((night.git(&["rev-parse", "main"]), night.git(&["status", "--porcelain"])), (before, String::new()));
    night.git(&["fsck", "--strict"]);
    eventually("no process is left", || night.processes().is_empty());
}

#[test]
fn a_kill_around_the_users_own_branch_moves_leaves_each_done_once_or_not_at_all() {
    let night = Night::new();
    (1..=2).for_each(|n| night.script("implementer", n, &[&does(n)]));
    night.offer(&[chore(1), chore(2)]).exits(0);
    night.kill_before("settled", &["approve", "plan"]);
    night.sereno(UNATTENDED).exits(0);

    night.kill_before("intended", &["reject", "2"]);
    assert_eq!((night.statuses(), night.landed()), (vec!["completed".to_owned(); 2], vec![1, 2]));
    night.kill_before("settled", &["reject", "2"]);
    assert_eq!((&night.statuses()[1][..], night.landed()), ("pending", vec![1]));
    night.kill_before("settled", &["undo"]);
    assert_eq!((&night.statuses()[1][..], night.landed()), ("completed", vec![1, 2]));

    night.kill_at_the_ref("main", &["accept"]);
    assert_eq!(night.status()["features"][0]["accepted"], false);
    assert!(!night.repo.join("chore-1.cfg").exists());
    night.kill_before("settled", &["accept"]);
    assert_eq!(night.status()["features"][1]["accepted"], true);
    night.sereno(&["accept"]).exits(0);
    assert_eq!(night.git(&["log", "--format=%s", "main"]).matches(": chore").count(), 2);
    assert_eq!(night.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_kill_during_setup_an_agent_or_a_check_leaves_no_process_and_uses_no_attempt() {
    let night = Night::new();
    let notes = night.notes.display();
    let detaches = format!("setsid bash -c 'sleep 600; : {notes}/detached' > /dev/null 2>&1 &\n");
    let hangs = |name| format!("NOTES={notes}; {detaches}{}", holds(name));
    night.commit(&[
        ("setup.sh", &hangs("setup")),
        ("check.sh", &hangs("check")),
        ("sereno.toml", "setup = 'bash setup.sh'"),
    ]);
    let mut slow = chore(1);
    slow["verification"] = json!("bash check.sh && test -f chore-1.cfg");
    night.plan_of(&[slow]);
    night.script("implementer", 1, &[&(does(1) + &hangs("agent")), ""]);

    for name in ["setup", "agent", "check"] {
        night.kill_at_note(name, night.start(UNATTENDED));
        night.note(&format!("{name}-over"));
        assert_eq!(night.status()["run"]["stop_reason"], "interrupted");
        night.git(&["gc", "-q", "--prune=now"]);
    }
    night.sereno(UNATTENDED).exits(0);
    assert_eq!((night.calls("implementer", 1), night.on_branch("chore-1.cfg")), (2, "1".to_owned()));
    assert_eq!(night.status()["features"][0]["attempt"], 1);
}

#[test]
fn a_run_that_was_paused_says_so_after_a_kill() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &[&holds("agent")]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    night.sereno(&["pause"]).exits(0);
    Outcome::of(run).exits(3);
    night.end_executor(rustix::process::Signal::KILL);
    night.sereno(&["status"]).exits(0).says("it was paused when the background process ended");
}
