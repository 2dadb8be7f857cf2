//! What has changed on disk since the last reset.

use std::collections::BTreeSet;
use std::sync::Arc;

use sereno_protocol::{Result, TreeId};

use super::scan::ScanFor;
use super::{Base, Worktree};
use crate::folder::Folder;
use crate::listing::Listing;
use crate::messages::{Doing, RepoError};
use crate::paths::{inside, name, not_inside, parents, text};
use crate::tree::{TreeBuilder, find_tree, tree_id};

struct DiskStatus {
    base: TreeId,
    tree: Arc<Listing>,
    /// Files that are new or changed.
    present: Paths,
    gone: Paths,
}

type Paths = BTreeSet<Vec<u8>>;

impl Worktree {
    /// The paths that differ from the last reset, ignored ones and submodules aside. Stores no object.
    pub fn changed(&self) -> Result<Vec<String>> {
        let status = self.status()?;
        Ok(status.present.union(&status.gone).map(|path| text(path)).collect())
    }

    /// The outermost paths that the last reset's tree has no file for, ignored or not, and its submodules.
    pub fn outside_tree(&self) -> Result<Vec<String>> {
        let tree = self.repo.list(&self.base()?.tree)?;
        let scan = self.scan(&Folder::open(&self.tree)?, &tree, ScanFor::Status)?;
        Ok(scan.others.iter().map(|(path, _)| path).chain(&tree.submodules).map(|path| text(path)).collect())
    }

    /// Stores the files as they are now, ignored ones aside. Files and folders in `never` stay as at the last reset.
    pub fn snapshot(&self, never: &[String]) -> Result<TreeId> {
        let DiskStatus { base, tree, mut present, mut gone } = self.status()?;
        let never: BTreeSet<_> = never.iter().filter_map(|path| inside(path)).collect();
        present.retain(|path| !is_within(path, &never));
        gone.retain(|path| !is_within(path, &never));
        let stored = self.store(DiskStatus { base, tree: Arc::clone(&tree), present, gone })?;
        self.without_removed_submodules(&tree, stored)
    }

    /// The tree of the last reset with these files as they are now, ignored or not.
    pub fn snapshot_of(&self, paths: impl Iterator<Item = impl AsRef<str>>) -> Result<TreeId> {
        let present = paths.map(|path| inside(path.as_ref()).ok_or_else(|| not_inside(path.as_ref())));
        let base = self.base()?.tree;
        let (tree, mut present) = (self.repo.list(&base)?, present.collect::<Result<BTreeSet<_>>>()?);
        present.retain(|path| !replaces_submodule(path, &tree));
        self.store(DiskStatus { base, tree, present, gone: BTreeSet::new() })
    }

    fn store(&self, DiskStatus { base, tree, present, gone }: DiskStatus) -> Result<TreeId> {
        if present.is_empty() && gone.is_empty() {
            return Ok(base);
        }
        let folder = Folder::open(&self.tree)?;
        present.iter().try_for_each(|path| folder.unlock(path)).map_err(|failure| self.about_files(failure))?;
        let temp_index = self.temp_index(&tree, present.iter().map(Vec::as_slice))?;
        let add = temp_index.git().args(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"]);
        add.records(&present).run(Doing::SaveWorktree).map_err(|failure| self.about_files(failure))?;

        let (git, stored) = (self.repo.open()?, temp_index.entries()?);
        let mut builder = TreeBuilder::of(&find_tree(&git, &base)?);
        gone.iter().try_for_each(|path| builder.set(&git, path, None))?;
        present.iter().try_for_each(|path| builder.set(&git, path, stored.get(path).copied()))?;
        builder.write(&git).map(tree_id)
    }

    fn status(&self) -> Result<DiskStatus> {
        let folder = Folder::open(&self.tree)?;
        let Base { tree: base, finished: true, .. } = self.base()? else {
            return Err(RepoError::ResetUnfinished.into());
        };
        let tree = self.repo.list(&base)?;
        let (present, gone) = self.differences(&folder, &tree).map_err(|failure| self.about_files(failure))?;
        Ok(DiskStatus { base, tree, present, gone })
    }

    /// The files that are new or changed, and those that are gone.
    fn differences(&self, folder: &Folder, tree: &Listing) -> Result<(Paths, Paths)> {
        let scan = self.scan(folder, tree, ScanFor::Status)?;
        let gone = scan.missing.iter().map(|(path, _)| path.to_vec()).filter(|path| !tree.submodules.contains(path));
        let mut present = BTreeSet::new();
        if !scan.maybe_changed.is_empty() {
            let modified = self.temp_index(tree, scan.maybe_changed.keys().copied())?.modified()?;
            present.extend(modified.into_iter().filter(|path| scan.maybe_changed.contains_key(&path[..])));
        }
        let places: Vec<_> = scan.others.into_iter().map(|(path, _)| path).collect();
        if let Some(untracked) = self.untracked(tree, &places)? {
            let files = untracked.all_files()?;
            let caches = caches(&self.ignored, &files, |path| !tree.has_folder(path));
            present.extend(files.into_iter().filter(|path| !is_within(path, &caches)));
        }
        present.retain(|path| !replaces_submodule(path, tree));
        Ok((present, gone.collect()))
    }
}

/// Whether a file at `path` would take a submodule's place in the tree.
fn replaces_submodule(path: &[u8], tree: &Listing) -> bool {
    is_within(path, &tree.submodules) || tree.submodules.iter().any(|inner| parents(inner).any(|outer| outer == path))
}

/// The folders among untracked `files` that count as ignored because they say that they are caches.
pub(super) fn caches(
    ignored: &super::Ignored,
    files: &[Vec<u8>],
    is_untracked: impl Fn(&[u8]) -> bool,
) -> BTreeSet<Vec<u8>> {
    let markers =
        files.iter().filter(|path| ignored.cache_markers.iter().any(|marker| marker.as_bytes() == name(path)));
    markers
        .filter_map(|marker| parents(marker).next_back())
        .filter(|folder| is_untracked(folder))
        .map(Vec::from)
        .collect()
}

pub(super) fn is_within(path: &[u8], places: &BTreeSet<Vec<u8>>) -> bool {
    !places.is_empty() && parents(path).chain([path]).any(|step| places.contains(step))
}
