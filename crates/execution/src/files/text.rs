//! Line ends and byte order marks, which agents neither see nor change.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

const BOM: &str = "\u{feff}";

pub(super) fn plain(stored: &str) -> String {
    stored.strip_prefix(BOM).unwrap_or(stored).replace("\r\n", "\n")
}

pub(super) fn diff<'a>(old: &'a str, new: &'a str) -> TextDiff<'a, 'a, str> {
    TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, new)
}

/// Gives `text` the BOM and line ends of `original`. Unchanged lines keep theirs; new lines get the more common kind.
pub(super) fn stored_like(original: &str, text: &str) -> String {
    let (bom, original) = original.strip_prefix(BOM).map_or(("", original), |rest| (BOM, rest));
    let text = plain(text);
    let crlf = original.matches("\r\n").count();
    let all = original.matches('\n').count();
    let common = |lines: &str| if crlf * 2 > all { lines.replace('\n', "\r\n") } else { lines.to_owned() };
    if crlf == 0 || crlf == all {
        return bom.to_owned() + &common(&text);
    }
    let before = plain(original);
    let mut stored = bom.to_owned();
    let mut was_crlf = original.split_inclusive('\n').map(|line| line.ends_with("\r\n"));
    for change in diff(&before, &text).iter_all_changes() {
        let line = change.value();
        let crlf = change.tag() != ChangeTag::Insert && line.ends_with('\n') && was_crlf.next() == Some(true);
        match change.tag() {
            ChangeTag::Equal if crlf => stored += &line.replace('\n', "\r\n"),
            ChangeTag::Equal => stored += line,
            ChangeTag::Insert => stored += &common(line),
            ChangeTag::Delete => {}
        }
    }
    stored
}
