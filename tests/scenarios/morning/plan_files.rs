//! Sereno's own files, and the project's checks and ignore rules.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::checked_trees::verify_with;
use super::pushing::with_remote;
use crate::world::{World, builds, feature, hands_in, test_source, write, writes};

/// Fails on the list once a feature is completed. It finds files with git, as many format checks do.
const REFUSES_COMPLETED: &str = "test -z \"$(git ls-files '*.json' | xargs -r grep -l completed_at 2>&1)\"";
const REFUSES_SPACES: &str = "! grep -rlE '^ +' --include='*.json' .";

fn own_files(world: &World, commit: &str) -> String {
    world.git(&["ls-tree", "--name-only", commit, "PROGRESS.md", "feature_list.json", "specs"])
}

#[test]
fn verify_sees_the_list_and_the_progress_exactly_as_they_land_and_as_they_are_replayed() {
    let world = World::new();
    let seen = world.notes.join("seen");
    verify_with(&world, &format!("git hash-object feature_list.json PROGRESS.md >> {}", seen.display()));
    let was_seen = |commit: &str| {
        let blobs = world.git(&["rev-parse", &format!("{commit}:feature_list.json"), &format!("{commit}:PROGRESS.md")]);
        fs::read_to_string(&seen).unwrap().contains(&blobs)
    };
    // A review that takes a while must not change the time in them.
    world.script("reviewer", 1, &["sleep 1"]);
    world.build(&[feature(1, &[]), feature(2, &[])]);
    assert!(was_seen("sereno/shop~") && was_seen("sereno/shop"));
    world.sereno(&["accept", "2"]).exits(0);
    assert!(was_seen("main") && world.git(&["show", "main:PROGRESS.md"]).contains("1 of 2"));
}

#[test]
fn files_that_a_check_refuses_stay_on_the_work_branch_and_nothing_is_blamed() {
    for step in [REFUSES_SPACES, REFUSES_COMPLETED] {
        let world = with_remote();
        verify_with(&world, step);
        world.build(&[feature(1, &[]), feature(2, &[1])]);
        assert_eq!(world.prompts("implementer", 1).len(), 1);
        assert!(world.on_work_branch("PROGRESS.md").contains("2 of 2"));
        world.sereno(&["report"]).exits(0).says("2 proven").says("accepting or pushing leaves it out");

        world.sereno(&["push"]).exits(0);
        world.sereno(&["accept", "1"]).exits(0);
        world.commit(&[("PROGRESS.md", "Mine\n")]);
        world.sereno(&["accept"]).exits(0).says("Accepted #2 onto");
        assert_eq!(own_files(&world, "origin/sereno/shop"), "");
        assert_eq!(own_files(&world, "main"), "PROGRESS.md");
        assert_eq!(world.git(&["show", "main:PROGRESS.md"]), "Mine");
        assert_eq!(world.git(&["log", "--format=%s", "--grep=^chore", "main"]), "", "an empty commit was delivered");
        assert!(world.on_work_branch("PROGRESS.md").contains("2 of 2"));
    }
}

#[test]
fn a_feature_with_held_out_tests_keeps_the_left_out_files_on_the_work_branch() {
    let world = World::new();
    verify_with(&world, REFUSES_SPACES);
    let held_out = json!({"files": ["tests/test_more.py"], "check": "python3 -B -m unittest tests.test_more"});
    let more = test_source(1).replace("10", "70").replace("adds_the_fee", "adds_it_to_more");
    let tests = writes("tests/test_fee1.py", &test_source(1)) + &writes("tests/test_more.py", &more);
    world.script("tester", 1, &[&(tests + &hands_in(&json!({"held_out": held_out})))]);
    world.script("implementer", 1, &[&format!("test ! -e tests/test_more.py || exit 1\n{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(own_files(&world, "sereno/shop"), "PROGRESS.md\nfeature_list.json\nspecs");
    world.sereno(&["accept"]).exits(0);
    assert_eq!(world.git(&["ls-files", "tests/test_more.py", "specs"]), "tests/test_more.py");
}

#[test]
fn the_pre_commit_hook_sees_the_list_as_it_lands_and_blames_no_feature_for_it() {
    let world = World::new();
    let hook = world.repo.join(".git/hooks/pre-commit");
    write(&hook, "#!/bin/sh\n! git diff --cached | grep -q '^+.*completed_at'\n");
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    world.build(&[feature(1, &[])]);
    assert_eq!(world.prompts("implementer", 1).len(), 1);
    world.sereno(&["report"]).exits(0).says("1 proven").says("`pre-commit hook` fails on what Sereno writes");
    world.sereno(&["accept"]).exits(0);
    assert_eq!(own_files(&world, "main"), "");
}

#[test]
fn a_features_own_check_that_refuses_the_list_uses_no_attempt() {
    let world = World::new();
    let mut first = feature(1, &[]);
    first["verification"] = format!("{} && {REFUSES_SPACES}", first["verification"].as_str().unwrap()).into();
    world.build(&[first]);
    assert_eq!(world.prompts("implementer", 1).len(), 1);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(own_files(&world, "main"), "");
}

#[test]
fn a_feature_that_fails_a_check_is_not_excused_by_leaving_files_out() {
    let world = World::new();
    verify_with(&world, "test ! -e stray.txt");
    world.honest(1);
    world.script("implementer", 1, &[&format!("touch stray.txt\n{}", builds(1)), "rm stray.txt"]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(own_files(&world, "main"), "PROGRESS.md\nfeature_list.json\nspecs");
}

#[test]
fn a_check_that_passes_on_its_third_run_leaves_no_file_out() {
    let world = World::new();
    let runs = world.notes.join("runs").display().to_string();
    verify_with(&world, &format!("test ! -e fee1.py || {{ echo >> {runs}; test $(wc -l < {runs}) -gt 2; }}"));
    world.build(&[feature(1, &[])]);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(own_files(&world, "main"), "PROGRESS.md\nfeature_list.json\nspecs");
}

#[test]
fn files_that_the_user_ignores_are_left_out() {
    for (file, rule) in [(".gitignore", "/specs/\n"), (".git/info/exclude", "PROGRESS.md\n")] {
        let world = World::new();
        write(&world.repo.join(file), rule);
        world.git(&["add", "-A"]);
        world.git(&["commit", "-q", "--allow-empty", "-m", "Ignore notes"]);
        world.build(&[feature(1, &[])]);
        world.sereno(&["report"]).exits(0).says("Your ignore rules exclude");
        world.sereno(&["accept"]).exits(0);
        assert_eq!(own_files(&world, "main"), "");
    }
}

#[test]
fn what_the_user_does_with_git_is_followed_while_files_are_left_out() {
    let world = with_remote();
    verify_with(&world, REFUSES_SPACES);
    world.build(&[feature(1, &[]), feature(2, &[1]), feature(3, &[])]);
    world.sereno(&["push"]).exits(0);
    world.git(&["merge", "-q", "--squash", "origin/sereno/shop~"]);
    world.git(&["commit", "-qm", "Add fees"]);
    world.commit(&[("newer.txt", "")]);
    world.sereno(&["accept"]).exits(0).says("Accepted #3 onto");

    world.git(&["revert", "--no-edit", "main"]);
    world.sereno(&["accept"]).exits(1).notes("back for review: #3");
    world.sereno(&["accept"]).exits(0).says("Accepted #3 onto");
    world.git(&["reset", "-q", "--hard", "main~"]);
    world.sereno(&["reject", "3"]).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["accept"]).exits(0).says("Accepted #3 onto");
    assert_eq!((own_files(&world, "main").as_str(), world.git(&["ls-files", "fee*"]).lines().count()), ("", 4));
}

#[test]
fn only_the_refused_files_are_left_out_and_a_features_edit_of_one_is_delivered() {
    let world = World::new();
    verify_with(&world, "! grep -s recieve AGENTS.md");
    let spec = "# Shop\n\n## RF-1\n\nWHEN paying, the system SHALL add a fee. (PRD 3)\n\n- The total is right\n";
    let mut features = [feature(1, &[]), feature(2, &[1])];
    features.iter_mut().for_each(|feature| feature["requirements"] = json!(["RF-1"]));
    let results = [json!({"spec": spec, "agents_md": "We recieve cents.\n"}), json!({"features": features})];
    world.script("planner", "", &[&hands_in(&results[0]), &hands_in(&results[1])]);
    (1..=2).for_each(|n| world.honest(n));
    world.script("implementer", 2, &[&(builds(2) + &writes("AGENTS.md", "We receive cents."))]);
    let prd = world.root.join("prd.md");
    write(&prd, "# Shop\n\nCharge a fee on each price.\n");
    for args in
        [&["new", prd.to_str().unwrap()][..], &["approve", "spec"], &["approve", "plan"], &["run", "--unattended"]]
    {
        world.sereno(args).exits(0);
    }
    world.sereno(&["accept", "1"]).exits(0);
    assert_eq!(world.git(&["ls-files", "AGENTS.md", "CLAUDE.md", "PROGRESS.md"]), "PROGRESS.md");
    world.sereno(&["accept"]).exits(0);
    assert_eq!(world.git(&["show", "main:AGENTS.md"]), "We receive cents.");
    world.sereno(&["run", "--unattended"]).exits(0);
}
