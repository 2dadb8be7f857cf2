//! Small text helpers that the parsers share.

use std::rc::Rc;

use regex::Regex;

/// The first group that matched, for a pattern whose alternatives each have their own group.
pub(crate) fn first_group(pattern: Rc<Regex>, text: &str) -> Option<&str> {
    pattern.captures(text)?.iter().skip(1).flatten().next().map(|found| found.as_str())
}

pub(crate) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
