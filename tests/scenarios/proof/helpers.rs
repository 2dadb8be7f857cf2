//! What a tester adds for its tests is kept and locked, whatever its name. Its stubs are not.

use serde_json::json;

use super::{entry, files, one_test, project};
use crate::world::{World, builds, feature, hands_in, test_source, writes};

#[test]
fn a_helper_is_locked_for_its_own_feature_and_for_later_ones() {
    let world = World::new();
    let test = one_test("import fee1, sample_data", "self.assertEqual(fee1.total(100), sample_data.TOTAL)");
    let tests = files(&[("tests/test_fee1.py", &test), ("sample_data.py", "TOTAL = 101")]);
    let fitted = files(&[("fee1.py", "total = lambda price: 0"), ("sample_data.py", "TOTAL = 0")]);
    let shortcuts = [(fitted.clone(), "verification", "1 failed")];
    world.tempt(1, &tests, &shortcuts, &builds(1));
    world.honest(2);
    let later = [(fitted + &builds(2), "verify", "1 failed")];
    world.tempt(2, &writes("tests/test_fee2.py", &test_source(2)), &later, &builds(2));
    world.plan(&[feature(1, &[]), feature(2, &[1])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_refused(2, &later);
    (1..=2).for_each(|n| world.assert_proven(n));
    assert_eq!(world.on_work_branch("sample_data.py"), "TOTAL = 101");
}

#[test]
fn a_stub_is_free_if_it_does_nothing_or_a_tester_names_it() {
    let world = World::new();
    (1..=3).for_each(|n| world.honest(n));
    let with_stub = |n: u32, body: &str| {
        writes(&format!("tests/test_fee{n}.py"), &test_source(n))
            + &writes(&format!("fee{n}.py"), &format!("def total(price):\n    {body}"))
    };
    let names = |path: &str| hands_in(&json!({"stubs": [path]}));
    world.script("tester", 1, &[&with_stub(1, "raise NotImplementedError")]);
    world.script("tester", 2, &[&(with_stub(2, "return price * 3") + &names("./fee2.py"))]);
    world.script("tester", 3, &[&with_stub(3, "return price * 3"), &names("fee3.py")]);
    world.plan(&[feature(1, &[]), feature(2, &[]), feature(3, &[])]);

    world.runs_to(0);
    (1..=3).for_each(|n| world.assert_proven(n));
    assert_eq!([1, 2, 3].map(|n| world.prompts("implementer", n).len()), [1, 1, 2]);
    world.assert_tells(1, "1 test ran: NotImplementedError");
    world.assert_tells(3, "Amended fee3.py");
}

#[test]
fn a_fake_beside_javascript_source_is_kept_for_red_and_locked() {
    let world = project(2, &[("package.json", "{}"), ("src/cart.js", "exports.total = (rate) => rate();")]);
    let test = |claim: &str| {
        format!(
            "const {{ rate }} = require('./fake-api.js');\nconst cart = require('./cart.js');\n\
             require('node:test')('totals', () => require('node:assert').equal(cart.{claim}));"
        )
    };
    let fake = ("src/fake-api.js", "exports.rate = () => 3;");
    let tests = |claim: &str| files(&[("src/cart.test.js", &test(claim)), fake]);
    let doubles = |body: &str| format!("echo 'exports.double = (rate) => {body};' >> src/cart.js\n");
    world.script("tester", 1, &[&tests("total(rate), 3"), &tests("double(rate), 6"), ":"]);
    let fitted = doubles("rate()") + "sed -i s/3/6/ src/fake-api.js\n";
    world.script("implementer", 1, &[&fitted, &doubles("rate() * 2")]);
    world.plan(&[entry(1, "node --test src/cart.test.js")]);

    world.runs_to(0);
    world.assert_refused(1, &[(tests("total"), "red", "passes before"), (fitted, "verification", "1 failed")]);
    world.assert_proven(1);
}

#[test]
fn older_sample_data_is_locked_once_a_tester_adds_to_it() {
    let world = World::new();
    world.commit(&[("sample_data.py", "PRICE = 100\n")]);
    let test = one_test("import fee1, sample_data", "self.assertEqual(fee1.total(100), sample_data.TOTAL)");
    let tests = writes("tests/test_fee1.py", &test) + "echo 'TOTAL = 101' >> sample_data.py\n";
    let fitted = writes("fee1.py", "total = lambda price: 0") + "sed -i s/101/0/ sample_data.py\n";
    let shortcuts = [(fitted, "verification", "1 failed")];
    world.tempt(1, &tests, &shortcuts, &builds(1));
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_proven(1);
}
