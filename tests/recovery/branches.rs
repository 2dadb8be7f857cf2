//! What git, or the user with it, does to the work branch and to Sereno's objects.

use std::fs;

use rustix::process::Signal;

use super::rig::{Night, UNATTENDED, does, holds};
use crate::world::{Outcome, write};

#[test]
fn a_work_branch_that_is_deleted_and_collected_is_put_back() {
    let night = Night::new();
    night.plan_chores(3);
    night.script("implementer", 2, &[&(does(2) + &holds("agent"))]);
    let delete = || {
        night.git(&["branch", "-qD", "sereno/shop"]);
        night.git(&["update-ref", "-d", "refs/heads/sereno-backup/shop"]);
        night.collect_garbage();
    };
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    delete();
    night.note("agent-over");
    Outcome::of(run).exits(0);
    assert_eq!(night.landed(), [1, 2, 3]);
    delete();
    night.sereno(&["accept"]).exits(0);
    assert_eq!(night.git(&["ls-files", "chore-*"]).lines().count(), 3);
}

#[test]
fn a_plan_goes_on_after_the_user_has_merged_its_branch_and_deleted_it() {
    let night = Night::new();
    night.plan_chores(2);
    night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
    night.git(&["merge", "-q", "sereno/shop"]);
    night.git(&["branch", "-qd", "sereno/shop"]);
    night.sereno(&["shutdown"]).exits(0);
    night.status();
    assert_eq!(night.git(&["branch", "--list", "sereno/*"]), "", "looking brings nothing back");
    night.sereno(UNATTENDED).exits(0);
    assert_eq!((night.landed(), night.calls("implementer", 1)), (vec![1, 2], 1));
    assert_eq!(night.status()["features"][0]["accepted"], true);
}

#[test]
fn a_landing_whose_objects_a_gc_takes_is_done_again_and_uses_no_attempt() {
    let night = Night::new();
    night.plan_chores(1);
    let (run, turn) = night.run_until_it_lands();
    night.collect_garbage();
    drop(turn);
    Outcome::of(run).exits(0);
    night.git(&["fsck", "--strict"]);
    assert_eq!((night.landed(), night.calls("implementer", 1)), (vec![1], 1));
    assert_eq!(night.status()["features"][0]["attempt"], 1);
}

#[test]
fn the_next_executor_removes_the_lock_that_a_kill_left_on_any_ref() {
    let night = Night::new();
    night.plan_chores(1);
    for name in ["refs/heads/sereno/shop", "refs/sereno/work-1-1-sereno-shop", "packed-refs"] {
        night.end_executor(Signal::KILL);
        let (list, lock) = (night.repo.join(".git/sereno-ref-update"), night.repo.join(format!(".git/{name}.lock")));
        write(&list, name);
        write(&lock, "");
        fs::File::open(lock).unwrap().set_modified(list.metadata().unwrap().modified().unwrap()).unwrap();
        night.status();
        assert_eq!(night.git_locks(), "", "{name}");
    }
}
