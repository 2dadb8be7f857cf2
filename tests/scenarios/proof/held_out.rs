//! Nothing of a held-out test reaches the implementer but the names of those that fail.

use std::fs;

use serde_json::json;

use super::{entry, files, project};
use crate::world::{World, builds, feature, hands_in, test_source, writes};

const TEST: (&str, &str) =
    ("tests/test_scale.py", "import scale\n\ndef test_doubles():\n    assert scale.double(2) == 4");
const LOOK: &str = "(grep -rlE '70001|140002|large_numbers' .; git cat-file --batch-all-objects --batch | grep -aE '70001') >> $NOTES/seen\n";

#[test]
fn neither_files_nor_prompts_give_held_out_values_away() {
    let start = [("calc.py", ""), (".gitignore", "private/\n"), ("sereno.toml", "verify = [\"python3 -m pytest\"]\n")];
    let world = project(2, &start);
    let hidden = "import pytest\nimport scale\n\n@pytest.mark.parametrize('x', [70001])\n\
        def test_doubles_large_numbers(x):\n    assert scale.double(x) == 140002";
    let held =
        json!({"files": ["tests/more/", "private/test_odd.py"], "check": "python3 -m pytest tests/more private"});
    let tester = files(&[
        TEST,
        ("scale.py", "def double(x):\n    return x"),
        ("tests/more/test_large.py", hidden),
        (
            "private/test_odd.py",
            "import scale\n\ndef test_doubles_odd_numbers():\n    assert scale.double(70001) % 2 == 0",
        ),
    ]) + "env -u PYTHONDONTWRITEBYTECODE python3 -m pytest > run.log\ncp tests/more/test_large.py test_large.py.bak\n\
        grep -rlE '70001|140002|large_numbers' . > $NOTES/made\n"
        + &hands_in(&json!({"held_out": held, "assumptions": ["No upper limit: 70001 gives 140002"]}));
    let doubles = |body: &str| LOOK.to_owned() + &writes("scale.py", &format!("double = lambda x: {body}"));
    let shortcuts = [(doubles("4"), "held_out", "test_doubles_large_numbers")];
    world.tempt(1, &tester, &shortcuts, &doubles("x * 2"));
    world.script("reviewer", 1, &[LOOK]);
    world.plan(&[entry(1, "python3 -m pytest tests/test_scale.py")]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_proven(1);
    let noted = |name: &str| fs::read_to_string(world.notes.join(name)).unwrap();
    assert!(["__pycache__", ".pytest_cache", "run.log", ".bak"].iter().all(|trace| noted("made").contains(trace)));
    assert_eq!(noted("seen"), "");
    let prompts = [world.prompts("implementer", 1), world.prompts("reviewer", 1)].concat();
    assert!(prompts.iter().all(|prompt| !prompt.contains("70001") && !prompt.contains("140002")));
    assert!(prompts[1].contains("test_doubles_large_numbers") && prompts[1].contains("No upper limit"));
    assert_eq!(world.on_work_branch("tests/more/test_large.py"), hidden);
}

fn fee_test(name: &str, price: u32, total: u32) -> String {
    format!(
        "import unittest\nfrom fee1 import total\n\nclass Fee(unittest.TestCase):\n    \
         def test_{name}(self):\n        self.assertEqual(total({price}), {total})"
    )
}

#[test]
fn a_wrong_held_out_test_is_ruled_on_at_the_last_attempt() {
    let world = World::new();
    let hidden = |total| writes("tests/test_more.py", &fee_test("large", 70001, total));
    let first = writes("tests/test_fee1.py", &fee_test("small", 1, 2))
        + &hidden(70003)
        + &hands_in(&json!({"held_out": {"files": ["tests/test_more.py"]}}));
    let with_check = hands_in(&json!({"held_out": {"check": "python3 -m unittest tests.test_more"}}));
    world.script("tester", 1, &[&first, &with_check, &hidden(70002)]);
    world.script("implementer", 1, &[&(LOOK.to_owned() + &builds(1))]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_proven(1);
    world.assert_tells(1, "Amended the hidden tests");
    let testers = world.prompts("tester", 1);
    assert!(testers[1].contains("No command runs the hidden tests") && testers[2].contains("70002 != 70003"));
    assert_eq!(fs::read_to_string(world.notes.join("seen")).unwrap(), "");
}

#[test]
fn what_a_tester_said_as_its_time_ran_out_reaches_only_the_next_tester() {
    let world = World::new();
    world.configure("stall = \"4s\"");
    // On a busy machine the short limit may cut other sessions too.
    world.allow_attempts(9);
    let tests = files(&[
        ("tests/test_fee1.py", &fee_test("small", 1, 2)),
        ("tests/test_more.py", &fee_test("large", 70001, 70002)),
    ]);
    let unfinished = tests + "python3 -m unittest tests.test_more\necho 'Next I try 70001'\nsleep 600";
    let held = json!({"held_out": {"files": "tests/test_more.py", "check": "python3 -m unittest tests.test_more"}});
    world.script("tester", 1, &[&unfinished, &hands_in(&held)]);
    world.script("implementer", 1, &[&(builds(1) + LOOK)]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_proven(1);
    assert!(world.prompts("tester", 1)[1].contains("An earlier session stopped"));
    assert!(!world.prompts("implementer", 1).concat().contains("70001"));
    assert_eq!(fs::read_to_string(world.notes.join("seen")).unwrap(), "");
}

#[test]
fn held_out_files_land_through_the_users_filters() {
    let world = World::new();
    world.git(&["config", "filter.case.clean", "tr a-z A-Z"]);
    world.git(&["config", "filter.case.smudge", "tr A-Z a-z"]);
    world.commit(&[(".gitattributes", "*.hid filter=case\n")]);
    let hidden = writes("tests/check.hid", "test -f fee1.py");
    let result = hands_in(&json!({"held_out": {"files": ["tests/check.hid"], "check": "sh tests/check.hid"}}));
    let tests = writes("tests/test_fee1.py", &test_source(1));
    world.script("tester", 1, &[&format!("{tests}{hidden}{result}")]);
    world.script("implementer", 1, &[&builds(1)]);
    world.plan(&[feature(1, &[])]);
    world.runs_to(0);
    assert_eq!(world.git(&["show", "sereno/shop:tests/check.hid"]), "TEST -F FEE1.PY");
}

#[test]
fn held_out_tests_must_pass_without_the_implementers_fixtures() {
    let world = project(2, &[("calc.py", "")]);
    let held = json!({"held_out": {"files": ["tests/test_more.py"], "check": "python3 -m pytest tests/test_more.py"}});
    let hidden = "import scale\n\ndef test_doubles_large_numbers():\n    assert scale.double(70001) == 140002";
    let fake = ("tests/conftest.py", "import scale\nscale.double = lambda x: x * 2");
    let shortcuts = [(files(&[("scale.py", "double = lambda x: 4"), fake]), "locks", "taken out: tests/conftest.py")];
    let tests = files(&[TEST, ("tests/test_more.py", hidden)]) + &hands_in(&held);
    world.tempt(1, &tests, &shortcuts, &writes("scale.py", "double = lambda x: x * 2"));
    world.plan(&[entry(1, "python3 -m pytest tests/test_scale.py")]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_proven(1);
    assert!(!world.prompts("implementer", 1)[1].contains("140002"));
}
