//! A commit never claims more than its feature's status.

use serde_json::json;

use super::pushing::with_remote;
use super::work_branch::{AMEND, by_hand};
use crate::world::{World, builds, feature, hands_in, source};

const EMPTY_TEST: &str = "import unittest\n\nimport fee1\n\n\nclass Fee(unittest.TestCase):\n    \
                          def test_adds_the_fee(self):\n        self.assertTrue(fee1.total)\n";

fn result(world: &World, commit: &str) -> String {
    world.git(&["log", "-1", "--format=%(trailers:key=Sereno-Result,valueonly)", commit])
}

fn is_proven(world: &World) -> bool {
    world.status()["features"][0]["proven"] == true
}

pub fn add_example(world: &World, expect: &str) {
    let command = "python3 -B -c 'import fee1; print(fee1.total(1))'";
    world.sereno(&["example", "add", "1", "--command", command, "--expect", expect]).exits(0);
}

fn amend_to_wrong_code(world: &World) {
    by_hand(world, &[("fee1.py", &source(9)), ("tests/test_fee1.py", EMPTY_TEST)], AMEND);
}

#[test]
fn a_commit_amended_by_hand_loses_its_proof_and_says_so() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    amend_to_wrong_code(&world);
    world.sereno(&["accept"]).exits(1).notes("changed by hand");
    assert!(!is_proven(&world) && result(&world, "sereno/shop").starts_with("not proven"));
    world.sereno(&["accept"]).exits(0);
    let message = world.git(&["log", "-1", "--format=%B", "main"]);
    assert!(message.contains("You amended its commit") && message.contains("Sereno-Evidence: none"), "{message}");
}

#[test]
fn a_feature_that_the_user_amends_and_merges_is_accepted_and_not_proven() {
    for merge in ["git merge -q sereno/shop", "git merge -q --squash sereno/shop && git commit -qm Fees"] {
        let world = World::new();
        world.build(&[feature(1, &[])]);
        amend_to_wrong_code(&world);
        assert!(world.command("sh", &["-c", merge]).output().unwrap().status.success());
        world.sereno(&["accept"]).exits(0).says("nothing new");
        assert!(!is_proven(&world));
    }
}

#[test]
fn what_the_user_amends_into_an_accepted_commit_is_not_delivered_as_proven() {
    let world = World::new();
    (1..=2).for_each(|n| world.honest(n));
    world.plan(&[feature(1, &[]), feature(2, &[])]);
    world.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    by_hand(&world, &[("note.txt", "mine\n")], AMEND);
    world.commit(&[("newer.txt", "")]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    let commit = world.git(&["log", "-1", "--format=%H", "main", "--", "note.txt"]);
    assert_eq!(result(&world, &commit), "not proven (amended by hand)");
}

#[test]
fn a_new_message_or_a_clean_rebase_keeps_the_proof() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    let message = world.git(&["log", "-1", "--format=%B", "sereno/shop"]).replace("fee of 1", "charge one");
    by_hand(&world, &[], &["commit", "-q", "--amend", "-m", &message]);
    world.commit(&[("newer.txt", "")]);
    by_hand(&world, &[], &["rebase", "-q", "main"]);
    world.sereno(&["accept"]).exits(1).notes("changed by hand");
    world.sereno(&["accept"]).exits(0);
    assert!(is_proven(&world));
    assert_eq!(world.git(&["log", "-1", "--format=%B", "main"]), message);
}

#[test]
fn an_amended_feature_is_proven_again_only_by_a_new_red_and_a_new_review() {
    let world = World::new();
    world.build(&[feature(1, &[2]), feature(2, &[])]);
    by_hand(&world, &[("fee1.py", &(source(1) + "# mine\n"))], AMEND);
    world.sereno(&["accept"]).exits(1).notes("changed by hand");
    // It leaves with its prerequisite, after which a feature usually needs only its check.
    world.sereno(&["reject", "2"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(world.sereno(&["log", "1"]).stdout.matches("Tests fail first").count(), 2);
    assert!(is_proven(&world) && result(&world, "sereno/shop").starts_with("proven"));
    assert_eq!(world.prompts("reviewer", 1).len(), 2);
}

#[test]
fn a_commit_says_proven_once_the_users_example_has_passed_and_not_if_it_fails() {
    for (expect, said) in [("2", "proven, 1 test"), ("3", "not proven (example fails), 1 test")] {
        let world = World::new();
        world.honest(1);
        world.plan(&[feature(1, &[])]);
        add_example(&world, expect);
        world.sereno(&["run", "--unattended"]);
        assert_eq!(result(&world, "sereno/shop"), said);
        assert_eq!(world.status()["features"][0]["commit"], world.git(&["rev-parse", "sereno/shop"]));
        world.sereno(&["accept"]).exits(0);
        assert_eq!(result(&world, "main"), said);
    }
}

#[test]
fn no_commit_says_proven_while_an_example_is_due() {
    let world = with_remote();
    world.build(&[feature(1, &[])]);
    add_example(&world, "2");
    world.sereno(&["push"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    for branch in ["origin/sereno/shop", "main"] {
        assert_eq!(result(&world, branch), "not proven (an example has not run yet)");
    }
}

#[test]
fn the_commit_of_a_regressed_feature_says_so_and_can_still_be_accepted() {
    let world = World::new();
    let (mut first, gone) = (feature(1, &[]), world.notes.join("gone").display().to_string());
    first["verification"] = format!("{} && test ! -e {gone}", first["verification"].as_str().unwrap()).into();
    world.script("reviewer", 2, &[&format!("touch {gone}")]);
    world.build(&[first, feature(2, &[])]);
    assert_eq!(result(&world, "sereno/shop~"), "not proven (regressed), 1 test");
    world.sereno(&["accept"]).exits(0);
    assert!(world.git(&["log", "-1", "--format=%b", "main~"]).contains("Regressed: "));
}

#[test]
fn the_commit_of_a_feature_that_the_user_has_redefined_says_that_it_is_outdated() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    let draft = world.data.join("projects/1/drafts/001/feature_list.json");
    let list = std::fs::read_to_string(&draft).unwrap();
    std::fs::write(&draft, list.replace("plus 1", "plus 2")).unwrap();
    world.sereno(&["show", "plan"]).exits(0);
    world.sereno(&["approve", "plan"]).exits(0);
    let commit = world.status()["features"][0]["commit"].as_str().unwrap().to_owned();
    assert_eq!(result(&world, &commit), "not proven (outdated), 1 test");
    world.sereno(&["accept"]).exits(0);
    assert_eq!(result(&world, "main~"), "not proven (outdated), 1 test");
}

#[test]
fn a_cleared_admission_leaves_the_message_that_is_accepted() {
    let world = World::new();
    world.honest(1);
    world.script("implementer", 1, &[&(builds(1) + &hands_in(&json!({"works": "fees", "simulated": "the bank"})))]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]);
    assert_eq!(result(&world, "sereno/shop"), "not proven (simulated), 1 test");
    world.sereno(&["clear", "1"]).exits(0);
    assert_eq!(result(&world, "sereno/shop"), "proven, 1 test");
    world.sereno(&["accept"]).exits(0);
    assert_eq!(result(&world, "main"), "proven, 1 test");
    assert!(!world.git(&["log", "-1", "--format=%B", "main"]).contains("the bank"));
}
