//! A `git gc --prune=now` takes new objects at the worst moment.

use std::fs;

use sereno_protocol::{CommitId, ErrorCode};

use crate::user::{User, write};

fn delete_loose(user: &User, revision: &str) {
    let id = user.git(&["rev-parse", revision]);
    fs::remove_file(user.root.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
}

fn two_drafts(user: &User) -> CommitId {
    user.draft(&user.draft(&user.head(), &[("deep/er/b", "first")]), &[("c", "second")])
}

#[test]
fn no_ref_moves_to_a_commit_that_has_lost_any_object() {
    for lost in ["^", "^^{tree}", "^:deep", "^:deep/er/b", ":c"] {
        let user = User::with(&[("a", "a")]);
        let (base, tip) = (user.head(), two_drafts(&user));
        user.repo.move_branch("sereno/calc", None, &base).unwrap();
        user.repo.keep("work", &base).unwrap();
        delete_loose(&user, &format!("{tip}{lost}"));

        assert_eq!(user.repo.keep("work", &tip).expect_err(lost).code, ErrorCode::Git);
        user.repo.move_branch("sereno/calc", Some(&base), &tip).expect_err(lost);
        user.repo.advance("trunk", Some(&base), &tip, &[]).expect_err(lost);
        assert_eq!(user.git(&["for-each-ref", "--format=%(objectname)"]), [&base.0[..]; 3].join("\n"), "{lost}");
    }
}

#[test]
fn a_tree_that_has_lost_a_file_is_not_kept() {
    let user = User::with(&[("a", "a")]);
    let tree = user.repo.tree_of(&two_drafts(&user)).unwrap();
    delete_loose(&user, &format!("{tree}:deep/er/b"));
    user.repo.keep("work", &tree).unwrap_err();
    assert_eq!(user.repo.kept("work").unwrap(), None);
}

#[test]
fn what_is_kept_while_a_gc_runs_outlasts_its_sweep() {
    let user = User::with(&[("a", "a")]);
    user.collect_garbage();
    write(&user.root, ".git/gc.pid", "1 host");
    let tip = two_drafts(&user);
    user.repo.keep("work", &tip).unwrap();

    // That gc found none of the loose objects reachable.
    let folders = fs::read_dir(user.root.join(".git/objects")).unwrap().map(|folder| folder.unwrap());
    folders.filter(|it| it.file_name().len() == 2).for_each(|it| fs::remove_dir_all(it.path()).unwrap());
    user.git(&["fsck", "--strict"]);
    assert_eq!(user.stored(&tip, "deep/er/b"), "first");
}

#[test]
fn a_ref_that_names_nothing_does_not_stop_later_work_from_being_kept() {
    let user = User::with(&[("a", "a")]);
    write(&user.root, ".git/refs/sereno/work", &format!("{}\n", "1".repeat(40)));
    let tip = two_drafts(&user);
    user.repo.keep("work", &tip).unwrap();
    assert_eq!(user.repo.kept("work").unwrap(), Some(tip));
}
