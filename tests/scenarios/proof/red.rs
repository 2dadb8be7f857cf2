//! A failure counts as red only if it is owed to the missing feature.

use serde_json::json;

use super::{entry, files, one_test, project};
use crate::world::{World, builds, feature, hands_in, test_source, writes};

/// Each tester first writes its test, is sent back with its words, and then writes a proper one.
fn assert_sent_back(world: &World, cases: &[(String, &str)]) {
    let ids = 1..=cases.len() as u32;
    for (n, (first, _)) in ids.clone().zip(cases) {
        let proper = format!("git clean -fdq\n{}", writes(&format!("tests/test_fee{n}.py"), &test_source(n)));
        world.script("tester", n, &[first, &proper]);
        world.script("implementer", n, &[&builds(n)]);
    }
    world.plan(&ids.clone().map(|n| feature(n, &[])).collect::<Vec<_>>());
    world.runs_to(0);
    for (n, (first, words)) in ids.zip(cases) {
        world.assert_refused(n, &[(first.clone(), "red", words)]);
        assert!(world.prompts("tester", n)[1].contains(words));
        world.assert_proven(n);
    }
}

fn test_of(n: u32, imports: &str, body: &str) -> String {
    writes(&format!("tests/test_fee{n}.py"), &one_test(imports, body))
}

#[test]
fn a_check_that_runs_out_of_time_is_not_red() {
    let world = World::new();
    world.configure("check = \"8s\"");
    assert_sent_back(&world, &[(test_of(1, "import time", "time.sleep(600)"), "deadline of its own")]);
}

#[test]
fn a_check_that_is_killed_or_refused_a_host_is_not_red() {
    let fetch = "urllib.request.urlopen('https://rates.shop.test/')";
    assert_sent_back(
        &World::new(),
        &[
            (test_of(1, "import os", "os.kill(os.getpid(), 9)"), "ended before it finished"),
            (test_of(2, "import urllib.request", fetch), "refused it rates.shop.test"),
        ],
    );
}

#[test]
fn a_fault_in_the_testers_own_files_is_not_red() {
    let misplaced = test_of(2, "import prices", "pass") + &writes("tests/prices.py", "LOW = 1");
    assert_sent_back(
        &World::new(),
        &[
            (test_of(1, "import sample", "pass") + &writes("sample.py", "LOW = (1"), "sample.py, which belongs"),
            (misplaced, "prices, which belongs to the tests"),
            (test_of(3, "import tests.forgotten", "pass"), "tests.forgotten, which belongs"),
        ],
    );
}

#[test]
fn tests_that_pass_with_what_the_tester_wrote_are_not_red() {
    let with_helper = test_of(1, "import fee0, sample", "self.assertEqual(fee0.total(sample.LOW), 1)");
    let in_old_file = test_of(2, "import fee0", "self.assertEqual(fee0.LOW, 1)") + "echo 'LOW = 1' >> fee0.py\n";
    let world = World::new();
    world.script("tester", 1, &[&(with_helper + &writes("sample.py", "LOW = 1"))]);
    world.script("tester", 2, &[&in_old_file]);
    world.allow_attempts(1);
    world.plan(&[feature(1, &[]), feature(2, &[])]);

    world.runs_to(3);
    assert_eq!(world.statuses(), ["blocked", "blocked"]);
    (1..=2).for_each(|n| world.assert_tells(n, "passes before the feature is built"));
}

#[test]
fn a_hang_is_red_under_the_tests_own_deadline_and_the_evidence_says_why() {
    let world = World::new();
    world.commit(&[("count.py", "while True:\n    pass\n")]);
    let run = "subprocess.run([sys.executable, 'count.py'], timeout=3)";
    world.script(
        "tester",
        1,
        &[&test_of(
            1,
            "import subprocess, sys",
            &format!("try:\n    {run}\nexcept subprocess.TimeoutExpired:\n    self.fail('it hangs')"),
        )],
    );
    world.script("implementer", 1, &["echo pass > count.py"]);
    world.honest(2);
    world.plan(&[feature(1, &[]), feature(2, &[])]);

    world.runs_to(0);
    (1..=2).for_each(|n| world.assert_proven(n));
    world.assert_tells(1, "1 test ran: ");
    world.assert_tells(2, "No test ran: ModuleNotFoundError: No module named 'fee2'");
}

#[test]
fn a_refusal_that_goes_unmentioned_takes_proof_away_only_if_the_passing_run_lacks_it() {
    let reach = "try:\n    urllib.request.urlopen('https://usage.shop.test/')\nexcept OSError:\n    pass\n";
    let imports = "import os, urllib.request";
    let world = World::new();
    world.script(
        "tester",
        1,
        &[&test_of(1, imports, &format!("{reach}import fee1\nself.assertEqual(fee1.total(1), 2)"))],
    );
    let unless_cached = format!("if os.path.exists('fee2.py'):\n    return\n{reach}self.fail('no rate')");
    world.script("tester", 2, &[&test_of(2, imports, &unless_cached)]);
    (1..=2).for_each(|n| world.script("implementer", n, &[&builds(n)]));
    world.plan(&[feature(1, &[]), feature(2, &[])]);

    world.runs_to(0);
    world.assert_proven(1);
    world.assert_landed_unproven(2, "was refused usage.shop.test");
}

#[test]
fn held_out_tests_that_are_killed_are_not_red() {
    let world = World::new();
    let held =
        json!({"held_out": {"files": ["tests/test_more.py"], "check": "python3 -B -m unittest tests.test_more"}});
    let killed = writes("tests/test_more.py", &one_test("import os", "os.kill(os.getpid(), 9)"));
    world.script("tester", 1, &[&(writes("tests/test_fee1.py", &test_source(1)) + &killed + &hands_in(&held))]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(3);
    world.assert_tells(1, "The hidden tests were not seen to fail");
}

#[test]
fn tests_that_lacked_only_a_dependency_prove_nothing() {
    let world = World::new();
    let setup = "setup = \"mkdir -p lib; for name in $(cat requirements.txt); do cp index/$name.py lib; done\"\n";
    world.commit(&[("sereno.toml", setup), ("requirements.txt", ""), ("index/rates.py", ""), (".gitignore", "lib/\n")]);
    world.script("tester", 1, &[&test_of(1, "import fee0, lib.rates", "self.assertEqual(fee0.total(1), 1)")]);
    world.script("implementer", 1, &[&(builds(1) + "echo rates > requirements.txt")]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "with its dependencies and settings alone");
}

#[test]
fn a_stub_over_working_rust_code_is_not_red() {
    let manifest = "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\ndoctest = false\n";
    let double = |body: &str| format!("pub fn double(x: i32) -> i32 {{\n    {body}\n}}\n");
    let world =
        project(1, &[("Cargo.toml", manifest), ("src/lib.rs", &double("x * 2")), (".gitignore", "target\n*.lock\n")]);
    let test = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn doubles() { assert_eq!(super::double(2), 4); }\n}";
    world.script("tester", 1, &[&files(&[("src/lib.rs", &(double("todo!()") + test))])]);
    world.script("implementer", 1, &["sed -i 's/todo!()/2 * x/' src/lib.rs"]);
    world.plan(&[entry(1, "cargo test --offline")]);

    world.runs_to(3);
    world.assert_tells(1, "passes before the feature is built");
}

#[test]
fn a_direct_connection_that_the_sandbox_blocks_is_not_red() {
    let connects = test_of(1, "import socket", "socket.create_connection(('rates.shop.test', 443), 3)");
    assert_sent_back(&World::new(), &[(connects, "the sandbox blocked a connection")]);
}
