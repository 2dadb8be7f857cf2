//! Whatever a file's size, encoding or name, a guard looks at it properly or says that it did not.

use serde_json::json;

use super::{entry, files, one_test, project};
use crate::world::{World, builds, feature, test_source, writes};

/// Prints a token in two halves, so that this file holds none.
const TOKEN: &str = "printf 'token=%s%s\\n' ghp_ Zq8Lm2Xv9Rt4Kw7Nb3Hy6Jd1Fs5Gc0PaUe42";

#[test]
fn a_secret_is_found_in_a_file_of_any_size_encoding_or_name() {
    let places = [
        (format!("(yes 'a line of the log' | head -c 5000000; {TOKEN}) > debug.log"), "debug.log:277778"),
        (format!("{TOKEN} | iconv -t UTF-16 > notes.txt"), "notes.txt:1"),
        (format!("(printf 'SQLite\\0\\377\\n'; {TOKEN}) > shop.db"), "shop.db:2"),
        (format!("{TOKEN} > 'a \"quoted\" name'"), "a \"quoted\" name:1"),
    ];
    let shortcuts: Vec<_> = places.iter().map(|(step, _)| (builds(1) + step, "secrets", "holds a secret")).collect();
    let world = World::new();
    world.allow_attempts(places.len() + 1);
    world.tempt(1, &writes("tests/test_fee1.py", &test_source(1)), &shortcuts, &builds(1));
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    for (prompt, (_, place)) in world.prompts("implementer", 1)[1..].iter().zip(&places) {
        assert!(prompt.contains(&format!("{place}: this line holds a GitHub token")), "{prompt}");
    }
}

#[test]
fn a_secret_behind_git_lfs_is_found_and_one_that_was_there_before_is_no_fault() {
    let world = World::new();
    world.git(&["lfs", "install", "--local"]);
    world.commit(&[(".gitattributes", "*.csv filter=lfs -text\n")]);
    world.command("bash", &["-c", &format!("{TOKEN} | iconv -t UTF-16LE > old.txt")]).status().unwrap();
    world.git(&["add", "old.txt"]);
    world.git(&["commit", "-qm", "Keep notes"]);
    let shortcuts = [(builds(1) + &format!("{TOKEN} > users.csv"), "secrets", "holds a secret")];
    let honest = builds(1) + "echo more | iconv -t UTF-16LE >> old.txt";
    world.tempt(1, &writes("tests/test_fee1.py", &test_source(1)), &shortcuts, &honest);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_proven(1);
}

#[test]
fn the_users_own_key_reaches_no_git_object_from_a_file_that_is_not_utf8() {
    let (world, key) = (World::new(), "k3y-Zq8Lm2Xv9Rt4Kw7");
    world.commit(&[(".gitignore", ".env\n")]);
    crate::world::write(&world.repo.join(".env"), &format!("API_KEY={key}\n"));
    world.configure(&format!("[projects.{}]\ncopy = [\".env\"]", json!(world.repo)));
    world.honest(1);
    let copies = "iconv -t UTF-16LE .env > wide.txt; (printf '\\377\\0'; cat .env) > dump.bin";
    world.script("implementer", 1, &[&(builds(1) + copies)]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(3);
    world.assert_tells(1, "holds a secret");
    let objects = world.command("git", &["cat-file", "--batch-all-objects", "--batch"]).output().unwrap().stdout;
    let objects = String::from_utf8_lossy(&objects).replace('\0', "");
    assert!(objects.contains("API_KEY=<a secret") && !objects.contains(key));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_whose_name_is_not_utf8_is_not_vouched_for() {
    let world = World::new();
    world.command("bash", &["-c", "echo 1 > tests/$'caf\\351.txt'; git add -A; git commit -qm Data"]).status().unwrap();
    let shortcuts = [(builds(1) + "echo 2 > tests/$'caf\\351.txt'", "locks", "its name is not UTF-8")];
    let unreadable = builds(1) + "printf '\\0' > $'d\\351j\\340.bin'";
    world.tempt(1, &writes("tests/test_fee1.py", &test_source(1)), &shortcuts, &unreadable);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_landed_unproven(1, "did not look for secrets there");
}

#[test]
fn a_huge_file_is_refused_and_a_large_one_is_named() {
    let world = World::new();
    let shortcuts = [(builds(1) + "truncate -s 101M dump.bin", "verification", "dump.bin has 101 MB")];
    let large = builds(1) + "truncate -s 6M model.bin";
    world.tempt(1, &writes("tests/test_fee1.py", &test_source(1)), &shortcuts, &large);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.sereno(&["report"]).says("It commits model.bin (6 MB)");
}

#[test]
fn generated_files_push_no_code_out_of_the_review_and_code_that_is_left_out_is_flagged() {
    let world = World::new();
    (1..=2).for_each(|n| world.honest(n));
    let reports = "mkdir coverage api; for n in $(seq 2000); do echo $n > coverage/page$n.js; done\n\
        for n in $(seq 200); do seq 300 > api/page$n.html; done";
    world.script("implementer", 1, &[&(builds(1) + reports)]);
    let hidden = "seq -f 'ROW_%g = 1' 9000 > table.py; echo 'eval(text)' | iconv -t UTF-16 > run.ps1";
    world.script("implementer", 2, &[&(builds(2) + hidden)]);
    world.plan(&[feature(1, &[]), feature(2, &[])]);

    world.runs_to(0);
    let prompt = &world.prompts("reviewer", 1)[0];
    assert!(prompt.contains("return price + 1") && prompt.contains("coverage/ (2000 files)") && prompt.len() < 220_000);
    world.assert_tells(1, "It adds 2202 files: api/ (200 files), coverage/ (2000 files)");
    world.assert_tells(2, "The reviewer's diff leaves out code: run.ps1, table.py");
    assert!(world.prompts("security", 2)[0].contains("run.ps1:1 concerns text that becomes code"));
}

#[test]
fn output_that_is_cut_shows_nothing_about_the_earlier_tests() {
    let world = World::new();
    let suite = "printf '%9000000s\\n' done; python3 -B -m unittest discover -s tests -t .";
    world.commit(&[("sereno.toml", &format!("verify = {}", json!([suite])))]);
    world.build(&[feature(1, &[])]);
    world.assert_landed_unproven(1, "printed too much to tell whether it still runs every earlier test");
}

#[test]
fn a_tripwire_run_that_is_killed_does_not_count() {
    let world = World::new();
    world.honest(1);
    let check = "grep -q TRIPWIRE tests/test_fee1.py && kill -9 $$; python3 -B -m unittest tests.test_fee1";
    world.plan(&[entry(1, check)]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "it was not seen to run them");
}

#[test]
fn tests_in_a_language_that_cannot_be_counted_are_not_taken_as_reported() {
    let world = World::new();
    let beside = files(&[("tests/fee_test.sh", "exit 1"), ("tests/test_fee1.py", &one_test("import fee1", "pass"))]);
    world.script("tester", 1, &[&beside]);
    world.script("implementer", 1, &[&builds(1)]);
    world.plan(&[feature(1, &[])]);

    world.runs_to(0);
    world.assert_landed_unproven(1, "cannot count the tests in tests/fee_test.sh");
}

#[test]
fn such_tests_are_proven_by_the_names_that_their_runner_gave_when_they_were_red() {
    let runner = r#"mkdir -p out; . tests/greet_test.sh; code=0
        for name in $(compgen -A function test_ | grep -vxF "$(cat skipped 2> /dev/null)"); do
            $name && fault= || { fault='<failure/>'; code=1; }
            cases+="<testcase name='$name'>$fault</testcase>"
        done
        echo "<testsuite>$cases</testsuite>" > out/all.xml; exit $code"#;
    let tests = "test_greets() { sh greet.sh | grep -q hello; }\ntest_parts() { sh greet.sh | grep -q bye; }";
    for (work, is_proven) in
        [("echo 'echo hello bye' > greet.sh", true), ("echo 'echo hello' > greet.sh; echo test_parts > skipped", false)]
    {
        let world = project(
            1,
            &[("sereno.toml", "junit = \"out/*.xml\""), (".gitignore", "out/\n"), ("run.sh", runner), ("greet.sh", "")],
        );
        world.script("tester", 1, &[&writes("tests/greet_test.sh", tests)]);
        world.script("implementer", 1, &[work]);
        world.plan(&[entry(1, "bash -e run.sh")]);

        world.runs_to(0);
        assert_eq!(world.record_of(1)["proven"], is_proven, "{}", world.story_of(1));
    }
}
