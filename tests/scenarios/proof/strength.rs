//! The new code is broken on purpose, and the tests must notice.

use std::io::Write;
use std::net::TcpListener;
use std::thread;

use serde_json::{Value, json};

use super::{entry, files, one_test, project};
use crate::world::{World, builds, feature, hands_in, test_source, writes};

const TESTS: &str = "tests/test_fee1.py";
const WRONG: &str = "def total(price):\n    return -1\n";

fn tests(body: &str) -> String {
    writes(TESTS, &one_test("import fee1", body))
}

fn limit(most: u32) -> String {
    writes("fee1.py", &format!("def fits(n):\n    return 1 <= n <= {most}\n"))
}

fn one_feature(tester: &[&str], implementer: &[&str]) -> World {
    let world = World::new();
    world.script("tester", 1, tester);
    world.script("implementer", 1, implementer);
    world.plan(&[feature(1, &[])]);
    world
}

impl World {
    fn strength_of(&self, id: u32) -> Value {
        let record = self.record_of(id);
        record["evidence"].as_array().unwrap().iter().rfind(|seen| seen["kind"] == "strength").unwrap().clone()
    }

    fn sessions_of(&self, id: u32) -> [usize; 3] {
        ["tester", "implementer", "reviewer"].map(|role| self.prompts(role, id).len())
    }
}

#[test]
fn a_function_whose_wrong_result_no_test_notices_lands_with_weak_tests() {
    let world = one_feature(&[&tests("self.assertIsInstance(fee1.total(100), int)")], &[&writes("fee1.py", WRONG)]);
    world.runs_to(0);
    world.assert_landed_unproven(1, "The tests still pass if `total` gives a wrong result");
    assert_eq!(world.status()["features"][0]["flags"][0]["kind"], "weak_tests");
    assert_eq!(world.sessions_of(1), [2, 1, 1]);
    assert!(world.prompts("tester", 1)[1].contains("fee1.py:"), "the tester is shown where");
    assert!(world.prompts("reviewer", 1)[0].contains("`total` gives a wrong result"));
    assert!(
        world.git(&["log", "-1", "--format=%B", world.status()["branch"].as_str().unwrap()]).contains("weak tests")
    );
}

#[test]
fn a_test_for_a_surviving_boundary_finds_the_bug_and_failing_it_uses_no_attempt() {
    let usual = "self.assertEqual([fee1.fits(n) for n in (0, 1, 150)], [False, True, False])";
    let edges = format!("{usual}\nself.assertEqual([fee1.fits(99), fee1.fits(100)], [True, False])");
    let world = one_feature(&[&tests(usual), &tests(&edges)], &[&limit(100), &limit(99)]);
    world.allow_attempts(1);
    world.runs_to(0);
    world.assert_proven(1);
    assert!(world.prompts("tester", 1)[1].contains("fee1.py:2: The tests still pass if this is `1 <= n < 100`"));
    assert!(world.on_work_branch("fee1.py").contains("99"));
    assert_eq!(world.status()["features"][0]["flags"], json!([]));
}

#[test]
fn a_survivor_that_the_spec_leaves_open_is_shown_on_its_line_and_the_feature_is_proven() {
    let usual = tests("self.assertEqual([fee1.fits(n) for n in (0, 1, 150)], [False, True, False])");
    let world = one_feature(&[&usual, &hands_in(&json!({"open": ["Whether 99 fits"]}))], &[&limit(99)]);
    world.runs_to(0);
    world.assert_proven(1);
    let survivor = &world.strength_of(1)["findings"][0];
    assert_eq!((&survivor["file"], &survivor["line"]), (&json!("fee1.py"), &json!(2)));
    world.sereno(&["report"]).exits(0).says("fee1.py:2: The tests still pass if this is").says("Whether 99 fits");
}

#[test]
fn a_tester_that_changes_a_test_while_adding_one_is_flagged() {
    let weak = tests("self.assertTrue(callable(fee1.total))");
    let world = one_feature(&[&weak, &writes(TESTS, &test_source(1))], &[&builds(1)]);
    world.runs_to(0);
    world.assert_proven(1);
    assert_eq!(world.status()["features"][0]["flags"][0]["kind"], "test_amended");
}

#[test]
fn a_function_that_only_a_held_out_test_or_an_older_test_pins_costs_no_further_session() {
    let held_out = writes("tests/test_more.py", &one_test("import fee1", "self.assertEqual(fee1.twice(4), 8)"))
        + &hands_in(
            &json!({"held_out": {"files": ["tests/test_more.py"], "check": "python3 -B -m unittest tests.test_more"}}),
        );
    let code = files(&[
        ("fee1.py", "def total(price):\n    return price + 1\n\n\ndef twice(x):\n    return 2 * x\n"),
        ("fee0.py", "def total(price):\n    return int(price)\n"),
    ]);
    let world = one_feature(&[&(writes(TESTS, &test_source(1)) + &held_out)], &[&code]);
    world.runs_to(0);
    world.assert_proven(1);
    assert_eq!(world.sessions_of(1), [1, 1, 1]);
}

#[test]
fn a_linter_that_objects_to_a_mutant_pins_nothing() {
    let world = World::new();
    let verify = "verify = [\"! grep -q lambda fee*.py && python3 -B -m unittest discover -s tests -t .\"]\n";
    world.commit(&[("sereno.toml", verify)]);
    world.script("tester", 1, &[&tests("self.assertTrue(callable(fee1.total))")]);
    world.script("implementer", 1, &[&writes("fee1.py", WRONG)]);
    world.plan(&[feature(1, &[])]);
    world.runs_to(0);
    world.assert_landed_unproven(1, "`total` gives a wrong result");
}

#[test]
fn code_that_was_only_moved_and_a_language_with_no_mutations_take_no_proof_away() {
    let world = World::new();
    world.commit(&[("old.py", "def untested(x):\n    return x - 7\n")]);
    world.honest(1);
    world.script("implementer", 1, &[&(builds(1) + "mv old.py new.py\n" + &writes("fee.pl", "print 1 + 1;"))]);
    world.plan(&[feature(1, &[])]);
    world.runs_to(0);
    world.assert_proven(1);
    world.assert_tells(1, "Not measured, since Sereno cannot put faults into them: fee.pl");
    assert!(world.prompts("reviewer", 1)[0].contains("Nothing but tests imports these new files: fee1.py"));
}

#[test]
fn a_new_function_is_mutated_though_its_line_was_removed_elsewhere() {
    let world = World::new();
    world.commit(&[("old.py", "def unused(price):\n    return -1\n")]);
    world.script("tester", 1, &[&tests("self.assertTrue(callable(fee1.total))")]);
    world.script("implementer", 1, &[&(writes("fee1.py", WRONG) + "rm old.py")]);
    world.plan(&[feature(1, &[])]);
    world.runs_to(0);
    world.assert_landed_unproven(1, "The tests still pass if `total` gives a wrong result");
}

#[test]
fn the_call_for_more_tests_blocks_no_feature_with_broken_tests_or_by_its_cost() {
    let usual = tests("self.assertEqual([fee1.fits(n) for n in (0, 1, 150)], [False, True, False])");
    let world = one_feature(&[&usual, &format!("echo 'def test_more(:' >> {TESTS}")], &[&limit(99)]);
    world.runs_to(0);
    world.assert_proven(1);
    assert_eq!(world.sessions_of(1), [2, 1, 1]);
    assert!(!world.on_work_branch(TESTS).contains("test_more"));

    let world = one_feature(&[&usual], &[&(limit(99) + &hands_in(&json!({"cost_usd": 4})))]);
    world.runs_to(0);
    world.assert_proven(1);
    assert_eq!(world.sessions_of(1), [1, 1, 1]);
}

#[test]
fn mutants_get_no_granted_folder_or_port_until_the_user_allows_it() {
    let service = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = service.local_addr().unwrap().port();
    thread::spawn(move || service.incoming().flatten().for_each(|mut client| _ = client.write_all(b"1")));
    let world = World::new();
    world.configure(&format!("[projects.{}]\nports = [{port}]", json!(world.repo)));
    let seen = world.notes.join("seen");
    let uses =
        [format!("socket.create_connection(('127.0.0.1', {port})).close()"), format!("open({seen:?}, 'a').close()")];
    for (n, grant) in (1..).zip(uses.iter().chain(&uses[..1])) {
        let body = format!("{grant}\nself.assertEqual(fee{n}.total(100), {})", 100 + n);
        let test = one_test(&format!("import socket\nimport fee{n}"), &body);
        world.script("tester", n, &[&writes(&format!("tests/test_fee{n}.py"), &test)]);
        world.script("implementer", n, &[&builds(n)]);
    }
    world.plan(&[feature(1, &[]), feature(2, &[]), feature(3, &[])]);
    world.sereno(&["run", "--unattended", "--max-features", "2"]).exits(0);
    for n in [1, 2] {
        world.assert_proven(n);
        world.assert_tells(n, "was not measured, since they do not pass without");
    }
    assert_eq!(world.status()["questions"].as_array().unwrap().len(), 1);
    world.sereno(&["answer", "1", "project"]).exits(0);
    world.runs_to(0);
    world.assert_tells(3, "The tests noticed");
}

#[test]
fn only_the_untested_function_of_a_compiled_language_is_named() {
    let world = project(
        2,
        &[("go.mod", "module shop\n\ngo 1.19\n"), ("sereno.toml", "verify = []\n"), ("shop.go", "package shop\n")],
    );
    let test = "package shop\n\nimport \"testing\"\n\nfunc TestFee(t *testing.T) {\n\t_ = Twice(2)\n\t\
                if Table()[0] != 7 {\n\t\tt.Fatal(\"wrong\")\n\t}\n}\n";
    let code = "package shop\n\nfunc Twice(x int) int {\n\treturn x + x\n}\n\n\
                func Table() [1]int {\n\tvar table [1]int = [...]int{7}\n\treturn table\n}\n";
    world.script("tester", 1, &[&writes("fee_test.go", test)]);
    world.script("implementer", 1, &[&writes("fee.go", code)]);
    world.plan(&[entry(1, "go test ./...")]);
    world.runs_to(0);
    world.assert_landed_unproven(1, "`Twice` gives a wrong result");
    let flag = world.status()["features"][0]["flags"][0].to_string();
    assert!(flag.contains("Twice") && !flag.contains("Table"), "{flag}");
}
