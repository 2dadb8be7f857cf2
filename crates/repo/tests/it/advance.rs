use std::fs;
use std::os::unix::fs::symlink;

use sereno_protocol::{CommitId, ErrorCode, Result};

use crate::user::{User, chmod, files, names, read, script, write};

fn accept(user: &User, to: &CommitId) -> Result<()> {
    user.repo.advance("trunk", Some(&user.head()), to, &[])
}

#[test]
fn uncommitted_work_beside_the_change_stays_as_it_is() {
    let user = User::with(&[("mine", "0"), ("theirs", "0"), ("old/gone", "0"), ("flip", "0"), (".gitignore", ".env")]);
    write(&user.root, "mine", "staged");
    user.git(&["add", "mine"]);
    for (path, text) in [("mine", "unstaged"), ("new/notes", "untracked"), (".env", "ignored")] {
        write(&user.root, path, text);
    }
    let status = user.git(&["status", "--short", "--ignored", "-uall"]);
    let next = user.draft(&user.head(), &[("theirs", "1"), ("old/gone", ""), ("new/f", "1"), ("flip/inner", "1")]);
    accept(&user, &next).unwrap();

    assert_eq!(user.head(), next);
    assert_eq!(user.git(&["status", "--short", "--ignored", "-uall"]), status);
    let texts = ["mine", "new/notes", ".env", "theirs", "flip/inner"].map(|path| read(&user.root, path));
    assert_eq!(texts, ["unstaged", "untracked", "ignored", "1", "1"]);
    assert_eq!(user.git(&["show", ":mine"]), "staged");
    assert!(!user.root.join("old").exists());
    assert_eq!(user.git(&["rev-parse", "trunk@{1}"]), user.git(&["rev-parse", "trunk^"]));
}

#[test]
fn only_the_work_that_is_in_the_way_is_stashed_and_none_of_it_is_lost() {
    let user = User::with(&[("mine", "0"), ("both", "0"), (".gitignore", "ignored")]);
    write(&user.root, "both", "staged");
    user.git(&["add", "both"]);
    for (path, text) in [("both", "unstaged"), ("n*", "new"), ("notes", "kept"), ("ignored", "key"), ("mine", "1")] {
        write(&user.root, path, text);
    }
    let next = user.draft(&user.head(), &[("both", "theirs"), ("n*", "theirs"), ("ignored", "theirs")]);
    user.repo.stash_what_is_in_the_way("trunk", Some(&user.head()), &next, &[]).unwrap();
    accept(&user, &next).unwrap();

    assert_eq!(["both", "n*", "notes", "mine"].map(|path| read(&user.root, path)), ["theirs", "theirs", "kept", "1"]);
    let stashed = ["stash:both", "stash^2:both", "stash^3:n*", "stash^3:ignored"];
    assert_eq!(stashed.map(|name| user.git(&["cat-file", "blob", name])), ["unstaged", "staged", "new", "key"]);
}

#[test]
fn every_kind_of_overlap_is_named_and_changes_nothing() {
    type Case = (&'static str, fn(&User));
    let cases: [Case; 12] = [
        ("edited", |user| write(&user.root, "edited", "unstaged")),
        ("edited", |user| {
            write(&user.root, "edited", "only in the index");
            user.git(&["add", "edited"]);
            write(&user.root, "edited", "0");
        }),
        ("edited", |user| fs::remove_file(user.root.join("edited")).unwrap()),
        ("edited", |user| chmod(&user.root.join("edited"), 0o755)),
        ("edited", |user| {
            user.git(&["update-index", "--assume-unchanged", "edited"]);
            write(&user.root, "edited", "hidden");
        }),
        ("edited", |user| {
            user.git(&["update-index", "--skip-worktree", "edited"]);
            write(&user.root, "edited", "hidden");
        }),
        ("removed", |user| write(&user.root, "removed", "unstaged")),
        ("added", |user| write(&user.root, "added", "untracked")),
        ("added/data.log", |user| write(&user.root, "added/data.log", "ignored, in the way of a file")),
        ("new.log", |user| write(&user.root, "new.log", "ignored")),
        ("local", |user| write(&user.root, "local", "ignored, in the way of a folder")),
        ("local", |user| symlink(&user.home, user.root.join("local")).unwrap()),
    ];
    for (index, (path, work)) in cases.into_iter().enumerate() {
        let user = User::with(&[("edited", "0"), ("removed", "0"), (".gitignore", "*.log\nlocal\n")]);
        let incoming = [("edited", "1"), ("removed", ""), ("added", "1"), ("new.log", "1"), ("local/f", "1")];
        let next = user.draft(&user.head(), &incoming);
        work(&user);
        let before = user.checkout();
        let failure = accept(&user, &next).expect_err(&format!("case {index}"));
        assert_eq!(failure.code, ErrorCode::Uncommitted, "case {index}: {failure}");
        assert!(failure.message.english().contains(path), "case {index}: {failure}");
        assert_eq!(user.checkout(), before, "case {index}");

        // Git cannot stash every one of these, but it must drop none.
        let text = fs::read_to_string(user.root.join(path)).ok();
        let _ = user.repo.stash_what_is_in_the_way("trunk", Some(&user.head()), &next, &[]);
        if let Some(text) = text.filter(|text| fs::read_to_string(user.root.join(path)).ok().as_ref() != Some(text)) {
            let stashed = user.git(&["log", "-p", "-m", "--format=", "refs/stash"]);
            assert!(stashed.contains(&format!("+{text}")), "case {index}: {stashed}");
        }
    }
}

#[test]
fn a_file_is_replaced_only_if_it_is_the_imported_copy_or_the_incoming_one() {
    let user = User::with(&[("tracked.json", "0")]);
    let incoming = [("list.json", "new"), ("staged.json", "new"), ("tracked.json", "new"), ("same", "new")];
    let next = user.draft(&user.head(), &incoming);
    let imported = ["list.json", "staged.json", "tracked.json"].map(|path| (path.to_owned(), b"imported".to_vec()));
    for (path, text) in [("list.json", "edited since"), ("staged.json", "imported"), ("tracked.json", "imported")] {
        write(&user.root, path, text);
    }
    write(&user.root, "same", "new");
    user.git(&["add", "staged.json"]);
    let (head, before) = (user.head(), user.checkout());
    let failure = user.repo.advance("trunk", Some(&head), &next, &imported).unwrap_err();
    assert!(failure.message.english().ends_with(": list.json"), "{failure}");
    assert_eq!(user.checkout(), before);

    write(&user.root, "list.json", "imported");
    user.repo.advance("trunk", Some(&head), &next, &imported).unwrap();
    assert_eq!((user.head(), user.git(&["status", "--short"])), (next, String::new()));
}

#[test]
fn an_unborn_branch_gets_its_first_files() {
    let user = User::new();
    write(&user.root, "prd.md", "mine");
    let first =
        user.draft(&user.repo.commit(&user.repo.empty_tree().unwrap(), None, "Start").unwrap(), &[("a/b", "1")]);
    user.repo.advance("trunk", None, &first, &[]).unwrap();
    assert_eq!((user.head(), user.git(&["status", "--short"])), (first, "?? prd.md".to_owned()));
}

#[test]
fn a_branch_that_has_moved_or_diverged_is_left_alone() {
    let user = User::with(&[("a", "0")]);
    let (old, next) = (user.head(), user.draft(&user.head(), &[("b", "1")]));
    user.commit(&[("a", "theirs")]);
    let before = user.checkout();
    assert_eq!(user.repo.advance("trunk", Some(&old), &next, &[]).unwrap_err().code, ErrorCode::Stale);
    assert_eq!(accept(&user, &next).unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(user.checkout(), before);
}

#[test]
fn an_unfinished_merge_or_rebase_stops_it() {
    for operation in ["merge", "rebase"] {
        let user = User::with(&[("clash", "0")]);
        let side = user.draft(&user.head(), &[("clash", "side")]);
        let tip = user.commit(&[("clash", "trunk")]);
        assert!(!user.try_git(&user.root, &[operation, &side.0]).status.success());
        let before = user.checkout();
        let failure = user.repo.advance("trunk", Some(&tip), &user.draft(&tip, &[("b", "1")]), &[]).unwrap_err();
        assert!(failure.message.english().ends_with(&format!("{operation}: clash")), "{failure}");
        assert_eq!((failure.code, user.checkout()), (ErrorCode::Uncommitted, before));
    }
}

#[test]
fn files_change_only_where_the_branch_is_checked_out() {
    let user = User::with(&[("a", "0")]);
    let (head, linked) = (user.head(), user.home.join("linked"));
    user.git(&["branch", "idle"]);
    user.git(&["worktree", "add", "-q", "-b", "side", linked.to_str().unwrap()]);
    let (next, before) = (user.draft(&head, &[("a", "1")]), user.checkout());
    for branch in ["idle", "side"] {
        user.repo.advance(branch, Some(&head), &next, &[]).unwrap();
        assert_eq!(user.repo.tip(branch).unwrap().as_ref(), Some(&next));
    }
    assert_eq!(user.checkout(), before);
    assert_eq!((read(&linked, "a"), user.git_in(&linked, &["status", "--short"])), ("1".to_owned(), String::new()));
}

#[test]
fn a_sparse_checkout_stays_sparse() {
    let user = User::with(&[("in/a", "0"), ("out/a", "0")]);
    user.git(&["sparse-checkout", "set", "--cone", "--sparse-index", "in"]);
    accept(&user, &user.draft(&user.head(), &[("in/a", "1"), ("out/a", "1"), ("out/b", "1")])).unwrap();
    assert_eq!(names(&user.root), ["in/a"]);
    assert_eq!((read(&user.root, "in/a"), user.git(&["status", "--short"])), ("1".to_owned(), String::new()));
}

#[test]
fn filters_apply_and_hooks_do_not_run() {
    let user = User::new();
    user.git(&["config", "filter.case.clean", "tr a-z A-Z"]);
    user.git(&["config", "filter.case.smudge", "tr A-Z a-z"]);
    let head = user.commit(&[(".gitattributes", "secret filter=case\n"), ("secret", "old")]);
    user.git(&["update-index", "--split-index"]);
    for hook in ["post-merge", "post-checkout", "post-index-change", "reference-transaction", "monitor"] {
        script(&user.root, &format!(".git/hooks/{hook}"), "touch \"$HOME/ran\"");
    }
    user.git(&["config", "core.fsmonitor", ".git/hooks/monitor"]);
    user.repo.advance("trunk", Some(&head), &user.draft(&head, &[("secret", "NEW")]), &[]).unwrap();
    assert_eq!(read(&user.root, "secret"), "new");
    assert!(!user.home.join("ran").exists());
}

#[test]
fn work_can_be_kept_while_an_advance_waits_for_a_clean_filter() {
    let user = User::with(&[(".gitattributes", "a filter=slow\n"), ("a", "0")]);
    let head = user.head();
    let next = user.draft(&head, &[("a", "1")]);
    let wait = "touch ~/began; timeout 20 sh -c 'until [ -e ~/kept ]; do sleep 0.01; done' || touch ~/gave-up ~/kept";
    user.git(&["config", "filter.slow.clean", &format!("{wait}; cat")]);
    std::thread::scope(|scope| {
        let advance = scope.spawn(|| accept(&user, &next));
        while !user.home.join("began").exists() {
            assert!(!advance.is_finished());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        user.repo.keep("work", &head).unwrap();
        write(&user.home, "kept", "");
        advance.join().unwrap().unwrap();
    });
    assert!(!user.home.join("gave-up").exists());
    assert_eq!(user.head(), next);
}

#[test]
fn an_advance_that_was_cut_short_can_be_repeated() {
    let user = User::with(&[("a", "0"), ("gone", "0"), ("flip", "0")]);
    let next = user.draft(&user.head(), &[("a", "1"), ("gone", ""), ("b", "1"), ("flip/inner", "1")]);
    user.git(&["read-tree", "-m", "-u", "HEAD", &next.0]);
    accept(&user, &next).unwrap();
    assert_eq!((user.head(), user.git(&["status", "--short"])), (next, String::new()));
}

#[test]
fn a_locked_index_is_left_locked_and_the_branch_stays() {
    let user = User::with(&[("a", "0")]);
    let next = user.draft(&user.head(), &[("a", "1")]);
    write(&user.root, ".git/index.lock", "");
    let before = user.checkout();
    let failure = accept(&user, &next).unwrap_err();
    assert!(failure.place.unwrap().ends_with("index.lock"));
    assert_eq!(user.checkout(), before);
    fs::remove_file(user.root.join(".git/index.lock")).unwrap();
    accept(&user, &next).unwrap();
}

#[test]
fn a_filter_runs_in_the_checkout_by_incoming_and_untracked_attributes() {
    let user = User::new();
    script(&user.root, "lower.sh", "tr A-Z a-z");
    user.git(&["config", "filter.case.clean", "tr a-z A-Z"]);
    user.git(&["config", "filter.case.smudge", "./lower.sh"]);
    let head = user.commit(&[]);
    write(&user.root, "own/.gitattributes", "b filter=case\n");
    let incoming = [(".gitattributes", "a filter=case\n"), ("a", "NEW"), ("own/b", "NEW")];
    accept(&user, &user.draft(&head, &incoming)).unwrap();
    assert_eq!(["a", "own/b"].map(|path| read(&user.root, path)), ["new", "new"]);
    assert_eq!(user.git(&["status", "--short"]), "?? own/.gitattributes");
}

#[test]
#[cfg(target_os = "linux")]
fn links_programs_and_folders_reach_a_checkout_on_another_disk() {
    let user = User::with(&[("changed", "0"), ("gone", "0"), ("folder/a", "0")]);
    let (head, disk) = (user.head(), tempfile::tempdir_in("/dev/shm").unwrap());
    let linked = disk.path().join("linked");
    user.git(&["worktree", "add", "-q", "-b", "side", linked.to_str().unwrap()]);
    user.git(&["rm", "-qr", "gone", "folder"]);
    script(&user.root, "bin/run", "true");
    symlink("changed", user.root.join("link")).unwrap();
    let next = user.commit(&[("changed", "1"), ("folder", "a file")]);

    user.repo.advance("side", Some(&head), &next, &[]).unwrap();
    assert_eq!(user.git_in(&linked, &["status", "--short"]), "");
    fs::remove_file(linked.join(".git")).unwrap();
    assert_eq!(files(&linked), files(&user.root));
}

#[test]
fn a_staged_file_that_is_gone_from_disk_is_in_the_way_of_a_file_named_like_its_folder() {
    let user = User::with(&[("a", "0")]);
    let next = user.draft(&user.head(), &[("notes", "1")]);
    write(&user.root, "notes/draft", "only in the index");
    user.git(&["add", "notes"]);
    fs::remove_dir_all(user.root.join("notes")).unwrap();
    let failure = accept(&user, &next).unwrap_err();
    assert!(failure.message.english().ends_with(": notes/draft"), "{failure}");
    assert_eq!(user.git(&["show", ":notes/draft"]), "only in the index");
}

#[test]
fn staged_attributes_decide_the_line_ends() {
    let user = User::with(&[(".gitattributes", "# none\n")]);
    write(&user.root, ".gitattributes", "*.bat eol=crlf\n");
    write(&user.root, "own/.gitattributes", "*.cmd eol=crlf\n");
    user.git(&["add", "-A"]);
    accept(&user, &user.draft(&user.head(), &[("a.bat", "1\n"), ("own/b.cmd", "1\n")])).unwrap();
    assert_eq!(
        ["a.bat", "own/b.cmd"].map(|path| fs::read(user.root.join(path)).unwrap()),
        [b"1\r\n".to_vec(), b"1\r\n".to_vec()]
    );
    assert_eq!(user.git(&["status", "--short"]), "M  .gitattributes\nA  own/.gitattributes");
}

#[test]
fn a_folder_may_become_a_link_that_leads_nowhere() {
    let user = User::with(&[("data/a", "0")]);
    let head = user.head();
    fs::remove_dir_all(user.root.join("data")).unwrap();
    symlink("data", user.root.join("data")).unwrap();
    let next = user.commit(&[]);
    user.git(&["reset", "-q", "--hard", &head.0]);
    accept(&user, &next).unwrap();
    assert_eq!((user.head(), user.git(&["status", "--short"])), (next, String::new()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_gets_the_default_access_rules_of_its_folder() {
    let user = User::with(&[("shared/old", "0")]);
    // The kernel's form of `setfacl -d -m u::rwx,g::rwx,o::-`.
    let rules = [&[2, 0, 0, 0][..], &[1, 0, 7, 0, 0, 0, 0, 0], &[4, 0, 7, 0, 0, 0, 0, 0], &[32, 0, 0, 0, 0, 0, 0, 0]];
    let flags = rustix::fs::XattrFlags::empty();
    rustix::fs::setxattr(user.root.join("shared"), "system.posix_acl_default", &rules.concat(), flags).unwrap();
    accept(&user, &user.draft(&user.head(), &[("shared/old", "1"), ("shared/inner/new", "1")])).unwrap();
    let mode = |path| std::os::unix::fs::MetadataExt::mode(&user.root.join(path).metadata().unwrap()) & 0o777;
    assert_eq!(["shared/old", "shared/inner/new"].map(mode), [0o660; 2]);
}
