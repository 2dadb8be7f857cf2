//! The demo, from its recording to a program that runs.

use std::path::Path;

use serde_json::Value;
use sereno_protocol::method;

use crate::world::{Outcome, World, eventually, write};

/// The lines of the survivors, for each time that the feature's code was mutated.
fn survivors(log: &Value) -> Vec<Vec<u64>> {
    let mutated = log["evidence"].as_array().unwrap().iter().filter(|seen| seen["kind"] == "strength");
    let lines =
        |seen: &Value| seen["findings"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap()).collect();
    mutated.map(lines).collect()
}

/// A recorded transcript is what its commands print today.
fn assert_transcript_is_real(world: &World, folder: &Path, transcript: &str) {
    let mut replayed = String::new();
    for command in transcript.lines().filter_map(|line| line.strip_prefix("$ ")) {
        let mut shell = world.command("sh", &["-c", &format!("exec 2>&1; {command}")]);
        replayed += &format!("$ {command}\n{}", Outcome::of(shell.current_dir(folder).spawn().unwrap()).stdout);
    }
    assert_eq!(replayed.trim_end(), transcript);
}

#[test]
fn the_demo_mends_a_failed_attempt_and_leaves_a_program_that_runs() {
    let world = World::new();
    world.configure("[qa]");
    let demo = world.sereno(&["demo"]).exits(0).notes("Only the model's answers are recorded");
    let folder = Path::new(demo.stdout.lines().find_map(|line| line.strip_prefix("  cd ")).unwrap());
    let sereno = |args: &[&str]| Outcome::of(world.sereno_command(args).current_dir(folder).spawn().unwrap());

    let status = sereno(&["status", "--json"]).exits(0).json();
    let features = status["features"].as_array().unwrap();
    assert!(features.iter().all(|feature| feature["status"] == "completed"), "{status}");
    // No test can fail before the skeleton, so it is never proven.
    let proven: Vec<_> = features.iter().map(|feature| feature["proven"] == true).collect();
    assert_eq!(proven, [false, true, true, true]);
    sereno(&["log", "3"]).exits(0).says("FAIL").says("test_no_cent_is_lost_or_invented");

    sereno(&["validate"]).exits(0).says("4 of 4 met");

    let log = sereno(&["log", "2", "--json"]).exits(0).json();
    assert_eq!(survivors(&log), [vec![35, 37], vec![35]]);
    sereno(&["log", "2"])
        .says("splitbill/expenses.py:35: The tests still pass if this is `<` instead of `<=`")
        .says("a tester made the tests stronger")
        .says("whether an expense of 0.00 is allowed");
    assert!(["sereno journeys ", "sereno log 2 ", "sereno log 3 "].iter().all(|hint| demo.stdout.contains(hint)));

    let journeys = sereno(&["journeys", "--json"]).exits(0).json();
    let journeys = journeys["journeys"].as_array().unwrap();
    assert_eq!(journeys.iter().map(|it| &it["state"]).collect::<Vec<_>>(), ["works"; 3]);
    sereno(&["qa"]).says("the demo has no recorded answer").says("Settle up after a trip: Works");

    sereno(&["doctor"]).exits(0).says("no agent is called");

    assert!(!folder.join("splitbill").exists());
    sereno(&["accept"]).exits(0);
    let trip = world.root.join("trip.txt");
    write(&trip, "Ana 10.01 Ben,Cy\n");
    let mut program = world.command("python3", &["-m", "splitbill", trip.to_str().unwrap()]);
    let settled = Outcome::of(program.current_dir(folder).spawn().unwrap()).exits(0);
    assert_eq!(settled.stdout, "Ben pays Ana 5.01\nCy pays Ana 5.00\n");
    for view in journeys {
        assert_transcript_is_real(&world, folder, view["journey"]["transcript"].as_str().unwrap());
    }
}

#[test]
fn the_demo_says_that_it_has_no_recording_for_other_answers_an_unfinished_product_or_rework() {
    let world = World::new();
    world.configure("[qa]");
    world.status();
    world.client().call(method::Demo {}).unwrap();
    let folder = world.data.join("demos/demo-1");
    let sereno = |args: &[&str]| Outcome::of(world.sereno_command(args).current_dir(&folder).spawn().unwrap());

    eventually("the spec review has asked", || sereno(&["clarify"]).stdout.contains("Is there a largest amount?"));
    let spec =
        world.client().call(method::Snapshot {}).unwrap().projects.pop().unwrap().summary.plan.unwrap().spec_file;
    write(spec.as_ref(), &std::fs::read_to_string(&spec).unwrap().replacen("\n## ", "\nA line of my own.\n\n## ", 1));
    sereno(&["clarify", "--answer", "3=No limit"]).exits(0);
    sereno(&["redraft", "--note", "In pounds"]).exits(1).notes("cannot make changes");
    let shown = sereno(&["show", "spec"]).exits(0).says("A line of my own.");
    shown.says("it builds the suggested answers").says("No limit");
    sereno(&["approve", "spec"]).exits(0);
    sereno(&["split", "2"]).exits(1).notes("cannot make changes");
    sereno(&["approve", "plan"]).exits(0);

    sereno(&["run", "--unattended", "--max-features", "2"]).says("built 2 features");
    sereno(&["journeys"]).exits(0).says("the demo has no recorded answer for this qa session");

    sereno(&["reject", "2", "--note", "Allow zero"]).exits(0);
    sereno(&["run", "--unattended"]);
    let status = sereno(&["status"]).exits(0).says("the demo has no recorded answer for this tester session");
    assert!(!status.stdout.contains("Read expenses: completed"));
}
