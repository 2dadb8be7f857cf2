//! `accept` and `push` deliver only a tree that has passed its checks.

use std::fs;

use super::pushing::with_remote;
use super::results::add_example;
use super::work_branch::by_hand;
use crate::world::{HOLD, Outcome, World, feature};

pub const SUITE: &str = "python3 -B -m unittest discover -s tests -t .";

/// Commits a `sereno.toml` whose `verify` is `step`, then the tests.
pub fn verify_with(world: &World, step: &str) {
    world.commit(&[("sereno.toml", &format!("verify = {}\n", serde_json::json!([step, SUITE])))]);
}

/// Makes each run of `verify` leave a line that `runs` counts.
fn count_runs(world: &World) {
    verify_with(world, &format!("echo >> {}/runs", world.notes.display()));
}

fn runs(world: &World) -> usize {
    fs::read_to_string(world.notes.join("runs")).unwrap().lines().count()
}

#[test]
fn a_night_verifies_each_feature_once_and_delivering_it_runs_nothing_again() {
    let world = with_remote();
    count_runs(&world);
    (1..=2).for_each(|n| world.honest(n));
    world.plan(&[feature(1, &[]), feature(2, &[1])]);
    add_example(&world, "2");
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(runs(&world), 3, "once before any change, and once for each feature");
    world.sereno(&["shutdown"]).exits(0);
    // With no settings, no check could run.
    fs::write(world.data.join("config.toml"), "oops").unwrap();
    world.sereno(&["push"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(runs(&world), 3);
}

#[test]
fn a_tree_that_passed_in_a_replay_is_not_checked_again() {
    let world = World::new();
    count_runs(&world);
    world.build(&[feature(1, &[])]);
    world.commit(&[("newer.txt", "")]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(runs(&world), 3);
}

#[test]
fn work_that_was_replayed_while_setup_failed_is_not_delivered_until_it_has_passed() {
    let world = with_remote();
    world.commit(&[("sereno.toml", &format!("setup = \"test ! -e requirements.txt\"\nverify = [\"{SUITE}\"]\n"))]);
    world.build(&[feature(1, &[])]);
    world.commit(&[("requirements.txt", "")]);
    let mine = world.git(&["rev-parse", "main"]);
    world.sereno(&["run", "--unattended"]).exits(3).says("could not be set up");
    for command in ["accept", "push"] {
        world.sereno(&[command]).exits(1).notes("main fails without this work too").notes("git merge sereno/shop");
    }
    assert_eq!((world.git(&["rev-parse", "main"]), world.git(&["ls-remote", "origin"])), (mine, String::new()));

    world.git(&["revert", "--no-edit", "main"]);
    world.sereno(&["accept"]).exits(0).says("Accepted #1 onto");
}

#[test]
fn a_step_that_fails_on_the_users_branch_too_stops_accepting_until_it_is_mended() {
    let world = World::new();
    verify_with(&world, "test ! -e broken.txt");
    world.build(&[feature(1, &[])]);
    world.commit(&[("broken.txt", "")]);
    world.sereno(&["run", "--unattended"]).exits(3).says("through no feature's fault");
    assert_eq!(world.statuses(), ["completed"]);
    world.sereno(&["accept"]).exits(1).notes("test ! -e broken.txt").notes("sereno run --mend");

    world.script("implementer", "mend-1", &["rm broken.txt"]);
    world.sereno(&["run", "--unattended", "--mend"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(world.git(&["ls-files", "fee1.py", "broken.txt"]), "fee1.py");
}

#[test]
fn a_commit_of_the_users_that_fails_is_not_pushed() {
    let world = with_remote();
    world.build(&[feature(1, &[])]);
    by_hand(&world, &[("fee1.py", "def total(\n")], &["commit", "-qm", "Tidy"]);
    world.sereno(&["push"]).exits(1).notes("with what you committed to sereno/shop");
    assert_eq!(world.git(&["ls-remote", "origin"]), "");
}

#[test]
fn accepting_runs_the_checks_that_a_stopped_run_did_not_reach() {
    let world = World::new();
    let mut first = feature(1, &[]);
    first["verification"] = format!("{} && test ! -e fee2.py", first["verification"].as_str().unwrap()).into();
    (1..=2).for_each(|n| world.honest(n));
    world.script("tester", 3, &[HOLD]);
    world.plan(&[first, feature(2, &[1]), feature(3, &[2])]);
    let run = world.run_until_held();
    world.sereno(&["stop"]).exits(0);
    Outcome::of(run);
    assert_eq!(world.statuses()[..2], ["completed", "completed"]);
    world.sereno(&["accept"]).exits(1).notes("test ! -e fee2.py");
    world.sereno(&["accept", "1"]).exits(0);
}
