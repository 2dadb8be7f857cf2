use crate::user::{User, script, write};

#[test]
fn a_commit_is_the_users_and_moves_nothing() {
    let user = User::with(&[("a", "a")]);
    let (head, before) = (user.head(), user.checkout());
    let id = user
        .repo
        .commit(
            &user.repo.tree_of(&head).unwrap(),
            Some(&head),
            "feat(a): \"$(x)\" 日本 (#1)\n\nWhy.\n\nSereno-Feature: 1",
        )
        .unwrap();
    assert_eq!(user.checkout(), before);
    assert_eq!(user.git(&["log", "-1", "--format=%an <%ae>", &id.0]), "Ana <ana@example.com>");
    let commit = user.repo.show(&id).unwrap();
    assert_eq!((&commit.subject[..], commit.parent), ("feat(a): \"$(x)\" 日本 (#1)", Some(head)));
    assert_eq!(commit.trailers, [("Sereno-Feature".to_owned(), "1".to_owned())]);
}

#[test]
fn with_no_identity_sereno_commits_and_a_copy_keeps_the_author() {
    let user = User::with(&[("a", "a")]);
    write(&user.home, ".gitconfig", "");
    let copy = user.repo.recommit(&user.head(), &user.repo.empty_tree().unwrap(), None).unwrap();
    assert_eq!(user.git(&["log", "--format=%an, %cn <%ce>, %s", &copy.0]), "Ana, Sereno <sereno@localhost>, Work");
    assert!(user.paths(&copy).is_empty());
}

#[test]
fn signing_happens_only_when_asked_for_and_keeps_the_rest() {
    let user = User::with(&[("a", "a")]);
    assert!(!user.repo.signs().unwrap());
    let signer = "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2\n\
        printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nc2ln\\n-----END PGP SIGNATURE-----\\n'";
    script(&user.home, "signer", signer);
    user.git(&["config", "gpg.program", user.home.join("signer").to_str().unwrap()]);
    user.git(&["config", "commit.gpgsign", "yes"]);
    assert!(user.repo.signs().unwrap());

    let draft = user.draft(&user.head(), &[("b", "b")]);
    let signed = user.repo.sign(&draft, Some(&user.head())).unwrap();
    let is_signed = |id: &str| user.git(&["cat-file", "commit", id]).contains("gpgsig");
    assert!(is_signed(&signed.0) && !is_signed(&draft.0));
    let rest = |id: &str| user.git(&["log", "-1", "--format=%T %P %an %ae %aI %B", id]);
    assert_eq!(rest(&signed.0), rest(&draft.0));

    user.git(&["config", "gpg.program", "false"]);
    assert!(user.repo.sign(&draft, None).unwrap_err().hint.unwrap().english().contains("signing key"));
}

#[test]
fn the_log_follows_first_parents_and_hides_all_that_a_commit_reaches() {
    let user = User::with(&[("a", "a")]);
    let first = user.head();
    let side = user.draft(&first, &[("side", "1")]);
    let later = user.draft(&side, &[("side", "2")]);
    let second = user.commit(&[("b", "b")]);
    user.git(&["merge", "-q", "--no-edit", &side.0]);
    let merge = user.head();
    let log = |tip, hide, most| -> Vec<_> {
        user.repo.log(tip, hide, most).unwrap().into_iter().map(|commit| commit.id).collect()
    };
    assert_eq!(log(&merge, None, 9), [merge.clone(), second.clone(), first]);
    assert_eq!(log(&merge, None, 2), [merge.clone(), second]);
    assert_eq!(log(&later, Some(&merge), 9), std::slice::from_ref(&later));
    let contains = |commit| user.repo.contains(&merge, commit).unwrap();
    assert!(contains(&merge) && contains(&side) && !contains(&later));
}
