use std::os::unix::fs::PermissionsExt;

use sereno_protocol::Result;

use crate::files::Tree;

fn patched(text: &str, hunks: &str) -> Result<String> {
    let tree = Tree::with(&[("f", text)]);
    tree.files.apply(tree.files.patch(&format!("--- a/f\n+++ b/f\n{hunks}"))?)?;
    Ok(tree.stored("f"))
}

#[test]
fn hunks_apply_as_models_write_them() {
    for (text, hunks, expected) in [
        ("a\nb\nc\n", "@@ -40,7 +40,1 @@ fn main\n a\n-b\n+B\n", "a\nB\nc\n"),
        ("a\nb\nc\nd\n", "@@\n-d\n+D\n\n@@ ... @@\n-a\n+A\n```\n", "A\nb\nc\nD\n"),
        ("a  \n\nb\n", "@@\r\n a\r\n\r\n-b\r\n+B\r\n", "a  \n\nB\n"),
        ("-- old\nx\n", "@@\n--- old\n+++ new\n x\n", "++ new\nx\n"),
        ("a\nb", "@@\n-b\n+B\n", "a\nB"),
        ("a\nb", "@@\n-b\n\\ No newline at end of file\n+B\n", "a\nB\n"),
        ("x\ny\nx\n", "@@ -3 +3 @@\n-x\n+z\n", "x\ny\nz\n"),
    ] {
        assert_eq!(patched(text, hunks).unwrap(), expected, "{hunks}");
    }
}

#[test]
fn a_hunk_that_fits_nowhere_or_twice_is_refused() {
    for (hunks, cause) in [
        ("@@ -2 +2 @@\n-x\n+z\n", "fits in 2 places"),
        ("@@ -1,0 +1 @@\n+z\n", "places"),
        ("@@\n-w\n+z\n", "does not match"),
        ("@@\n-y\n+z\n@@\n-y\n+w\n", "another hunk"),
        ("-y\n+z\n", "not a unified diff"),
    ] {
        assert!(patched("x\ny\nx\n", hunks).unwrap_err().message.english().contains(cause), "{hunks}");
    }
}

#[test]
fn one_patch_adds_deletes_and_renames() {
    let tree = Tree::with(&[("gone", "x\n"), ("old name", "a\r\nb\r\n")]);
    let patch = "diff --git a/bin/run b/bin/run\nnew file mode 100755\n--- /dev/null\n+++ b/bin/run\n@@ -0,0 +1 @@\n+go\n\
        diff --git a/empty b/empty\nnew file mode 100644\n\
        diff --git a/old name b/new name\nrename from old name\nrename to new name\n--- a/old name\t\n+++ b/new name\t\n@@\n-b\n+B\n\
        --- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n";
    tree.files.apply(tree.files.patch(patch).unwrap()).unwrap();
    assert_eq!(tree.files.list(None).unwrap(), ["bin/run", "empty", "new name"]);
    assert_eq!([tree.stored("bin/run"), tree.stored("new name")], ["go\n", "a\r\nB\r\n"]);
    assert_ne!(tree.path.join("bin/run").metadata().unwrap().permissions().mode() & 0o100, 0);
    assert!(
        tree.files
            .patch("--- /dev/null\n+++ b/bin/run\n@@\n+again\n")
            .unwrap_err()
            .message
            .english()
            .contains("exists")
    );
}

#[test]
fn a_patch_that_fails_midway_changes_nothing() {
    let tree = Tree::with(&[("a", "a\n"), ("b", "b\n")]);
    let add = |path| format!("--- /dev/null\n+++ b/{path}\n@@\n+x\n");
    let patch =
        format!("--- a/a\n+++ b/a\n@@\n-a\n+A\n--- a/b\n+++ /dev/null\n{}{}", add("new/file"), add("new/file/below"));
    let failure = tree.files.apply(tree.files.patch(&patch).unwrap()).unwrap_err();
    assert!(failure.message.english().ends_with("nothing was changed"), "{failure}");
    assert_eq!([tree.stored("a"), tree.stored("b")], ["a\n", "b\n"]);
    assert_eq!(tree.path.read_dir().unwrap().count(), 3);
}

#[test]
fn the_diff_of_any_edit_is_a_patch_that_makes_it() {
    let mut seed = 7_u32;
    let mut next = |below: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) % below
    };
    let mut text = || {
        let lines: Vec<_> = (0..next(30)).map(|_| ["a", "b", "", "-- c", "  é", "```"][next(6) as usize]).collect();
        lines.join("\n") + ["\n", ""][next(2) as usize]
    };
    for _ in 0..300 {
        let (old, new) = (text(), text());
        let tree = Tree::with(&[("f", &old)]);
        let diff = tree.files.write("f", &new).unwrap().diff();
        if old != new {
            tree.files.apply(tree.files.patch(&diff).unwrap()).unwrap();
        }
        assert_eq!(tree.stored("f"), new, "{diff}");
    }
}
