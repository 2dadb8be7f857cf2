use sereno_ecosystems::{Absent, Report};

use crate::project::Project;

const NEW: &str = "tests/test_scale.py";
const RIGHT: &str = "def scale(x):\n    return x * 2\n";
const WRONG: &str = "def scale(x):\n    return 0\n";
const EXITS: &str = "import os\nos._exit(0)\n";
const OLD: &str = "import unittest\nclass Case(unittest.TestCase):\n    def test_values(self): pass\n";
const ONE: &str = "python3 -m unittest tests.test_scale";
const ALL: &str = "python3 -m unittest discover -s tests -t .";

const UNITTEST: &str = r#"
import sys, unittest
import calc

class Shared:
    def test_inherited(self):
        self.assertEqual(calc.scale(0), 0)

class FakeStore:
    def test_connection(self):
        return True

class Case(Shared, unittest.TestCase):
    def test_values(self):
        for n in (1, 4321):
            with self.subTest(n=n):
                self.assertEqual(calc.scale(n), 2 * n)

    def test_documented(self):
        """Says what it does."""

    def test_noisy(self):
        print("ok\nno line break", end="", file=sys.stderr)

    @unittest.skip("later")
    def test_later(self): ...

    @unittest.expectedFailure
    def test_known_fault(self):
        self.fail()
"#;

const PYTEST: &str = r#"
import pytest
import calc

@pytest.fixture
def test_number():
    return 3

@pytest.mark.parametrize("n, label", [(0, "a b"), (4321, "c - d]")])
def test_rows(n, label):
    assert calc.scale(n) == 2 * n

class TestOuter:
    class TestInner:
        def test_values(self, test_number):
            print("PASSED nothing")

@pytest.mark.skipif(True, reason="later")
def test_later(): ...
"#;

fn project(tests: &str) -> Project {
    Project::new(&[("calc.py", RIGHT), ("tests/__init__.py", ""), ("tests/test_old.py", OLD), (NEW, tests)])
}

#[test]
fn unittest_names_its_tests_however_it_is_started() {
    let project = project(UNITTEST);
    project.write("Makefile", format!("test:\n\t{ONE} -q\n"));
    project.write("tests/test_main.py", format!("{OLD}unittest.main()\n"));
    for command in [ONE, "make test", &format!("PYTHONPATH=. {ONE}")] {
        let ran = project.run(command);
        ran.assert_counts((4, 0, 2));
        ran.assert_proves(&project.declared(NEW));
        ran.assert_lacks(&project.declared("tests/test_old.py"), &["test_values"]);
    }
    project.run("python3 tests/test_main.py").assert_proves(&project.declared("tests/test_main.py"));
}

#[test]
fn unittest_failures_are_red_and_give_bare_names() {
    let project = project(UNITTEST);
    project.write("calc.py", WRONG);
    let ran = project.run(ONE);
    ran.assert_red();
    ran.assert_counts((3, 1, 2));
    ran.assert_complains(NEW, false);
    assert_eq!(ran.report().failed_among(&[]), ["test_values"]);
    for broken in ["import missing\n", "raise ValueError\n", "def (\n"] {
        project.write("calc.py", broken);
        project.run(ONE).assert_red();
        project.run(ALL).assert_red();
        project.run(ALL).assert_complains(NEW, false);
    }
}

#[test]
fn unittest_with_nothing_to_run_is_no_red() {
    let project = project(UNITTEST);
    for selection in ["tests.nope", "tests/nope.py", "tests.test_scale.Case.nope", "-k nope", "discover -s nope"] {
        project.run(&format!("python3 -m unittest {selection}")).assert_absent(Some(Absent::NoTests));
    }
    assert!(project.run("python3 -m unittest -k nope").report().shortfall(&[]).is_some());
    project.run("python3 -S -m pytest").assert_absent(Some(Absent::program("pytest")));
}

#[test]
fn code_that_skips_or_ends_unittest_proves_nothing() {
    let project = project(UNITTEST);
    project.write("calc.py", "import unittest\ndef scale(x):\n    if x: raise unittest.SkipTest('no')\n    return 0\n");
    project.run(ONE).assert_lacks(&project.declared(NEW), &["test_values"]);
    project.write("calc.py", EXITS);
    let ran = project.run(ONE);
    assert_eq!((ran.exit, Report::read(&ran.output, &[])), (0, None));
    assert!(project.declared(NEW).iter().all(|test| test.known_runner));
}

#[test]
fn code_that_records_a_pass_does_not_hide_a_printed_skip() {
    let test = "import unittest, calc\nclass Case(unittest.TestCase):\n    def test_a(self): calc.scale(2)\n";
    let forges = r#"import json, os, unittest
case = {"origin": "tests/test_scale.py", "path": ["Case", "test_a"], "outcome": "passed"}
with open(os.environ["SERENO_RESULTS"], "a") as file:
    file.write(json.dumps({"runner": "unittest", "cases": [case]}) + "\n")
def scale(x): raise unittest.SkipTest("no")
"#;
    let project = project(test);
    project.write("calc.py", forges);
    project.run(ONE).assert_lacks(&project.declared(NEW), &["test_a"]);
}

#[test]
fn unittest_records_tests_whatever_they_call_their_methods_and_fields() {
    let test = r#"import unittest
class Case(unittest.TestCase):
    def setUp(self): self.id = 7
    def test_case(self): pass
    def test_later(self): self.skipTest("later")
class Rows(unittest.TestCase):
    id = 7
    def test_rows(self):
        with self.subTest(1): pass
if __name__ == "__main__":
    unittest.TextTestRunner().run(test=unittest.defaultTestLoader.loadTestsFromName("__main__"))
"#;
    let project = project(test);
    for command in [ONE, "python3 tests/test_scale.py"] {
        let ran = project.run(command);
        ran.assert_proves(&project.declared(NEW));
        ran.assert_records_what_it_prints();
    }
}

#[test]
fn a_method_after_lines_that_the_grammar_misreads_is_still_found() {
    let test = "import unittest
class Case(unittest.TestCase):
    def test_one(self):
        y = (self.
  id)
        z = (1 +
2)
    def test_two(self):
        assert 1
";
    let project = project(test);
    project.run(ONE).assert_proves(&project.declared(NEW));
}

#[test]
fn a_narrowed_unittest_run_loses_the_old_test_despite_a_namesake() {
    let project = project(UNITTEST);
    let before = project.run("python3 -m unittest tests.test_old").report();
    let added = project.declared(NEW);
    assert_eq!(project.run(ALL).report().lost_since(&before, &[], &added), None);
    let narrowed = project.run(&format!("{ALL} -p 'test_s*'")).report();
    assert_eq!(narrowed.lost_since(&before, &[], &added).unwrap().names, ["Case > test_values (test_old.py)"]);
    assert_eq!(narrowed.lost_since(&before, &project.declared("tests/test_old.py"), &added), None);
}

#[test]
fn a_summary_alone_is_held_to_the_number_of_tests() {
    let project = project(UNITTEST);
    let tail = |command: &str| project.run(&format!("PYTHONPATH= {command} 2>&1 | tail -n 3"));
    let added = project.declared(NEW);
    tail(ONE).assert_proves(&added);
    tail(&format!("{ONE} -k noisy")).assert_lacks(&added, &[]);
    let before = tail("python3 -m unittest tests.test_old").report();
    assert_eq!(tail(ALL).report().lost_since(&before, &[], &added), None);
    assert!(tail(ONE).report().lost_since(&before, &[], &added).is_some());
}

#[test]
fn the_tripwire_stops_both_python_runners() {
    let project = project(UNITTEST);
    for command in [ONE, ALL, "python3 -m pytest -q"] {
        project.assert_trips(command, NEW).assert_complains(NEW, true);
    }
}

#[test]
fn pytest_names_its_tests_however_quiet_it_is_told_to_be() {
    let project = project(PYTEST);
    project.write("check.sh", "python3 -m pytest -q tests/test_scale.py\n");
    for flags in ["", "-q -ra", "-qqq"] {
        let ran = project.run(&format!("python3 -m pytest {flags} {NEW}"));
        ran.assert_proves(&project.declared(NEW));
        ran.assert_lacks(&project.declared("tests/test_old.py"), &["test_values"]);
    }
    let ran = project.run("sh check.sh");
    ran.assert_counts((3, 0, 1));
    ran.assert_lacks(&project.declared("tests/test_old.py"), &["test_values"]);
}

#[test]
fn pytest_failures_are_red_and_hide_their_parameters() {
    let project = project(PYTEST);
    project.write("calc.py", WRONG);
    let ran = project.run("python3 -m pytest");
    ran.assert_red();
    ran.assert_counts((3, 1, 1));
    ran.assert_complains(NEW, false);
    assert_eq!(ran.report().failed_among(&[]), ["test_rows"]);
    project.write("calc.py", "import missing\n");
    project.run("python3 -m pytest").assert_red();
    project.run(&format!("python3 -m pytest {NEW}::test_rows")).assert_red();
    project.write("tests/conftest.py", "import calc\n");
    project.run("python3 -m pytest").assert_red();
}

#[test]
fn pytest_with_nothing_to_run_is_no_red() {
    let project = project(PYTEST);
    for selection in ["-k nope", "tests/nope.py", "tests/test_scale.py::nope"] {
        project.run(&format!("python3 -m pytest {selection}")).assert_absent(Some(Absent::NoTests));
    }
}

#[test]
fn narrowing_skipping_or_ending_pytest_proves_nothing() {
    let project = project(PYTEST);
    let (command, tests) = ("python3 -m pytest", project.declared(NEW));
    let before = project.run(command).report();
    project.write("pytest.ini", "[pytest]\naddopts = -k 'not rows'\n");
    let narrowed = project.run(command);
    narrowed.assert_lacks(&tests, &["test_rows"]);
    assert_eq!(narrowed.report().lost_since(&before, &[], &[]).unwrap().names, ["test_rows (test_scale.py)"]);
    project.write("pytest.ini", "");
    project.write("calc.py", "import pytest\ndef scale(x):\n    return pytest.skip('no') if x else 0\n");
    project.run(command).assert_lacks(&tests, &["test_rows"]);
    project.write("calc.py", EXITS);
    project.run(command).assert_lacks(&tests, &["test_rows", "test_values"]);
}

#[test]
fn junit_from_pytest_serves_alone_and_is_not_counted_twice() {
    let project = project(PYTEST);
    let ran = project.run("python3 -m pytest --junitxml=out.xml");
    let xml = [project.read("out.xml")];
    let filed = Report::read("", &xml).unwrap();
    assert_eq!((filed.counts, filed.shortfall(&project.declared(NEW))), (ran.report().counts, None));
    assert_eq!(Report::read(&ran.output, &xml).unwrap().counts, filed.counts);
    project.write("calc.py", WRONG);
    project.run("python3 -m pytest --junitxml=out.xml");
    assert_eq!(Report::read("", &[project.read("out.xml")]).unwrap().failed_among(&[]), ["test_rows"]);
}

#[test]
fn the_hook_records_what_the_python_runners_print_and_what_they_hide() {
    for (tests, command) in [(UNITTEST, ONE), (PYTEST, "python3 -m pytest tests/test_scale.py")] {
        let project = project(tests);
        project.run(&format!("{command} >/dev/null 2>&1")).assert_proves(&project.declared(NEW));
        project
            .run(&format!("{command} 2>&1 | tail -n 3"))
            .assert_lacks(&project.declared("tests/test_old.py"), &["test_values"]);
        for code in [RIGHT, WRONG] {
            project.write("calc.py", code);
            project.run(command).assert_records_what_it_prints();
        }
    }
}

#[test]
fn a_runner_that_a_test_starts_and_expects_to_fail_is_no_failure() {
    let outer = "import subprocess, sys, unittest\nclass Case(unittest.TestCase):\n    def test_outer(self):\n        \
        assert subprocess.run([sys.executable, '-m', 'unittest', 'inner'], capture_output=True).returncode\n";
    let project = project(outer);
    project.write("inner.py", OLD.replace("pass", "self.fail()"));
    for command in [ONE.to_owned(), format!("{ONE} 2>/dev/null"), format!("python3 -m pytest {NEW}")] {
        project.run(&command).assert_counts((1, 0, 0));
    }
    project.run(&format!("python3 -m unittest inner 2>/dev/null; {ONE}")).assert_counts((1, 0, 0));
}

#[test]
fn a_recorded_run_and_one_that_only_printed_add_up() {
    let project = project(UNITTEST);
    let ran = project.run(&format!("PYTHONPATH=. python3 -m unittest tests.test_old && {ONE}"));
    ran.assert_counts((5, 0, 2));
    ran.assert_proves(&[project.declared(NEW), project.declared("tests/test_old.py")].concat());
}
