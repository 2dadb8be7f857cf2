//! Three-way merges of trees.

use std::collections::{BTreeMap, BTreeSet};

use git2::{IndexConflict, IndexEntry, MergeFileInput, MergeFileOptions, Repository};
use sereno_protocol::{Result, TreeId, TreeIsh};

use crate::Repo;
use crate::diff::{Delta, deltas, is_binary};
use crate::entry::{EXECUTABLE, Entry, FILE};
use crate::error::OrGit;
use crate::messages::Doing;
use crate::paths::{parents, text};
use crate::tree::{TreeBuilder, find_tree, tree_id};

const OURS: &str = "branch";
const THEIRS: &str = "feature";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merged {
    pub tree: TreeId,
    /// Paths in `tree` that someone must resolve.
    pub conflicts: Vec<String>,
}

impl Repo {
    /// Conflicts are written into the tree. Text gets markers, and a file that one side deleted stays as the other
    /// changed it. A binary file stays as in `ours`, with theirs beside it as `NAME~feature`. A file in the way of a
    /// folder moves to `NAME~branch` or `NAME~feature`.
    pub fn merge(&self, base: &dyn TreeIsh, ours: &dyn TreeIsh, theirs: &dyn TreeIsh) -> Result<Merged> {
        let git = self.open()?;
        let (base, our_tree, theirs) = (find_tree(&git, base)?, find_tree(&git, ours)?, find_tree(&git, theirs)?);
        let mut builder = TreeBuilder::of(&our_tree);
        // Fast path: parallel features mostly change different files, and libgit2's merge would visit every file.
        let incoming = deltas(&git, &base, &theirs)?;
        if !overlaps(&deltas(&git, &base, &our_tree)?, &incoming) {
            incoming.iter().try_for_each(|delta| builder.set(&git, &delta.path, delta.new))?;
            return Ok(Merged { tree: tree_id(builder.write(&git)?), conflicts: Vec::new() });
        }

        let index = git.merge_trees(&base, &our_tree, &theirs, None).or_git(Doing::Merge)?;
        let settled = index.iter().filter(|entry| entry.flags & STAGE_BITS == 0);
        let mut files: BTreeMap<_, _> = settled.map(|file| (file.path.clone(), Entry::indexed(&file))).collect();
        let mut conflicts = BTreeSet::new();
        for conflict in index.conflicts().or_git(Doing::Merge)? {
            for (path, entry) in conflict.and_then(|conflict| marked(&git, conflict)).or_git(Doing::Merge)? {
                conflicts.insert(path.clone());
                files.insert(path, entry);
            }
        }

        let our_files = self.list(ours)?;
        let in_the_way: BTreeSet<_> = files
            .keys()
            .flat_map(|path| parents(path))
            .filter(|path| files.contains_key(*path))
            .map(Vec::from)
            .collect();
        for path in in_the_way {
            let side = if our_files.has_file(&path) { OURS } else { THEIRS };
            let mut aside = beside(&path, side);
            while files.contains_key(&aside) {
                aside.push(b'_');
            }
            conflicts.remove(&path);
            conflicts.insert(aside.clone());
            let moved = files.remove(&path);
            files.extend(moved.map(|entry| (aside, entry)));
        }

        for (path, _) in our_files.all_files().filter(|(path, _)| !files.contains_key(*path)) {
            builder.set(&git, path, None)?;
        }
        for (path, entry) in files.iter().filter(|(path, entry)| our_files.get(path) != Some(entry)) {
            builder.set(&git, path, Some(*entry))?;
        }
        Ok(Merged { tree: tree_id(builder.write(&git)?), conflicts: conflicts.iter().map(|path| text(path)).collect() })
    }
}

/// Whether both change one path, or one of them a path that the other needs as a folder.
fn overlaps(one: &[Delta], other: &[Delta]) -> bool {
    [(one, other), (other, one)].into_iter().any(|(outer, inner)| {
        let outer: BTreeSet<_> = outer.iter().map(|delta| &delta.path[..]).collect();
        inner.iter().any(|delta| parents(&delta.path).chain([&delta.path[..]]).any(|step| outer.contains(step)))
    })
}

const STAGE_BITS: u16 = 0x3000;

/// The tree entries that represent a conflict. Empty for the old name of a file that both sides moved or deleted.
fn marked(git: &Repository, conflict: IndexConflict) -> Result<Vec<(Vec<u8>, Entry)>, git2::Error> {
    let (ours, theirs) = match (conflict.our, conflict.their) {
        (Some(ours), Some(theirs)) => (ours, theirs),
        (ours, theirs) => {
            return Ok(Vec::from_iter(ours.or(theirs).map(|only| (only.path.clone(), Entry::indexed(&only)))));
        }
    };
    let text_of = |file: &IndexEntry| -> Result<_, git2::Error> {
        let regular = [FILE, EXECUTABLE].contains(&Entry::indexed(file).mode);
        let content = regular.then(|| git.find_blob(file.id)).transpose()?.map(|blob| blob.content().to_vec());
        Ok(content.filter(|content| !is_binary(content)))
    };
    let mut result = Entry::indexed(&ours);
    let (Some(our_text), Some(their_text)) = (text_of(&ours)?, text_of(&theirs)?) else {
        return Ok(vec![(beside(&ours.path, THEIRS), Entry::indexed(&theirs)), (ours.path, result)]);
    };
    let base_text = conflict.ancestor.as_ref().map(text_of).transpose()?.flatten().unwrap_or_default();
    let [base, our_side, their_side] = [&base_text, &our_text, &their_text].map(|content| {
        let mut input = MergeFileInput::new();
        input.content(content);
        input
    });
    let mut options = MergeFileOptions::new();
    options.our_label(OURS)?.their_label(THEIRS)?;
    result.id = git.blob(git2::merge_file(&base, &our_side, &their_side, Some(&mut options))?.content())?;
    if conflict.ancestor.is_some_and(|base| base.mode == ours.mode) {
        result.mode = Entry::indexed(&theirs).mode;
    }
    Ok(vec![(ours.path, result)])
}

fn beside(path: &[u8], side: &str) -> Vec<u8> {
    [path, b"~", side.as_bytes()].concat()
}

/// Whether a conflict's path is one side's version, which must not stay under that name.
pub fn is_set_aside(path: &str) -> bool {
    path.trim_end_matches('_').rsplit_once('~').is_some_and(|(_, side)| [OURS, THEIRS].contains(&side))
}
