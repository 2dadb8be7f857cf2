//! What accepting makes spare is deleted. The only copy of anything else is not.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, feature, hands_in, test_source, write, writes};

fn next_plan(night: &Night) {
    let file = night.root.join("next.json");
    write(&file, &json!({"project": "Next", "features": [chore(9)]}).to_string());
    night.sereno(&["new", file.to_str().unwrap()]).exits(0);
}

fn folder_of(night: &Night, args: &[&str]) -> PathBuf {
    night.sereno(args).exits(0).stdout.split_whitespace().find(|word| word.starts_with('/')).unwrap().into()
}

/// Whether some file that a ref reaches has this text.
fn is_kept(night: &Night, text: &str) -> bool {
    night.collect_garbage();
    let objects = night.command("git", &["cat-file", "--batch-all-objects", "--batch"]).output().unwrap().stdout;
    String::from_utf8_lossy(&objects).contains(text)
}

#[test]
fn an_accepted_plan_leaves_no_ref_and_no_test_in_the_vault_and_can_be_reverted_until_it_is_replaced() {
    let night = Night::new();
    (1..=2).for_each(|n| night.honest(n));
    let held_out =
        json!({"held_out": {"files": ["tests/test_more.py"], "check": "python3 -B -m unittest tests.test_more"}});
    let tests = ["tests/test_fee2.py", "tests/test_more.py"].map(|path| writes(path, &test_source(2))).concat();
    night.script("tester", 2, &[&(tests + &hands_in(&held_out))]);
    night.plan(&[feature(1, &[]), feature(2, &[])]);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["reject", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["accept"]).exits(0);
    assert_eq!(night.kept_refs(), ["plan-1-sereno-shop", "tip-sereno-shop"]);

    night.git(&["reset", "-q", "--hard", "HEAD~2"]);
    night.collect_garbage();
    night.sereno(&["accept"]).exits(1).notes("back for review");
    night.sereno(&["reject", "2"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["accept"]).exits(0);

    let vault = || fs::read_dir(night.project_dir().join("vault")).unwrap().count();
    assert_eq!(vault(), 1);
    next_plan(&night);
    assert_eq!((night.kept_refs(), vault()), (vec!["commits-sereno-next".into(), "tip-sereno-next".into()], 0));
    assert_eq!(night.git(&["branch", "--list", "sereno-backup/*"]), "");
    night.git(&["fsck", "--strict"]);
}

#[test]
fn unaccepted_work_and_the_users_edits_outlast_their_plan() {
    let night = Night::new();
    night.plan_chores(3);
    night.script("implementer", 3, &["echo never-finished > other.cfg"]);
    night.sereno(UNATTENDED).exits(3);
    // An agent then writes over both of these edits.
    write(&folder_of(&night, &["take-over", "2"]).join("chore-2.cfg"), "handed-back");
    night.sereno(&["hand-back", "2"]).exits(0);
    night.sereno(UNATTENDED).exits(3);
    night.git(&["switch", "-q", "sereno/shop"]);
    write(&night.repo.join("chore-2.cfg"), "amended-by-hand");
    night.git(&["commit", "-qa", "--amend", "--no-edit"]);
    night.git(&["switch", "-q", "main"]);
    night.sereno(&["rewind", "--before", "2"]).exits(0);
    night.sereno(UNATTENDED).exits(3);
    night.sereno(&["accept"]).exits(0);
    next_plan(&night);
    assert!(!night.kept_refs().iter().any(|name| name.starts_with("work-1-1") || name.starts_with("work-1-2")));
    assert_eq!(["never-finished", "handed-back", "amended-by-hand"].map(|text| is_kept(&night, text)), [true; 3]);
}

#[test]
fn a_rebuilt_project_keeps_the_work_that_its_lost_store_knew_of() {
    let night = Night::new().with_loose_clock();
    night.plan_chores(1);
    night.script("implementer", 1, &[&format!("echo before-the-loss > other.cfg\n{}", holds("agent")), &does(1)]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    night.sereno(&["stop"]).exits(0);
    Outcome::of(run);
    night.sereno(&["shutdown"]).exits(0);
    fs::remove_file(night.data.join("sereno.db")).unwrap();
    night.move_clock(1);
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["accept"]).exits(0);
    next_plan(&night);
    assert!(!night.repo.join("other.cfg").exists() && is_kept(&night, "before-the-loss"));
}

#[test]
fn an_old_folder_goes_unless_the_user_has_changed_it_or_still_has_its_feature() {
    let night = Night::new().with_loose_clock();
    night.commit(&[(".gitignore", "*.local\n")]);
    night.plan_chores(7);
    night.sereno(UNATTENDED).exits(0);
    let tried = [1, 2, 3, 4, 5, 6].map(|n| folder_of(&night, &["try", &n.to_string()]));
    let taken = folder_of(&night, &["take-over", "7"]);
    write(&tried[0].join("__pycache__/fee0.pyc"), "made by running it");
    write(&tried[1].join("fee0.py"), "edited");
    write(&tried[2].join("keys.local"), "ignored");
    // Release 0.1.0 did not note when it laid a folder.
    fs::remove_file(tried[2].with_file_name("laid")).unwrap();
    folder_of(&night, &["try", "3"]);
    fs::remove_file(tried[3].join("fee0.py")).unwrap();
    night.git(&["-C", tried[4].to_str().unwrap(), "commit", "-q", "--allow-empty", "-m", "Only here"]);
    night.git(&["-C", tried[5].to_str().unwrap(), "commit", "-q", "--allow-empty", "-m", "Fetched"]);
    night.git(&["fetch", "-q", tried[5].to_str().unwrap(), "work:fetched"]);

    for (days, left) in [(13, [true; 6]), (15, [false, true, true, true, true, false])] {
        night.sereno(&["shutdown"]).exits(0);
        night.move_clock(days * 24);
        night.status();
        assert_eq!((tried.each_ref().map(|folder| folder.exists()), taken.exists()), (left, true), "{days}");
    }
}

#[test]
fn accepting_in_one_worktree_prunes_nothing_of_a_plan_in_another() {
    let night = Night::new();
    let (side, file) = (night.root.join("home/side"), night.root.join("plan.json"));
    night.git(&["worktree", "add", "-q", "-b", "side", side.to_str().unwrap()]);
    night.script("implementer", 1, &[&does(1), "echo never-finished > other.cfg"]);
    // Both plans have the number 1, and branches with the same ASCII in their names.
    for (folder, title, code) in [(&night.repo, "Магазин", 0), (&side, "Склад", 3)] {
        let sereno = |args: &[&str]| Outcome::of(night.start_in(folder, args));
        write(&file, &json!({"project": title, "features": [chore(1)]}).to_string());
        sereno(&["new", file.to_str().unwrap()]).exits(0);
        sereno(&["approve", "plan"]).exits(0);
        sereno(UNATTENDED).exits(code);
    }
    night.git(&["branch", "-qD", "sereno/магазин"]);
    night.sereno(&["accept"]).exits(0);
    assert!(night.repo.join("chore-1.cfg").exists() && is_kept(&night, "never-finished"));
}
