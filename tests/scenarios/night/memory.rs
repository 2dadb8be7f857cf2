//! What the executor holds stays small, however much an agent prints or a project ignores.

use std::fs;

use crate::recovery::rig::{Night, UNATTENDED};
use crate::world::Outcome;

#[test]
fn a_flood_of_output_leaves_memory_flat_and_the_log_capped_and_can_be_stopped() {
    let night = Night::new();
    night.plan_chores(1);
    let flood = "head -c 50000000 /dev/zero | tr '\\0' x; echo; yes 'line of a flood' | head -c 150000000";
    night.script("implementer", 1, &[&format!("{flood}\ntouch \"$NOTES/flooded\"\nyes")]);
    let run = night.start(UNATTENDED);
    night.await_note("flooded");
    night.sereno(&["stop"]).exits(0);
    Outcome::of(run).exits(3).says("You stopped the run");

    let status = fs::read_to_string(format!("/proc/{}/status", night.pid())).unwrap();
    let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    assert!(peak.parse::<u32>().unwrap() < 100_000, "{peak} kB");
    let logs = fs::read_dir(night.data.join("sessions")).unwrap().map(|log| log.unwrap().metadata().unwrap().len());
    assert_eq!(logs.max().unwrap() >> 20, 8);
}

#[test]
fn only_the_folders_of_the_drafts_and_of_the_two_branches_are_watched() {
    let night = Night::new();
    night.commit(&[(".gitignore", "node_modules\n")]);
    (0..500).for_each(|n| fs::create_dir_all(night.repo.join(format!("node_modules/{n}"))).unwrap());
    night.plan_chores(1);
    night.sereno(UNATTENDED).exits(0);

    let open = fs::read_dir(format!("/proc/{}/fdinfo", night.pid())).unwrap().flatten();
    let described: String = open.filter_map(|file| fs::read_to_string(file.path()).ok()).collect();
    assert_eq!(described.matches("inotify wd:").count(), 3);
}
