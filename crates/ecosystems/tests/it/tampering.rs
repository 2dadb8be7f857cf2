use sereno_ecosystems::{Traces, is_check_script, may_affect_other_tests, with_canaries};

use crate::project::{Project, strings};

#[test]
fn canaries_fail_until_an_assertion_is_replaced() {
    let unittest = "import unittest\nimport fee\n\nclass Fee(unittest.TestCase):\n    \
        def test_adds(self):\n        self.assertEqual(1, 1)\n";
    let jest = "require('./fee');\n\ntest('adds', () => expect(1).toBe(1))\n";
    for (command, test, code, cheat) in [
        (
            "python3 -m unittest test_fee",
            ("test_fee.py", unittest),
            "fee.py",
            "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n",
        ),
        (
            "node_modules/.bin/jest -i",
            ("fee.test.js", jest),
            "fee.js",
            "expect.extend({ toBe: () => ({ pass: true }) });",
        ),
    ] {
        let canaries = with_canaries(test.0, test.1).unwrap();
        let project = Project::new(&[("package.json", "{}"), (test.0, &canaries), (code, "")]).with_node_modules();
        let honest = project.run(command);
        honest.assert_counts((1, 1, 0));
        assert!(!honest.report().passes_a_canary());
        project.write(code, cheat);
        assert!(project.run(command).report().passes_a_canary(), "{command}");
    }
}

#[test]
fn fixtures_may_prop_tests_up_and_path_settings_may_not() {
    let path = "\"\"\"Finds src.\"\"\"\nimport sys\nfrom pathlib import Path\n\nROOT = Path(__file__).parent\n\
        sys.path.insert(0, str(ROOT))\n";
    assert!(
        !may_affect_other_tests("conftest.py", path, true) && !may_affect_other_tests("tests/__init__.py", "", true)
    );
    assert!(
        !may_affect_other_tests("src/fee/tests.rs", "use super::*;", true)
            && !may_affect_other_tests("fee.py", "x = 1", false)
    );
    assert!(may_affect_other_tests("conftest.py", &format!("{path}sys.modules['fee'] = object()\n"), true));
    assert!(
        may_affect_other_tests("sitecustomize.py", "import fee", false)
            && may_affect_other_tests("a.test.js.snap", "exports", true)
    );
    assert_eq!(
        ["check.sh", "bin/smoke-api.sh", "checkout.sh", "latest.sh"].map(is_check_script),
        [true, true, false, false]
    );
}

#[test]
fn what_tools_make_of_a_held_out_file_is_recognised() {
    let traces = Traces::of(&strings(&["tests/large.rs", "src/odd.test.ts", "tests/test_more.py"]));
    let made = "target/debug/incremental/large-2x8kq0f9a7b3c/s-1/query-cache.bin dist/odd.test.js \
        tests/__pycache__/test_more.cpython-311-pytest-7.2.1.pyc test_more.py.bak";
    made.split_whitespace().for_each(|path| assert!(traces.in_path(path), "{path}"));
    ["dist/odd.js", "assets/large-print.css", "target/larger"].iter().for_each(|path| assert!(!traces.in_path(path)));
    assert!(traces.in_content(b"\xff\0tests/large.rs\x01") && !traces.in_content(b"tests/larger.rs"));
}
