//! Reading and editing trees, with no files on disk.

use std::collections::BTreeMap;

use git2::{IndexEntry, Repository, Tree, TreeEntry};
use sereno_protocol::{CommitId, ErrorCode, Failure, Result, TreeId, TreeIsh};

use crate::Repo;
use crate::git::{native, refusal, text};
use crate::repo::{OrGit, found};

pub(crate) const FOLDER: i32 = 0o040_000;
pub(crate) const FILE: i32 = 0o100_644;
pub(crate) const EXECUTABLE: i32 = 0o100_755;
pub(crate) const SUBMODULE: i32 = 0o160_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TreeEdit {
    /// Makes a regular file, which stays executable if it was.
    Write {
        path: String,
        bytes: Vec<u8>,
    },
    /// Makes the path as it is in `from`, or removes it if it is not there.
    Take {
        path: String,
        from: TreeId,
    },
    Remove {
        path: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub mode: i32,
    pub id: git2::Oid,
}

impl Entry {
    pub(crate) fn of(entry: &TreeEntry<'_>) -> Self {
        Self { mode: entry.filemode(), id: entry.id() }
    }

    pub(crate) fn indexed(file: &IndexEntry) -> Self {
        Self { mode: file.mode.cast_signed(), id: file.id }
    }
}

impl Repo {
    pub fn empty_tree(&self) -> Result<TreeId> {
        TreeBuilder::empty().write(&self.open()?).map(tree_id)
    }

    pub fn tree_of(&self, treeish: &dyn TreeIsh) -> Result<TreeId> {
        Ok(tree_id(find_tree(&self.open()?, treeish)?.id()))
    }

    /// The tree of `commit`, or the empty tree.
    pub fn tree_or_empty(&self, commit: Option<&CommitId>) -> Result<TreeId> {
        commit.map_or_else(|| self.empty_tree(), |commit| self.tree_of(commit))
    }

    /// A file's bytes as git stores them, or a symbolic link's target.
    pub fn read(&self, treeish: &dyn TreeIsh, path: &str) -> Result<Option<Vec<u8>>> {
        let git = self.open()?;
        let Some(inside) = inside(path) else { return Ok(None) };
        let entry = entry_at(&find_tree(&git, treeish)?, &inside)?;
        let file = entry.filter(|entry| ![FOLDER, SUBMODULE].contains(&entry.mode));
        file.map(|file| Ok(git.find_blob(file.id).or_git(format_args!("read {path}"))?.content().to_vec())).transpose()
    }

    /// Whether any file holds `text`, which appears on no command line.
    pub fn mentions(&self, treeish: &dyn TreeIsh, text: &str) -> Result<bool> {
        let search = self.git().args(["grep", "-qF", "-f", "-", treeish.hex()]).input(text.into());
        let output = search.output()?;
        match output.status.code() {
            Some(code @ (0 | 1)) => Ok(code == 0),
            _ => Err(refusal("search the repository", &output)),
        }
    }

    /// Applies the edits in order. A file in the way of a folder is replaced, and so is the reverse.
    pub fn edit(&self, treeish: &dyn TreeIsh, edits: &[TreeEdit]) -> Result<TreeId> {
        let git = self.open()?;
        let tree = find_tree(&git, treeish)?;
        let mut draft = TreeBuilder::of(&tree);
        for edit in edits {
            let (TreeEdit::Write { path, .. } | TreeEdit::Take { path, .. } | TreeEdit::Remove { path }) = edit;
            let path = inside(path).ok_or_else(|| not_inside(path))?;
            let entry = match edit {
                TreeEdit::Write { bytes, .. } => {
                    let executable = entry_at(&tree, &path)?.is_some_and(|old| old.mode == EXECUTABLE);
                    let id = git.blob(bytes).or_git(format_args!("store {}", text(&path)))?;
                    Some(Entry { mode: if executable { EXECUTABLE } else { FILE }, id })
                }
                TreeEdit::Take { from, .. } => entry_at(&find_tree(&git, from)?, &path)?,
                TreeEdit::Remove { .. } => None,
            };
            draft.set(&git, &path, entry)?;
        }
        draft.write(&git).map(tree_id)
    }
}

/// A tree being edited. Only the folders on the way to an edit are read and written again.
pub(crate) enum TreeBuilder {
    Stored(Entry),
    Open(BTreeMap<Vec<u8>, TreeBuilder>),
}

impl TreeBuilder {
    pub(crate) fn empty() -> Self {
        Self::Open(BTreeMap::new())
    }

    pub(crate) fn of(tree: &Tree<'_>) -> Self {
        Self::Open(tree.iter().map(|entry| (entry.name_bytes().to_vec(), Self::Stored(Entry::of(&entry)))).collect())
    }

    pub(crate) fn set(&mut self, git: &Repository, path: &[u8], entry: Option<Entry>) -> Result<()> {
        let mut node = self;
        let mut names = path.split(|byte| *byte == b'/').peekable();
        while let Some(name) = names.next() {
            match node {
                Self::Stored(Entry { mode: FOLDER, id }) => {
                    *node = Self::of(&git.find_tree(*id).or_git("read a tree")?)
                }
                Self::Stored(_) if entry.is_some() => *node = Self::empty(),
                _ => {}
            }
            let Self::Open(children) = node else { break };
            node = children.entry(name.to_vec()).or_insert_with(Self::empty);
            if names.peek().is_none() {
                *node = entry.map_or_else(Self::empty, Self::Stored);
            }
        }
        Ok(())
    }

    pub(crate) fn write(&self, git: &Repository) -> Result<git2::Oid> {
        let written = match self.store(git) {
            Ok(Some(entry)) => Ok(entry.id),
            Ok(None) => git.treebuilder(None).and_then(|empty| empty.write()),
            Err(error) => Err(error),
        };
        written.or_git("write a tree")
    }

    /// None for a folder with no file in it, which git does not keep.
    fn store(&self, git: &Repository) -> Result<Option<Entry>, git2::Error> {
        let children = match self {
            Self::Stored(entry) => return Ok(Some(*entry)),
            Self::Open(children) => children,
        };
        let mut builder = git.treebuilder(None)?;
        for (name, node) in children {
            if let Some(entry) = node.store(git)? {
                builder.insert(name.as_slice(), entry.id, entry.mode)?;
            }
        }
        (!builder.is_empty()).then(|| Ok(Entry { mode: FOLDER, id: builder.write()? })).transpose()
    }
}

pub(crate) fn commit_id(id: git2::Oid) -> CommitId {
    CommitId(id.to_string())
}

pub(crate) fn tree_id(id: git2::Oid) -> TreeId {
    TreeId(id.to_string())
}

pub(crate) fn find_object<'a>(git: &'a Repository, id: &dyn TreeIsh) -> Result<git2::Object<'a>> {
    let object = found(git2::Oid::from_str(id.hex()).and_then(|id| git.find_object(id, None)));
    object
        .or_git(format_args!("read the git object {id}"))?
        .ok_or_else(|| Failure::new(ErrorCode::NotFound, format!("the git object {id} is not in the repository")))
}

pub(crate) fn find_tree<'a>(git: &'a Repository, treeish: &dyn TreeIsh) -> Result<Tree<'a>> {
    find_object(git, treeish)?.peel_to_tree().or_git(format_args!("read the tree of {treeish}"))
}

pub(crate) fn entry_at(tree: &Tree<'_>, path: &[u8]) -> Result<Option<Entry>> {
    let entry = found(tree.get_path(&native(path))).or_git(format_args!("look up {}", text(path)))?;
    Ok(entry.as_ref().map(Entry::of))
}

/// A path as git spells it, or None if it is absolute, climbs with `..` or enters `.git`.
pub(crate) fn inside(path: &str) -> Option<Vec<u8>> {
    let names: Vec<_> = path.split(std::path::is_separator).filter(|name| !["", "."].contains(name)).collect();
    let forbidden = |name: &&str| *name == ".." || name.eq_ignore_ascii_case(".git") || name.contains('\0');
    (!names.is_empty() && !path.starts_with('/') && !names.iter().any(forbidden)).then(|| names.join("/").into_bytes())
}

pub(crate) fn not_inside(path: &str) -> Failure {
    Failure::new(ErrorCode::BadInput, format!("{path:?} is not a path inside the project"))
        .hint("give a path from the project's root, without `..` or `.git`")
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: &[String]) -> String {
    const SHOWN: usize = 20;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
