//! An admission of simulated or missing work stands until a reviewer or the user withdraws it.

use serde_json::json;

use crate::world::{World, builds, feature, hands_in, source, write};

/// The first attempt admits two things and is sent back. The second is silent, and its reviewer hands in `verdict`.
fn admitted_once(world: &World, n: u32, verdict: &serde_json::Value) {
    world.honest(n);
    let admits = hands_in(&json!({"simulated": "the rate is canned", "missing": "rounding"}));
    world.script("implementer", n, &[&(builds(n) + &admits), &format!("echo '# Fees.' >> fee{n}.py")]);
    let objects = hands_in(&json!({"verdict": "changes", "findings": ["Add a comment"]}));
    world.script("reviewer", n, &[&objects, &hands_in(verdict)]);
}

#[test]
fn a_reviewer_withdraws_only_the_admissions_that_it_names() {
    let world = World::new();
    admitted_once(&world, 1, &json!({"verdict": "approve"}));
    admitted_once(&world, 2, &json!({"verdict": "approve", "resolved": [1]}));
    admitted_once(&world, 3, &json!({"verdict": "approve", "resolved": ["1", "Admission 2"]}));
    world.plan(&[feature(1, &[]), feature(2, &[]), feature(3, &[])]);

    world.runs_to(0);
    let flags = |at: usize| world.status()["features"][at]["flags"].as_array().unwrap().len();
    assert_eq!([flags(0), flags(1), flags(2)], [2, 1, 0]);
    world.assert_landed_unproven(2, "rounding");
    world.assert_proven(3);
    assert!(world.prompts("reviewer", 3)[1].contains("Admission 1, simulated: the rate is canned"));
    assert!(world.prompts("implementer", 3)[1].contains("this is missing: rounding"));
}

#[test]
fn no_reviewer_overrules_the_latest_attempt_and_a_dispute_loses_no_admission() {
    let world = World::new();
    (1..=2).for_each(|n| world.honest(n));
    world.script("implementer", 1, &[&(builds(1) + &hands_in(&json!({"simulated": "the rate is canned"})))]);
    world.script("reviewer", 1, &[&hands_in(&json!({"verdict": "approve", "resolved": [1]}))]);
    let disputes = hands_in(&json!({"missing": "rounding", "dispute": "The test is too strict"}));
    world.script("implementer", 2, &[&(builds(2) + &disputes), ":"]);
    world.plan(&[feature(1, &[]), feature(2, &[])]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "the rate is canned");
    world.assert_landed_unproven(2, "rounding");
}

#[test]
fn an_edit_by_hand_withdraws_nothing_and_clear_withdraws_all() {
    let world = World::new();
    (1..=2).for_each(|n| world.honest(n));
    world.script("implementer", 1, &[&(builds(1) + &hands_in(&json!({"simulated": "the rate is canned"})))]);
    world.plan(&[feature(1, &[]), feature(2, &[1])]);
    world.runs_to(3);
    let said = world.sereno(&["take-over", "1"]).exits(0).stdout;
    let folder = said.split_whitespace().find(|word| word.starts_with('/')).unwrap();
    write(&std::path::Path::new(folder).join("fee1.py"), &format!("# Fees.\n{}", source(1)));
    world.sereno(&["hand-back", "1"]).exits(0);
    world.runs_to(3);
    world.assert_landed_unproven(1, "the rate is canned");

    world.sereno(&["clear", "1"]).exits(0);
    world.assert_proven(1);
    world.runs_to(0);
    world.sereno(&["clear", "2"]).exits(1).notes("has no simulated or missing work");
}
