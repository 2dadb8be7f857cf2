//! `sereno forget`.

use std::fs;
use std::path::Path;

use rustix::process::Signal;

use super::half_built;
use crate::recovery::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, write};

#[test]
fn forgetting_keeps_every_ref_the_user_s_work_and_the_month_s_spending() {
    let night = half_built();
    let other = night.another_repo();
    night.plan_in(&other, &[chore(1)]);
    let in_hand = night.sereno(&["take-over", "2"]).exits(0).stdout;
    let in_hand = in_hand.split_whitespace().find(|word| word.starts_with('/')).unwrap();
    write(&Path::new(in_hand).join("mine.txt"), "only here\n");
    let refs = night.git(&["for-each-ref"]);

    let preview = night.sereno(&["forget", "--dry-run"]).exits(0);
    preview.says("Goes").says("#1, not accepted: `git merge sereno/shop`").says("forgotten/shop-1").says("$1.50");
    assert!(night.has_plan(&night.repo));
    night.sereno(&["forget"]).exits(0).says("It is forgotten.");

    assert_eq!(night.shell("cat ../data/forgotten/shop-1/hands/*/tree/mine.txt"), "only here\n");
    assert!(!night.data.join("projects/1").exists() && !night.data.join("forgotten/shop-1/jobs").exists());
    assert_eq!(fs::read_dir(night.data.join("sessions")).unwrap().count(), 0);
    for ending in [None, Some(Signal::KILL), Some(Signal::TERM)] {
        ending.map(|signal| night.end_executor(signal));
        night.sereno(&["limits"]).exits(0).says("$1.50");
        assert!(!night.has_plan(&night.repo) && night.has_plan(&other));
    }
    assert_eq!(night.git(&["for-each-ref"]), refs);
}

#[test]
fn a_project_is_not_forgotten_during_a_run() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &[&(holds("working") + &does(1))]);
    let run = night.start(UNATTENDED);
    night.await_note("working");
    night.sereno(&["forget"]).exits(1).notes("a run is going");
    night.note("working-over");
    Outcome::of(run).exits(0);
}

#[test]
fn forgetting_a_project_whose_folder_is_gone_keeps_its_worktrees_and_drops_its_schedule() {
    let night = Night::new();
    night.plan_chores(2);
    night.sereno(&[UNATTENDED, &["--max-features", "1", "--nightly"]].concat()).exits(0);
    assert!(night.status()["schedule"].is_object());
    night.shell("rm -rf shop");
    let home = night.at("");
    night.sereno_at(&home, &["forget", "shoe"]).exits(1).notes(&format!("are gone: {}", night.repo.display()));
    night.sereno_at(&home, &["forget", "shop/"]).exits(0).says("no longer there");
    assert_eq!(night.shell("cat ../data/forgotten/shop-1/jobs/0/work/tree/chore-1.cfg"), "1\n");
    night.sereno_at(&home, &["forget", "shop"]).exits(1).notes("no project is known");
    night.restore_folder();
}

#[test]
fn the_next_start_finishes_a_forgetting_that_was_cut_short() {
    let night = half_built();
    night.sereno(&["shutdown"]).exits(0);
    night.store().execute_batch("UPDATE projects SET forgotten = 1; DELETE FROM events").unwrap();
    assert!(!night.has_plan(&night.repo));
    assert!(night.data.join("forgotten/shop-1/drafts").exists() && !night.data.join("projects/1").exists());
}

#[test]
fn naming_a_folder_inside_a_repository_does_not_forget_the_project_around_it() {
    let night = Night::new();
    night.plan_chores(1);
    write(&night.repo.join("vendored/file"), "");
    night.sereno(&["forget", "vendored"]).exits(1).notes("it is inside the repository");
    assert!(night.has_plan(&night.repo));
    night.sereno(&["forget", "."]).exits(0);
    assert!(!night.has_plan(&night.repo));
}
