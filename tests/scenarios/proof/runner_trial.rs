//! Sereno says whether features can be proven, before the night is spent.

use serde_json::json;

use super::{entry, files, one_test, project};
use crate::world::World;

const UNITTEST: &str = "python3 -m unittest discover -s tests";

fn shop(verify: &str, verification: &str) -> World {
    let settings = format!("verify = [{}]", json!(verify));
    let test = one_test("", "pass");
    let world = project(1, &[("tests/test_old.py", &test), ("calc.py", ""), ("sereno.toml", &settings)]);
    world.plan(&[entry(1, verification)]);
    world
}

#[test]
fn preflight_says_whether_the_runner_can_be_read() {
    let renamed = "printf 'test_other (a.B.test_other) ... ok\\n\\nRan 1 test in 0.001s\\n\\nOK\\n'";
    for (verify, verification, said) in [
        (UNITTEST, UNITTEST, "ok    Test runner: Features can be proven: Sereno read 1 passing test"),
        ("true", UNITTEST, "ok    Test runner: Features can be proven: Sereno reads the test runner behind"),
        ("true", "echo fine", "warn  Test runner: Features may be built without being proven: `echo fine`"),
        ("true", "no-such-runner", "lacks no-such-runner"),
        (renamed, UNITTEST, "such as \"test_it\" in tests/test_old.py"),
    ] {
        shop(verify, verification).sereno(&["doctor"]).exits(0).says(said);
    }
}

#[test]
fn a_run_warns_that_the_projects_checks_report_no_test() {
    shop("python3 tests/test_old.py", "false").sereno(&["run"]).notes("report no test that Sereno can read");
}

#[test]
fn the_runner_is_tried_once_the_skeleton_has_landed() {
    for (verify, said) in [(UNITTEST, "Features can be proven"), ("true", "Features may be built without being proven")]
    {
        let world = project(1, &[("sereno.toml", &format!("verify = ['{verify}']"))]);
        world.script("implementer", 1, &[&files(&[("tests/test_old.py", &one_test("", "pass"))])]);
        let skeleton = json!({"id": 1, "name": "Skeleton", "kind": "chore", "verification": "true"});
        world.plan(&[skeleton, entry(2, "echo fine")]);
        world.sereno(&["run"]).notes(said);
    }
}

#[test]
fn preflight_names_the_test_that_fails_before_any_change() {
    let world = project(
        1,
        &[("tests/test_old.py", &one_test("", "self.fail()")), ("sereno.toml", &format!("verify = ['{UNITTEST}']"))],
    );
    world.plan(&[entry(1, UNITTEST)]);
    world.sereno(&["doctor"]).exits(1).says("Failed: test_it");
}
