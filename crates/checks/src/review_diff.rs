//! The part of a change that fits in a reviewer's prompt. Source code comes first, and generated files last.

use std::collections::BTreeMap;

use sereno_ecosystems::{TestPaths, is_generated, is_source};
use sereno_protocol::{Change, FileDiff, Message};

use crate::messages::FlagMessage;

pub const MOST_BYTES_A_FILE: usize = 60_000;
const MOST_BYTES: usize = 200_000;
const MOST_NAMES: usize = 60;
/// A folder with more changed files is named once, and shown after the others.
const CROWDED: usize = 20;

pub struct ReviewDiff {
    pub text: String,
    /// Files and folders.
    pub left_out: Vec<String>,
    /// The left-out files that are the product's own code.
    pub unseen_code: Vec<String>,
}

impl ReviewDiff {
    pub fn of(files: &[FileDiff], tests: &TestPaths) -> Self {
        let crowded = crowded_folders(files.iter().map(|file| &*file.path));
        let mut ranked: Vec<_> = files.iter().collect();
        ranked.sort_by_cached_key(|FileDiff { path, patch, .. }| {
            // With a crowded web/coverage/, web/ is crowded too, and web/src/ is not.
            let crowds = folders_above(path).filter(|folder| crowded.contains_key(folder)).count();
            (is_generated(path), !is_source(path), tests.is_test(path), crowds, patch.as_ref().map(String::len))
        });
        let mut shown = BTreeMap::new();
        let mut left_out = Vec::new();
        let mut unseen_code = Vec::new();
        let mut bytes_left = MOST_BYTES;
        for FileDiff { path, patch, binary, change, .. } in ranked {
            let is_noise = is_generated(path) && (!is_source(path) || is_in(&crowded, path));
            let patch = patch.as_deref().filter(|patch| !is_noise && patch.len() <= bytes_left.min(MOST_BYTES_A_FILE));
            match patch {
                Some(patch) => {
                    bytes_left -= patch.len();
                    shown.insert(path, patch);
                }
                None => left_out.push(path.as_str()),
            }
            let is_code = is_source(path) && !is_generated(path) && !tests.is_test(path) && *change != Change::Deleted;
            unseen_code.extend((is_code && (patch.is_none() || *binary)).then(|| path.clone()));
        }
        let mut left_out: Vec<_> = by_folder(&left_out).iter().map(Message::to_string).collect();
        let more = left_out.drain(left_out.len().min(MOST_NAMES)..).count();
        left_out.extend((more > 0).then(|| format!("{more} more, which `git status` lists")));
        Self { text: shown.into_values().collect(), left_out, unseen_code }
    }
}

/// The paths, with one entry such as `coverage/ (200 files)` for all that lie in a crowded folder. Those come first.
pub fn by_folder(paths: &[&str]) -> Vec<Message> {
    let crowded = crowded_folders(paths.iter().copied());
    let top_folders = crowded.iter().filter(|(folder, _)| !folder.contains('/'));
    let files = paths.iter().filter(|path| !is_in(&crowded, path)).map(|path| Message::text(*path));
    top_folders.map(|(folder, &n)| FlagMessage::Folder { folder, n }.into()).chain(files).collect()
}

/// The folders with many of `paths` at any depth below them, and how many.
fn crowded_folders<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    paths.flat_map(folders_above).for_each(|folder| *counts.entry(folder).or_default() += 1);
    counts.retain(|_, count| *count > CROWDED);
    counts
}

fn is_in(folders: &BTreeMap<&str, usize>, path: &str) -> bool {
    folders_above(path).any(|folder| folders.contains_key(folder))
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}
