//! Which files a tree has.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use git2::Oid;
use sereno_protocol::{Result, TreeIsh};

use crate::Repo;
use crate::diff::deltas;
use crate::entry::{Entry, SUBMODULE};
use crate::listing::Listing;
use crate::paths::text;
use crate::tree::find_tree;

/// A tree's files, without its submodules. Unlike a list of them, it is cheap to get in a tree of any size.
pub struct Files(Arc<Listing>);

impl Files {
    pub fn contains(&self, path: &str) -> bool {
        self.0.get(path.as_bytes()).is_some_and(|entry| entry.mode != SUBMODULE)
    }

    /// Folder by folder.
    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.0.all_files().filter(|(_, entry)| entry.mode != SUBMODULE).map(|(path, _)| String::from_utf8_lossy(path))
    }
}

/// Remembers the files that one test of paths took in the last tree, so that in the next it is asked only about those
/// that differ. Every use of one cache must pass the same test.
#[derive(Default)]
pub struct PathCache(Mutex<Option<(Oid, EntriesByPath)>>);

type EntriesByPath = BTreeMap<Vec<u8>, Entry>;

impl Repo {
    pub fn files(&self, treeish: &dyn TreeIsh) -> Result<Files> {
        self.list(treeish).map(Files)
    }

    /// Every file, in the order of their paths.
    pub fn paths(&self, treeish: &dyn TreeIsh) -> Result<Vec<String>> {
        let mut paths: Vec<_> = self.files(treeish)?.iter().map(Cow::into_owned).collect();
        paths.sort();
        Ok(paths)
    }

    /// The files that `include` takes, in the order of their paths.
    pub fn paths_where(
        &self,
        treeish: &dyn TreeIsh,
        cache: &PathCache,
        include: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let taken = self.take_where(treeish, cache, &|path, entry| entry.mode != SUBMODULE && include(path))?;
        Ok(taken.keys().map(|path| text(path)).collect())
    }

    /// The files and submodules that `include` takes, each with the id of its blob or commit.
    pub fn entries(&self, treeish: &dyn TreeIsh, include: &dyn Fn(&str) -> bool) -> Result<Vec<(String, String)>> {
        self.take_where(treeish, &PathCache::default(), &|path, _| include(path)).map(with_ids)
    }

    /// As `entries`, with every submodule.
    pub fn entries_and_submodules(
        &self,
        treeish: &dyn TreeIsh,
        cache: &PathCache,
        include: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<(String, String)>> {
        self.take_where(treeish, cache, &|path, entry| entry.mode == SUBMODULE || include(path)).map(with_ids)
    }

    fn take_where(
        &self,
        treeish: &dyn TreeIsh,
        cache: &PathCache,
        include: &dyn Fn(&str, &Entry) -> bool,
    ) -> Result<EntriesByPath> {
        let git = self.open()?;
        let tree = find_tree(&git, treeish)?;
        let is_taken = |path: &[u8], entry: &Entry| include(&String::from_utf8_lossy(path), entry);
        let mut cached = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        // `git gc` may have pruned the last tree, or a part of it.
        let since = cached
            .take()
            .and_then(|(last, taken)| Some((deltas(&git, &git.find_tree(last).ok()?, &tree).ok()?, taken)));
        let taken = match since {
            Some((deltas, mut taken)) => {
                for delta in deltas {
                    match delta.new.filter(|entry| is_taken(&delta.path, entry)) {
                        Some(entry) => taken.insert(delta.path, entry),
                        None => taken.remove(&delta.path),
                    };
                }
                taken
            }
            None => {
                let listing = self.listings.of(&git, tree.id())?;
                let taken = listing.all_files().filter(|(path, entry)| is_taken(path, entry));
                taken.map(|(path, entry)| (path.to_vec(), *entry)).collect()
            }
        };
        *cached = Some((tree.id(), taken.clone()));
        Ok(taken)
    }

    pub(crate) fn list(&self, treeish: &dyn TreeIsh) -> Result<Arc<Listing>> {
        let git = self.open()?;
        let tree = find_tree(&git, treeish)?.id();
        self.listings.of(&git, tree)
    }
}

fn with_ids(entries: EntriesByPath) -> Vec<(String, String)> {
    entries.iter().map(|(path, entry)| (text(path), entry.id.to_string())).collect()
}
