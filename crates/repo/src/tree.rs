//! Reading and editing trees, with no files on disk.

use std::collections::BTreeMap;

use git2::{Repository, Tree};
use sereno_protocol::{CommitId, Failure, FileAction, Message, Result, TreeId, TreeIsh};

use crate::Repo;
use crate::entry::{EXECUTABLE, Entry, FILE, FOLDER, LINK, SUBMODULE, parse_id};
use crate::error::{OrGit, found};
use crate::messages::{Doing, RepoError};
use crate::paths::{inside, native, not_inside};
use crate::repo::OpenRepo;

const MOST_LINKS: usize = 16;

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

impl Repo {
    pub fn empty_tree(&self) -> Result<TreeId> {
        TreeBuilder::empty().write(&*self.open()?).map(tree_id)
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
        file.map(|file| Ok(git.find_blob(file.id).or_git(FileAction::Read { path: path.as_ref() })?.content().to_vec()))
            .transpose()
    }

    /// Where `path` leads once symbolic links and `..` are followed. None if that is nowhere, or out of the tree.
    pub fn follow_links(&self, treeish: &dyn TreeIsh, path: &str) -> Result<Option<String>> {
        let git = self.open()?;
        let tree = find_tree(&git, treeish)?;
        let mut ahead: Vec<_> = path.rsplit('/').map(str::to_owned).collect();
        let mut reached = Vec::new();
        let mut links = 0;
        while let Some(name) = ahead.pop() {
            match &name[..] {
                "" | "." => continue,
                ".." if reached.pop().is_some() => continue,
                ".." => return Ok(None),
                _ => reached.push(name),
            }
            let Some(path) = inside(&reached.join("/")) else { return Ok(None) };
            let Some(entry) = entry_at(&tree, &path)? else { return Ok(None) };
            if entry.mode == LINK {
                let blob = git.find_blob(entry.id).or_git(FileAction::Read { path: &native(&path) })?;
                let target = String::from_utf8_lossy(blob.content());
                links += 1;
                if target.starts_with('/') || links > MOST_LINKS {
                    return Ok(None);
                }
                reached.pop();
                ahead.extend(target.rsplit('/').map(str::to_owned));
            }
        }
        Ok(Some(reached.join("/")))
    }

    /// Applies the edits in order. A file in the way of a folder is replaced, and so is the reverse.
    pub fn edit(&self, treeish: &dyn TreeIsh, edits: &[TreeEdit]) -> Result<TreeId> {
        self.open()?.edit(treeish, edits).map(tree_id)
    }
}

impl OpenRepo<'_> {
    pub(crate) fn edit(&self, treeish: &dyn TreeIsh, edits: &[TreeEdit]) -> Result<git2::Oid> {
        let tree = find_tree(self, treeish)?;
        let mut builder = TreeBuilder::of(&tree);
        for edit in edits {
            let (TreeEdit::Write { path, .. } | TreeEdit::Take { path, .. } | TreeEdit::Remove { path }) = edit;
            let path = inside(path).ok_or_else(|| not_inside(path))?;
            let entry = match edit {
                TreeEdit::Write { bytes, .. } => {
                    let executable = entry_at(&tree, &path)?.is_some_and(|old| old.mode == EXECUTABLE);
                    let id = self.blob(bytes).or_git(FileAction::Write { path: &native(&path) })?;
                    Some(Entry { mode: if executable { EXECUTABLE } else { FILE }, id })
                }
                TreeEdit::Take { from, .. } => entry_at(&find_tree(self, from)?, &path)?,
                TreeEdit::Remove { .. } => None,
            };
            builder.set(self, &path, entry)?;
        }
        builder.write(self)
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
                    *node = Self::of(&git.find_tree(*id).or_git(Doing::ReadTree)?)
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
        written.or_git(Doing::WriteTree)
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
    let object = found(parse_id(id.hex()).and_then(|id| git.find_object(id, None)));
    object
        .or_git(Doing::ReadObject { id: id.hex() })?
        .ok_or_else(|| Failure::from(RepoError::ObjectMissing { id: id.hex() }))
}

/// In a partial clone, first fetches whatever of the tree is missing.
pub(crate) fn find_tree<'a>(git: &'a OpenRepo<'_>, treeish: &dyn TreeIsh) -> Result<Tree<'a>> {
    if let Some(partial) = &git.repo.partial {
        partial.fetch_missing(git, &|| git.repo.git(), treeish).or_git(Doing::ReadObject { id: treeish.hex() })?;
    }
    find_object(git, treeish)?.peel_to_tree().or_git(Doing::ReadObject { id: treeish.hex() })
}

pub(crate) fn entry_at(tree: &Tree<'_>, path: &[u8]) -> Result<Option<Entry>> {
    let entry = found(tree.get_path(&native(path))).or_git(FileAction::Read { path: &native(path) })?;
    Ok(entry.as_ref().map(Entry::of))
}

/// The first few of `names`, and how many more there are.
pub fn listed(names: impl IntoIterator<Item = impl sereno_protocol::ToArgument>) -> Message {
    Message::list(names, 20)
}
