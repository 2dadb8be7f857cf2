//! Making the files match a tree.

use std::collections::BTreeSet;

use git2::ObjectType;
use sereno_disk::{StatEntry, changed};
use sereno_protocol::{CommitId, Result, TreeIsh};

use super::scan::{Scan, ScanFor};
use super::status::{caches, is_within};
use super::untracked::Untracked;
use super::{Base, Worktree};
use crate::diff::{Delta, each_delta};
use crate::entry::{EXECUTABLE, Entry, FILE, SUBMODULE};
use crate::folder::{FileKind, Folder, is_executable};
use crate::history::find_commit;
use crate::listing::{ATTRIBUTES, Listing};
use crate::paths::{name, native, parents, text};
use crate::tree::{find_tree, tree_id};

impl Worktree {
    /// Makes the files match `tree`, not touching those that already do. Git run inside sees `tree` as uncommitted
    /// work on `head`. Ignored files stay; returns the outermost paths that may contain some.
    pub fn reset(&self, head: &CommitId, tree: &dyn TreeIsh) -> Result<Vec<String>> {
        self.make_root()?;
        self.reset_files(Some(head), tree)
    }

    /// With no `head`, the files get no `.git`.
    pub(super) fn reset_files(&self, head: Option<&CommitId>, tree: &dyn TreeIsh) -> Result<Vec<String>> {
        let git = self.repo.open()?;
        head.map(|head| find_commit(&git, head)).transpose()?;
        let wanted = find_tree(&git, tree)?;
        let tree = self.repo.list(tree)?;
        let nested = self.nested_in(&tree)?;
        let old = self.base()?;
        let mut base = Base { head: head.cloned(), tree: tree_id(wanted.id()), finished: false };
        let folder = Folder::open(&self.tree)?;
        let is_same = old.finished && old.head == base.head && old.tree == base.tree;
        if !is_same {
            self.save_base(&base)?;
            // Remove the files that leave the tree here, since git would keep any that an ignore rule matches.
            for delta in each_delta(&git, &find_tree(&git, &old.tree)?, &wanted) {
                Some(delta?).filter(|it| it.new.is_none()).map_or(Ok(()), |gone| remove_file(&folder, &gone))?;
            }
        }
        let scan = self.scan(&folder, &tree, ScanFor::Reset)?;
        // A reset that rewrites no file cannot leave one half-written, and so need not wait for the disk.
        let rewrites = !is_same || !scan.maybe_changed.is_empty() || !scan.missing.is_empty();
        if is_same && rewrites {
            self.save_base(&base)?;
        }
        let mut others = self.restore_files(&folder, &tree, scan)?;
        while let Some(untracked) = self.untracked(&tree, &others)?
            && self.remove_untracked(&folder, &tree, &untracked)?
        {}
        others.retain(|path| folder.metadata(path).is_ok_and(|found| found.is_some()));
        let mut others: Vec<_> = others.iter().map(|path| text(path)).collect();
        for submodule in &nested {
            others.extend(submodule.reset(&folder)?);
        }

        match (head, old.head.filter(|_| old.finished)) {
            (None, _) => {}
            (Some(head), Some(old)) if old == *head => {}
            (Some(head), Some(old)) => self.move_index(&old, head, &tree)?,
            (Some(_), None) => self.index_at(head)?,
        }
        if head.is_none() { folder.remove(b".git") } else { self.write_view(head, &nested) }?;
        base.finished = true;
        if rewrites { self.save_base(&base).map(|()| others) } else { Ok(others) }
    }

    /// Writes the files of `tree` that are wrong or missing. Returns what else is in its folders.
    fn restore_files(&self, folder: &Folder, tree: &Listing, scan: Scan) -> Result<Vec<Vec<u8>>> {
        let (mut wrong, mut others) = (scan.missing, Vec::new());
        for (path, kind) in scan.others {
            // Remove a stray .gitattributes now, or it would affect how the files below are written.
            let upsets_git = kind == FileKind::Special || [b".git", ATTRIBUTES].contains(&name(&path));
            if upsets_git || tree.has_file(&path) || tree.has_folder(&path) {
                folder.remove(&path)?;
            } else {
                others.push(path);
            }
        }
        let mut right = Vec::new();
        let mut note = |path, entry, file: &_| right.push((path, (StatEntry::of(path, entry, file), changed(file))));
        for (path, (entry, file)) in scan.maybe_changed {
            if file.is_file() && self.holds(path, entry) {
                note(path, entry, &file);
            } else {
                // Remove all before writing any, or git would obey an outdated .gitattributes that is still on disk.
                folder.remove(path)?;
                wrong.push((path, entry));
            }
        }
        if !wrong.is_empty() {
            self.check_out(tree, &wrong.iter().map(|(path, _)| *path).collect::<Vec<_>>())?;
        }
        for (path, entry) in wrong {
            folder.metadata(path)?.inspect(|file| note(path, entry, file));
        }
        let (paths, stat_entries): (Vec<_>, Vec<_>) = right.into_iter().unzip();
        let mut seen = self.seen();
        seen.note_rewritten(&paths);
        seen.stat_cache.add(&self.dir, &stat_entries).map(|()| others)
    }

    /// Whether a regular file is `entry` byte for byte. One that a filter changes is written again.
    fn holds(&self, path: &[u8], entry: &Entry) -> bool {
        let file = self.tree.join(native(path));
        let mode = file.metadata().map(|file| if is_executable(&file) { EXECUTABLE } else { FILE });
        (cfg!(not(unix)) || mode.is_ok_and(|mode| mode == entry.mode))
            && git2::Oid::hash_file_ext(ObjectType::Blob, file, self.repo.format) == Ok(entry.id)
    }

    /// Returns whether it removed a `.gitignore`, which may have hidden more untracked files.
    fn remove_untracked(&self, folder: &Folder, tree: &Listing, untracked: &Untracked) -> Result<bool> {
        let mut files = untracked.list(&["--directory"])?;
        let mut folders = Vec::new();
        for top in files.iter().filter_map(|path| path.strip_suffix(b"/")) {
            if tree.has_file(top) {
                continue;
            }
            folder.unlock(top)?;
            folders.push(top.to_vec());
            folder.walk(top, |path, kind| {
                if name(path) == b".git" {
                    return folder.remove(path).map(|()| false);
                }
                if kind == FileKind::Folder {
                    folder.unlock(path)?;
                    folders.push(path.to_vec());
                }
                Ok(true)
            })?;
        }
        // Such a folder may hold ignored files, so its content is listed and removed one by one.
        if !folders.is_empty() {
            files = untracked.list(&[])?;
        }
        let untracked: BTreeSet<_> = folders.iter().map(Vec::as_slice).collect();
        let caches = caches(&self.ignored, &files, |path| untracked.contains(path));
        let mut uncovered = false;
        for path in files.iter().filter(|path| !is_within(path, &caches) && !path.ends_with(b"/")) {
            folder.remove(path)?;
            uncovered |= name(path) == b".gitignore";
        }
        for path in folders.iter().rev().filter(|path| !is_within(path, &caches)) {
            folder.remove_if_empty(path)?;
        }
        Ok(uncovered)
    }
}

/// Also removes the folders that it leaves empty.
fn remove_file(folder: &Folder, Delta { path, old, .. }: &Delta) -> Result<()> {
    for parent in parents(path) {
        if folder.file_kind(parent)? != Some(FileKind::Folder) {
            return Ok(());
        }
        folder.unlock(parent)?;
    }
    if old.is_some_and(|old| old.mode == SUBMODULE) || folder.file_kind(path)? != Some(FileKind::Folder) {
        folder.remove(path)?;
    }
    parents(path).rev().try_for_each(|parent| folder.remove_if_empty(parent))
}
