use sereno_policy::{Rules, normalise};
use sereno_protocol::{Action, Role};

use crate::{UNATTENDED, assert_allowed, assert_denied, edit, run};

#[test]
fn spellings_of_one_action_become_equal() {
    assert_eq!(normalise(edit("./src//a/../b.rs")), edit("src/b.rs"));
    assert_eq!(normalise(edit("a/../../b")), edit("../b"));
    assert_eq!(normalise(edit("/../a/")), edit("/a"));
    assert_eq!(normalise(run("\n ls  -l \n")), run("ls  -l"));
}

#[test]
fn paths_outside_the_tree_are_denied() {
    for path in ["/etc/passwd", "../a", "a/../../b", "~/.ssh/id", "C:\\a", "a\\..\\..\\b"] {
        assert_denied(&Action::Read { path: path.into() }, &UNATTENDED, "outside the worktree");
        assert_denied(&edit(path), &UNATTENDED, "outside the worktree");
    }
    for path in ["a/../b", "..a", "a..", ".gitignore", ".github/ci.yml", "café/日本語.md"] {
        assert_allowed(&edit(path), &UNATTENDED);
    }
}

#[test]
fn one_path_in_git_denies_the_whole_edit() {
    for path in [".git", ".git/hooks/pre-commit", "sub/.GIT/config"] {
        let action = Action::Edit { paths: vec!["a".into(), path.into()], diff: String::new() };
        assert_denied(&action, &UNATTENDED, "belongs to git");
    }
}

#[test]
fn roles_that_plan_or_judge_read_and_run_but_do_not_edit() {
    for role in [Role::Planner, Role::Reviewer, Role::Security] {
        let rules = Rules { role, ..UNATTENDED };
        for action in [edit("a"), run("echo x > a"), run("sed -i s/a/b/ a"), run("rm a")] {
            assert_denied(&action, &rules, "changes no files");
        }
        assert_allowed(&Action::Read { path: "a".into() }, &rules);
        assert_allowed(&run("npm test > /tmp/out 2>&1; echo $((2 > 1)) >&2; cd /tmp && touch a"), &rules);
    }
}
