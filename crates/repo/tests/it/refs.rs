use std::fs::File;
use std::thread;
use std::time::{Duration, SystemTime};

use sereno_protocol::ErrorCode;

use crate::user::{User, write};

const LOCK: &str = ".git/refs/heads/sereno/calc.lock";

#[test]
fn of_eight_racing_moves_one_wins() {
    let user = User::with(&[("a", "a")]);
    let base = user.head();
    user.repo.move_branch("sereno/calc", None, &base).unwrap();
    let drafts: Vec<_> = (0..8).map(|n| user.draft(&base, &[("a", &n.to_string())])).collect();
    let results: Vec<_> = thread::scope(|scope| {
        let moving = drafts.iter().map(|to| scope.spawn(|| user.repo.move_branch("sereno/calc", Some(&base), to)));
        moving.collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let winner = results.iter().position(Result::is_ok).unwrap();
    assert_eq!(results.iter().filter(|result| result.as_ref().is_err_and(|e| e.code == ErrorCode::Stale)).count(), 7);
    assert_eq!(user.git(&["rev-parse", "sereno/calc"]), drafts[winner].0);
    assert_eq!(user.repo.move_branch("sereno/calc", None, &base).unwrap_err().code, ErrorCode::Stale);
}

#[test]
fn a_checked_out_branch_is_not_moved() {
    let user = User::with(&[("a", "a")]);
    let next = user.draft(&user.head(), &[("b", "b")]);
    assert_eq!(user.repo.move_branch("trunk", Some(&user.head()), &next).unwrap_err().code, ErrorCode::WrongState);
}

#[test]
fn commits_taken_off_a_branch_survive_garbage_collection() {
    let user = User::with(&[("a", "a")]);
    let base = user.head();
    user.repo.move_branch("sereno/calc", None, &base).unwrap();
    let dropped = ["one", "two"].map(|text| {
        let commit = user.draft(&base, &[("b", text)]);
        user.repo.move_branch("sereno/calc", Some(&base), &commit).unwrap();
        user.repo.move_branch("sereno/calc", Some(&commit), &base).unwrap();
        commit
    });
    user.collect_garbage();
    assert_eq!(dropped.map(|commit| user.stored(&commit, "b")), ["one", "two"]);
}

#[test]
fn all_that_was_ever_kept_survives_garbage_collection_under_any_name() {
    let user = User::with(&[("a", "a")]);
    let long = "x".repeat(400);
    let names = ["work/1", "work/1", "work", "work/1/more", "日本 ~^:?*[..@{.lock", "", &long];
    let tree = |text: &str| user.repo.tree_of(&user.draft(&user.head(), &[("b", text)])).unwrap();
    let trees: Vec<_> = (0..names.len()).map(|n| tree(&n.to_string())).collect();
    let unkept = tree("unkept");
    for (name, tree) in names.iter().zip(&trees) {
        user.repo.keep(name, tree).unwrap();
    }
    user.collect_garbage();
    for (n, tree) in trees.iter().enumerate() {
        assert_eq!(user.stored(tree, "b"), n.to_string());
    }
    assert_eq!(user.repo.tree_of(&unkept).unwrap_err().code, ErrorCode::NotFound);
    user.git(&["fsck", "--strict"]);
}

#[test]
fn someone_elses_lock_is_named_and_left() {
    let user = User::with(&[("a", "a")]);
    write(&user.root, LOCK, "");
    File::open(user.root.join(LOCK)).unwrap().set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    // Even with the note of a Sereno that was killed before it got the lock.
    write(&user.root, ".git/sereno-ref-update", "refs/heads/sereno/calc");
    let failure = user.repo.move_branch("sereno/calc", None, &user.head()).unwrap_err();
    assert!(failure.place.unwrap().ends_with(LOCK));
    assert!(user.root.join(LOCK).exists());
}

#[test]
fn the_lock_of_a_killed_sereno_is_cleared() {
    let user = User::with(&[("a", "a")]);
    write(&user.root, ".git/sereno-ref-update", "refs/heads/sereno/calc");
    write(&user.root, LOCK, "");
    let noted = user.root.join(".git/sereno-ref-update").metadata().unwrap().modified().unwrap();
    File::open(user.root.join(LOCK)).unwrap().set_modified(noted).unwrap();
    user.repo.move_branch("sereno/calc", None, &user.head()).unwrap();
    assert_eq!(user.repo.tip("sereno/calc").unwrap(), Some(user.head()));
}

#[test]
fn a_branch_called_sereno_is_named_as_the_obstacle() {
    let user = User::with(&[("a", "a")]);
    user.git(&["branch", "sereno"]);
    assert_eq!(user.repo.tip("sereno/calc").unwrap(), None);
    user.git(&["pack-refs", "--all"]);
    let failure = user.repo.move_branch("sereno/calc", None, &user.head()).unwrap_err();
    assert_eq!(failure.message.english(), "git cannot create sereno/calc while sereno exists");
}
