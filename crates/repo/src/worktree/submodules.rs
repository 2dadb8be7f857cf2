//! Submodules in a worktree. Each is a worktree of its own repository, always at the commit that the outer tree names.
//! What is changed in one is no part of the outer snapshot, and can be kept as a commit of the submodule.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex, PoisonError};

use git2::{ObjectType, Oid};
use sereno_protocol::{CommitId, ErrorCode, OrFail, Result, TreeId};

use super::Worktree;
use crate::entry::Entry;
use crate::error::OrGit;
use crate::folder::{FileKind, Folder};
use crate::listing::Listing;
use crate::messages::Doing;
use crate::paths::{native, text};
use crate::submodules::{GITMODULES, Submodule};
use crate::tree::{TreeBuilder, find_tree, tree_id};

const FOLDER: &str = "submodules";
/// The ref, in the submodule's repository, that keeps the changes that were made in it.
const EDITS: &str = "submodule-edits";

#[derive(Clone, Debug)]
pub(super) struct Nested {
    pub submodule: Submodule,
    /// One that is not initialised is an empty worktree of the outer repository, so that files put there are kept too.
    worktree: Worktree,
}

/// The submodules that were last looked up, with the tree's entries that they came from.
#[derive(Clone, Debug, Default)]
pub(super) struct NestedCache(Arc<Mutex<(EntriesByPath, Vec<Nested>)>>);

type EntriesByPath = Vec<(Vec<u8>, Entry)>;

impl Worktree {
    /// The worktrees of all submodules that are on disk, nested ones included, each with its path. No agent may be
    /// running, since it could replace their folders with links.
    pub fn submodules(&self) -> Result<Vec<(String, Self)>> {
        let mut all = Vec::new();
        for Nested { submodule, worktree } in self.nested()? {
            let is_on_disk = Folder::open(&self.tree)?.file_kind(&submodule.path)? == Some(FileKind::Folder);
            if is_on_disk && worktree.dir.is_dir() {
                let path = text(&submodule.path);
                all.extend(
                    worktree.submodules()?.into_iter().map(|(inner, nested)| (format!("{path}/{inner}"), nested)),
                );
                all.push((path, worktree));
            }
        }
        Ok(all)
    }

    /// The files that belong to submodules.
    pub fn submodule_files(&self) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for (path, nested) in self.submodules()? {
            files.extend(nested.repo.paths(&nested.base()?.tree)?.iter().map(|file| format!("{path}/{file}")));
        }
        Ok(files)
    }

    /// As `also_ignore`, for every file that is new in a submodule.
    pub fn ignore_new_in_submodules(&self) -> Result<()> {
        for (_, nested) in self.submodules()? {
            let tree = nested.repo.list(&nested.base()?.tree)?;
            let mut new = nested.changed()?;
            new.retain(|path| !tree.has_file(path.as_bytes()));
            nested.ignore_only(&new)?;
        }
        Ok(())
    }

    /// Keeps a submodule's `snapshot` as a commit, unless nothing has changed. Returns that commit, and whether it is in
    /// the submodule's repository. For one that is not initialised, it is in the outer one.
    pub fn keep_edits(&self, snapshot: &TreeId) -> Result<Option<(CommitId, bool)>> {
        let base = self.base()?;
        if *snapshot == base.tree {
            return Ok(None);
        }
        let commit = self.repo.commit(snapshot, base.head.as_ref(), "Changes made in a Sereno worktree")?;
        self.repo.keep(EDITS, &commit)?;
        Ok(Some((commit, base.head.is_some())))
    }

    /// The submodules of the last reset.
    pub(super) fn nested(&self) -> Result<Vec<Nested>> {
        if self.dir.join(FOLDER).exists() {
            self.nested_in(&*self.repo.list(&self.base()?.tree)?)
        } else {
            Ok(Vec::new())
        }
    }

    pub(super) fn nested_in(&self, tree: &Listing) -> Result<Vec<Nested>> {
        let paths = tree.submodules.iter().map(Vec::as_slice).chain([GITMODULES]);
        let entries: Vec<_> = paths.filter_map(|path| Some((path.to_vec(), *tree.get(path)?))).collect();
        let mut cache = self.nested.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.0 != entries {
            let open = |submodule: Submodule| {
                let name = Oid::hash_object(ObjectType::Blob, &submodule.path).or_git(Doing::WriteWorktree)?;
                let dir = self.dir.join(FOLDER).join(name.to_string());
                let repo = submodule.repo.as_ref().unwrap_or(&self.repo);
                let worktree = Self::new(repo, dir, self.tree.join(native(&submodule.path)), self.ignored.clone())?;
                Ok(Nested { submodule, worktree })
            };
            *cache = (entries, self.repo.submodules(tree)?.into_iter().map(open).collect::<Result<_>>()?);
        }
        Ok(cache.1.clone())
    }

    pub(super) fn readable_in_submodules(&self) -> Vec<std::path::PathBuf> {
        // If they cannot be found, the next reset says why.
        self.nested().unwrap_or_default().iter().flat_map(|nested| nested.worktree.readable()).collect()
    }

    /// `snapshot` without the submodules of `base` that are gone from both the disk and `.gitmodules`. If one that stays
    /// has lost its name, `.gitmodules` is put back.
    pub(super) fn without_removed_submodules(&self, base: &Listing, snapshot: TreeId) -> Result<TreeId> {
        if base.submodules.is_empty() {
            return Ok(snapshot);
        }
        let now = self.repo.list(&snapshot)?;
        if now.get(GITMODULES) == base.get(GITMODULES) {
            return Ok(snapshot);
        }
        let still_named = self.repo.submodule_names(&now)?;
        let named: BTreeSet<_> = self.repo.submodule_names(base)?.into_keys().collect();
        let git = self.repo.open()?;
        let original = find_tree(&git, &snapshot)?;
        let mut builder = TreeBuilder::of(&original);
        for path in named.intersection(&base.submodules).filter(|path| !still_named.contains_key(*path)) {
            if Folder::open(&self.tree)?.file_kind(path)?.is_some() {
                builder = TreeBuilder::of(&original);
                builder.set(&git, GITMODULES, base.get(GITMODULES).copied())?;
                break;
            }
            builder.set(&git, path, None)?;
        }
        builder.write(&git).map(tree_id)
    }
}

impl Nested {
    /// The outer reset has made its folder. Returns the outermost paths, from the outer root, that may hold ignored files.
    pub(super) fn reset(&self, outer: &Folder) -> Result<Vec<String>> {
        let Self { submodule: Submodule { path, commit, repo, .. }, worktree } = self;
        outer.unlock(path)?;
        fs::create_dir_all(&worktree.dir).or_fail(ErrorCode::Io, Doing::PrepareWorktree { path: &worktree.dir })?;
        worktree.write_exclude()?;
        let head = repo.as_ref().map(|_| commit);
        let ignored = worktree.reset_files(head, &worktree.repo.tree_or_empty(head)?)?;
        Ok(ignored.iter().map(|inner| format!("{}/{inner}", text(path))).collect())
    }
}
