use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use sereno_execution::{Files, Hit, read_untrusted_file};
use sereno_protocol::{ErrorCode, Size};
use tempfile::TempDir;

use crate::scene::put;

pub struct Tree {
    pub root: TempDir,
    pub path: PathBuf,
    pub files: Files,
}

impl Tree {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("tree");
        for (name, text) in [(".git/config", "git")].iter().chain(files) {
            put(&path.join(name), text);
        }
        Self { files: Files::open(&path).unwrap(), root, path }
    }

    pub fn stored(&self, name: &str) -> String {
        fs::read_to_string(self.path.join(name)).unwrap()
    }
}

#[test]
fn no_path_leads_out_of_the_tree() {
    let tree = Tree::with(&[("src/a", "inside")]);
    let secret = put(&tree.root.path().join("secret"), "secret");
    symlink(&secret, tree.path.join("absolute")).unwrap();
    symlink("..", tree.path.join("up")).unwrap();
    for path in ["../secret", "src/../../secret", secret.to_str().unwrap(), "absolute", "up/secret", "up/new"] {
        assert!(tree.files.read(path).unwrap_err().message.english().contains("outside"), "{path}");
        assert!(tree.files.write(path, "x").unwrap_err().message.english().contains("outside"), "{path}");
        assert!(read_untrusted_file(&tree.path, path, 99).is_err(), "{path}");
    }
    assert_eq!(tree.files.search("secret", None, 9, str::to_owned).unwrap(), []);
    assert_eq!(tree.files.read(tree.path.join("src/./a").to_str().unwrap()).unwrap(), "inside");
}

#[test]
fn a_folder_swapped_for_a_link_after_approval_is_not_followed() {
    for target in ["..", ".git"] {
        let tree = Tree::with(&[]);
        let edit = tree.files.write("src/new", "x").unwrap();
        symlink(target, tree.path.join("src")).unwrap();
        assert!(tree.files.apply(edit).is_err());
        assert!(!tree.path.join(target).join("new").exists());
    }
}

#[test]
fn nothing_is_written_in_git_and_an_edit_names_the_file_behind_a_link() {
    let tree = Tree::with(&[("AGENTS.md", "old")]);
    symlink(".git/config", tree.path.join("innocent")).unwrap();
    symlink("AGENTS.md", tree.path.join("CLAUDE.md")).unwrap();
    for path in [".git/hooks/pre-commit", "./.GIT/x", "sub/.git", "innocent"] {
        assert!(tree.files.write(path, "x").unwrap_err().message.english().contains(".git"), "{path}");
    }
    let edit = tree.files.write("CLAUDE.md", "new").unwrap();
    assert_eq!(edit.paths(), ["AGENTS.md"]);
    tree.files.apply(edit).unwrap();
    assert!(tree.path.join("CLAUDE.md").is_symlink() && tree.stored("AGENTS.md") == "new");
}

#[test]
fn pipes_folders_binary_and_huge_files_are_refused_by_name() {
    let tree = Tree::with(&[("logo.png", "PNG\0"), ("src/a", "a")]);
    assert!(std::process::Command::new("mkfifo").arg(tree.path.join(".gitignore")).status().unwrap().success());
    fs::File::create(tree.path.join("huge")).unwrap().set_len(1 << 30).unwrap();
    for (path, cause) in
        [(".gitignore", "regular"), ("src", "folder"), ("logo.png", "text"), ("huge", "limit"), ("no", "exist")]
    {
        let message = tree.files.read(path).unwrap_err().message;
        assert!(message.english().starts_with(path) && message.english().contains(cause), "{message}");
    }
    assert_eq!(tree.files.search("a|PNG", None, 9, str::to_owned).unwrap().len(), 1);
    assert_eq!(read_untrusted_file(&tree.path, "logo.png", 4).unwrap().unwrap(), b"PNG\0");
    assert_eq!(read_untrusted_file(&tree.path, "absent", 4).unwrap(), None);
    assert!(
        read_untrusted_file(&tree.path, "logo.png", 3).is_err()
            && read_untrusted_file(&tree.path, ".gitignore", 3).is_err()
    );
}

#[test]
fn listing_and_searching_pass_over_what_git_ignores() {
    let long = format!("{}needle{}", "é".repeat(900), "é".repeat(900));
    let tree = Tree::with(&[
        (".gitignore", "target/\r\n*.log\r\n"),
        ("target/a.rs", "needle"),
        ("a.log", "needle"),
        ("main.rs", "one\r\nneedle\r\n"),
        ("src/.gitignore", "!kept.log\n/local.rs\n"),
        ("src/kept.log", &long),
        ("src/local.rs", ""),
        ("src/deep/local.rs", ""),
    ]);
    let list = |glob| tree.files.list(glob).unwrap().join(" ");
    assert_eq!(list(None), ".gitignore main.rs src/.gitignore src/deep/local.rs src/kept.log");
    assert_eq!(list(Some("*.{rs,py}")), "main.rs src/deep/local.rs");
    assert_eq!(list(Some("./src/deep")), "src/deep/local.rs");
    assert_eq!(
        tree.files.search("needle$", None, 1, str::to_owned).unwrap(),
        [Hit { path: "main.rs".into(), line: 2, text: "needle".into() }]
    );
    let cut = tree.files.search("needle", Some("src/**"), 9, str::to_owned).unwrap().remove(0).text;
    assert!(cut.contains("needle") && cut.len() < 500);
    assert_eq!(tree.files.search("(", None, 1, str::to_owned).unwrap_err().code, ErrorCode::BadInput);
}

#[test]
fn every_kind_of_edit_keeps_line_ends_the_bom_and_the_mode() {
    for (before, after) in [("\u{feff}a\r\nb\r\nc\r\n", "\u{feff}a\r\nB\r\nc\r\n"), ("a\r\nb\nc\n", "a\r\nB\nc\n")] {
        let tree = Tree::with(&[]);
        for kind in 0..3 {
            let file = put(&tree.path.join("run.bat"), before);
            fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
            let edit = match kind {
                0 => tree.files.replace("run.bat", "a\nb\n", "a\nB\n"),
                1 => tree.files.write("run.bat", &tree.files.read("run.bat").unwrap().replace('b', "B")),
                _ => tree.files.patch("--- a/run.bat\n+++ b/run.bat\n@@\n a\n-b\n+B\n"),
            };
            let edit = edit.unwrap();
            assert_eq!(edit.diff(), "--- a/run.bat\n+++ b/run.bat\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n");
            assert_eq!((edit.size(), tree.stored("run.bat").as_str()), (Size { added: 1, removed: 1 }, before));
            tree.files.apply(edit).unwrap();
            assert_eq!(tree.stored("run.bat"), after);
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
        }
    }
}

#[test]
fn replacing_needs_exactly_one_match() {
    let tree = Tree::with(&[("a", "x\nx\nx\n")]);
    for (old, cause) in [("x\nx\n", "lines 1 and 2"), ("y", "is not in a"), ("", "empty")] {
        assert!(tree.files.replace("a", old, "z").unwrap_err().message.english().contains(cause), "{old}");
    }
}

#[test]
fn an_edit_to_a_file_that_has_changed_since_is_refused() {
    let tree = Tree::with(&[("a", "one")]);
    let edit = tree.files.write("a", "two").unwrap();
    put(&tree.path.join("a"), "three");
    assert_eq!(tree.files.apply(edit).unwrap_err().code, ErrorCode::Stale);
    assert_eq!(tree.stored("a"), "three");
}
