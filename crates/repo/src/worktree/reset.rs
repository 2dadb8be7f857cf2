//! Making the files match a tree.

use std::collections::{BTreeMap, BTreeSet};

use sereno_protocol::{Oid, Result};

use super::survey::{caches, is_within};
use super::{Base, Worktree};
use crate::folder::{Folder, Shape};
use crate::git::parents;
use crate::history::find_commit;
use crate::tree::{Entry, SUBMODULE, find_tree, leaves, public};

type Files = BTreeMap<Vec<u8>, Entry>;

impl Worktree {
    /// Makes the files exactly `tree`, keeping ignored ones and not touching those that are right already. To git run
    /// inside, `tree` is uncommitted work on `head`.
    pub fn reset(&self, head: &Oid, tree: &Oid) -> Result<()> {
        let git = self.repo.open()?;
        find_commit(&git, head)?;
        let wanted = find_tree(&git, tree)?;
        self.make_root()?;
        let old = leaves(&git, &find_tree(&git, &self.base()?.tree)?)?;
        let mut base = Base { head: Some(head.clone()), tree: public(wanted.id()), finished: false };
        self.note(&base)?;

        let folder = Folder::open(&self.tree)?;
        clear_the_way(&folder, &old, &leaves(&git, &wanted)?)?;
        // The refresh finds the files that are right already, which the checkout then leaves alone.
        self.read_tree(&base.tree, &[])?;
        self.git().args(["update-index", "-q", "--ignore-submodules", "--refresh"]).run("reset the worktree")?;
        self.read_tree(&base.tree, &["-u"])?;
        while self.remove_untracked(&folder)? {}
        self.write_view(Some(head), &base.tree)?;
        base.finished = true;
        self.note(&base)
    }

    /// Removes every file that a snapshot would leave out.
    pub fn clear_ignored(&self) -> Result<()> {
        let survey = self.survey()?;
        let kept: BTreeSet<&[u8]> = survey.tracked.keys().chain(&survey.present).map(Vec::as_slice).collect();
        let folders = folders_of(kept.iter().copied());
        let folder = Folder::open(&self.tree)?;
        folder.walk(b"", |path, shape| {
            if shape == Shape::Folder && folders.contains(path) {
                return folder.unlock(path).map(|()| true);
            }
            if path != b".git" && !kept.contains(path) {
                folder.remove(path)?;
            }
            Ok(false)
        })
    }

    /// Returns whether a `.gitignore` went, which may have hidden more.
    fn remove_untracked(&self, folder: &Folder) -> Result<bool> {
        let mut files = self.untracked(self.git(), &["--directory"])?;
        let mut folders = Vec::new();
        for top in files.iter().filter_map(|path| path.strip_suffix(b"/")) {
            folder.unlock(top)?;
            folders.push(top.to_vec());
            folder.walk(top, |path, shape| {
                if name(path) == b".git" {
                    return folder.remove(path).map(|()| false);
                }
                if shape == Shape::Folder {
                    folder.unlock(path)?;
                    folders.push(path.to_vec());
                }
                Ok(true)
            })?;
        }
        // Such a folder may hold ignored files, so its content is listed and removed one by one.
        if !folders.is_empty() {
            files = self.untracked(self.git(), &[])?;
        }
        let untracked: BTreeSet<_> = folders.iter().map(Vec::as_slice).collect();
        let caches = caches(&files, |path| untracked.contains(path));
        let mut uncovered = false;
        for path in files.iter().filter(|path| !is_within(path, &caches)) {
            folder.remove(path)?;
            uncovered |= name(path) == b".gitignore";
        }
        for path in folders.iter().rev().filter(|path| !is_within(path, &caches)) {
            folder.remove_if_empty(path)?;
        }
        Ok(uncovered)
    }
}

/// Leaves git only regular work: real, writable folders where the new tree has folders, none where it has files, and
/// no nested repository. Files of the old tree go here, because git would keep those that an ignore rule matches.
fn clear_the_way(folder: &Folder, old: &Files, new: &Files) -> Result<()> {
    let [old_folders, new_folders] = [old, new].map(|files| folders_of(files.keys().map(Vec::as_slice)));
    let mut abandoned = Vec::new();
    folder.walk(b"", |path, shape| {
        let goes = match (new.get(path), shape) {
            (Some(entry), Shape::Folder) => {
                entry.mode != SUBMODULE || !folder.list(path).is_ok_and(|has| has.is_empty())
            }
            (Some(_), shape) => shape == Shape::Special,
            (None, Shape::Folder) if new_folders.contains(path) || old_folders.contains(path) => {
                abandoned.extend((!new_folders.contains(path)).then(|| path.to_vec()));
                return folder.unlock(path).map(|()| true);
            }
            // A stray .gitattributes would change how files are written before its turn came to be removed.
            (None, _) => {
                new_folders.contains(path)
                    || old.contains_key(path)
                    || [&b".git"[..], b".gitattributes"].contains(&name(path))
                    || shape == Shape::Special
            }
        };
        if goes {
            folder.remove(path)?;
        }
        Ok(false)
    })?;
    abandoned.iter().rev().try_for_each(|path| folder.remove_if_empty(path))
}

pub(super) fn folders_of<'a>(files: impl Iterator<Item = &'a [u8]>) -> BTreeSet<&'a [u8]> {
    files.flat_map(parents).collect()
}

pub(super) fn name(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| *byte == b'/').next().unwrap_or(path)
}
