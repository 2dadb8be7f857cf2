//! A temporary index that holds only the few files which git is to look at, so that it looks at no others.

use std::collections::BTreeMap;
use std::path::PathBuf;

use git2::{Index, IndexEntry, IndexEntryFlag, IndexTime, ObjectType, Oid};
use sereno_protocol::Result;
use tempfile::TempDir;

use super::Worktree;
use crate::entry::{Entry, FILE, SUBMODULE};
use crate::error::OrGit;
use crate::filters::LFS_ROOT;
use crate::git::{Git, records};
use crate::listing::Listing;
use crate::messages::Doing;
use crate::paths::child;

/// For more files, git makes an index of the whole tree, which costs this process no memory.
const MOST_ADDED: usize = 1000;

pub(super) struct TempIndex<'a> {
    pub worktree: &'a Worktree,
    folder: TempDir,
}

impl Worktree {
    /// An index of those `paths` that `tree` has, plus the tree's `.gitattributes` files, which select the filters,
    /// and its submodules, which git is not to enter.
    pub(super) fn temp_index<'a>(
        &self,
        tree: &'a Listing,
        paths: impl Iterator<Item = &'a [u8]>,
    ) -> Result<TempIndex<'_>> {
        let temp_index = TempIndex { worktree: self, folder: self.scratch()? };
        let paths = paths.chain(tree.attributes.iter().chain(&tree.submodules).map(Vec::as_slice));
        let files: BTreeMap<_, _> = paths.filter_map(|path| Some((path, *tree.get(path)?))).collect();
        temp_index.add(files.into_iter()).map(|()| temp_index)
    }

    /// Writes these files of `tree` to disk. The caller must first remove whatever is at their paths.
    pub(super) fn check_out(&self, tree: &Listing, paths: &[&[u8]]) -> Result<()> {
        let is_many = paths.len() > MOST_ADDED;
        let temp_index = self.temp_index(tree, paths.iter().copied().filter(|_| !is_many))?;
        if is_many {
            temp_index.git().args(["read-tree", &tree.id.to_string()]).run(Doing::WriteTemporaryIndex)?;
        }
        let git = temp_index.git().env(LFS_ROOT, self.repo.root());
        git.args(["checkout-index", "--force", "-z", "--stdin"]).records(paths).run(Doing::WriteWorktree).map(drop)
    }
}

impl TempIndex<'_> {
    pub(super) fn git(&self) -> Git {
        self.worktree.git().env("GIT_INDEX_FILE", self.file())
    }

    /// Its files whose content or mode on disk is another.
    pub(super) fn modified(&self) -> Result<Vec<Vec<u8>>> {
        Ok(records(&self.git().args(["ls-files", "-z", "--modified"]).run(Doing::ListWorktree)?)
            .map(Vec::from)
            .collect())
    }

    /// One entry in a folder is enough for git to treat it as tracked, and to enter it even if it has a `.git`.
    pub(super) fn track_folders<'a>(&self, folders: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        let id = Oid::hash_object_ext(ObjectType::Blob, b"", self.worktree.repo.format).or_git(Doing::ListWorktree)?;
        self.add(folders.map(|folder| (child(folder, b".sereno-entry"), Entry { mode: FILE, id })))
    }

    fn add(&self, files: impl Iterator<Item = (impl AsRef<[u8]>, Entry)>) -> Result<()> {
        let mut files = files.peekable();
        // Git takes a missing index for an empty one.
        if files.peek().is_none() {
            return Ok(());
        }
        let mut write = || {
            let mut index = Index::open_ext(&self.file(), self.worktree.repo.format)?;
            files.try_for_each(|(path, entry)| index.add(&entry_without_stat(path.as_ref(), &entry)))?;
            index.write()
        };
        write().or_git(Doing::WriteTemporaryIndex)
    }

    pub(super) fn entries(&self) -> Result<BTreeMap<Vec<u8>, Entry>> {
        let index = Index::open_ext(&self.file(), self.worktree.repo.format).or_git(Doing::ReadIndex)?;
        Ok(index.iter().map(|file| (file.path.clone(), Entry::indexed(&file))).collect())
    }

    fn file(&self) -> PathBuf {
        self.folder.path().join("index")
    }
}

/// An index entry with no size or times, which forces git to compare the content.
fn entry_without_stat(path: &[u8], entry: &Entry) -> IndexEntry {
    IndexEntry {
        ctime: IndexTime::new(0, 0),
        mtime: IndexTime::new(0, 0),
        dev: 0,
        ino: 0,
        mode: entry.mode.cast_unsigned(),
        uid: 0,
        gid: 0,
        file_size: 0,
        id: entry.id,
        // Git would otherwise read the submodule's `.git`, to which an agent can write.
        flags: if entry.mode == SUBMODULE { IndexEntryFlag::VALID.bits() } else { 0 },
        flags_extended: 0,
        path: path.to_vec(),
    }
}
