//! A tree's files by path. Building a feature lists the same few trees repeatedly, so the latest are cached.

use std::collections::BTreeMap;
use std::sync::Arc;

use git2::{Repository, Tree};
use sereno_protocol::{CommitId, Failure, Result, TreeIsh};

use crate::Repo;
use crate::diff::deltas;
use crate::entry::{Entry, Listing, SUBMODULE};
use crate::messages::RepoError;
use crate::paths::{parents, text};
use crate::tree::{TreeBuilder, find_tree, listed, tree_id};

impl Repo {
    /// Every file, in the order of their paths.
    pub fn paths(&self, treeish: &dyn TreeIsh) -> Result<Vec<String>> {
        Ok(self.list(treeish)?.stored_here().map(|(path, _)| text(path)).collect())
    }

    /// The files that `include` takes, each with its blob's id.
    pub fn entries(&self, treeish: &dyn TreeIsh, include: &dyn Fn(&str) -> bool) -> Result<Vec<(String, String)>> {
        let listing = self.list(treeish)?;
        let included = listing.stored_here().map(|(path, entry)| (text(path), entry)).filter(|(path, _)| include(path));
        Ok(included.map(|(path, entry)| (path, entry.id.to_string())).collect())
    }

    /// Why worktrees of this commit would be incomplete, if they would.
    pub fn unsupported(&self, commit: &CommitId) -> Result<Option<Failure>> {
        let listing = self.list(commit)?;
        let submodules = listing.files.iter().filter(|(_, entry)| entry.mode == SUBMODULE);
        let names: Vec<_> = submodules.map(|(path, _)| text(path)).collect();
        Ok((!names.is_empty()).then(|| Failure::from(RepoError::HasSubmodules { names: listed(&names) })))
    }

    pub(crate) fn list(&self, treeish: &dyn TreeIsh) -> Result<Arc<Listing>> {
        let git = self.open()?;
        let tree = find_tree(&git, treeish)?;
        let earlier = self.listings.recent();
        let listing = match earlier.iter().find(|listing| listing.tree == tree.id()) {
            Some(known) => Arc::clone(known),
            None => Arc::new(Listing::read(&git, &tree, earlier.first().map(Arc::as_ref))?),
        };
        self.listings.remember(&listing);
        Ok(listing)
    }
}

impl Listing {
    /// Reads only the folders that differ from `near`'s, unless `git gc` has pruned that tree.
    fn read(git: &Repository, tree: &Tree<'_>, near: Option<&Self>) -> Result<Self> {
        let near = near.and_then(|near| Some((git.find_tree(near.tree).ok()?, near.files.clone())));
        let (from, mut files) = match near {
            Some(near) => near,
            None => (find_tree(git, &tree_id(TreeBuilder::empty().write(git)?))?, BTreeMap::new()),
        };
        let (gone, there): (Vec<_>, Vec<_>) = deltas(git, &from, tree)?.into_iter().partition(|it| it.new.is_none());
        gone.iter().for_each(|delta| _ = files.remove(&delta.path));
        files.extend(there.into_iter().filter_map(|delta| Some((delta.path, delta.new?))));
        let mut direct_parents: Vec<_> = files.keys().filter_map(|path| parents(path).next_back()).collect();
        direct_parents.dedup();
        let folders =
            direct_parents.into_iter().flat_map(|folder| parents(folder).chain([folder])).map(Vec::from).collect();
        Ok(Self { tree: tree.id(), files, folders })
    }

    fn stored_here(&self) -> impl Iterator<Item = (&Vec<u8>, &Entry)> {
        self.files.iter().filter(|(_, entry)| entry.mode != SUBMODULE)
    }
}
