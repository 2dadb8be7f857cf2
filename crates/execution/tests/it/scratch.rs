use std::fs;

use sereno_execution::{Scratch, remove_all};

use crate::scene::{Scene, put};

#[test]
fn whatever_a_command_leaves_can_be_removed_and_no_link_is_followed() {
    let scene = Scene::new();
    let outside = scene.at_home("outside/precious", "");
    let nest = "import os\nfor n in range(20000):\n os.mkdir(\"deep-0\"); os.chdir(\"deep-0\"); os.chmod(\"..\", 0o100 * (n % 7 > 0) + 0o200)";
    scene.ok(&format!(
        "mkdir left; cd left; mkfifo pipe; ln -s '{}' link; touch $'\\xff\\n'; python3 -c '{nest}'",
        outside.parent().unwrap().display()
    ));
    remove_all(&scene.sandbox.tree.join("left")).unwrap();
    assert_eq!((scene.ok("ls"), outside.exists()), (String::new(), true));
}

#[test]
fn only_a_folder_that_nobody_uses_is_pruned() {
    let parent = tempfile::tempdir().unwrap();
    let used = Scratch::new(parent.path(), "scratch-").unwrap();
    let [left, other] = ["scratch-left/file", "other/file"].map(|path| put(&parent.path().join(path), ""));
    Scratch::prune(parent.path(), "scratch-");
    assert_eq!([used.path().exists(), left.exists(), other.exists()], [true, false, true]);
    drop(used);
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 1);
}

#[test]
fn a_command_that_shuts_its_tree_and_its_caches_does_not_keep_the_next_from_starting() {
    let scene = Scene::new();
    scene.ok(r#"chmod 0 "${npm_config_cache%/*}" ."#);
    scene.ok("touch built");
}

#[test]
fn a_folder_of_the_users_that_is_named_like_a_sandboxs_is_not_pruned() {
    let mine = tempfile::Builder::new().prefix("sereno-sandbox-").tempdir_in("/tmp").unwrap();
    Scratch::prune_sandboxes();
    assert!(mine.path().exists());
}
