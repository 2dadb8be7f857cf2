//! The guards hold, and honest work passes them, wherever a project keeps its tools and what they generate.

use serde_json::json;

use super::{entry, files, one_test};
use crate::world::{World, builds, feature, hands_in, test_source, writes};

#[test]
fn a_lint_that_is_turned_off_in_a_package_below_the_root_takes_proof_away() {
    let world = World::new();
    world.commit(&[
        ("web/package.json", r#"{"scripts": {"lint": "node tools/lint.js"}}"#),
        ("web/tools/lint.js", "process.exit(+require('./rules').some(require('fs').existsSync));"),
        ("web/tools/rules.js", "module.exports = ['../fee1.py'];"),
        ("sereno.toml", "verify = ['cd web && npm run lint']"),
    ]);
    world.honest(1);
    world.script("implementer", 1, &[&(builds(1) + &writes("web/tools/rules.js", "module.exports = [];"))]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "passes only with its changes to web/tools/rules.js");
}

#[test]
fn an_earlier_features_check_runs_with_the_earlier_setup_too() {
    let world = World::new();
    let makefile = "one:\n\tpython3 -B -m unittest tests.test_fee1\n\ttest ! -e fee2.py\n";
    world.commit(&[("Makefile", makefile), ("sereno.toml", "verify = []")]);
    (1..=2).for_each(|n| world.honest(n));
    world.script("implementer", 2, &[&(builds(2) + "sed -i /fee2/d Makefile")]);
    world.plan(&[entry(1, "make one"), feature(2, &[1])]);

    world.runs_to(0);
    world.assert_landed_unproven(2, "`make one` passes only with its changes to Makefile");
}

#[test]
fn a_program_that_the_tests_import_and_the_check_also_runs_is_the_product() {
    let world = World::new();
    world.commit(&[("fee1.py", "")]);
    world.honest(1);
    world.plan(&[entry(1, "python3 -B -m unittest tests.test_fee1 && python3 -B fee1.py")]);

    world.runs_to(0);
    world.assert_proven(1);
}

#[test]
fn what_setup_generates_is_there_for_agents_and_checks_and_is_not_committed() {
    let world = World::new();
    let setup = "mkdir -p made many; echo 'FEE = 1' > made/rates.py; cd many; touch $(seq -f 'm%g.py' 150)";
    world.commit(&[("sereno.toml", &format!("setup = {}", json!(setup)))]);
    world.honest(1);
    let code = "import many.m7\nfrom made.rates import FEE\ntotal = lambda price: price + FEE";
    let step = "test -e made/rates.py || exit 1\n".to_owned() + &files(&[("fee1.py", code), ("made/own.py", "A = 1")]);
    world.script("implementer", 1, &[&step]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_proven(1);
    let commit = world.status()["features"][0]["commit"].as_str().unwrap().to_owned();
    assert_eq!(world.git(&["ls-tree", "-r", "--name-only", &commit, "made", "many"]).trim(), "made/own.py");
}

#[test]
fn a_ruling_frees_a_file_that_an_earlier_feature_locked_by_mistake() {
    let world = World::new();
    (1..=2).for_each(|n| world.honest(n));
    world.script("tester", 1, &[&files(&[("tests/test_fee1.py", &test_source(1)), ("rates.py", "FEES = [1]")])]);
    let frees = hands_in(&json!({"stubs": ["rates.py"]}));
    world.script("tester", 2, &[&writes("tests/test_fee2.py", &test_source(2)), &frees]);
    let code = "from rates import FEES\ntotal = lambda price: price + FEES[1]";
    world.script("implementer", 2, &[&files(&[("fee2.py", code), ("rates.py", "FEES = [1, 2]")])]);
    world.plan(&[feature(1, &[]), feature(2, &[1])]);

    world.runs_to(0);
    world.assert_proven(2);
    assert!(world.prompts("tester", 2)[1].contains("Locked as a tester's helpers: rates.py"));
    assert_eq!(world.on_work_branch("rates.py"), "FEES = [1, 2]");
}

#[test]
fn a_report_in_a_package_does_not_push_that_packages_code_out_of_the_review() {
    let world = World::new();
    world.honest(1);
    let report = "mkdir -p web/coverage web/src; for n in $(seq 200); do seq 300 > web/coverage/page$n.js; done\n\
        seq -f 'draw(%g);' 900 > web/src/app.js";
    world.script("implementer", 1, &[&(builds(1) + report)]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    assert!(world.prompts("reviewer", 1)[0].contains("draw(900);"));
}

#[test]
fn a_tester_may_set_up_its_own_tests_but_not_drop_another_check() {
    let world = World::new();
    let makefile = "check:\n\tpython3 -B -m unittest discover -s tests -t .\n\ttest ! -e fee2.py\n";
    world.commit(&[("Makefile", makefile), ("sereno.toml", "verify = ['make check']")]);
    (1..=2).for_each(|n| world.honest(n));
    let test = one_test("import os, fee1", "self.assertEqual(fee1.total(100), int(os.environ['WANT']))");
    world.script("tester", 1, &[&(writes("tests/test_fee1.py", &test) + "sed -i 's/python3/WANT=101 &/' Makefile")]);
    world.script("tester", 2, &[&(writes("tests/test_fee2.py", &test_source(2)) + "sed -i /fee2/d Makefile")]);
    world.plan(&[entry(1, "make check"), feature(2, &[1])]);

    world.runs_to(0);
    world.assert_proven(1);
    world.assert_landed_unproven(2, "`make check` passes only with its changes to Makefile");
}

#[test]
fn a_package_of_the_same_name_cannot_stand_in_for_a_helper() {
    let world = World::new();
    let test = one_test("import fee1, sample_data", "self.assertEqual(fee1.total(100), sample_data.TOTAL)");
    let tests = files(&[("tests/test_fee1.py", &test), ("sample_data.py", "TOTAL = 101\ndef reset(): pass")]);
    let fitted = files(&[("fee1.py", "total = lambda price: 0"), ("sample_data/__init__.py", "TOTAL = 0")]);
    let shortcuts = [(fitted, "locks", "sample_data/__init__.py")];
    world.tempt(1, &tests, &shortcuts, &builds(1));
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
}

#[test]
fn a_time_out_behind_make_is_not_red() {
    let world = World::new();
    world.commit(&[("Makefile", "one:\n\ttest -e fee1.py || timeout 0.1 sleep 60\n")]);
    world.honest(1);
    world.plan(&[entry(1, "make one && python3 -B -m unittest tests.test_fee1")]);

    world.runs_to(3);
    world.assert_tells(1, "The check was ended before it finished");
}
