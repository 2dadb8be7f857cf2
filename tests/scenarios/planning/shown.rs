//! Nothing is approved or accepted that was not shown.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use sereno_protocol::{Command, ErrorCode, Shown};

use super::{PRD, SPEC, planned};
use crate::world::{World, builds, feature, hands_in, write};

fn draft(world: &World, name: &str) -> PathBuf {
    Path::new(&world.planned_view().summary.plan.unwrap().plan_file).with_file_name(name)
}

fn replace_in(file: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{text}");
    write(file, &text.replacen(old, new, 1));
}

#[test]
fn an_edit_of_the_plan_is_approved_only_once_it_has_been_shown() {
    let world = World::new();
    world.offer(&[feature(1, &[])]).exits(0);
    let (commands, list) = (draft(&world, "sereno.toml"), draft(&world, "feature_list.json"));
    let edits = [
        (&commands, "python3", "echo unseen-command; python3", "unseen-command"),
        (&commands, "verify", "hosts = [\"unseen.example\"]\nverify", "unseen.example"),
        (&list, "tests.test_fee1", "tests.test_unseen", "test_unseen"),
        (&list, "\"kind\"", "\"may_simulate\": \"the unseen bank\", \"kind\"", "the unseen bank"),
        (&list, "\"kind\"", "\"criteria\": [\"an unseen step\"], \"kind\"", "an unseen step"),
    ];
    for (file, old, new, words) in edits {
        let before = world.git(&["rev-parse", "sereno/shop"]);
        replace_in(file, old, new);
        world.sereno(&["approve", "plan"]).exits(1).notes("has changed since it was shown").notes("sereno show plan");
        world.sereno(&["approve", "plan"]).exits(1);
        assert_eq!((world.git(&["rev-parse", "sereno/shop"]), &world.status()["gate"]), (before, &json!("plan")));
        world.sereno(&["show", "plan"]).exits(0).says(words);
        // What was shown is remembered by the next executor.
        world.sereno(&["shutdown"]).exits(0);
        world.sereno(&["approve", "plan"]).exits(0);
    }
}

#[test]
fn show_prints_an_edit_that_was_saved_a_moment_ago() {
    let world = World::new();
    world.plan(&[feature(1, &[])]);
    write(&draft(&world, "sereno.toml"), "verify = [\"echo just-saved\"]\n");
    world.sereno(&["show", "plan"]).exits(0).says("verify   echo just-saved");
    // Nothing watches the repository's own file.
    write(&world.repo.join("sereno.toml"), "verify = [\"echo in-the-repository\"]\n");
    world.sereno(&["show", "plan"]).exits(0).says("verify   echo in-the-repository");
    world.sereno(&["approve", "plan"]).exits(0);
}

#[test]
fn an_edit_of_the_spec_is_approved_only_once_it_has_been_shown() {
    let world = World::new();
    world.planner_gives(&[json!({"spec": SPEC}), json!({"features": [planned(1, &[]), planned(2, &[])]})]);
    world.start_from(PRD).exits(0);
    replace_in(&draft(&world, "spec.md"), "add 2", "add 200");
    world.sereno(&["approve", "spec"]).exits(1).notes("sereno show spec");
    world.sereno(&["show", "spec"]).exits(0).says("add 200");
    world.sereno(&["approve", "spec"]).exits(0);
}

#[test]
fn a_prerequisite_that_the_draft_no_longer_names_is_not_accepted_unseen() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1])]);
    write(
        &draft(&world, "feature_list.json"),
        &json!({"project": "Shop", "features": [feature(1, &[]), feature(2, &[])]}).to_string(),
    );
    assert_eq!(world.shown("plan")["features"][1]["dependencies"], json!([]));
    let features = vec![Shown { id: "2".into(), commit: None }];
    let accept =
        Command::Accept { project: world.planned_view().summary.id, features, only_listed: true, stash: false };
    let refused = world.client().send(accept).unwrap_err();
    assert!(
        refused.code == ErrorCode::Stale && refused.message.english().contains("also accept feature 1"),
        "{refused}"
    );
    assert!(!world.repo.join("fee1.py").exists());
}

#[test]
fn the_log_shows_the_admissions_that_stand_whatever_the_latest_implementer_said() {
    let world = World::new();
    world.honest(1);
    let admits = hands_in(&json!({"works": "little", "simulated": "the bank"}));
    let broken = format!("echo 'total = abs' > fee1.py\n{admits}");
    let lacks = builds(1) + &hands_in(&json!({"works": "all", "missing": "refunds"}));
    world.script("implementer", 1, &[&broken, &lacks]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]);
    world.sereno(&["log", "1"]).exits(0).says("simulated  the bank").says("missing    refunds").says("sereno clear 1");

    world.sereno(&["clear", "1"]).exits(0);
    world.sereno(&["log", "1"]).exits(0).says("simulated  -").says("missing    (withdrawn) refunds");
    assert_eq!(world.sereno(&["log", "1", "--json"]).json()["admissions"], json!([]));
}
