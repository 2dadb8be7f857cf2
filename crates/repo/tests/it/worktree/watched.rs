//! A worktree skips the folders in which nothing has happened, and must still see every change.

use std::fs;

use sereno_protocol::{CommitId, TreeIsh};
use sereno_repo::Worktree;

use super::at_head;
use crate::user::{User, files, names, read, write};

const FILE: &str = "src/deep/a";

/// Resets until every folder that can be skipped is.
pub fn settle(work: &Worktree, head: &CommitId, tree: &dyn TreeIsh) {
    for _ in 0..4 {
        work.reset(head, tree).unwrap();
    }
}

fn user() -> User {
    User::with(&[(FILE, "0"), ("src/deep/b", "0"), ("other/deep/c", "0"), (".gitignore", "*.log\n")])
}

#[test]
fn a_change_is_seen_and_undone_however_it_was_made() {
    let mapped = "import mmap; f = open(\"src/deep/a\", \"r+b\"); mmap.mmap(f.fileno(), 0)[0] = 49";
    let (user, mapped) = (user(), format!("python3 -c '{mapped}'"));
    let work = at_head(&user);
    for deed in [
        "printf 1 > src/deep/a",
        "printf 1 > new; mv new src/deep/a",
        "mkdir tmp; ln src/deep/a tmp/link; printf 1 > tmp/link; rm -r tmp",
        "mv src old; cp -r old src; rm -r old; printf 1 > src/deep/a",
        "mv src old.log; cp -r old.log src; printf 1 > src/deep/a",
        "rm -r src; mkdir -p src/deep; printf 1 > src/deep/a; printf 0 > src/deep/b",
        "mv ../../work ../../old; cp -r ../../old ../../work; printf 1 > ../../work/tree/src/deep/a",
        &mapped,
    ] {
        settle(&work, &user.head(), &user.head());
        user.shell(work.path(), deed);
        assert_eq!(work.changed().unwrap(), [FILE], "{deed}");
        work.reset(&user.head(), &user.head()).unwrap();
        assert_eq!(read(work.path(), FILE), "0", "{deed}");
    }
}

#[test]
fn a_write_through_an_older_hard_link_is_seen() {
    let user = user();
    let (work, outside) = (at_head(&user), user.home.join("link"));
    fs::hard_link(work.path().join(FILE), &outside).unwrap();
    user.shell(work.path(), "ln -f src/deep/b other/deep/c");
    settle(&work, &user.head(), &user.head());
    fs::write(outside, "1").unwrap();
    write(work.path(), "other/deep/c", "1");
    assert_eq!(work.changed().unwrap(), ["other/deep/c", FILE, "src/deep/b"]);
}

#[test]
fn a_change_after_more_events_than_the_queue_holds_is_seen() {
    let user = user();
    let work = at_head(&user);
    settle(&work, &user.head(), &user.head());
    let queue = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events");
    // The same event twice in a row would be queued once.
    for _ in 0..queue.map_or(0, |events| events.trim().parse().unwrap()) / 2 + 1 {
        _ = ["other/deep/c", ".gitignore"].map(|path| fs::File::open(work.path().join(path)).unwrap());
    }
    write(work.path(), FILE, "1");
    assert_eq!(work.changed().unwrap(), [FILE]);
}

#[test]
fn an_untouched_folders_ignored_files_follow_the_rules_of_now() {
    let user = user();
    let work = at_head(&user);
    write(work.path(), "src/deep/x.log", "1");
    settle(&work, &user.head(), &user.head());
    assert_eq!(work.reset(&user.head(), &user.head()).unwrap(), ["src/deep/x.log"]);
    write(work.path(), ".gitignore", "");
    write(work.path(), "other/deep/new/file", "1");
    assert_eq!(work.changed().unwrap(), [".gitignore", "other/deep/new/file", "src/deep/x.log"]);
}

#[test]
fn new_files_are_found_among_many_ignored_ones_and_in_any_number() {
    let user = user();
    let work = at_head(&user);
    let ignored: Vec<_> = (0..120).map(|n| format!("src/{n:03}.log")).collect();
    ignored.iter().for_each(|path| write(work.path(), path, "1"));
    write(work.path(), "other/__pycache__/c.pyc", "1");
    let before = names(work.path());
    for count in [1, 120] {
        let new = (0..count).map(|n| format!("src/deep/{n:03}"));
        let new: Vec<_> = [":(glob)*".to_owned(), "made/file".to_owned()].into_iter().chain(new).collect();
        new.iter().for_each(|path| write(work.path(), path, "1"));
        assert_eq!(work.changed().unwrap(), new);
        assert_eq!(work.reset(&user.head(), &user.head()).unwrap().len(), ignored.len() + 1);
        assert_eq!(names(work.path()), before);
    }
}

#[test]
fn the_index_inside_follows_the_head_with_each_files_times() {
    let user = User::with(&[("-gone", "0"), ("was-a-file", "0"), ("folder/a", "0"), ("edited", "0"), ("undone", "0")]);
    let work = at_head(&user);
    settle(&work, &user.head(), &user.head());
    write(work.path(), "undone", "1");
    work.reset(&user.head(), &user.head()).unwrap();
    let edits = [("-gone", ""), ("was-a-file/a,b", "1"), ("folder", "1"), ("edited", "1")];
    let next = user.draft(&user.head(), &edits);
    work.reset(&next, &user.draft(&next, &[("edited", "22")])).unwrap();
    assert_eq!(user.git_in(work.path(), &["diff-index", "--cached", "--name-only", "HEAD"]), "");
    // Unlike `git status`, this goes by the index's times alone.
    assert_eq!(user.git_in(work.path(), &["diff-files", "--name-only"]), "edited");
    work.reset(&user.head(), &user.head()).unwrap();
    assert_eq!(user.git_in(work.path(), &["diff-index", "--name-only", "HEAD"]), "");
    assert_eq!(files(work.path()), files(&user.root));
}
