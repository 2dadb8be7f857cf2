//! Whatever is done to a worktree's files, Sereno sees what git itself sees.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sereno_protocol::TreeId;

use super::at_head;
use super::watched::settle;
use crate::user::{User, chmod, write};

#[derive(Clone, Debug)]
enum Deed {
    Write(&'static str),
    MakeExecutable,
    Link,
    Remove,
}

/// So few names that files, folders and links keep taking each other's place.
fn deeds() -> impl Strategy<Value = Vec<(String, Deed)>> {
    let path = vec(select(&["a", "a.b", "c", "x.log"][..]), 1..4).prop_map(|names| names.join("/"));
    let all = [Deed::Write("0\n"), Deed::Write("1\n"), Deed::MakeExecutable, Deed::Link, Deed::Remove];
    vec((path, select(all.to_vec())), 1..8)
}

fn act(root: &Path, path: &str, deed: &Deed) {
    let file = root.join(path);
    let steps: Vec<_> = file.ancestors().take_while(|step| *step != root).collect();
    for step in steps.into_iter().rev() {
        match step.symlink_metadata() {
            Ok(found) if step == file && found.is_dir() => fs::remove_dir_all(step).unwrap(),
            Ok(found) if step == file && found.is_file() && matches!(deed, Deed::Write(_) | Deed::MakeExecutable) => {}
            Ok(found) if !found.is_dir() => fs::remove_file(step).unwrap(),
            _ => {}
        }
    }
    match deed {
        Deed::Write(text) => write(root, path, text),
        Deed::MakeExecutable => {
            write(root, path, "0\n");
            chmod(&file, 0o755);
        }
        Deed::Link => fs::create_dir_all(file.parent().unwrap()).and_then(|()| symlink("a", &file)).unwrap(),
        Deed::Remove => {}
    }
}

/// The tree that `git add -A` makes of `root`, starting from `base`. It uses the scratch user's index.
fn by_git(user: &User, root: &Path, base: &TreeId) -> TreeId {
    user.git(&["read-tree", &base.0]);
    user.git(&["--work-tree", root.to_str().unwrap(), "add", "-A", ":/"]);
    TreeId(user.git(&["write-tree"]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn snapshots_resets_and_changes_agree_with_git(rounds in vec((deeds(), any::<prop::sample::Index>()), 6)) {
        let user = User::with(&[(".gitignore", "*.log\n"), ("a/c", "0\n")]);
        let work = at_head(&user);
        let commits = [user.draft(&user.head(), &[("x.log/a", "0\n")]), user.head()];
        let mut trees = commits.map(|commit| user.repo.tree_of(&commit).unwrap()).to_vec();
        let mut laid = trees[1].clone();
        for (deeds, back_to) in rounds {
            settle(&work, &user.head(), &laid);
            deeds.iter().for_each(|(path, deed)| act(work.path(), path, deed));
            let saved = work.snapshot(&[]).unwrap();
            prop_assert_eq!(&saved, &by_git(&user, work.path(), &laid));
            let changed = user.git(&["diff-tree", "-r", "--name-only", &laid.0, &saved.0]);
            let changes = user.repo.changes(&laid, &saved).unwrap().into_iter().map(|(path, _)| path);
            prop_assert_eq!(changes.collect::<Vec<_>>().join("\n"), changed.as_str());
            prop_assert_eq!(work.changed().unwrap().join("\n"), changed);

            trees.push(saved);
            laid = back_to.get(&trees).clone();
            work.reset(&user.head(), &laid).unwrap();
            prop_assert_eq!(&by_git(&user, work.path(), &laid), &laid);
        }
    }
}
