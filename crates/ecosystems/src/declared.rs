//! The tests that a source file declares.

use crate::outline::Declared;
use crate::registry::{language_of, parse};

pub fn declared_tests(path: &str, text: &str) -> Vec<Declared> {
    let language = language_of(path);
    let source = (language.may_declare_tests)(path, text).then(|| parse(language, text)).flatten();
    let tests = source.map(|source| (language.tests)(path, &source)).unwrap_or_default();
    tests.into_iter().map(|test| Declared { file: path.to_owned(), ..test }).collect()
}

/// The tests that `after` adds or enables; with the arguments swapped, those that it removes or disables.
///
/// A test whose names come from a table is listed whenever its file changed, since its rows may have: `lost_since`
/// excuses the old rows, and `shortfall` does not ask for it.
pub fn added_tests(path: &str, before: Option<&str>, after: Option<&str>) -> Vec<Declared> {
    if before == after {
        return Vec::new();
    }
    let mut old = declared_tests(path, before.unwrap_or_default());
    let mut added = Vec::new();
    for test in declared_tests(path, after.unwrap_or_default()) {
        let same =
            |old: &Declared| old.name == test.name && old.suites == test.suites && (test.skipped || !old.skipped);
        match old.iter().position(same) {
            Some(index) => {
                old.remove(index);
                if !test.pieces.is_empty() {
                    added.push(Declared { reworked: true, ..test });
                }
            }
            None => added.push(test),
        }
    }
    added
}
