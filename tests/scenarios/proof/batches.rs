//! Checks that are run once for several features, and what they must still catch.

use std::fs;
use std::process::Child;

use rustix::process::Signal;
use serde_json::{Value, json};
use sereno_protocol::{Stage, method};

use super::one_test;
use crate::recovery::rig::holds;
use crate::world::{Outcome, World, builds, eventually, feature, hands_in, test_source, write, writes};

/// Each run of the suite is counted, and lasts as long as there is a note `busy`, or with the fifth feature `busy-together`.
fn with_counted_suite() -> World {
    let world = World::new();
    let notes = world.notes.display();
    let suite = format!(
        "echo >> {notes}/runs; while [ -e {notes}/busy ]; do touch {notes}/held; sleep 0.05; done; \
         while [ -e {notes}/busy-together -a -e fee5.py ]; do touch {notes}/held-together; sleep 0.05; done; \
         python3 -m unittest discover -s tests -t ."
    );
    world.commit(&[("sereno.toml", &format!("verify = {}\n", json!([suite])))]);
    world
}

fn count(world: &World, note: &str) -> usize {
    fs::read_to_string(world.notes.join(note)).unwrap_or_default().len()
}

/// Builds five features at once. The first lands, and the last three finish while the second is checked again. Gives
/// how often the suite ran from then on.
fn finish_together(world: &World, exit: i32) -> usize {
    finish_together_as(world, exit, |n| feature(n, &[]))
}

fn finish_together_as(world: &World, exit: i32, define: impl Fn(u32) -> Value) -> usize {
    let run = wait_together(world, define);
    let before = count(world, "runs");
    fs::remove_file(world.notes.join("busy")).unwrap();
    Outcome::of(run).exits(exit);
    count(world, "runs") - before
}

/// Returns while the suite of the second is held.
fn wait_together(world: &World, define: impl Fn(u32) -> Value) -> Child {
    let note = |name: &str| write(&world.notes.join(name), "");
    (1..=5).for_each(|n| world.script("reviewer", n, &[&holds(&format!("review-{n}")), ":"]));
    world.plan(&(1..=5).map(define).collect::<Vec<_>>());
    let run = world.spawn(&["run", "--unattended", "--jobs", "5"]);
    eventually("all are in review", || (1..=5).all(|n| world.notes.join(format!("review-{n}")).exists()));
    note("review-1-over");
    eventually("the first has landed", || world.statuses()[0] == "completed");
    note("busy");
    note("review-2-over");
    eventually("the second is checked again", || world.notes.join("held").exists());
    (3..=5).for_each(|n| note(&format!("review-{n}-over")));
    eventually("the others wait", || {
        let snapshot = world.client().call(method::Snapshot {}).unwrap();
        snapshot.projects[0].features[2..].iter().all(|feature| feature.stage == Some(Stage::Land))
    });
    run
}

/// Returns while the suite is held on the combination of the last three.
fn hold_in_combination(world: &World) -> Child {
    (1..=5).for_each(|n| world.honest(n));
    let run = wait_together(world, |n| feature(n, &[]));
    write(&world.notes.join("busy-together"), "");
    fs::remove_file(world.notes.join("busy")).unwrap();
    eventually("the combination is checked", || world.notes.join("held-together").exists());
    run
}

fn assert_each_lands_once_with_no_new_session(world: &World) {
    fs::remove_file(world.notes.join("busy-together")).unwrap();
    world.runs_to(0);
    let branch = world.status()["branch"].take();
    let trailers = world.git(&["log", "--format=%(trailers:key=Sereno-Feature,valueonly)", branch.as_str().unwrap()]);
    let mut landed: Vec<_> = trailers.split_whitespace().collect();
    landed.sort_unstable();
    assert_eq!(landed, ["1", "2", "3", "4", "5"]);
    for n in 1..=5 {
        world.assert_proven(n);
        assert_eq!(["tester", "implementer", "reviewer"].map(|role| world.prompts(role, n).len()), [1, 1, 1]);
    }
}

#[test]
fn a_crash_in_the_check_of_a_combination_loses_none_of_its_features() {
    let world = with_counted_suite();
    let run = hold_in_combination(&world);
    world.end_executor(Signal::KILL);
    drop(Outcome::of(run));
    assert_each_lands_once_with_no_new_session(&world);
}

#[test]
fn a_pause_in_the_check_of_a_combination_loses_none_of_its_features() {
    let world = with_counted_suite();
    let run = hold_in_combination(&world);
    world.sereno(&["pause"]).exits(0);
    assert_each_lands_once_with_no_new_session(&world);
    drop(Outcome::of(run));
}

#[test]
fn features_that_finish_together_run_the_suite_once_and_a_part_of_them_is_checked_before_it_is_accepted() {
    let world = with_counted_suite();
    (1..=5).for_each(|n| world.honest(n));
    let hidden = writes("tests/test_more.py", &one_test("import fee4", "self.assertEqual(fee4.total(1), 5)"));
    let held = json!({"held_out": {"files": ["tests/test_more.py"], "check": "python3 -m unittest tests.test_more"}});
    world.script("tester", 4, &[&(writes("tests/test_fee4.py", &test_source(4)) + &hidden + &hands_in(&held))]);

    assert_eq!(finish_together(&world, 0), 1);
    (1..=5).for_each(|n| world.assert_proven(n));
    world.assert_tells(4, "together with");
    assert!(world.on_work_branch("tests/test_more.py").contains("fee4"));
    let list: Value = serde_json::from_str(&world.on_work_branch("feature_list.json")).unwrap();
    assert_eq!(list["metadata"]["completed"], 5);
    let branch = world.status()["branch"].take();
    let added =
        world.git(&["log", "--reverse", "--format=", "--name-only", branch.as_str().unwrap(), "--", "fee[1-5].py"]);
    assert_eq!(added.split_whitespace().collect::<Vec<_>>(), ["fee1.py", "fee2.py", "fee3.py", "fee4.py", "fee5.py"]);

    let before = count(&world, "runs");
    world.sereno(&["accept", "1", "2", "3"]).exits(0);
    assert_eq!(count(&world, "runs"), before + 1);
    assert!(world.repo.join("fee3.py").exists() && !world.repo.join("fee4.py").exists());
}

#[test]
fn of_two_features_that_pass_alone_and_fail_together_only_one_lands() {
    let world = with_counted_suite();
    world.allow_attempts(1);
    (1..=5).for_each(|n| world.honest(n));
    for (n, other) in [(4, 5), (5, 4)] {
        let clashes = format!("import os\nassert not os.path.exists('fee{other}.py')\n");
        world.script("implementer", n, &[&format!("{}cat >> fee{n}.py <<'END'\n{clashes}END\n", builds(n))]);
    }

    finish_together(&world, 3);
    let mut statuses = world.statuses();
    statuses[3..].sort();
    assert_eq!(statuses, ["completed", "completed", "completed", "blocked", "completed"]);
    world.sereno(&["accept"]).exits(0);
}

#[test]
fn a_package_that_any_of_them_has_broken_before_is_checked_in_the_combination() {
    let world = with_counted_suite();
    world.commit(&[
        ("api/sereno.toml", "verify = 'python3 -B -m unittest discover -s tests -t .'\n"),
        ("api/tests/__init__.py", ""),
        ("api/tests/test_old.py", &one_test("import os", "self.assertTrue(os.sep)")),
        ("web/sereno.toml", "verify = 'test ! -e broken'\n"),
    ]);
    let builds_in_api = |n| format!("(cd api\n{})\n", builds(n));
    for n in 1..=5 {
        world.script("tester", n, &[&writes(&format!("api/tests/test_fee{n}.py"), &test_source(n))]);
        world.script("implementer", n, &[&builds_in_api(n)]);
    }
    world.script("implementer", 4, &[&(builds_in_api(4) + "touch web/broken"), "rm web/broken"]);

    finish_together_as(&world, 0, |n| {
        let mut in_api = feature(n, &[]);
        in_api["verification"] = format!("cd api && python3 -B -m unittest tests.test_fee{n}").into();
        in_api
    });
    world.assert_tells(4, "together with");
    let evidence = ["3", "4", "5"].map(|id| world.record_of(id)["evidence"].as_array().unwrap().clone()).concat();
    let combined = &evidence.iter().rfind(|seen| seen["kind"] == "merge").unwrap()["tree"];
    let mut of_combined = evidence.iter().filter(|seen| seen["tree"] == *combined);
    assert!(combined.is_string() && of_combined.any(|seen| seen["command"].to_string().contains("broken")));
}

#[test]
fn an_earlier_check_is_run_again_only_if_the_suite_does_not_cover_it() {
    let world = World::new();
    let mut features = [1, 2, 3].map(|n| feature(n, &[]));
    features[1]["verification"] = "python3 -m unittest tests.test_fee2 && test ! -e stray".into();
    let counts = format!(
        "import sys\nif 'tests.test_fee1' in sys.argv:\n    try: open('{}/alone', 'a').write('x')\n    except OSError: pass\n",
        world.notes.display()
    );
    (1..=3).for_each(|n| world.honest(n));
    world.script("tester", 1, &[&writes("tests/test_fee1.py", &(counts + &test_source(1)))]);
    let signs = |n| format!("{}echo {n} >> names.txt\n", builds(n));
    world.script("implementer", 1, &[&signs(1)]);
    world.script("implementer", 2, &[&(signs(2) + "cp $NOTES/alone $NOTES/before-2")]);
    let stray = signs(3) + "touch stray";
    world.script("implementer", 3, &[&stray, "rm stray"]);
    world.plan(&features);

    world.runs_to(0);
    assert_eq!(count(&world, "alone"), count(&world, "before-2") + 1, "only the run's last check repeats it");
    world.assert_refused(3, &[(stray, "earlier", "#2")]);
}
