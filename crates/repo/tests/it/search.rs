//! What is remembered of one tree never changes the answer for the next.

use std::cell::RefCell;
use std::fs;

use sereno_repo::{LocationCache, PathCache};

use crate::user::User;

#[test]
fn each_search_finds_the_text_files_that_hold_a_word() {
    let user = User::with(&[("a/one", "import unpaid_fees"), ("a/bin", "fees\0"), ("b/two", "tax-é.x"), ("c/no", "")]);
    let next =
        user.draft(&user.head(), &[("a/one", "nothing"), ("c/large", &"fees ".repeat(1 << 20)), ("c/new", "fees")]);
    let found = |tree, word: &str| user.repo.files_mentioning(tree, &[word.into(), "absent".into()]).unwrap();
    let head = user.head();
    for _ in 0..2 {
        assert_eq!(found(&head, "fees"), ["a/one"]);
        assert_eq!(found(&head, "import unpaid"), ["a/one"]);
        assert_eq!(found(&head, "x-é"), ["b/two"]);
        assert_eq!(found(&next, "fees"), ["c/new"]);
    }
}

#[test]
fn a_test_of_paths_is_asked_only_about_what_differs_from_the_last_tree() {
    let user = User::with(&[("a/x.py", "0"), ("a.py", "0"), ("b/y.py", "0"), ("b/z.md", "0")]);
    let (cache, asked) = (PathCache::default(), RefCell::new(Vec::new()));
    let python = |tree| {
        asked.take();
        let include = |path: &str| {
            asked.borrow_mut().push(path.to_owned());
            path.ends_with(".py")
        };
        user.repo.paths_where(tree, &cache, &include).unwrap()
    };
    let (head, next) = (user.head(), user.draft(&user.head(), &[("a/x.py", ""), ("c.py", "1")]));
    assert_eq!(python(&head), ["a.py", "a/x.py", "b/y.py"]);
    assert_eq!(python(&next), ["a.py", "b/y.py", "c.py"]);
    assert_eq!(asked.take(), ["c.py"]);
    user.collect_garbage();
    assert_eq!(python(&head), ["a.py", "a/x.py", "b/y.py"]);
}

#[test]
fn the_first_changed_paths_are_in_the_order_of_all() {
    let user = User::with(&[("a/x", "0"), ("a.b", "0"), ("a0", "0"), ("b", "0")]);
    let next = user.draft(&user.head(), &[("a", "1"), ("a.b", "1"), ("a0", "1"), ("b/c", "1")]);
    let first = user.repo.first_changed_paths([&user.head(), &next], &|path| path != "a0", 4);
    assert_eq!(first.unwrap(), ["a", "a.b", "a/x", "b"]);
}

#[test]
fn a_repository_is_looked_for_again_once_it_has_changed() {
    let (user, cache) = (User::with(&[("a", "0")]), LocationCache::default());
    let found = || cache.discover(&user.root, &user.env).map(|repo| repo.git_dir().to_owned());
    assert_eq!(found().unwrap(), user.root.join(".git"));
    user.git(&["config", "core.bare", "true"]);
    found().unwrap_err();
    user.git(&["config", "core.bare", "false"]);
    assert_eq!(found().unwrap(), user.root.join(".git"));
    let apart = user.home.join("apart");
    user.git(&["init", "-q", "--separate-git-dir", apart.to_str().unwrap()]);
    assert_eq!(found().unwrap(), apart);
    fs::remove_dir_all(apart).unwrap();
    found().unwrap_err();
}
