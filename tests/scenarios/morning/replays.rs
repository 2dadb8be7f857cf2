//! What a replay on the user's newer commits keeps and survives.

use std::fs;

use super::checked_trees::{SUITE, verify_with};
use super::work_branch::{AMEND, by_hand};
use crate::world::{Outcome, World, builds, eventually, feature};

#[test]
fn what_the_user_amends_into_the_plans_commit_is_replayed_with_it() {
    let world = World::new();
    world.honest(1);
    world.plan(&[feature(1, &[])]);
    by_hand(&world, &[("note.txt", "mine\n"), ("AGENTS.md", "My rules\n")], AMEND);
    world.commit(&[("newer.txt", "")]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.commit(&[("note.txt", "another\n")]);
    world.sereno(&["accept"]).exits(1).notes("conflicts in note.txt");
    world.git(&["revert", "--no-edit", "main"]);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(world.git(&["show", "main:note.txt", "main:AGENTS.md"]), "mine\nMy rules");
    assert_eq!(world.git(&["rev-parse", "sereno/shop"]), world.git(&["rev-parse", "main"]));
}

#[test]
fn a_gc_during_the_check_of_a_replay_does_not_stop_accepting() {
    let world = World::new();
    let (held, over) = (world.notes.join("held"), world.notes.join("over"));
    let wait = format!("touch {}; until test -e {}; do sleep 0.05; done", held.display(), over.display());
    verify_with(&world, &format!("if test -e newer.txt; then {wait}; fi"));
    world.build(&[feature(1, &[])]);
    world.commit(&[("newer.txt", "")]);
    let accept = world.spawn(&["accept"]);
    eventually("the check to begin", || held.exists());
    world.git(&["gc", "-q", "--prune=now"]);
    fs::write(over, "").unwrap();
    Outcome::of(accept).exits(0).says("Accepted #1 onto");
}

#[test]
fn files_that_setup_refuses_are_left_out_from_the_start_or_from_a_replay_on() {
    for is_strict_at_first in [true, false] {
        let world = World::new();
        let setup = "test ! -e requirements.txt || test ! -e PROGRESS.md";
        world.commit(&[("sereno.toml", &format!("setup = \"{setup}\"\nverify = [\"{SUITE}\"]\n"))]);
        let make_strict = || world.commit(&[("requirements.txt", "")]);
        is_strict_at_first.then(make_strict);
        world.build(&[feature(1, &[])]);
        (!is_strict_at_first).then(make_strict);
        world.sereno(&["accept"]).exits(0);
        assert_eq!(world.git(&["ls-files", "fee1.py", "PROGRESS.md"]), "fee1.py");
    }
}

#[test]
fn files_that_setup_first_refuses_with_a_feature_use_no_attempt() {
    let world = World::new();
    let setup = "test ! -e requirements.txt || test ! -e PROGRESS.md";
    world.commit(&[("sereno.toml", &format!("setup = \"{setup}\"\nverify = [\"{SUITE}\"]\n"))]);
    world.honest(1);
    world.script("implementer", 1, &[&format!("touch requirements.txt\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(world.prompts("implementer", 1).len(), 1);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(world.git(&["ls-files", "fee1.py", "PROGRESS.md"]), "fee1.py");
}

#[test]
fn a_run_that_follows_the_users_commits_runs_their_examples_again() {
    let world = World::new();
    world.commit(&[("rate.txt", "4\n")]);
    world.honest(1);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["example", "add", "1", "--command", "cat rate.txt", "--expect", "4"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.commit(&[("rate.txt", "5\n")]);
    world.sereno(&["run", "--unattended"]);
    assert!(world.git(&["log", "-1", "sereno/shop"]).contains("Sereno-Result: not proven (example fails)"));
}
