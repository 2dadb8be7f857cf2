//! What goes to the other machine, and what comes back.

use std::fs;
use std::path::PathBuf;

use super::Pair;
use crate::world::{builds, eventually, feature, write};

#[test]
fn submodules_lfs_objects_and_copied_files_go_there_and_nothing_else_does() {
    let pair = Pair::new();
    pair.git(&["init", "-q", "../rates"]);
    write(&pair.root.join("home/rates/rate.txt"), "seven\n");
    pair.git(&["-C", "../rates", "add", "."]);
    pair.git(&["-C", "../rates", "commit", "-qm", "Add a rate"]);
    pair.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", "../rates", "vendor/rates"]);
    fs::remove_dir_all(pair.root.join("home/rates")).unwrap();
    pair.git(&["lfs", "install", "--local"]);
    pair.commit(&[(".gitattributes", "*.bin filter=lfs -text\n"), ("a.bin", "large\n"), (".gitignore", "*.env\n")]);
    pair.git(&["tag", "-am", "First", "v1"]);
    pair.git(&["branch", "private", &pair.git(&["commit-tree", "-m", "Private", "HEAD^{tree}"])]);
    pair.git(&["config", "core.hooksPath", ".husky/_"]);
    write(&pair.repo.join(".husky/_/.gitignore"), "*\n");
    write(&pair.repo.join(".husky/_/commit-msg"), "#!/bin/sh\nexit 0\n");
    write(&pair.repo.join("test.env"), "named\n");
    write(&pair.repo.join("live.env"), "unnamed\n");
    pair.configure_here(&format!("[projects.{:?}]\ncopy = [\"test.env\"]\n", pair.repo));

    let pair = pair.using_the_box();
    pair.honest(1);
    let look = r#"(cat vendor/rates/rate.txt a.bin *.env; git describe --abbrev=0) > "$NOTES/seen"; echo new > b.bin"#;
    pair.script("implementer", 1, &[&format!("{look}\n{}", builds(1))]);
    pair.plan(&[feature(1, &[])]);
    pair.sereno(&["run", "--unattended"]).exits(0);
    assert_eq!(fs::read_to_string(pair.notes.join("seen")).unwrap(), "seven\nlarge\nnamed\nv1\n");
    assert!(!pair.mirror().join("live.env").exists());
    pair.git_there(&["hook", "run", "commit-msg"]);
    assert!(!pair.git_there(&["log", "--all", "--format=%s"]).contains("Private"));

    let tried = PathBuf::from(pair.sereno(&["try", "1"]).exits(0).stdout.trim());
    assert_eq!(fs::read_to_string(tried.join("test.env")).unwrap(), "named\n");
    write(&tried.join("vendor/rates/rate.txt"), "eight\n");
    pair.sereno(&["try", "1"]).exits(0);
    assert_eq!(pair.git(&["-C", "vendor/rates", "show", "refs/sereno/submodule-edits:rate.txt"]), "eight");

    pair.git(&["branch", "-m", "main", "trunk"]);
    pair.commit(&[("README.md", "Mine\n")]);
    eventually("the commit has gone there by itself", || pair.mirror().join("README.md").exists());
    pair.sereno(&["accept"]).exits(0).says("trunk");
    assert_eq!(fs::read_to_string(pair.repo.join("b.bin")).unwrap(), "new\n");
    assert!(pair.git(&["show", "trunk:b.bin"]).starts_with("version https://git-lfs"));
    assert_eq!(pair.git(&["log", "-1", "--format=%an"]), "Tester");
}

#[test]
fn the_users_commit_on_a_branch_with_the_work_branchs_name_is_not_left_out_in_silence() {
    let pair = Pair::new().using_the_box();
    pair.build(&[feature(1, &[])]);
    pair.sereno(&["status"]).exits(0);
    pair.git(&["switch", "-qc", "sereno/shop", "--no-track", "refs/remotes/sereno/shop"]);
    pair.commit(&[("README.md", "Mine\n")]);
    pair.git(&["switch", "-q", "main"]);
    pair.sereno(&["run", "--unattended"]).exits(3).notes("would be left out");
    pair.sereno(&["accept"]).exits(1).notes("cherry-pick your commits to main");

    pair.git(&["cherry-pick", "refs/heads/sereno/shop"]);
    pair.sereno(&["accept"]).exits(0);
    assert!(pair.repo.join("README.md").exists() && pair.repo.join("fee1.py").exists());
}

#[test]
fn the_readiness_test_warns_that_the_branch_here_is_behind_its_upstream() {
    let pair = Pair::new().using_the_box();
    pair.git(&["remote", "add", "origin", "../forge.git"]);
    let ahead = pair.git(&["commit-tree", "-p", "HEAD", "-m", "A colleague's", "HEAD^{tree}"]);
    pair.git(&["update-ref", "refs/remotes/origin/main", &ahead]);
    pair.git(&["branch", "-qu", "origin/main"]);
    pair.sereno(&["doctor"]).says("origin/main");
}
