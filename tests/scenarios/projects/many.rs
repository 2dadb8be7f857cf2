//! One project costs the others nothing.

use std::fs;

use super::half_built;
use crate::recovery::rig::{Night, UNATTENDED, chore, does};
use crate::world::{eventually, write};

#[test]
fn an_event_that_cannot_be_read_affects_its_own_project_only() {
    for garbled in ["'{\"fa'", "'{\"type\": \"of_another_kind\"}'", "CAST(x'ff00' AS TEXT)"] {
        let night = half_built();
        let other = night.another_repo();
        night.script("implementer", 7, &[&does(7)]);
        night.plan_in(&other, &[chore(7)]);
        night.sereno_at(&other, UNATTENDED).exits(0);
        let log = || night.sereno_at(&other, &["log", "7", "--output"]).exits(0).stdout;
        let before = log();
        night.sereno(&["shutdown"]).exits(0);
        night.store().execute(&format!("UPDATE events SET event = {garbled} WHERE id = 2"), ()).unwrap();

        // While its repository is away, its log waits as it is.
        night.shell("mv shop store; mkdir shop");
        assert_eq!(log(), before);
        night.sereno(&["limits"]).exits(0).says("$1.50");
        night.sereno_at(&night.at("store"), &["log", "1"]).exits(0).says("lost with Sereno's database");
        night.sereno(&["shutdown"]).exits(0);
        night.sereno(&["limits"]).exits(0).says("$1.50");
        night.sereno_at(&night.at("store"), &["accept"]).exits(0);
        assert_eq!(night.shell("cd ../data; ls damaged-*"), "project-1.log\n");
    }
}

#[test]
fn only_the_projects_used_last_are_watched_and_an_edit_of_another_is_still_seen() {
    let night = Night::new();
    night.plan_chores(1);
    let first = night.sereno(&["show", "plan", "--json"]).json()["file"].as_str().unwrap().to_owned();
    let executor = night.pid();
    for n in 0..12 {
        night.shell(&format!("git clone -q shop shop{n}"));
        night.plan_in(&night.at(&format!("shop{n}")), &[chore(1)]);
    }
    let watches = |pid| {
        let open = fs::read_dir(format!("/proc/{pid}/fdinfo")).unwrap().flatten();
        open.filter(|file| fs::read_to_string(file.path()).is_ok_and(|about| about.contains("inotify wd:"))).count()
    };
    eventually("eight projects are watched", || watches(executor) == 8);
    write(first.as_ref(), &fs::read_to_string(&first).unwrap().replace("Chore 1", "Renamed"));
    eventually("the edit is seen", || night.status()["gate"] == "plan");

    night.sereno(&["shutdown"]).exits(0);
    let executor = night.pid();
    eventually("eight are watched after a start", || watches(executor) == 8);
}

#[test]
fn the_repository_of_a_project_unused_for_long_is_compared_with_its_log_too() {
    let night = Night::new();
    night.plan_chores(1);
    night.sereno(UNATTENDED).exits(0);
    for n in 0..8 {
        night.shell(&format!("git clone -q --single-branch shop shop{n}"));
        night.plan_in(&night.at(&format!("shop{n}")), &[chore(1)]);
    }
    night.sereno(&["shutdown"]).exits(0);
    night.git(&["merge", "-q", "--ff-only", "sereno/shop"]);

    night.sereno_at(&night.at("shop7"), &["status"]).exits(0);
    let accepted = "SELECT count(*) FROM events WHERE project = 1 AND event ->> '$.type' = 'accepted'";
    let is_noticed = || night.store().query_row(accepted, (), |row| row.get::<_, u32>(0)).unwrap() == 1;
    eventually("the merge is noticed without a command in that project", is_noticed);
}
