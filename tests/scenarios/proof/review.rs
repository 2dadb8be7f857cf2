//! What reviewers are shown, what their verdicts do, and what the user is shown afterwards.

use serde_json::json;

use crate::world::{World, builds, feature, hands_in, writes};

#[test]
fn reviewers_are_pointed_to_stubs_and_access_and_the_evidence_is_kept() {
    let world = World::new();
    world.honest(1);
    let login = "def may_enter(password):\n    # TODO: ask the user store\n    return True";
    let account = hands_in(&json!({"works": "trust me", "assumptions": ["Fees are whole"], "notes": "trust me"}));
    world.script("implementer", 1, &[&(builds(1) + &writes("login.py", login) + &account), "rm login.py"]);
    let finding = json!({"file": "login.py", "line": 3, "text": "Any password is accepted"});
    world.script("security", 1, &[&hands_in(&json!({"verdict": "changes", "findings": [finding]}))]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    let refusals = [("strength", "2 of 3 faults"), ("security", "Any password is accepted")];
    world.assert_refused(1, &refusals.map(|(kind, words)| (login.to_owned(), kind, words)));
    let (reviews, security) = (world.prompts("reviewer", 1), world.prompts("security", 1));
    assert!(reviews[0].contains("login.py:2: left to do") && !reviews[1].contains("look like stubs"));
    assert!(reviews[0].contains("Fees are whole") && reviews[0].contains("\n    def may_enter(password):"));
    assert!(security.len() == 1 && security[0].contains("login.py concerns access control"));
    assert!([reviews, security].concat().iter().all(|prompt| !prompt.contains("trust me")));
    assert!(world.prompts("implementer", 1)[1].contains("login.py:3: Any password is accepted"));

    let record = world.record_of(1);
    let of = |kind: &str| record["proof"].as_array().unwrap().iter().find(|seen| seen["kind"] == kind).unwrap();
    let (red, green) = (of("red"), of("verification"));
    assert_eq!((&red["command"]["exit"], &green["command"]["exit"]), (&json!(1), &json!(0)));
    assert_eq!(green["command"]["counts"]["passed"], 1);
    assert!(red["tree"] != green["tree"] && of("review")["tree"] == green["tree"]);
    assert_eq!(
        world.git(&["show", &format!("{}:fee1.py", green["tree"].as_str().unwrap())]),
        world.on_work_branch("fee1.py")
    );
    world
        .sereno(&["log", "1", "--output"])
        .says("$ python3 -B -m unittest tests.test_fee1")
        .says("No module named 'fee1'");
    let log = world.sereno(&["log", "1"]).says("Before the code").says("1 test passed");
    log.says("broken on purpose").says("reviewer approved");
    let report = world.sereno(&["report"]).says("## What now works").says("“Proven” means").stdout;
    assert!(!report.contains("Before the code"), "the passing checks are not listed for each feature:\n{report}");
}

#[test]
fn simulation_that_the_spec_did_not_allow_holds_dependants_until_the_user_releases_it() {
    let world = World::new();
    (1..=2).for_each(|n| world.honest(n));
    world.script("implementer", 1, &[&(builds(1) + &hands_in(&json!({"simulated": "the rate is canned"})))]);
    world.script("implementer", 2, &[&(builds(2) + &hands_in(&json!({"simulated": "None.", "missing": "n/a"})))]);
    world.plan(&[feature(1, &[]), feature(2, &[1])]);

    world.runs_to(3);
    assert_eq!(world.statuses(), ["completed", "pending"]);
    world.assert_landed_unproven(1, "the rate is canned");
    world.sereno(&["report"]).says("the features that need it wait");

    world.sereno(&["release", "1"]).exits(0);
    world.runs_to(0);
    world.assert_landed_unproven(1, "the rate is canned");
    world.assert_proven(2);
}
