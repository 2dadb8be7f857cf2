//! A project is its repository, wherever that is.

use std::fs;
use std::path::Path;

use sereno_host::Config;
use sereno_protocol::{Command, ErrorCode, ProjectId};

use super::half_built;
use crate::recovery::rig::{Night, UNATTENDED, does, holds};
use crate::world::{Outcome, write};

const HOST: &str = "granted.example";

fn grant(night: &Night) {
    night.set_up(&format!("# For the shop\n[projects.\"~/shop\"]\nhosts = [\"{HOST}\"]"), "");
    let file = night.data.join("config.toml");
    write(&file, &fs::read_to_string(&file).unwrap().replace("~/shop", night.repo.to_str().unwrap()));
}

fn is_granted(night: &Night, folder: &Path) -> bool {
    Config::load(&night.data.join("config.toml")).unwrap().grants_for(folder).hosts == [HOST]
}

#[test]
fn a_moved_repository_keeps_its_plan_its_checkouts_and_its_grants() {
    let night = half_built();
    grant(&night);
    let in_hand = night.sereno(&["take-over", "2"]).exits(0).stdout;
    let in_hand = in_hand.split_whitespace().find(|word| word.starts_with('/')).unwrap();
    write(&Path::new(in_hand).join("chore-2.cfg"), "by hand\n");

    night.shell("mkdir far; mv shop far/store");
    night.restore_folder();
    let moved = night.at("far/store");
    assert!(night.has_plan(&moved) && is_granted(&night, &moved) && !is_granted(&night, &night.repo));
    assert!(fs::read_to_string(night.data.join("config.toml")).unwrap().contains("# For the shop"));
    assert_eq!(night.shell(&format!("git -C {in_hand} status --short")), "?? chore-2.cfg\n");
    night.sereno_at(&moved, &["hand-back", "2"]).exits(0);

    night.sereno(&["shutdown"]).exits(0);
    night.shell("mv far/store again");
    for args in [UNATTENDED, &["accept"]] {
        night.sereno_at(&night.at("again"), args).exits(0);
    }
    assert_eq!(night.shell("cat again/chore-*.cfg"), "1\nby hand\n");
}

#[test]
fn a_repository_that_is_moved_to_another_file_system_keeps_its_plan() {
    let night = half_built();
    let elsewhere = tempfile::tempdir_in("/dev/shm").unwrap();
    night.shell(&format!("cp -r shop {0}/copy; mv shop {0}/shop", elsewhere.path().display()));
    night.restore_folder();
    assert!(!night.has_plan(&elsewhere.path().join("copy")));
    night.sereno_at(&elsewhere.path().join("shop"), &["accept"]).exits(0);
}

#[test]
fn a_repository_that_is_renamed_during_a_run_goes_on_from_its_work_so_far() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &[&(does(1) + &holds("working")), "true"]);
    let run = night.start(UNATTENDED);
    night.await_note("working");
    night.shell("mv shop store");
    night.restore_folder();
    assert!(night.has_plan(&night.at("store")));
    Outcome::of(run);
    for args in [UNATTENDED, &["accept"]] {
        night.sereno_at(&night.at("store"), args).exits(0);
    }
}

#[test]
fn a_copy_or_a_clone_is_another_project_even_once_the_first_has_moved() {
    let night = half_built();
    grant(&night);
    night.shell("for n in 1 2; do cp -r shop copy$n; cp -a shop exact$n; git clone -q shop clone$n; done");
    let are_others = |names: [&str; 3]| {
        names.map(|name| night.at(name)).iter().all(|other| !night.has_plan(other) && !is_granted(&night, other))
    };
    assert!(are_others(["copy1", "exact1", "clone1"]));
    night.shell("mkdir far; mv shop far/");
    night.restore_folder();
    assert!(are_others(["copy2", "exact2", "clone2"]));
    assert!(night.has_plan(&night.at("far/shop")) && is_granted(&night, &night.at("far/shop")));
}

#[test]
fn another_repository_at_the_old_path_gets_neither_the_plan_nor_the_grants() {
    let replacements = [
        ("far/shop", "git init -q shop"),
        ("far/shop", "git clone -q far/shop shop"),
        ("far/shop", "cp -r far/shop shop"),
        ("old", "cp -a old shop"),
    ];
    for (moved, replace) in replacements {
        let night = Night::new();
        night.plan_chores(1);
        grant(&night);
        night.shell(&format!("mkdir far; mv shop {moved}; {replace}"));
        // The app names a project by its id.
        let run = Command::Run { project: ProjectId(1), options: Default::default() };
        assert_eq!(night.client().send(run).unwrap_err().code, ErrorCode::NotARepository, "{replace}");
        assert!(!night.has_plan(&night.repo) && !is_granted(&night, &night.repo), "{replace}");
        assert!(night.has_plan(&night.at(moved)) && is_granted(&night, &night.at(moved)), "{replace}");
    }
}

#[test]
fn a_backup_that_is_restored_in_its_place_keeps_the_plan() {
    let night = half_built();
    night.shell("tar cf backup.tar shop; rm -rf shop; tar xf backup.tar");
    night.sereno(&["accept"]).exits(0);
}

#[test]
fn a_project_of_format_1_gets_its_identity_when_it_is_first_seen() {
    let as_format_1 = |night: &Night| {
        night.sereno(&["shutdown"]).exits(0);
        night.store().execute("UPDATE projects SET identity = NULL", ()).unwrap();
        night.shell("rm shop/.git/sereno-id");
    };
    let night = half_built();
    as_format_1(&night);
    night.sereno(&["limits"]).exits(0);
    night.shell("mv shop store; mkdir shop");
    assert!(night.has_plan(&night.at("store")));

    let night = half_built();
    as_format_1(&night);
    night.shell("mv shop away; git clone -q away shop");
    assert!(!night.has_plan(&night.repo));
    night.shell("rm -rf shop; mv away shop");
    night.sereno(&["accept"]).exits(0);
}
