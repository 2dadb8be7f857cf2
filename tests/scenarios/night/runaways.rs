//! Checks and agents that take too much, or leave what is hard to remove.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::recovery::rig::{Night, UNATTENDED, chore, does, holds, is_under};
use crate::world::{eventually, write};

const HOG: &str = "python3 -c 'import time; held = b\"x\" * (200 << 20); time.sleep(60)'";

/// Folders nested far past the longest path, and other things that resist removal.
fn litter(folder: &str) -> String {
    let nest = "import os\nfor _ in range(3000): os.mkdir(\"nest\"); os.chdir(\"nest\")\nopen(\"end\", \"w\")";
    format!(
        "(mkdir -p {folder}; cd {folder}; mkfifo pipe; touch $'\\xff\\n-'; git init -q inner; mkdir -p shut/in; chmod 0 shut; \
         python3 -c '{nest}')"
    )
}

fn checked_by(n: u32, verification: &str) -> Value {
    let mut feature = chore(n);
    feature["verification"] = verification.into();
    feature
}

/// Runs the calling test again with its temporary files on a small disk. True in that second process.
fn is_on_small_disk() -> bool {
    let folder = tempfile::tempdir().unwrap();
    let disk = folder.path().to_str().unwrap();
    is_under(&["--size", "150000000", "--tmpfs", disk, "--setenv", "TMPDIR", disk])
}

fn scratch_folders(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap());
    entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("scratch-")).map(|it| it.path()).collect()
}

#[test]
fn a_check_or_an_agent_that_passes_a_limit_fails_with_that_reason_and_the_night_goes_on() {
    let night = Night::new();
    night.set_up("[projects.\"~/shop\"]\nmemory = \"96 MB\"", "");
    night.plan_of(&[checked_by(1, HOG), chore(2), chore(3), chore(4)]);
    for n in [2, 3] {
        night.script("implementer", n, &[&format!("rm \"$SERENO_RESULT\"; {HOG}")]);
    }
    night.sereno(UNATTENDED).exits(3);
    assert_eq!(night.statuses(), ["blocked", "blocked", "blocked", "completed"]);
    for feature in &night.status()["features"].as_array().unwrap()[..3] {
        assert!(feature["reason"].to_string().contains("more than its 96 MB of memory"), "{feature}");
    }
}

#[test]
fn an_agent_program_that_passes_a_limit_is_no_failing_agent() {
    let night = Night::new();
    let agent = format!("[agents.hog]\nkind = \"acp\"\ncommand = {}", json!(["bash", "-c", HOG]));
    night.set_up(&format!("{agent}\n[projects.\"~/shop\"]\nmemory = \"96 MB\""), "implementer = \"hog\"");
    night.plan_chores(2);
    night.sereno(UNATTENDED).exits(3).notes("more than its 96 MB of memory");
    assert_eq!(night.stop_reason(), "blocked");
}

#[test]
fn what_a_check_or_an_agent_leaves_blocks_no_other_feature_nor_the_doctor() {
    let night = Night::new();
    let commands = "setup = \"mkdir -p node_modules && touch node_modules/x\"\nverify = [\"test -e node_modules/x\"]\n";
    night.commit(&[(".gitignore", "ignored\n"), ("sereno.toml", commands)]);
    night.commit(&[("litter.sh", &format!("{}\n{}\n", litter("ignored"), litter("untracked")))]);
    night.plan_of(&[
        checked_by(1, "bash litter.sh; false"),
        chore(2),
        chore(3),
        checked_by(4, "bash litter.sh; false"),
    ]);
    let scratch = litter("\"${SERENO_RESULT%/*}\"");
    night.script("implementer", 2, &[&format!("{}{}\n{}\n{scratch}", does(2), litter("ignored"), litter("untracked"))]);
    night.sereno(UNATTENDED).exits(3);
    assert_eq!(night.statuses(), ["blocked", "completed", "completed", "blocked"]);
    night.sereno(&["doctor"]).says("1 check passed");
    assert!(scratch_folders(&night.data.join("projects/1/jobs/0/work")).is_empty());
    night.sereno(&["shutdown"]).exits(0);
    // Too deep for the scratch folder to be removed in the usual way.
    assert!(night.command("rm", &["-rf", night.data.join("projects").to_str().unwrap()]).status().unwrap().success());
}

#[test]
fn a_check_or_an_agent_that_fills_the_disk_blocks_only_its_own_feature() {
    if !is_on_small_disk() {
        return;
    }
    let night = Night::new();
    night.plan_of(&[checked_by(1, "head -c 300M /dev/zero > big.log; true"), chore(2), chore(3)]);
    night.script("implementer", 2, &["head -c 300M /dev/zero > big.log"]);
    night.sereno(UNATTENDED).exits(3);
    assert_eq!(night.statuses(), ["blocked", "blocked", "completed"]);
    assert!(night.prompts("implementer", 1)[1].contains("used up the free disk space"));
}

#[test]
fn worktrees_that_a_killed_executor_has_left_on_a_full_disk_are_thrown_away() {
    if !is_on_small_disk() {
        return;
    }
    let night = Night::new();
    night.plan_chores(2);
    for side in ["check", "work"] {
        night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
        night.end_executor(rustix::process::Signal::KILL);
        let filler = night.data.join(format!("projects/1/jobs/0/{side}/tree/filler"));
        fs::write(&filler, vec![1; 150_000_000]).unwrap_err();
        night.sereno(&["status"]).exits(0);
        night.sereno(&["doctor"]).says("scripted answers");
        assert!(!filler.exists());
    }
    assert_eq!(night.landed(), [1, 2]);
}

#[test]
fn the_scratch_folders_that_a_kill_leaves_are_pruned() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &[&holds("agent")]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    let mut left = scratch_folders(&night.data.join("projects/1/jobs/0/work"));
    let words = night.processes().join(" ");
    left.extend(words.split(' ').find(|word| word.starts_with("/tmp/sereno-sandbox-")).map(PathBuf::from));
    assert_eq!(left.len(), 2);
    write(&left[0].join("kept"), "");

    // The executor of another home must leave alone what is in use.
    Night::new().plan_chores(1);
    assert!(left.iter().all(|folder| folder.exists()));
    night.crash(run);
    night.status();
    eventually("they have gone", || !left.iter().any(|folder| folder.exists()));
}
