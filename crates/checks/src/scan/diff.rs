//! The lines that a unified diff adds.

use std::cell::LazyCell;

use sereno_ecosystems::re;
use sereno_protocol::{Finding, Message};

/// One added line. `line` is its number in the new file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Added<'a> {
    pub path: &'a str,
    pub line: u32,
    pub text: &'a str,
}

impl Added<'_> {
    pub(super) fn finding(&self, text: Message) -> Finding {
        Finding { file: Some(self.path.to_owned()), line: Some(self.line), text }
    }

    pub(super) fn is_comment(&self) -> bool {
        re!(r"^\s*(#($|[^\[!])|//|/\*|\*( |/|$)|--|<!--)").is_match(self.text)
    }
}

/// A path that git quoted keeps its escapes; `core.quotePath=false` leaves letters outside ASCII as they are.
pub fn added_lines(unified_diff: &str) -> Vec<Added<'_>> {
    let mut added = Vec::new();
    let mut path = "";
    // Counting a hunk's lines tells an added `++ x` from a header.
    let (mut line, mut left) = (0u32, 0u32);
    for text in unified_diff.lines() {
        if left > 0 && !text.starts_with("diff ") {
            if let Some(text) = text.strip_prefix('+') {
                added.push(Added { path, line, text });
            }
            if !text.starts_with(['-', '\\']) {
                (line, left) = (line.saturating_add(1), left - 1);
            }
        } else if let Some(name) = text.strip_prefix("+++ ") {
            let name = name.split('\t').next().unwrap_or(name).trim_matches('"');
            path = name.strip_prefix("b/").unwrap_or(name);
        } else if let Some(hunk) = re!(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@").captures(text) {
            let number = |group| hunk.get(group).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(1);
            (line, left) = (number(1), number(2));
        } else {
            left = 0;
        }
    }
    added
}

/// The lines that the diff of one file removes.
pub fn removed_lines(unified_diff: &str) -> Vec<&str> {
    let hunks = unified_diff.lines().skip_while(|line| !line.starts_with("@@ "));
    hunks.filter_map(|line| line.strip_prefix('-')).collect()
}

/// Whether a line is gone, changed or moved. An import that is moved or only gains names does not count.
pub fn loses_line(patch: &str) -> bool {
    let words = |line: &str| re!(r"[\w./@-]+").find_iter(line).map(|word| word.as_str().to_owned()).collect::<Vec<_>>();
    let added_words = LazyCell::new(|| added_lines(patch).iter().flat_map(|line| words(line.text)).collect::<Vec<_>>());
    let lines: Vec<_> = patch.lines().skip_while(|line| !line.starts_with("@@ ")).collect();
    lines.split(|line| !line.starts_with(['-', '+', '\\'])).any(|change| {
        // Git shows a line as removed and added where only its line ending differs.
        let mut added = change.iter().filter_map(|line| line.strip_prefix('+')).map(str::trim_end);
        let mut removed = change.iter().filter_map(|line| line.strip_prefix('-')).map(str::trim_end);
        !removed.all(|line| match is_import(line) {
            true => words(line).iter().all(|word| added_words.contains(word)),
            false => line.is_empty() || added.any(|new| new == line),
        })
    })
}

pub fn is_import(line: &str) -> bool {
    re!(r"^\s*(import|from|use|using|#include|package)\b|\brequire\(").is_match(line)
}
