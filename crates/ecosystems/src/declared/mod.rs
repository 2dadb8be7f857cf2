//! The tests that a source file declares.

mod annotated;
mod go;
mod javascript;
mod python;
mod rust;

use crate::paths::Language;
use crate::tokens::Tokens;

/// One test found in source. Commented-out ones and text in strings do not count.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declared {
    pub file: String,
    pub name: String,
    /// Marked as skipped, to do or expected to fail, or run only under a condition.
    pub skipped: bool,
    /// It is written for a runner that `Report` reads, so a check that reports nothing has not shown it to pass.
    pub known_runner: bool,
    /// The classes, modules or `describe` blocks around it, outermost first, where their names are constant.
    pub(crate) suites: Vec<String>,
    /// For a name that is filled in at run time: the fixed pieces, with any text allowed between them.
    pub(crate) pieces: Vec<String>,
    /// Other files or classes may run it as their own.
    pub(crate) shared: bool,
    /// It runs once for each row of some table.
    pub(crate) tabular: bool,
    /// It exists before and after a change that may have altered its table's rows.
    pub(crate) reworked: bool,
}

pub fn declared_tests(path: &str, source: &str) -> Vec<Declared> {
    let language = Language::of(path);
    let tokens = || Tokens::new(source, language);
    let mut tests = match language {
        Language::Python => python::tests(path, &tokens()),
        Language::JavaScript => javascript::tests(path, &tokens()),
        Language::Rust => rust::tests(&tokens()),
        Language::Go => go::tests(path, &tokens()),
        Language::Ruby => annotated::ruby_tests(&tokens()),
        Language::Annotated => annotated::tests(path, &tokens()),
        Language::Other => Vec::new(),
    };
    for test in &mut tests {
        test.file = path.to_owned();
    }
    tests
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
