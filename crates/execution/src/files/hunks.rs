//! Finds where each hunk of a patch belongs in a text.

use sereno_protocol::Result;

use super::patch::{Hunk, Line};
use crate::messages::FileError;

/// Each hunk is matched against the original text, so their order does not matter.
pub(super) fn apply(text: &str, hunks: &[Hunk], path: &str) -> Result<String> {
    let lines: Vec<_> = text.split_terminator('\n').collect();
    let mut removed = vec![false; lines.len()];
    let mut added_before = vec![Vec::new(); lines.len() + 1];
    let mut final_newline = text.is_empty() || text.ends_with('\n');
    for (number, hunk) in (1..).zip(hunks) {
        let old = hunk.lines.iter().filter_map(|line| match *line {
            Line::Kept(text) | Line::Removed(text) => Some(text),
            Line::Added(_) => None,
        });
        let old: Vec<_> = old.collect();
        let mut at = match places(&lines, &old).as_slice() {
            [only] => *only,
            [] => return Err(FileError::HunkMismatch { number, path }.into()),
            several => {
                let stated = several.iter().find(|&&at| !old.is_empty() && hunk.stated == Some(at + 1));
                *stated.ok_or(FileError::HunkAmbiguous { number, path, places: several.len() })?
            }
        };
        for line in &hunk.lines {
            match *line {
                Line::Added(new) => added_before[at].push(new),
                Line::Kept(_) => at += 1,
                Line::Removed(_) if removed[at] => return Err(FileError::HunksOverlap { number, path }.into()),
                Line::Removed(_) => (removed[at], at) = (true, at + 1),
            }
        }
        final_newline = hunk.final_newline.filter(|_| at == lines.len()).unwrap_or(final_newline);
    }

    let mut result = Vec::new();
    for (at, added) in added_before.into_iter().enumerate() {
        result.extend(added);
        result.extend(lines.get(at).filter(|_| !removed[at]));
    }
    Ok(result.join("\n") + if final_newline && !result.is_empty() { "\n" } else { "" })
}

/// The positions where `old` matches. Trailing whitespace is ignored if there is no exact match.
fn places(lines: &[&str], old: &[&str]) -> Vec<usize> {
    let starts = 0..(lines.len() + 1).saturating_sub(old.len());
    let find = |same: fn(&str, &str) -> bool| -> Vec<usize> {
        starts.clone().filter(|&at| old.iter().zip(&lines[at..]).all(|(wanted, found)| same(wanted, found))).collect()
    };
    let exact = find(|wanted, found| wanted == found);
    if exact.is_empty() { find(|wanted, found| wanted.trim_end() == found.trim_end()) } else { exact }
}
