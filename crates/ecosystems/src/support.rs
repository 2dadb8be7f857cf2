//! Files beside the tests that can decide whether they pass.

use crate::declared::declared_tests;
use crate::paths::{Language, file_name};

/// Whether a new file may make other tests pass by itself: a fixture, a snapshot, a hook, or a test that patches
/// what the others use. One that only puts the project on Python's path does not.
pub fn may_affect_other_tests(path: &str, text: &str, is_test_file: bool) -> bool {
    let idle = re!(
        r"^\s*(#.*|import (os|sys|pathlib|os\.path)(, (os|sys|pathlib))*|from (pathlib|os\.path) import .*",
        r#"|sys\.path\.(insert|append)\(.*|\w+ = (str\()?(pathlib\.|os\.path\.|Path\().*|""".*""")?\s*$"#,
    );
    let is_hook = matches!(file_name(path), "sitecustomize.py" | "usercustomize.py" | "conftest.py");
    (is_test_file || is_hook)
        && match Language::of(path) {
            Language::Python => !text.lines().all(|line| idle.is_match(line)),
            Language::JavaScript => true,
            // A `mod` line or a build file names these, so nothing compiles without them.
            Language::Rust => false,
            _ if re!(r"\.(c|cc|cpp|h|hpp)$").is_match(path) => false,
            _ => !text.is_empty() && declared_tests(path, text).is_empty(),
        }
}

/// Whether the name is that of a script which checks the product, and is not part of it.
pub fn is_check_script(path: &str) -> bool {
    re!(r"(?i)(^|[._-])(checks?|verify|smoke|tests?)([._-].*)?\.(ba)?sh$").is_match(file_name(path))
}

/// Whether a program that is not named like a test contains assertions or tests.
pub fn is_test_program(path: &str, text: &str) -> bool {
    matches!(Language::of(path), Language::Python | Language::JavaScript)
        && (re!(r"(?m)^\s*assert\b").is_match(text) || !declared_tests(path, text).is_empty())
}
