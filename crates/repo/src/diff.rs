//! What differs between two trees.

use git2::{DiffFile, DiffFindOptions, DiffOptions, Patch, Repository, Tree};
use sereno_protocol::{Change, FileDiff, Oid, Result, Size};

use crate::Repo;
use crate::git::{quoted, text};
use crate::repo::OrGit;
use crate::tree::{Entry, SUBMODULE, find_tree};

/// A larger file is reported without being read.
const MOST_BYTES_COMPARED: usize = 64 << 20;

pub(crate) struct Delta {
    pub path: Vec<u8>,
    renamed_from: Option<Vec<u8>>,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Repo {
    /// A renamed file counts as one deleted and one added.
    pub fn changes(&self, from: &Oid, to: &Oid) -> Result<Vec<(String, Change)>> {
        let git = self.open()?;
        let deltas = deltas(&git, &find_tree(&git, from)?, &find_tree(&git, to)?)?;
        Ok(deltas.iter().map(|delta| (text(&delta.path), delta.change())).collect())
    }

    /// Content alone decides whether a file is binary, so that `.gitattributes` cannot hide a change from review.
    pub fn diff(
        &self,
        from: &Oid,
        to: &Oid,
        include: &dyn Fn(&str) -> bool,
        most_bytes_a_file: usize,
    ) -> Result<Vec<FileDiff>> {
        self.compare(from, to, false, include, most_bytes_a_file)
    }

    /// As `diff`, with a file that was moved as one change.
    pub fn diff_with_renames(
        &self,
        from: &Oid,
        to: &Oid,
        include: &dyn Fn(&str) -> bool,
        most_bytes_a_file: usize,
    ) -> Result<Vec<FileDiff>> {
        self.compare(from, to, true, include, most_bytes_a_file)
    }

    fn compare(
        &self,
        from: &Oid,
        to: &Oid,
        renames: bool,
        include: &dyn Fn(&str) -> bool,
        most_bytes: usize,
    ) -> Result<Vec<FileDiff>> {
        let git = self.open()?;
        let deltas = find_deltas(&git, &find_tree(&git, from)?, &find_tree(&git, to)?, renames)?;
        // A file that is moved to a path that is left out must still be seen to go.
        let included =
            deltas.iter().filter(|delta| [&delta.path, delta.old_path()].iter().any(|path| include(&text(path))));
        included
            .map(|delta| delta.diff(&git, most_bytes).or_git(format_args!("compare {}", text(&delta.path))))
            .collect()
    }
}

pub(crate) fn deltas(git: &Repository, from: &Tree<'_>, to: &Tree<'_>) -> Result<Vec<Delta>> {
    find_deltas(git, from, to, false)
}

fn find_deltas(git: &Repository, from: &Tree<'_>, to: &Tree<'_>, renames: bool) -> Result<Vec<Delta>> {
    let mut options = DiffOptions::new();
    options.include_typechange(true).skip_binary_check(true);
    let mut diff = git.diff_tree_to_tree(Some(from), Some(to), Some(&mut options)).or_git("compare two trees")?;
    if renames {
        diff.find_similar(Some(DiffFindOptions::new().renames(true))).or_git("look for renamed files")?;
    }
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

/// Git's own rule.
pub(crate) fn is_binary(content: &[u8]) -> bool {
    content.iter().take(8000).any(|byte| *byte == 0)
}
