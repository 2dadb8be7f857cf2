//! The user changes their own branch with git alone.

use serde_json::json;

use crate::world::{Outcome, World, feature, source, test_source, writes};

fn accepted(world: &World) -> Vec<bool> {
    world.status()["features"].as_array().unwrap().iter().map(|feature| feature["accepted"] == true).collect()
}

#[test]
fn a_feature_stays_accepted_when_the_user_amends_it_on_their_own_branch() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    world.sereno(&["accept"]).exits(0);
    world.git(&["mv", "fee1.py", "renamed.py"]);
    world.git(&["commit", "-q", "--amend", "--no-edit"]);
    world.sereno(&["accept"]).exits(0).says("nothing new");
    assert_eq!(accepted(&world), [true]);
}

#[test]
fn features_that_a_reset_drops_come_back_for_review_without_the_users_dropped_commits() {
    for (back, still) in [("main~4", false), ("main~2", true)] {
        let world = World::new();
        world.build(&[feature(1, &[]), feature(2, &[1])]);
        world.sereno(&["accept"]).exits(0);
        world.commit(&[("mistake.txt", "")]);
        world.sereno(&["run", "--unattended"]).exits(0);
        world.git(&["reset", "-q", "--hard", back]);
        world.sereno(&["run", "--unattended"]).exits(0);
        assert_eq!(accepted(&world), [still, false]);
        world.sereno(&["accept"]).exits(0);
        assert_eq!(world.git(&["ls-files", "fee*", "mistake.txt", "*/plan.md"]).lines().count(), 4);
        assert_eq!(world.prompts("implementer", 2).len(), 1);

        world.git(&["reset", "-q", "--hard", "main~"]);
        world.sereno(&["reject", "2"]).exits(0);
    }
}

#[test]
fn a_reset_is_seen_though_later_commits_change_the_features_files() {
    let (world, lines) = (World::new(), "# one\n# two\n# three\n# four\n");
    world.commit(&[("fee1.py", lines), ("tests/test_fee1.py", lines)]);
    world.script("tester", 1, &[&writes("tests/test_fee1.py", &(lines.to_owned() + &test_source(1)))]);
    world.script("implementer", 1, &[&writes("fee1.py", &(lines.to_owned() + &source(1)))]);
    world.plan(&[feature(1, &[])]);
    world.sereno(&["run", "--unattended"]).exits(0);
    world.sereno(&["accept"]).exits(0);
    world.git(&["reset", "-q", "--hard", "main~2"]);
    let mine = lines.replace("one", "mine");
    world.commit(&[("fee1.py", &mine), ("tests/test_fee1.py", &mine)]);
    world.sereno(&["accept"]).exits(1).notes("back for review: #1");
    world.sereno(&["accept"]).exits(0).says("Accepted #1 onto");
    assert_eq!(world.git(&["show", "main:fee1.py"]), (mine + &source(1)).trim_end());
}

#[test]
fn features_stay_accepted_when_the_user_squashes_them() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1])]);
    world.sereno(&["accept"]).exits(0);
    world.git(&["reset", "-q", "--soft", "main~3"]);
    world.git(&["commit", "-qm", "Add fees"]);
    world.sereno(&["accept"]).exits(0).says("nothing new");
    assert_eq!(accepted(&world), [true, true]);
}

#[test]
fn a_feature_that_the_user_has_merged_stays_under_its_dependants_when_another_is_rejected() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1]), feature(3, &[])]);
    world.git(&["merge", "-q", "--ff-only", "sereno/shop~2"]);
    assert_eq!(world.sereno(&["reject", "3", "--json"]).exits(0).json(), json!({"features": [3]}));
    assert_eq!(world.on_work_branch("fee1.py"), source(1).trim_end());
    world.sereno(&["accept"]).exits(0).says("Accepted #2 onto");
    assert_eq!(world.git(&["log", "--format=%s", "--grep=^feat", "main"]).lines().count(), 2);
}

#[test]
fn newer_commands_on_the_users_branch_pass_the_gate_and_then_judge_what_is_accepted() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    world.commit(&[("sereno.toml", "verify = [\"test ! -e fee1.py\"]\n")]);
    world.sereno(&["accept"]).exits(1).notes("you have changed sereno.toml");
    world.sereno(&["show", "plan"]).exits(0).says("test ! -e fee1.py");
    world.sereno(&["approve", "plan"]).exits(0);
    world.sereno(&["accept"]).exits(1).notes("test ! -e fee1.py");
}

#[test]
fn a_reverted_feature_comes_back_for_review_and_can_be_sent_back() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1])]);
    world.sereno(&["accept"]).exits(0);
    world.sereno(&["reject", "2"]).exits(1).notes("git revert");
    world.git(&["revert", "--no-edit", "main"]);
    world.sereno(&["reject", "2"]).exits(0);
    assert_eq!((accepted(&world), world.statuses()[1] == "pending"), (vec![true, false], true));
    world.git(&["revert", "--no-edit", "main~2"]);
    world.sereno(&["accept"]).exits(1).notes("back for review: #1");
    assert_eq!(world.git(&["ls-files", "fee1.py"]), "");
    assert_eq!(world.on_work_branch("fee1.py"), source(1).trim_end());
}

#[test]
fn the_features_of_a_reverted_merge_come_back_for_review_unless_the_revert_is_undone() {
    for (reverts, runs_between) in [(1, false), (1, true), (2, false)] {
        let world = World::new();
        world.build(&[feature(1, &[]), feature(2, &[1])]);
        world.git(&["merge", "-q", "--no-ff", "--no-edit", "sereno/shop"]);
        if runs_between {
            world.sereno(&["run", "--unattended"]).exits(0);
        }
        world.git(&["revert", "--no-edit", "-m", "1", "main"]);
        if reverts == 2 {
            world.git(&["revert", "--no-edit", "main"]);
        } else {
            world.sereno(&["accept"]).exits(1).notes("back for review: #1, #2");
            assert_eq!(accepted(&world), [false, false]);
        }
        world.sereno(&["accept"]).exits(0);
        assert_eq!(world.git(&["ls-files", "fee[12].py"]), "fee1.py\nfee2.py");
    }
}

#[test]
fn a_squash_counts_as_far_as_it_went_whatever_the_user_changes_afterwards() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1]), feature(3, &[])]);
    world.git(&["merge", "-q", "--squash", "sereno/shop~"]);
    world.git(&["commit", "-qm", "Add fees"]);
    world.commit(&[("fee1.py", "def total(price):\n    return 1 + price\n")]);
    world.sereno(&["accept"]).exits(0).says("Accepted #3 onto");
    assert_eq!(world.git(&["log", "--format=%s", "--grep=^feat", "main"]).lines().count(), 1);
}

#[test]
fn an_earlier_feature_can_be_reverted_alone() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[])]);
    world.sereno(&["accept"]).exits(0);
    let revert = "git revert --no-edit main~; git checkout HEAD PROGRESS.md feature_list.json && git commit --no-edit";
    Outcome::of(world.command("sh", &["-c", revert]).spawn().unwrap()).exits(0);
    world.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(accepted(&world), [false, true]);
    assert!(world.on_work_branch("PROGRESS.md").contains("2 of 2"));
}
