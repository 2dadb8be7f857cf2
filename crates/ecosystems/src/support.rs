//! Files beside the tests that can decide whether they pass.

use crate::declared::declared_tests;
use sereno_ecosystem_registry::{all_files, language_of};
use sereno_ecosystem_types::paths::file_name;

/// Whether a new file may make other tests pass by itself: a fixture, a snapshot, a hook, or a test that patches
/// what the others use.
pub fn may_affect_other_tests(path: &str, text: &str, is_test_file: bool) -> bool {
    let language = language_of(path);
    let is_support = || !text.is_empty() && declared_tests(path, text).is_empty();
    is_test_or_hook(path, is_test_file)
        && !language.files_are_listed
        && language.affects_other_tests.map_or_else(is_support, |affects| affects(text))
}

/// What `may_affect_other_tests` asks first, without the file's text.
pub fn is_test_or_hook(path: &str, is_test_file: bool) -> bool {
    is_test_file || all_files!(hooks).has(path)
}

/// Whether the name is that of a script which checks the product, and is not part of it.
pub fn is_check_script(path: &str) -> bool {
    re!(r"(?i)(^|[._-])(checks?|verify|smoke|tests?)([._-].*)?\.(ba)?sh$").is_match(file_name(path))
}

/// Whether an interpreted program that is not named like a test contains assertions or tests.
pub fn is_test_program(path: &str, text: &str) -> bool {
    language_of(path).canaries.is_some()
        && (re!(r"(?m)^\s*assert\b").is_match(text) || !declared_tests(path, text).is_empty())
}
