//! Steps of one feature that run at the same time.

use std::fs;

use serde_json::json;
use sereno_protocol::method;

use crate::world::{Outcome, World, eventually, feature, source, test_source, write, writes};

#[test]
fn the_check_tree_is_set_up_while_the_tester_works() {
    let world = World::new();
    let notes = world.notes.display();
    world.commit(&[("sereno.toml", &format!("setup = 'pwd >> {notes}/set-up'\nverify = []\n"))]);
    // The run's first check has set up the first job's check tree, so only the second job has both to set up.
    let waits = "until [ $(wc -l < $NOTES/set-up) = 4 ]; do sleep 0.05; done\n";
    for n in 1..=2 {
        world.honest(n);
        world.script("tester", n, &[&(waits.to_owned() + &writes(&format!("tests/test_fee{n}.py"), &test_source(n)))]);
    }
    world.plan(&[feature(1, &[]), feature(2, &[])]);
    let run = world.spawn(&["run", "--unattended", "--jobs", "2"]);
    let set_up = || fs::read_to_string(world.notes.join("set-up")).unwrap_or_default().lines().count();
    eventually("all four trees are set up", || set_up() == 4);
    Outcome::of(run).exits(0);
    assert_eq!(set_up(), 4);
}

/// Builds feature 1 with a suite that begins with `start`, and lasts until mutants have run. Gives how often they ran.
fn build_with_slow_suite(world: &World, start: &str) -> usize {
    let notes = world.notes.display();
    let suite = format!(
        "{start} while [ -e {notes}/busy -a -e fee1.py ]; do sleep 0.05; done; \
         python3 -B -m unittest discover -s tests -t ."
    );
    world.commit(&[("sereno.toml", &format!("verify = {}\n", json!([suite])))]);
    write(&world.notes.join("busy"), "");
    world.plan(&[feature(1, &[]), feature(2, &[1]), feature(3, &[2])]);
    let run = world.spawn(&["run", "--unattended", "--jobs", "2", "--max-features", "1"]);
    let project = world.client().call(method::Snapshot {}).unwrap().projects[0].summary.id;
    let ended_runs = || {
        let sessions = world.client().call(method::Feature { project, feature: "1".into() }).unwrap().sessions;
        sessions.iter().filter(|session| session.title == "mutants" && session.ended.is_some()).count()
    };
    eventually("the mutants have run", || ended_runs() == 1);
    fs::remove_file(world.notes.join("busy")).unwrap();
    drop(Outcome::of(run));
    ended_runs()
}

#[test]
fn mutants_run_once_beside_a_slow_suite() {
    let world = World::new();
    world.honest(1);
    assert_eq!(build_with_slow_suite(&world, "true;"), 1);
    world.assert_proven(1);
    world.assert_tells(1, "noticed");
}

#[test]
fn a_suite_that_fails_only_in_the_idle_tree_excuses_no_mutant() {
    let world = World::new();
    world.honest(1);
    world.commit(&[("tax.py", "def rate(price):\n    return price * 2\n")]);
    let untested = writes("tax.py", "def rate(price):\n    return price * 3\n");
    world.script("implementer", 1, &[&(writes("fee1.py", &source(1)) + &untested)]);
    build_with_slow_suite(&world, "case $PWD in */jobs/1/*) exit 1;; esac;");
    world.assert_landed_unproven(1, "The tests still pass if `rate` gives a wrong result");
}
