//! What differs between two trees.

use std::collections::{BTreeMap, BTreeSet};

use git2::{DiffFile, DiffFindOptions, DiffOptions, Patch, Repository, Tree};
use sereno_protocol::{Change, FileAction, FileDiff, Result, Size, TreeIsh};

use crate::Repo;
use crate::entry::{Entry, FOLDER, SUBMODULE};
use crate::error::OrGit;
use crate::messages::Doing;
use crate::paths::{native, quoted, text};
use crate::tree::{TreeEdit, entry_at, find_tree};

/// A larger file is reported without being read.
const MOST_BYTES_COMPARED: usize = 64 << 20;
/// libgit2 writes an object to the backend with the highest priority. Those on disk have 1 and 2.
const BEFORE_DISK: i32 = 1000;

/// How a file that was moved is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    AsOne,
    /// As one deleted and one added.
    AsTwo,
}

pub(crate) struct Delta {
    pub path: Vec<u8>,
    renamed_from: Option<Vec<u8>>,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Repo {
    /// A renamed file counts as one deleted and one added.
    pub fn changes(&self, from: &dyn TreeIsh, to: &dyn TreeIsh) -> Result<Vec<(String, Change)>> {
        let git = self.open()?;
        let deltas = deltas(&git, &find_tree(&git, from)?, &find_tree(&git, to)?)?;
        Ok(deltas.iter().map(|delta| (text(&delta.path), delta.change())).collect())
    }

    pub fn changed_paths(&self, from: &dyn TreeIsh, to: &dyn TreeIsh) -> Result<BTreeSet<String>> {
        Ok(self.changes(from, to)?.into_iter().map(|(path, _)| path).collect())
    }

    /// The `most` first of those that `include` takes. It reads no further, however large the change is.
    pub fn first_changed_paths(
        &self,
        [from, to]: [&dyn TreeIsh; 2],
        include: &dyn Fn(&str) -> bool,
        most: usize,
    ) -> Result<Vec<String>> {
        let git = self.open()?;
        let (from, to) = (find_tree(&git, from)?, find_tree(&git, to)?);
        let paths = each_delta(&git, &from, &to).map(|delta| Ok(text(&delta?.path)));
        paths.filter(|path: &Result<String>| path.as_ref().ok().is_none_or(|path| include(path))).take(most).collect()
    }

    /// A file's size as git stores it, without reading it. Zero for one that is not there.
    pub fn file_size(&self, treeish: &dyn TreeIsh, path: &str) -> Result<u64> {
        let git = self.open()?;
        let Some(entry) = entry_at(&find_tree(&git, treeish)?, path.as_bytes())? else { return Ok(0) };
        let header = || git.odb()?.read_header(entry.id);
        Ok(if entry.mode == SUBMODULE {
            0
        } else {
            header().or_git(FileAction::Read { path: path.as_ref() })?.0 as u64
        })
    }

    /// Content alone decides whether a file is binary, so that `.gitattributes` cannot hide a change from review.
    pub fn diff(
        &self,
        ends: [&dyn TreeIsh; 2],
        moves: Moves,
        include: &dyn Fn(&str) -> bool,
        most_bytes_a_file: usize,
    ) -> Result<Vec<FileDiff>> {
        self.diff_with_edits(ends, &[], moves, include, most_bytes_a_file)
    }

    /// As `diff`, with `edits` applied to `to`. They stay in memory, since agents can read every stored object.
    pub fn diff_with_edits(
        &self,
        [from, to]: [&dyn TreeIsh; 2],
        edits: &[TreeEdit],
        moves: Moves,
        include: &dyn Fn(&str) -> bool,
        most_bytes_a_file: usize,
    ) -> Result<Vec<FileDiff>> {
        let git = self.open()?;
        let from = find_tree(&git, from)?;
        let to = if edits.is_empty() {
            find_tree(&git, to)?
        } else {
            let in_memory = git.odb().and_then(|odb| odb.add_new_mempack_backend(BEFORE_DISK).map(drop));
            in_memory.or_git(Doing::CompareTrees)?;
            git.find_tree(git.edit(to, edits)?).or_git(Doing::CompareTrees)?
        };
        let mut deltas = deltas(&git, &from, &to)?;
        let has = |change| deltas.iter().any(|delta| delta.change() == change);
        if moves == Moves::AsOne && has(Change::Added) && has(Change::Deleted) {
            deltas = with_renames(&git, &from, &to).or_git(Doing::CompareTrees)?;
        }
        // Test both paths, so that a file moved to an excluded path still appears in the diff.
        let included =
            deltas.iter().filter(|delta| [&delta.path, delta.old_path()].iter().any(|path| include(&text(path))));
        included
            .map(|delta| delta.diff(&git, most_bytes_a_file).or_git(FileAction::Read { path: &native(&delta.path) }))
            .collect()
    }
}

/// The changed files, sorted by path.
pub(crate) fn deltas(git: &Repository, from: &Tree<'_>, to: &Tree<'_>) -> Result<Vec<Delta>> {
    each_delta(git, from, to).collect()
}

/// As `deltas`, reading each folder only when it is reached. libgit2's diff would also read the unchanged ones.
pub(crate) fn each_delta(git: &Repository, from: &Tree<'_>, to: &Tree<'_>) -> impl Iterator<Item = Result<Delta>> {
    // A folder's path ends with `/` here, which sorts it as its files will be.
    let root = [from, to].map(|tree| Some(Entry { mode: FOLDER, id: tree.id() }));
    let mut pending = vec![(Vec::new(), root)];
    let mut next = move || {
        while let Some((path, sides)) = pending.pop() {
            if sides.iter().flatten().any(|entry| entry.mode != FOLDER) {
                return Ok(Some(Delta { path, renamed_from: None, old: sides[0], new: sides[1] }));
            }
            let mut pairs = BTreeMap::<_, [Option<Entry>; 2]>::new();
            for (side, folder) in sides.into_iter().enumerate().filter_map(|(side, folder)| Some((side, folder?))) {
                for entry in &git.find_tree(folder.id).or_git(Doing::CompareTrees)? {
                    let end: &[u8] = if entry.filemode() == FOLDER { b"/" } else { b"" };
                    pairs.entry([&path, entry.name_bytes(), end].concat()).or_default()[side] = Some(Entry::of(&entry));
                }
            }
            pending.extend(pairs.into_iter().rev().filter(|(_, [old, new])| old != new));
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

fn with_renames(git: &Repository, from: &Tree<'_>, to: &Tree<'_>) -> Result<Vec<Delta>, git2::Error> {
    let mut options = DiffOptions::new();
    options.include_typechange(true).skip_binary_check(true);
    let mut diff = git.diff_tree_to_tree(Some(from), Some(to), Some(&mut options))?;
    diff.find_similar(Some(DiffFindOptions::new().renames(true)))?;
    let entry = |file: DiffFile<'_>| file.exists().then(|| Entry { mode: file.mode().into(), id: file.id() });
    let delta = |delta: git2::DiffDelta<'_>| Delta {
        path: delta.new_file().path_bytes().unwrap_or_default().to_vec(),
        renamed_from: delta
            .old_file()
            .path_bytes()
            .filter(|_| delta.status() == git2::Delta::Renamed)
            .map(<[u8]>::to_vec),
        old: entry(delta.old_file()),
        new: entry(delta.new_file()),
    };
    Ok(diff.deltas().map(delta).collect())
}

impl Delta {
    fn change(&self) -> Change {
        match (self.old, self.new) {
            (None, _) => Change::Added,
            (_, None) => Change::Deleted,
            _ => Change::Modified,
        }
    }

    fn diff(&self, git: &Repository, most_bytes: usize) -> Result<FileDiff, git2::Error> {
        let mut diff = FileDiff {
            path: text(&self.path),
            renamed_from: self.renamed_from.as_deref().map(text),
            change: self.change(),
            size: Size::default(),
            patch: None,
            binary: false,
        };
        let (Some(old), Some(new)) = (content(git, self.old)?, content(git, self.new)?) else { return Ok(diff) };
        let (before, after) = (name("a/", self.old.map(|_| self.old_path())), name("b/", self.new.map(|_| &self.path)));
        diff.binary = is_binary(&old) || is_binary(&new);
        let body = if diff.binary {
            format!("Binary files {before} and {after} differ\n")
        } else {
            let mut patch = Patch::from_buffers(&old, None, &new, None, Some(DiffOptions::new().force_text(true)))?;
            let (_, added, removed) = patch.line_stats()?;
            let count = |lines: usize| lines.try_into().unwrap_or(u32::MAX);
            diff.size = Size { added: count(added), removed: count(removed) };
            if patch.size(true, true, false) > most_bytes {
                return Ok(diff);
            }
            // libgit2's own header would escape every byte that is not ASCII.
            let printed = text(&patch.to_buf()?);
            printed.find("\n@@ ").map(|at| format!("--- {before}\n+++ {after}{}", &printed[at..])).unwrap_or_default()
        };
        diff.patch = Some(self.header() + &body).filter(|patch| patch.len() <= most_bytes);
        Ok(diff)
    }

    fn header(&self) -> String {
        let modes = match (self.old, self.new) {
            (None, Some(new)) => format!("new file mode {:o}\n", new.mode),
            (Some(old), None) => format!("deleted file mode {:o}\n", old.mode),
            (Some(old), Some(new)) if old.mode != new.mode => {
                format!("old mode {:o}\nnew mode {:o}\n", old.mode, new.mode)
            }
            _ => String::new(),
        };
        let (old, new) = (Some(self.old_path()), Some(&self.path));
        let moved = if old == new {
            String::new()
        } else {
            format!("rename from {}\nrename to {}\n", name("", old), name("", new))
        };
        format!("diff --git {} {}\n{modes}{moved}", name("a/", old), name("b/", new))
    }

    fn old_path(&self) -> &Vec<u8> {
        self.renamed_from.as_ref().unwrap_or(&self.path)
    }
}

fn name(side: &str, path: Option<&Vec<u8>>) -> String {
    path.map_or_else(|| "/dev/null".to_owned(), |path| text(&quoted(&[side.as_bytes(), path].concat())))
}

fn content(git: &Repository, entry: Option<Entry>) -> Result<Option<Vec<u8>>, git2::Error> {
    Ok(match entry {
        None => Some(Vec::new()),
        Some(Entry { mode: SUBMODULE, id }) => Some(format!("Subproject commit {id}\n").into_bytes()),
        Some(Entry { id, .. }) if git.odb()?.read_header(id)?.0 > MOST_BYTES_COMPARED => None,
        Some(Entry { id, .. }) => Some(git.find_blob(id)?.content().to_vec()),
    })
}

/// Uses git's own rule: a NUL in the first 8000 bytes.
pub(crate) fn is_binary(content: &[u8]) -> bool {
    content.iter().take(8000).any(|byte| *byte == 0)
}
