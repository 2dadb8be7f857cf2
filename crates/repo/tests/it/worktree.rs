mod as_git;
mod hostile;
mod recovery;
mod submodules;
mod watched;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, symlink};
use std::time::{Duration, SystemTime};

use sereno_repo::{Repo, Worktree};

use crate::user::{User, chmod, files, names, read, script, write};

pub fn ignored() -> sereno_repo::Ignored {
    sereno_repo::Ignored {
        patterns: vec!["node_modules", "__pycache__/"],
        cache_markers: vec!["CACHEDIR.TAG", "pyvenv.cfg"],
    }
}

fn open(user: &User) -> Worktree {
    user.repo.worktree(&user.home.join("data/work"), ignored()).unwrap().watched()
}

pub fn at_head(user: &User) -> Worktree {
    let work = open(user);
    work.reset(&user.head(), &user.head()).unwrap();
    work
}

#[test]
fn a_snapshot_holds_every_kind_of_change_and_the_users_checkout_sees_none() {
    let user = User::with(&[("edit", "0"), ("gone", "0"), ("run", "0"), ("file", "0"), ("dir/a", "0"), ("same", "0")]);
    let (before, work) = (user.checkout(), at_head(&user));
    let tree = work.path();
    assert_eq!(work.snapshot(&[]).unwrap(), user.repo.tree_of(&user.head()).unwrap());
    fs::remove_file(tree.join("gone")).unwrap();
    fs::remove_file(tree.join("file")).unwrap();
    fs::remove_dir_all(tree.join("dir")).unwrap();
    for path in ["edit", "file/inner", "dir", "new/日本 *\n"] {
        write(tree, path, "1");
    }
    write(tree, "same", "0");
    chmod(&tree.join("run"), 0o755);
    symlink("edit", tree.join("link")).unwrap();

    let objects = names(&user.root.join(".git/objects"));
    let changed = ["dir", "dir/a", "edit", "file", "file/inner", "gone", "link", "new/日本 *\n", "run"];
    assert_eq!(work.changed().unwrap(), changed);
    assert_eq!(names(&user.root.join(".git/objects")), objects);

    let saved = work.snapshot(&[]).unwrap();
    let stored: Vec<_> = user.repo.changes(&user.head(), &saved).unwrap().into_iter().map(|(path, _)| path).collect();
    assert_eq!(stored, changed);
    assert_eq!(work.changed().unwrap(), changed);
    let check = user.repo.worktree(&user.home.join("data/check"), ignored()).unwrap();
    check.reset(&user.head(), &saved).unwrap();
    assert_eq!(files(check.path()), files(tree));

    work.reset(&user.head(), &user.head()).unwrap();
    assert_eq!(files(tree), files(&user.root));
    assert_eq!(user.checkout(), before);
    assert_eq!(user.git(&["worktree", "list"]).lines().count(), 1);
}

#[test]
fn a_reset_keeps_ignored_files_and_says_where() {
    let user = User::with(&[(".gitignore", "*.log\ntmp/\n"), ("src/a", "0")]);
    let work = open(&user);
    work.reset(&user.head(), &user.draft(&user.head(), &[("forced.log", "1"), ("old/a", "1")])).unwrap();
    let ignored =
        ["node_modules/x/i.js", "src/__pycache__/a.pyc", "src/b.log", "target/CACHEDIR.TAG", "web/node_modules/y"];
    let untracked = ["hidden/.gitignore", "hidden/by-it", "src/new", "web/src/new"];
    for path in ignored.iter().chain(&untracked) {
        write(work.path(), path, "by-it");
    }
    for folder in ["tmp", "empty/deep"] {
        fs::create_dir_all(work.path().join(folder)).unwrap();
    }
    assert_eq!(work.changed().unwrap(), ["hidden/.gitignore", "src/new", "web/src/new"]);

    let mut places = work.reset(&user.head(), &user.head()).unwrap();
    places.sort();
    assert_eq!(places, ["node_modules", "src/__pycache__", "src/b.log", "target", "tmp", "web"]);
    let mut expected = [&ignored[..], &[".gitignore", "src/a", "tmp/"]].concat();
    expected.sort_unstable();
    assert_eq!(names(work.path()), expected);
}

#[test]
fn a_reset_does_not_touch_files_that_are_right_already() {
    let user = User::with(&[("same", "0"), ("edited", "0")]);
    let work = at_head(&user);
    write(work.path(), "edited", "1");
    write(work.path(), "new/file", "1");
    let (paths, long_ago) = (["same", "edited", "new/file"], SystemTime::UNIX_EPOCH + Duration::from_secs(1000));
    for path in paths {
        File::open(work.path().join(path)).unwrap().set_modified(long_ago).unwrap();
    }
    work.reset(&user.head(), &work.snapshot(&[]).unwrap()).unwrap();
    assert_eq!(paths.map(|path| work.path().join(path).metadata().unwrap().mtime()), [1000; 3]);
    assert!(work.changed().unwrap().is_empty());
}

#[test]
fn git_inside_shows_the_tree_as_uncommitted_work_and_nothing_of_the_users_settings() {
    let user = User::with(&[("a", "0\n")]);
    user.commit(&[("b", "0\n")]);
    user.git(&["remote", "add", "origin", "https://ana:canary@example.com/r.git"]);
    let work = open(&user);
    work.reset(&user.head(), &user.draft(&user.head(), &[("a", "1\n"), ("c", "1\n")])).unwrap();
    let inside = |args: &[&str]| user.git_in(work.path(), args);
    assert_eq!(inside(&["status", "--short"]), " M a\n?? c");
    assert!(inside(&["diff"]).ends_with("-0\n+1"));
    assert_eq!(inside(&["log", "--oneline"]).lines().count(), 2);
    assert!(!inside(&["config", "--list"]).contains("canary"));
}

#[test]
fn git_inside_has_the_users_tags_and_branches_and_cannot_move_theirs() {
    let user = User::with(&[("a", "0\n")]);
    user.git(&["tag", "-am", "Release", "v1.2.0"]);
    user.git(&["update-ref", "refs/remotes/origin/trunk", "HEAD"]);
    user.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk"]);
    user.git(&["branch", "work/idea"]);
    user.git(&["branch", "sereno/other"]);
    let head = user.draft(&user.commit(&[("b", "0\n")]), &[("c", "0\n")]);
    let (refs, work) = (user.git(&["for-each-ref"]), open(&user));
    work.reset(&head, &head).unwrap();
    let inside = |args: &[&str]| user.git_in(work.path(), args);
    assert!(inside(&["describe", "--dirty"]).starts_with("v1.2.0-2-g"));
    assert_eq!(inside(&["diff", "--name-only", "trunk"]), "c");
    assert_eq!(inside(&["diff", "--name-only", "origin/HEAD...HEAD"]), "b\nc");
    assert_eq!(inside(&["branch", "--format=%(refname:short)"]), "sereno/work\ntrunk\nwork/idea");
    inside(&["tag", "-d", "v1.2.0"]);
    assert_eq!(user.git(&["for-each-ref"]), refs);
}

#[test]
fn shallow_and_borrowing_clones_can_be_read_from_inside() {
    let user = User::with(&[("a", "0")]);
    let head = user.commit(&[("a", "1")]);
    let source = user.root.to_str().unwrap();
    for (name, options, commits) in
        [("shallow", ["--no-local", "--depth=1"], 1), ("shared", ["--local", "--shared"], 2)]
    {
        user.git_in(&user.home, &["clone", "-q", options[0], options[1], source, name]);
        let repo = Repo::discover(&user.home.join(name), &user.env).unwrap();
        let work = repo.worktree(&user.home.join("data").join(name), ignored()).unwrap();
        work.reset(&head, &head).unwrap();
        assert_eq!(user.git_in(work.path(), &["log", "--oneline"]).lines().count(), commits);
        assert_eq!(repo.log(&head, None, 9).unwrap().len(), commits);
        assert_eq!(work.readable().contains(&user.root.join(".git/objects")), name == "shared");
    }
}

#[test]
fn a_copied_secret_stays_out_of_the_store_when_it_is_no_longer_ignored() {
    let user = User::with(&[(".gitignore", ".env\nkeys/\n")]);
    let work = at_head(&user);
    work.put_file(".env", b"canary").unwrap();
    work.put_file("keys/a", b"canary").unwrap();
    write(work.path(), ".gitignore", "");
    assert_eq!(user.paths(&work.snapshot(&["./.env".into(), "keys/".into()]).unwrap()), [".gitignore"]);
    let blob = user.git(&["hash-object", work.path().join(".env").to_str().unwrap()]);
    assert!(!user.try_git(&user.root, &["cat-file", "-e", &blob]).status.success());
}

#[test]
fn a_taken_file_leaves_no_trace_and_a_put_one_lasts_until_the_next_reset() {
    let user = User::with(&[("tests/old.py", "0")]);
    script(&user.root, "tests/run", "true");
    user.commit(&[]);
    let work = at_head(&user);
    write(work.path(), "tests/old.py", "held out");
    write(work.path(), "held/deep/new.py", "held out");
    for path in ["./tests/old.py", work.path().join("held/deep/new.py").to_str().unwrap()] {
        assert_eq!(work.take_file(path).unwrap().unwrap(), b"held out");
    }
    assert_eq!(files(work.path()), files(&user.root));

    work.put_file("tests/run", b"broken").unwrap();
    work.put_file("held/new.py", b"held out").unwrap();
    assert_ne!(work.path().join("tests/run").metadata().unwrap().mode() & 0o100, 0);
    assert_eq!(work.changed().unwrap(), ["held/new.py", "tests/run"]);
    work.reset(&user.head(), &user.head()).unwrap();
    assert_eq!(files(work.path()), files(&user.root));
}

#[test]
fn one_changed_line_in_a_crlf_file_is_a_one_line_diff() {
    let user = User::with(&[("win.txt", "\u{feff}one\r\ntwo\r\n")]);
    user.commit(&[(".gitattributes", "* text=auto\n")]);
    let work = at_head(&user);
    write(work.path(), "win.txt", "\u{feff}one\r\n2\r\n");
    assert_eq!(user.stored(&work.snapshot(&[]).unwrap(), "win.txt"), "\u{feff}one\r\n2\r\n");
}

#[test]
fn the_users_filters_apply_and_their_sparse_split_index_does_not() {
    let user = User::new();
    user.git(&["config", "filter.case.clean", "tr a-z A-Z"]);
    user.git(&["config", "filter.case.smudge", "tr A-Z a-z"]);
    user.commit(&[(".gitattributes", "secret filter=case\n"), ("out/secret", "old"), ("in/a", "0")]);
    user.git(&["sparse-checkout", "set", "--cone", "in"]);
    user.git(&["config", "core.splitIndex", "true"]);
    let work = at_head(&user);
    assert_eq!(read(work.path(), "out/secret"), "old");
    assert!(!names(&user.root.join(".git")).iter().any(|name| name.starts_with("sharedindex")));
    write(work.path(), "out/secret", "new");
    assert_eq!(user.stored(&work.snapshot(&[]).unwrap(), "out/secret"), "NEW");
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_saved_and_restored() {
    let user = User::with(&[("a", "0")]);
    let work = at_head(&user);
    let odd = work.path().join(OsStr::from_bytes(b"caf\xe9"));
    fs::write(&odd, "1").unwrap();
    let saved = work.snapshot(&[]).unwrap();
    work.reset(&user.head(), &user.head()).unwrap();
    assert!(!odd.exists());
    work.reset(&user.head(), &saved).unwrap();
    assert!(odd.exists());
}

#[test]
fn a_reset_writes_files_by_the_attributes_and_the_modes_of_the_new_tree() {
    let user = User::with(&[(".gitattributes", "*.sh text\n")]);
    script(&user.root, "run.sh", "true");
    user.commit(&[]);
    let work = at_head(&user);
    chmod(&work.path().join("run.sh"), 0o655);
    let next = user.draft(&user.head(), &[(".gitattributes", "*.bat text eol=crlf\n"), ("run.bat", "x\n")]);
    work.reset(&user.head(), &next).unwrap();
    assert_eq!(read(work.path(), "run.bat"), "x\r\n");
    assert_ne!(work.path().join("run.sh").metadata().unwrap().mode() & 0o100, 0);
}
