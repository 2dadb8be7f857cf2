//! Test files whose tests cannot be listed from their source, or cannot be looked up in a report.

use super::Report;
use crate::declared::declared_tests;
use crate::paths::{Language, is_named_as_test, is_source};
use crate::tripwire::trip;

impl Report {
    /// Whether `shortfall` cannot check the tests in this test file. With `has_counted_tests`, only a file that is
    /// named as a test is treated as one: the others may be test input.
    pub fn cannot_count(&self, path: &str, text: &str, has_counted_tests: bool) -> bool {
        let language = Language::of(path);
        if language == Language::Other || text.contains('\0') {
            let holds_tests = || !has_counted_tests && trip(path, text.as_bytes(), true).is_some();
            return is_source(path) && (is_named_as_test(path) || holds_tests());
        }
        !self.covers_language(language) && !declared_tests(path, text).is_empty()
    }

    /// Only JUnit XML is read for Ruby, Java, Kotlin, C# and PHP.
    pub(super) fn covers_language(&self, language: Language) -> bool {
        !matches!(language, Language::Ruby | Language::Annotated)
            || self.runs.iter().any(|run| run.language == Language::Other)
    }
}

/// Whether one of the names that a runner reported appears in `source`. A reported name may start with its suite's.
pub fn names_a_test(source: &str, reported: &[String]) -> bool {
    let words = |text: &str| format!(" {} ", re!(r"[\W_]+").replace_all(&text.to_lowercase(), " ").trim());
    let source = words(&source.replace('\0', ""));
    reported.iter().any(|name| {
        let name = words(name);
        let mut tails = name.match_indices(' ').map(|(at, _)| &name[at..]);
        tails.any(|tail| tail.len() * 2 > name.len() && source.contains(tail))
    })
}
