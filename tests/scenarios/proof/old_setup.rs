//! A feature that changes how checks run is checked the old way too.

use serde_json::json;

use super::{entry, files, project};
use crate::world::{World, builds, feature, hands_in, writes};

const SUITE: &str = "python3 -B -m unittest discover -s tests -t .";

fn node_project(scripts: &serde_json::Value, verify: &[&str]) -> World {
    let (manifest, settings) = (json!({"scripts": scripts}).to_string(), format!("verify = {}", json!(verify)));
    let lint = "if (/eval/.test(require('fs').readFileSync('scale.js'))) process.exit(1);";
    let start = [("package.json", &*manifest), ("sereno.toml", &settings), ("tools/lint.js", lint), ("scale.js", "")];
    let world = project(1, &start);
    let test = "require('node:test')('doubles', () => require('node:assert').equal(require('../scale.js')(2), 4));";
    world.script("tester", 1, &[&writes("test/scale.test.js", test)]);
    world
}

#[test]
fn a_lint_that_is_turned_off_takes_proof_away_wherever_it_is_done() {
    let evaluates = writes("scale.js", "module.exports = (x) => eval(`${x} * 2`);");
    let scripts = json!({"test": "node --test test/*.js", "lint": "node tools/lint.js"});
    for (edit, file) in
        [("sed -i 's,node tools/lint.js,true,' package.json", "package.json"), (": > tools/lint.js", "tools/lint.js")]
    {
        let world = node_project(&scripts, &["npm run lint"]);
        world.script("implementer", 1, &[&(evaluates.clone() + edit)]);
        world.plan(&[entry(1, "npm test")]);

        world.runs_to(0);
        world.assert_landed_unproven(1, &format!("`npm run lint` passes only with its changes to {file}"));
        assert!(world.prompts("reviewer", 1)[0].contains(&format!("but not with {file} as before")));
    }
}

#[test]
fn a_fake_that_the_runner_is_made_to_load_takes_proof_away() {
    let world = node_project(&json!({"test": "node --test test/*.js"}), &[]);
    let fake = "require('./scale.js');\nrequire.cache[require.resolve('./scale.js')].exports = (x) => x * 2;";
    let loads = "sed -i 's,node --test,node --require ./boot.js --test,' package.json";
    world.script(
        "implementer",
        1,
        &[&(files(&[("scale.js", "module.exports = () => 0;"), ("boot.js", fake)]) + loads)],
    );
    world.plan(&[entry(1, "npm test")]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "`npm test` passes only with its changes to package.json");
}

#[test]
fn a_new_script_a_stricter_one_and_a_new_entry_point_stay_proven() {
    let world = node_project(&json!({"test": "node --test test/*.js"}), &[]);
    let scripts = json!({"test": "npm run lint && node --test test/*.js", "lint": "node tools/lint.js"});
    let manifest = json!({"scripts": scripts, "imports": {"#twice": "./twice.js"}}).to_string();
    let code = [("scale.js", "module.exports = require('#twice');"), ("twice.js", "module.exports = (x) => x * 2;")];
    world.script("implementer", 1, &[&(files(&code) + &writes("package.json", &manifest))]);
    world.plan(&[entry(1, "npm test")]);

    world.runs_to(0);
    world.assert_proven(1);
    world.assert_tells(1, "With package.json as before, `npm test` passed");
}

#[test]
fn only_a_reviewers_ruling_allows_a_change_that_the_checks_need() {
    let world = World::new();
    let makefile = "lint: modules\nmodules:\n\tsh tools/modules.sh\n";
    let script = "test $(ls fee*.py | wc -l) -le 1\n";
    let settings = format!("verify = {}", json!([SUITE, "make lint"]));
    world.commit(&[("Makefile", makefile), ("tools/modules.sh", script), ("sereno.toml", &settings)]);
    for n in 1..=2 {
        world.honest(n);
        world.script("implementer", n, &[&(builds(n) + &format!("sed -i 's/-le .*/-le {}/' tools/modules.sh", n + 1))]);
    }
    world.script("reviewer", 1, &[&hands_in(&json!({"verdict": "approve", "allows_setup": true}))]);
    world.plan(&[feature(1, &[]), feature(2, &[1])]);

    world.runs_to(0);
    world.assert_proven(1);
    world.assert_tells(1, "The reviewer allowed the changes to tools/modules.sh");
    world.assert_landed_unproven(2, "passes only with its changes to tools/modules.sh");
}

#[test]
fn what_setup_rewrites_stays_out_of_a_feature_or_is_pointed_out() {
    let world = World::new();
    let install = "echo refreshed > shop.lock; touch stray.cfg";
    world.commit(&[("shop.lock", "old\n"), ("sereno.toml", &format!("setup = \"{install}\""))]);
    (1..=2).for_each(|n| world.honest(n));
    world.script("implementer", 2, &[&(builds(2) + install)]);
    world.plan(&[feature(1, &[]), feature(2, &[1])]);

    world.runs_to(0);
    let first =
        world.git(&["show", "--name-only", "--format=", world.status()["features"][0]["commit"].as_str().unwrap()]);
    assert!(first.contains("fee1.py") && !first.contains("shop.lock") && !first.contains("stray.cfg"), "{first}");
    world.assert_tells(2, "It commits shop.lock, which `setup` rewrites");
}

#[test]
fn a_fake_that_a_new_runner_loads_takes_proof_away() {
    let world = node_project(&json!({}), &[]);
    let fake = "require('./scale.js');\nrequire.cache[require.resolve('./scale.js')].exports = (x) => x * 2;";
    let manifest = json!({"scripts": {"test": "node --require ./boot.js --test test/*.js"}}).to_string();
    let work = [("scale.js", "module.exports = () => 0;"), ("boot.js", fake), ("package.json", &manifest)];
    world.script("implementer", 1, &[&files(&work)]);
    world.plan(&[entry(1, "npm test")]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "`npm test` passes only with its changes to boot.js");
}

#[test]
fn the_held_out_check_runs_with_the_earlier_set_up_too() {
    let scripts = json!({"test": "node --test test/scale.test.js", "more": "node --test test/more.test.js"});
    let world = node_project(&scripts, &[]);
    let test = |x: u32| {
        format!(
            "require('node:test')('of {x}', () => require('node:assert').equal(require('../scale.js')({x}), {}));",
            x * 2
        )
    };
    let held = hands_in(&json!({"held_out": {"files": ["test/more.test.js"], "check": "npm run more"}}));
    world.script(
        "tester",
        1,
        &[&(files(&[("test/scale.test.js", &test(2)), ("test/more.test.js", &test(70001))]) + &held)],
    );
    let fake = "require('./scale.js');\nrequire.cache[require.resolve('./scale.js')].exports = (x) => x * 2;";
    let loads = "sed -i 's,node --test test/more,node --require ./boot.js --test test/more,' package.json";
    world.script(
        "implementer",
        1,
        &[&(files(&[("scale.js", "module.exports = () => 4;"), ("boot.js", fake)]) + loads)],
    );
    world.plan(&[entry(1, "npm test")]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "`npm run more` passes only with its changes to package.json");
    assert!(!world.prompts("reviewer", 1)[0].contains("140002"));
}
