//! A tree's files by path. Trees share the folders that they have in common, so one more costs only what differs.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use git2::{Oid, Repository};
use sereno_protocol::Result;

use crate::entry::{Entry, FOLDER, SUBMODULE};
use crate::error::OrGit;
use crate::messages::Doing;
use crate::paths::{child, parents};
use crate::word_filter::WordFilter;

pub(crate) const ATTRIBUTES: &[u8] = b".gitattributes";
const CACHED_LISTINGS: usize = 4;

/// One folder, with all that is below it. Every path is from the tree's root.
#[derive(Debug)]
pub(crate) struct Listing {
    pub path: Vec<u8>,
    pub id: Oid,
    /// What is directly in it, but for folders. Sorted by path, as `folders` are.
    pub files: Vec<(Box<[u8]>, Entry)>,
    pub folders: Vec<Arc<Listing>>,
    /// Those at any depth.
    pub submodules: BTreeSet<Vec<u8>>,
    /// The `.gitattributes` files at any depth.
    pub attributes: Vec<Vec<u8>>,
    /// Of the text in `files`, once that has been searched.
    pub words: OnceLock<WordFilter>,
}

/// The trees that were listed last, newest first.
#[derive(Clone, Default)]
pub(crate) struct Listings(Arc<Mutex<Vec<Arc<Listing>>>>);

impl Listings {
    pub(crate) fn of(&self, git: &Repository, tree: Oid) -> Result<Arc<Listing>> {
        let cached = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let recent = cached().clone();
        let listing = Listing::read(git, Vec::new(), tree, &recent.iter().collect::<Vec<_>>())?;
        let mut cached = cached();
        cached.retain(|other| other.id != tree);
        cached.insert(0, Arc::clone(&listing));
        cached.truncate(CACHED_LISTINGS);
        Ok(listing)
    }
}

impl Listing {
    /// `known` are the folders at the same path in other trees.
    fn read(git: &Repository, path: Vec<u8>, id: Oid, known: &[&Arc<Self>]) -> Result<Arc<Self>> {
        if let Some(same) = known.iter().find(|other| other.id == id) {
            return Ok(Arc::clone(same));
        }
        let (mut files, mut folders) = (Vec::<(Box<[u8]>, _)>::new(), Vec::new());
        let (mut submodules, mut attributes) = (BTreeSet::new(), Vec::new());
        for entry in &git.find_tree(id).or_git(Doing::ReadTree)? {
            let path = child(&path, entry.name_bytes());
            if entry.filemode() == FOLDER {
                let known: Vec<_> = known.iter().filter_map(|other| other.own_folder(&path)).collect();
                let folder = Self::read(git, path, entry.id(), &known)?;
                submodules.extend(folder.submodules.iter().cloned());
                attributes.extend(folder.attributes.iter().cloned());
                // Git checks out no folder without a file.
                folders.extend((!folder.files.is_empty() || !folder.folders.is_empty()).then_some(folder));
            } else {
                submodules.extend((entry.filemode() == SUBMODULE).then(|| path.clone()));
                attributes.extend((entry.name_bytes() == ATTRIBUTES).then(|| path.clone()));
                files.push((path.into(), Entry::of(&entry)));
            }
        }
        files.sort_by(|(one, _), (other, _)| one.cmp(other));
        files.shrink_to_fit();
        folders.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(Arc::new(Self { path, id, files, folders, submodules, attributes, words: OnceLock::new() }))
    }

    /// The position in `files`.
    pub(crate) fn own_file(&self, path: &[u8]) -> Option<usize> {
        self.files.binary_search_by(|(own, _)| own[..].cmp(path)).ok()
    }

    pub(crate) fn own_folder(&self, path: &[u8]) -> Option<&Arc<Self>> {
        self.folders.binary_search_by(|own| own.path[..].cmp(path)).ok().map(|at| &self.folders[at])
    }

    /// For the root: the file or submodule at any depth.
    pub(crate) fn get(&self, path: &[u8]) -> Option<&Entry> {
        let parent = self.parent_of(path)?;
        parent.own_file(path).map(|at| &parent.files[at].1)
    }

    pub(crate) fn has_file(&self, path: &[u8]) -> bool {
        self.get(path).is_some()
    }

    pub(crate) fn has_folder(&self, path: &[u8]) -> bool {
        self.parent_of(path).is_some_and(|parent| parent.own_folder(path).is_some())
    }

    fn parent_of(&self, path: &[u8]) -> Option<&Self> {
        parents(path).try_fold(self, |outer, step| outer.own_folder(step).map(Arc::as_ref))
    }

    /// This folder and all below it, each before its own.
    pub(crate) fn all_folders(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let folder = pending.pop()?;
            pending.extend(folder.folders.iter().rev().map(Arc::as_ref));
            Some(folder)
        })
    }

    /// The files and submodules at any depth, folder by folder.
    pub(crate) fn all_files(&self) -> impl Iterator<Item = (&[u8], &Entry)> {
        self.all_folders().flat_map(|folder| folder.files.iter().map(|(path, entry)| (&path[..], entry)))
    }
}
