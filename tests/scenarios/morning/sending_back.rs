//! Rejecting: what reaches the agent, what the user sees next, and that nothing is lost.

use serde_json::json;
use sereno_protocol::{Command, DiffSide, FileContent, ProjectId, Reply};

use crate::world::{HOLD, Outcome, World, builds, eventually, feature, writes};

#[test]
fn comments_reach_the_agent_and_the_user_then_sees_only_what_changed() {
    let world = World::new();
    (1..=3).for_each(|n| world.honest(n));
    world.script("implementer", 1, &[&builds(1), "echo '# Whole euros.' >> fee1.py"]);
    world.plan(&[feature(1, &[]), feature(2, &[1]), feature(3, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    let first = world.status()["features"][0]["commit"].as_str().unwrap().to_owned();

    assert_eq!(world.sereno(&["reject", "1", "--dry-run", "--json"]).exits(0).json(), json!({"features": [1, 2]}));
    assert_eq!(world.statuses(), ["completed"; 3]);
    world.sereno(&["reject", "1", "--comment", "fee1.py:2: Say the unit"]).exits(0).notes("#2 would go with it");
    world.git(&["gc", "--prune=now", "-q"]);
    assert_ne!(world.git(&["for-each-ref", "--contains", &first]), "");

    world.sereno(&["run", "--unattended"]).exits(0);
    assert!(world.prompts("implementer", 1)[1].contains("fee1.py:2: Say the unit"));
    assert_eq!([1, 2, 3].map(|n| world.prompts("implementer", n).len()), [2, 1, 1]);
    assert_eq!(world.status()["features"][0]["proven"], true);
    let since = world.sereno(&["diff", "1", "--since-last-look", "--json"]).exits(0).json();
    assert_eq!(since["files"].as_array().unwrap().len(), 1, "{since}");
    assert_eq!(since["files"][0]["size"], json!({"added": 1, "removed": 0}));
    world.sereno(&["accept", &format!("1@{}", &first[..8])]).exits(1).notes("changed since it was shown");
}

#[test]
fn what_changed_since_the_last_look_has_no_conflict_markers() {
    let world = World::new();
    world.commit(&[("rate.txt", "start\n")]);
    world.honest(1);
    let first = format!("echo seen > rate.txt\n{}", builds(1));
    world.script("implementer", 1, &[&first, "echo reworked > rate.txt"]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["reject", "1"]).exits(0);
    world.commit(&[("rate.txt", "mine\n")]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["diff", "1", "--since-last-look"]).exits(0).says("@@ -1 +1 @@\n-seen\n+reworked\n");
}

#[test]
fn a_feature_that_comes_back_as_it_was_is_flagged() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[])]);
    world.script("implementer", 2, &[&builds(2), "echo '# kinder' >> fee2.py"]);
    for id in ["1", "2"] {
        world.sereno(&["reject", id, "--note", "Be kinder"]).exits(0);
    }
    world.sereno(&["run", "--unattended"]).exits(0);
    let report = world.sereno(&["report"]).exits(0).says("#1 Fee of 1, unchanged since you sent it back").stdout;
    assert!(!report.contains("#2 Fee of 2, unchanged since you sent it back"));
}

#[test]
fn rejecting_and_accepting_are_safe_while_a_run_is_going() {
    let world = World::new();
    (1..=3).for_each(|n| world.honest(n));
    world.script("implementer", 3, &[&format!("{HOLD}\n{}", builds(3))]);
    world.plan(&[feature(1, &[]), feature(2, &[]), feature(3, &[2])]);
    let client = world.run_until_held();
    world.sereno(&["accept", "1"]).exits(0);
    world.sereno(&["reject", "2", "--note", "Once more"]).exits(0).says("The run goes on from here.");
    world.let_go();
    Outcome::of(client).exits(0);

    assert_eq!(world.prompts("implementer", 2).len(), 2);
    assert_eq!(world.git(&["log", "--format=%s", "--grep=^feat", "main"]).lines().count(), 1);
    world.sereno(&["accept"]).exits(0);
    let subjects = world.git(&["log", "--format=%s", "--reverse", "--grep=^feat", "main"]);
    assert_eq!(subjects.lines().map(|line| &line[line.len() - 4..]).collect::<Vec<_>>(), ["(#1)", "(#2)", "(#3)"]);
}

#[test]
fn an_agents_work_is_seen_while_it_works_and_outlives_a_stop_and_garbage_collection() {
    let world = World::new();
    world.honest(1);
    world.script("implementer", 1, &[&format!("{}{HOLD}", writes("half.py", "KEPT = True")), &builds(1)]);
    world.plan(&[feature(1, &[])]);
    let client = world.run_until_held();
    world.sereno(&["diff", "1"]).exits(0).says("+KEPT = True");
    world.sereno(&["stop"]).exits(0);
    Outcome::of(client).exits(3);
    eventually("the feature is put down", || world.statuses() == ["pending"]);
    world.git(&["gc", "--prune=now", "-q"]);
    world.sereno(&["diff", "1"]).exits(0).says("+KEPT = True");
}

#[test]
fn a_diff_shows_renames_and_images_and_leaves_a_huge_file_folded() {
    let world = World::new();
    let prose: String = (0..40).map(|n| format!("Line {n} of the manual.\n")).collect();
    world.commit(&[("manual.txt", &prose)]);
    world.honest(1);
    let more = "mv manual.txt guide.txt; echo More >> guide.txt; printf '\\x89PNG\\r\\n\\0' > logo.png\n\
                head -c 5000000 /dev/zero | tr '\\0' x > one-line.txt\n";
    world.script("implementer", 1, &[&format!("{more}{}", builds(1))]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);

    let shown = world.sereno(&["diff", "1"]).exits(0).says("rename from manual.txt\nrename to guide.txt");
    assert!(shown.says("one-line.txt: +1 -0, too large to show").stdout.len() < 5_000);
    let file = |path: &str, side| {
        let (feature, path) = ("1".into(), path.to_owned());
        world.client().send(Command::File { project: ProjectId(1), feature, since_last_look: false, path, side })
    };
    assert_eq!(file("manual.txt", DiffSide::Before), Ok(Reply::File(FileContent::Text { text: prose })));
    assert_eq!(file("manual.txt", DiffSide::After), Ok(Reply::File(FileContent::Absent)));
    assert!(
        matches!(file("logo.png", DiffSide::After), Ok(Reply::File(FileContent::Image { mime, .. })) if mime == "image/png")
    );
}

#[test]
fn the_preview_of_a_reject_names_features_that_only_sit_on_its_lines() {
    let world = World::new();
    world.commit(&[("names.txt", "start\n")]);
    (1..=3).for_each(|n| world.honest(n));
    for n in [1, 3] {
        world.script("implementer", n, &[&format!("echo {n} >> names.txt\n{}", builds(n))]);
    }
    world.plan(&[feature(1, &[]), feature(2, &[]), feature(3, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    for args in [&["reject", "1", "--json", "--dry-run"][..], &["reject", "1", "--json"]] {
        assert_eq!(world.sereno(args).exits(0).json(), json!({"features": [1, 3]}));
    }
}
