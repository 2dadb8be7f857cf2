//! A command of the user's that meets a landing, or a long `accept`.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Child;

use serde_json::json;

use super::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, eventually};

impl Night {
    /// Starts a run, and returns once feature 1's commit is made and waits for the returned lock on all refs.
    pub fn run_until_it_lands(&self) -> (Child, File) {
        self.script("reviewer", 1, &[&holds("review")]);
        let run = self.start(UNATTENDED);
        self.await_note("review");
        let turn = File::create(self.repo.join(".git/sereno-ref-update")).unwrap();
        turn.lock().unwrap();
        self.note("review-over");
        let inode = format!(":{} ", turn.metadata().unwrap().ino());
        let is_waiter = |line: &str| line.contains("->") && line.contains(&inode);
        eventually("the landing waits", || fs::read_to_string("/proc/locks").unwrap().lines().any(is_waiter));
        (run, turn)
    }
}

#[test]
fn a_feature_that_is_taken_over_as_it_lands_does_not_land() {
    let night = Night::new();
    night.plan_chores(1);
    let (run, turn) = night.run_until_it_lands();
    let taking = night.start(&["take-over", "1"]);
    night.await_status("it is taken over", |status| status["features"][0]["status"] == "blocked");
    drop(turn);
    let folder = Outcome::of(taking).exits(0).stdout;
    Outcome::of(run);
    assert_eq!((night.statuses(), night.landed()), (vec!["blocked".to_owned()], vec![]));

    let folder = folder.split_whitespace().find(|word| word.starts_with('/')).unwrap();
    fs::write(Path::new(folder).join("chore-1.cfg"), "mine").unwrap();
    night.sereno(&["hand-back", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
    assert_eq!(night.on_branch("chore-1.cfg"), "mine");
}

/// Feature 1 is built, and its check holds an `accept` for as long as there is a note `slow`. Feature 2 waits to land.
fn behind_an_accept(night: &Night) -> [Child; 2] {
    let notes = night.notes.display();
    let mut slow = chore(1);
    slow["verification"] = json!(format!(
        "test -f chore-1.cfg && while [ -e {notes}/slow ]; do touch {notes}/accepting; sleep 0.05; done"
    ));
    night.plan_of(&[slow, chore(2)]);
    night.script("implementer", 2, &[&does(2)]);
    night.script("reviewer", 2, &[&holds("review")]);
    let run = night.start(&["run", "--unattended", "--for", "2h"]);
    night.await_note("review");
    night.commit(&[("mine.cfg", "")]);
    night.note("slow");
    let accept = night.start(&["accept", "1"]);
    night.await_note("accepting");
    night.note("review-over");
    night.await_status("feature 2 is to land", |status| status["features"][1]["stage"] == "land");
    [run, accept]
}

#[test]
fn stop_pause_take_over_and_the_deadline_do_not_wait_for_an_accept() {
    for command in [&["stop"][..], &["pause"], &["take-over", "2"], &[]] {
        let night = Night::new().with_loose_clock();
        let [run, accept] = behind_an_accept(&night);
        if command.is_empty() {
            night.move_clock(3);
        } else {
            let mut client = night.start(command);
            eventually(&format!("{command:?} returns"), || client.try_wait().unwrap().is_some());
            Outcome::of(client).exits(0);
        }
        night.await_status("feature 2 is put down", |status| status["features"][1]["status"] != "in_progress");
        fs::remove_file(night.notes.join("slow")).unwrap();
        Outcome::of(accept).exits(0);
        Outcome::of(run);
    }
}

#[test]
fn shutdown_does_not_wait_for_a_decision_that_waits_for_the_run() {
    let night = Night::new();
    let notes = night.notes.display();
    let mut slow = chore(1);
    slow["verification"] =
        json!(format!("test -f chore-1.cfg && if [ -e mine.cfg ]; then touch {notes}/held; sleep 600; fi"));
    night.plan_of(&[slow, chore(2)]);
    night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
    night.commit(&[("mine.cfg", "")]);
    let mut clients = vec![night.start(UNATTENDED)];
    night.await_note("held");
    let (executor, threads) = (night.pid(), |pid: u32| fs::read_dir(format!("/proc/{pid}/task")).unwrap().count());
    let before = threads(executor);
    clients.extend([&["reject", "1"], &["accept", "1"]].map(|command| night.start(command)));
    eventually("the decisions have arrived", || threads(executor) >= before + 2);
    let mut shutdown = night.start(&["shutdown"]);
    eventually("shutdown returns", || shutdown.try_wait().unwrap().is_some());
    Outcome::of(shutdown).exits(0);
    for mut client in clients {
        client.kill().unwrap();
        client.wait().unwrap();
    }
}
