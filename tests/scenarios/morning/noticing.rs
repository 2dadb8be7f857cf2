//! What shows a project notices the user's git operations, before any run or decision.

use std::fs;

use super::checked_trees::verify_with;
use super::work_branch::{AMEND, by_hand};
use crate::world::{Outcome, World, eventually, feature, source, write};

fn of_each(world: &World, field: &str) -> Vec<bool> {
    world.status()["features"].as_array().unwrap().iter().map(|feature| feature[field] == true).collect()
}

#[test]
fn an_amended_commit_is_not_shown_as_proven_and_no_branch_moves_for_it() {
    for restart in [false, true] {
        let world = World::new();
        world.build(&[feature(1, &[]), feature(2, &[])]);
        restart.then(|| world.end_executor(rustix::process::Signal::TERM));
        by_hand(&world, &[("fee2.py", &source(9))], AMEND);
        let amended = world.git(&["rev-parse", "sereno/shop"]);
        world.sereno(&["report"]).exits(0).says("You amended its commit");
        assert_eq!(of_each(&world, "proven"), [true, false]);
        assert_eq!(world.git(&["rev-parse", "sereno/shop"]), amended);
    }
}

#[test]
fn a_client_that_only_follows_is_told_of_an_amendment() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    let mut follower = world.client().follow().unwrap();
    let told = std::thread::spawn(move || {
        while follower.snapshot().projects[0].features[0].proven {
            follower.wait().unwrap();
        }
    });
    by_hand(&world, &[("fee1.py", &source(9))], AMEND);
    eventually("the client is told", || told.is_finished());
    told.join().unwrap();
}

#[test]
fn an_amendment_is_noticed_while_an_accept_runs_its_checks() {
    let world = World::new();
    let (held, over) = (world.notes.join("held"), world.notes.join("over"));
    let wait = format!("touch {}; until test -e {}; do sleep 0.05; done", held.display(), over.display());
    verify_with(&world, &format!("if test -e newer.txt; then {wait}; fi"));
    world.build(&[feature(1, &[]), feature(2, &[])]);
    world.commit(&[("newer.txt", "")]);
    let accept = world.spawn(&["accept", "1"]);
    eventually("the check to begin", || held.exists());
    by_hand(&world, &[("fee2.py", &(source(2) + "# mine\n"))], AMEND);
    assert_eq!(of_each(&world, "proven"), [true, false]);
    fs::write(over, "").unwrap();
    Outcome::of(accept).exits(0);
    assert_eq!(world.on_work_branch("fee2.py"), source(2) + "# mine");
}

#[test]
fn an_accepted_commit_that_is_amended_on_the_users_branch_stays_proven_only_if_its_change_is_the_same() {
    let cases = [
        (None, "--message=Charge two", true),
        (Some("fee2.py"), "--no-edit", false),
        (Some("fee2.py"), "--message=Charge nine", false),
        (Some("another.py"), "--no-edit", false),
    ];
    for (file, message, is_proven) in cases {
        let world = World::new();
        world.build(&[feature(1, &[]), feature(2, &[])]);
        world.sereno(&["accept"]).exits(0);
        file.inspect(|file| write(&world.repo.join(file), &source(9)));
        world.git(&["add", "-A"]);
        world.git(&["commit", "-q", "--amend", message]);
        assert_eq!(of_each(&world, "proven"), [true, is_proven], "{file:?} {message}");
        assert_eq!(of_each(&world, "accepted"), [true, true]);
    }
}

#[test]
fn accepted_features_that_the_user_squashes_under_ones_message_and_then_edits_stay_proven() {
    for message in ["--reuse-message=ORIG_HEAD", "--message=Add fees"] {
        let world = World::new();
        world.build(&[feature(1, &[]), feature(2, &[1])]);
        world.sereno(&["accept"]).exits(0);
        world.git(&["reset", "-q", "--soft", "main~2"]);
        world.git(&["commit", "-q", message]);
        world.commit(&[("fee1.py", &source(8)), ("fee2.py", &source(9))]);
        assert_eq!([of_each(&world, "proven"), of_each(&world, "accepted")], [[true; 2]; 2], "{message}");
    }
}

#[test]
fn a_feature_stays_accepted_when_the_work_branch_gets_another_copy_of_its_commit() {
    let world = World::new();
    world.build(&[feature(1, &[])]);
    world.commit(&[("newer.txt", "")]);
    let earlier_tip = world.git(&["rev-parse", "sereno/shop"]);
    world.sereno(&["accept"]).exits(0);
    let message = world.git(&["log", "-1", "--format=Now %B", "main"]);
    by_hand(&world, &[], &["commit", "-q", "--amend", "-m", &message]);
    assert_eq!(of_each(&world, "accepted"), [true]);
    world.git(&["branch", "-f", "sereno/shop", &earlier_tip]);
    assert_eq!(of_each(&world, "accepted"), [true]);
}

#[test]
fn a_merge_shows_as_accepted_until_the_user_takes_it_back() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1])]);
    let before = world.git(&["rev-parse", "main"]);
    world.git(&["merge", "-q", "sereno/shop"]);
    assert_eq!(of_each(&world, "accepted"), [true, true]);
    world.git(&["reset", "-q", "--hard", "main~"]);
    assert_eq!(of_each(&world, "accepted"), [true, false]);
    world.git(&["reset", "-q", "--hard", &before]);
    assert_eq!(of_each(&world, "accepted"), [false, false]);
    world.sereno(&["accept"]).exits(0);
    assert_eq!(of_each(&world, "proven"), [true, true]);
}

#[test]
fn a_feature_that_was_merged_and_reverted_unseen_never_shows_as_accepted() {
    let world = World::new();
    world.build(&[feature(1, &[]), feature(2, &[1])]);
    world.end_executor(rustix::process::Signal::TERM);
    world.git(&["merge", "-q", "sereno/shop"]);
    world.git(&["revert", "--no-edit", "main"]);
    assert_eq!(of_each(&world, "accepted"), [true, false]);
    world.sereno(&["accept"]).exits(1).notes("back for review: #2");
    world.sereno(&["accept"]).exits(0).says("Accepted #2 onto");
}

/// Each trial merge leaves objects in the repository.
#[test]
fn accepting_some_features_tries_no_merge_for_the_others() {
    let world = World::new();
    world.build(&[1, 2, 3, 4].map(|n| feature(n, &[])));
    let count = || {
        let kinds = world.git(&["cat-file", "--batch-all-objects", "--batch-check=%(objecttype)"]);
        kinds.matches("blob").count()
    };
    let before = count();
    world.sereno(&["accept", "1", "2"]).exits(0);
    assert_eq!(count(), before);
}
