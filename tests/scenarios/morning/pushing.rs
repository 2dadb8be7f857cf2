//! Pushing, after the user has been at either branch with git alone.

use super::work_branch::{AMEND, by_hand};
use crate::world::{World, feature, source};

pub fn with_remote() -> World {
    let world = World::new();
    let remote = world.root.join("remote.git");
    world.git(&["init", "-q", "--bare", remote.to_str().unwrap()]);
    world.git(&["remote", "add", "origin", remote.to_str().unwrap()]);
    world
}

#[test]
fn a_push_leaves_out_what_the_user_has_reset_off_their_branch() {
    let world = with_remote();
    world.commit(&[("private.txt", "")]);
    world.build(&[feature(1, &[])]);
    world.sereno(&["accept"]).exits(0);
    world.git(&["reset", "-q", "--hard", "main~3"]);
    world.sereno(&["push"]).exits(1).notes("back for review: #1");
    world.sereno(&["push"]).exits(0);
    assert_eq!(world.git(&["ls-tree", "--name-only", "origin/sereno/shop", "fee1.py", "private.txt"]), "fee1.py");
}

#[test]
fn an_amendment_that_fails_is_not_pushed_and_the_users_own_push_is_replaced() {
    let world = with_remote();
    world.build(&[feature(1, &[]), feature(2, &[])]);
    world.git(&["push", "-q", "origin", "sereno/shop"]);
    world.commit(&[("newer.txt", "")]);
    world.sereno(&["run", "--unattended"]).exits(0);
    by_hand(&world, &[("fee2.py", &source(9))], AMEND);
    world.sereno(&["push"]).exits(1).notes("changed by hand");
    world.sereno(&["push"]).exits(0);
    let pushed = world.git(&["ls-tree", "--name-only", "origin/sereno/shop", "fee1.py", "fee2.py", "newer.txt"]);
    assert_eq!(pushed, "fee1.py\nnewer.txt");
}
