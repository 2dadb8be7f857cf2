//! A `sereno.toml` that has a mistake is corrected with the commands that the app sends.

use std::fs;

use sereno_protocol::{BrokenSettings, ErrorCode, Failure, Result, method};

use crate::world::{World, feature, write};

fn broken(world: &World, file: &str) -> Result<BrokenSettings> {
    world.client().call(method::BrokenCommands { folder: world.repo.display().to_string(), file: file.into() })
}

fn repair(world: &World, file: &str, old: &str, text: &str) -> Result<()> {
    let (folder, file) = (world.repo.display().to_string(), file.to_owned());
    world.client().call(method::RepairCommands { folder, file, old: old.into(), text: text.into() })
}

fn failure_of_plan(world: &World) -> Option<Failure> {
    world.planned_view().summary.plan.unwrap().failure
}

#[test]
fn only_valid_text_replaces_a_broken_file_and_its_copy_is_kept_outside_the_repository_with_no_key() {
    let world = World::new();
    world.offer(&[feature(1, &[])]).exits(0);
    let working = world.in_checkout("sereno.toml");
    let old = format!("api_key = 'dummy'\n{working}");
    write(&world.repo.join("sereno.toml"), &old);
    world.sereno(&["approve", "plan"]).exits(1).notes("sereno.toml:1");
    assert!(failure_of_plan(&world).is_some());

    let shown = broken(&world, "sereno.toml").unwrap();
    assert_eq!((&shown.text, shown.fault.place.as_deref()), (&old, Some("sereno.toml:1")));
    for (was, text) in [(&*old, "verify = 3"), (&old, "packages = ['absent']"), ("another text", &working)] {
        assert!(repair(&world, "sereno.toml", was, text).is_err(), "{text}");
        assert_eq!(world.in_checkout("sereno.toml"), old);
    }
    repair(&world, "sereno.toml", &old, &working).unwrap();
    assert_eq!((failure_of_plan(&world), fs::read_to_string(shown.backup).unwrap()), (None, working.clone()));
    assert_eq!(world.git(&["status", "--porcelain"]), "");
    assert_eq!(repair(&world, "sereno.toml", &working, "").unwrap_err().code, ErrorCode::WrongState);

    let draft = world.shown("plan")["file"].as_str().unwrap().replace("feature_list.json", "sereno.toml");
    write(draft.as_ref(), "verify = [");
    repair(&world, &draft, "verify = [", "verify = ['make check']").unwrap();
    assert_eq!(world.shown("plan")["commands"]["verify"][0], "make check");
}

#[test]
fn an_unreadable_draft_is_corrected_or_its_edit_dropped_and_no_other_file_of_the_data_folder_is_replaced() {
    let world = World::new();
    world.offer(&[feature(1, &[])]).exits(0);
    let draft = world.shown("plan")["file"].as_str().unwrap().to_owned();
    let working = fs::read_to_string(&draft).unwrap();
    for (mistake, correction) in [("{", ""), ("No list is here.", &*working)] {
        write(draft.as_ref(), mistake);
        world.sereno(&["approve", "plan"]).exits(1).notes("fix that file");
        assert!(failure_of_plan(&world).unwrap().place.unwrap().starts_with(&draft));
        let shown = broken(&world, &draft).unwrap();
        assert!(repair(&world, &draft, mistake, "Still no list.").is_err());
        repair(&world, &draft, mistake, correction).unwrap();
        assert_eq!((failure_of_plan(&world), fs::read_to_string(&draft).unwrap()), (None, working.clone()));
        assert_eq!(fs::read_to_string(shown.backup).unwrap(), mistake);
    }

    let other = draft.replace("feature_list.json", "other/sereno.toml");
    write(other.as_ref(), "private");
    assert!(broken(&world, &other).is_err() && repair(&world, &other, "private", "").is_err());
}

#[test]
fn a_packages_file_is_corrected_and_no_file_outside_the_repository_is_shown_or_replaced() {
    let world = World::new();
    world.commit(&[("api/sereno.toml", "colour = 3")]);
    world.offer(&[feature(1, &[])]).exits(1).notes("api/sereno.toml:1");
    repair(&world, "api/sereno.toml", "colour = 3", "verify = 'true'").unwrap();
    world.offer(&[feature(1, &[])]).exits(0);

    let outside = world.repo.with_file_name("other").join("sereno.toml");
    write(&outside, "private");
    write(&world.repo.join("notes.txt"), "private");
    fs::create_dir(world.repo.join("web")).unwrap();
    std::os::unix::fs::symlink(&outside, world.repo.join("web/sereno.toml")).unwrap();
    for file in ["web/sereno.toml", "../other/sereno.toml", outside.to_str().unwrap(), "notes.txt"] {
        assert!(broken(&world, file).is_err() && repair(&world, file, "private", "").is_err(), "{file}");
    }
    assert_eq!([fs::read_to_string(outside).unwrap(), world.in_checkout("notes.txt")], ["private"; 2]);
}
