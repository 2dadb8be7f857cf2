//! Trouble with the repository, the machine or Sereno blocks no feature and uses no attempt.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::recovery::rig::{Night, UNATTENDED, does, holds};
use crate::world::{Outcome, write};

impl Night {
    /// Puts a `git` on the PATH that runs `fault` first.
    fn with_faulty_git(self, fault: &str) -> Self {
        let (git, notes) = (self.root.join("bin/git"), self.notes.display().to_string());
        write(&git, &format!("#!/bin/sh\nNOTES='{notes}'\n{fault}\nexec /usr/bin/git \"$@\"\n"));
        fs::set_permissions(&git, fs::Permissions::from_mode(0o755)).unwrap();
        self.with("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", git.with_file_name("").display()))
    }

    #[track_caller]
    fn assert_built_at_the_first_try(&self, features: &[u32]) {
        assert_eq!(self.landed(), features);
        for n in features {
            assert_eq!(self.status()["features"][*n as usize - 1]["attempt"], json!(1));
        }
    }
}

#[test]
fn a_lock_on_the_work_branch_is_named_waited_out_and_left_alone() {
    let night = Night::new();
    night.plan_chores(2);
    let lock = night.repo.join(".git/refs/heads/sereno/shop.lock");
    write(&lock, "");
    let run = night.start(UNATTENDED);
    assert!(night.await_wait()["reason"].as_str().unwrap().contains(lock.to_str().unwrap()));
    night.sereno(&["stop"]).exits(0);
    Outcome::of(run).exits(3);
    assert_eq!(night.statuses(), ["pending", "pending"]);

    let run = night.start(UNATTENDED);
    night.await_wait();
    fs::remove_file(lock).unwrap();
    Outcome::of(run).exits(0);
    night.assert_built_at_the_first_try(&[1, 2]);
    assert_eq!([1, 2].map(|n| night.calls("implementer", n)), [1, 1]);
}

#[test]
fn a_git_that_fails_for_a_while_is_waited_out_and_the_agents_work_is_kept() {
    let night =
        Night::new().with_faulty_git(r#"[ -e "$NOTES/broken" ] && { echo 'fatal: out of order' >&2; exit 128; }"#);
    night.plan_chores(2);
    night.script("implementer", 1, &[&(does(1) + r#"touch "$NOTES/broken""#), ""]);
    let run = night.start(UNATTENDED);
    // The command line needs git too, so the executor is asked directly.
    let mut follower = night.client().follow().unwrap();
    while !serde_json::to_string(follower.snapshot()).unwrap().contains("out of order") {
        follower.wait().unwrap();
    }
    fs::remove_file(night.notes.join("broken")).unwrap();
    Outcome::of(run).exits(0);
    night.assert_built_at_the_first_try(&[1, 2]);
}

#[test]
fn a_file_that_git_cannot_store_blocks_only_the_feature_that_wrote_it() {
    let night = Night::new();
    night.plan_chores(2);
    night.script("implementer", 1, &[&(does(1) + "echo 1 > x.bad")]);
    night.git(&["config", "filter.bad.clean", "false"]);
    night.git(&["config", "filter.bad.required", "true"]);
    write(&night.repo.join(".git/info/attributes"), "*.bad filter=bad\n");
    night.sereno(UNATTENDED).exits(3);
    assert_eq!(night.statuses(), ["blocked", "completed"]);
}

#[test]
fn a_feature_that_sereno_keeps_failing_on_is_left_for_the_next_run_and_the_others_are_built() {
    let night = Night::new();
    night.plan_chores(2);
    // Git cannot make a ref where it has a folder of refs, which Sereno does not expect.
    let in_the_way = night.repo.join(".git/refs/sereno/work-1-1-sereno-shop");
    write(&in_the_way.join("stray"), "not an object\n");
    night.sereno(UNATTENDED).exits(3).says("could not go on with feature 1");
    assert_eq!(
        (night.stop_reason(), night.statuses()),
        (json!("interrupted"), vec!["pending".into(), "completed".into()])
    );
    fs::remove_dir_all(in_the_way).unwrap();
    night.sereno(UNATTENDED).exits(0);
    night.assert_built_at_the_first_try(&[2, 1]);
}

#[test]
fn a_work_branch_that_is_checked_out_in_mid_run_stops_it_and_the_next_run_goes_on() {
    let night = Night::new();
    night.plan_chores(2);
    night.script("implementer", 1, &[&(does(1) + &holds("agent"))]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    night.git(&["switch", "-q", "sereno/shop"]);
    night.note("agent-over");
    Outcome::of(run).exits(3).says("is checked out");
    assert_eq!(night.calls("implementer", 2), 0);
    night.git(&["switch", "-q", "main"]);
    night.sereno(UNATTENDED).exits(0);
    night.assert_built_at_the_first_try(&[1, 2]);
}

#[test]
fn a_repository_that_is_renamed_in_mid_run_is_waited_for() {
    let night = Night::new();
    night.plan_chores(2);
    night.script("implementer", 1, &[&(does(1) + &holds("agent")), ""]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    let (mut follower, elsewhere) = (night.client().follow().unwrap(), night.repo.with_file_name("elsewhere"));
    fs::rename(&night.repo, &elsewhere).unwrap();
    night.note("agent-over");
    while !serde_json::to_string(follower.snapshot()).unwrap().contains("Trouble with the repository") {
        follower.wait().unwrap();
    }
    fs::rename(&elsewhere, &night.repo).unwrap();
    Outcome::of(run).exits(0);
    night.assert_built_at_the_first_try(&[1, 2]);
}
