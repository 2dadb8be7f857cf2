//! The part of a change that fits in a reviewer's prompt. Source code comes first, and generated files last.

use std::collections::BTreeMap;

use sereno_ecosystems::{TestPaths, is_generated, is_source};
use sereno_protocol::{Change, FileDiff};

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
        let counts = count_by_folder(files.iter().map(|file| &*file.path));
        let mut at_any_depth = BTreeMap::<_, usize>::new();
        files
            .iter()
            .flat_map(|file| folders_above(&file.path))
            .for_each(|it| *at_any_depth.entry(it).or_default() += 1);
        let mut ranked: Vec<_> = files.iter().collect();
        ranked.sort_by_cached_key(|FileDiff { path, patch, .. }| {
            // With a crowded web/coverage/, web/ is crowded too, and web/src/ is not.
            let crowds = folders_above(path).filter(|folder| at_any_depth[folder] > CROWDED).count();
            (is_generated(path), !is_source(path), tests.is_test(path), crowds, patch.as_ref().map(String::len))
        });
        let (mut shown, mut left_out, mut unseen_code, mut room) =
            (BTreeMap::new(), Vec::new(), Vec::new(), MOST_BYTES);
        for FileDiff { path, patch, binary, change, .. } in ranked {
            let is_noise = is_generated(path) && (!is_source(path) || counts[top_folder(path)] > CROWDED);
            let patch = patch.as_deref().filter(|patch| !is_noise && patch.len() <= room.min(MOST_BYTES_A_FILE));
            match patch {
                Some(patch) => {
                    room -= patch.len();
                    shown.insert(path, patch);
                }
                None => left_out.push(path.as_str()),
            }
            let is_code = is_source(path) && !is_generated(path) && !tests.is_test(path) && *change != Change::Deleted;
            unseen_code.extend((is_code && (patch.is_none() || *binary)).then(|| path.clone()));
        }
        let mut left_out = by_folder(&left_out);
        let more = left_out.drain(left_out.len().min(MOST_NAMES)..).count();
        left_out.extend((more > 0).then(|| format!("{more} more, which `git status` lists")));
        Self { text: shown.into_values().collect(), left_out, unseen_code }
    }
}

/// The paths, with one entry such as `coverage/ (200 files)` for all that lie in a crowded folder. Those come first.
pub fn by_folder(paths: &[&str]) -> Vec<String> {
    let counts = count_by_folder(paths.iter().copied());
    let is_crowded = |folder: &str| !folder.is_empty() && counts[folder] > CROWDED;
    let folders = counts.iter().filter(|(folder, _)| is_crowded(folder));
    let files = paths.iter().filter(|path| !is_crowded(top_folder(path))).map(|path| (*path).to_owned());
    folders.map(|(folder, count)| format!("{folder} ({count} files)")).chain(files).collect()
}

fn count_by_folder<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    paths.for_each(|path| *counts.entry(top_folder(path)).or_default() += 1);
    counts
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// With its slash; empty for a file at the root.
fn top_folder(path: &str) -> &str {
    &path[..path.find('/').map_or(0, |at| at + 1)]
}
