//! Removes the ignored files that `setup` did not install. A folder is listed only if it has changed since it last
//! held none, so a large folder of dependencies costs one look at each of its folders, and none at their files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use sereno_execution::remove_all;

use crate::disk_walk::{Places, is_cache, is_too_deep, unless_gone, unlock};

/// The folders of one worktree that held only installed files.
#[derive(Default)]
pub(crate) struct CleanFolders {
    /// Of the list of installed files that they were compared with.
    list: Option<Stamp>,
    /// By their path in the tree, each with the paths of its own folders.
    folders: HashMap<OsString, (Stamp, Vec<OsString>)>,
}

/// The time of an inode's last change, which no program can set, and its number. Adding to a folder changes it.
type Stamp = ((i64, i64), u64);

/// An ignored folder that had to be listed.
struct Listed {
    path: OsString,
    stamp: Option<Stamp>,
    files: Vec<OsString>,
    folders: Vec<OsString>,
}

impl CleanFolders {
    /// Removes all under `places` of `tree` that is in no cache, and not in the file `installed`. It follows no link.
    pub(crate) fn remove_strays(&mut self, tree: &Path, places: &[String], installed: &Path) -> io::Result<()> {
        let stamp_of = |path: &Path| path.metadata().ok().as_ref().and_then(stamp);
        let list = stamp_of(installed);
        if self.list != list {
            *self = Self { list, ..Self::default() };
        }
        // The reset has just written to the folder around the tree, which so tells the time by the disk's clock.
        let now = tree.parent().and_then(stamp_of);
        let (files, listed) = self.list_changed(tree, places)?;
        if files.is_empty() && listed.is_empty() {
            return Ok(());
        }

        let all = listed.iter().flat_map(|folder| folder.files.iter().chain([&folder.path])).chain(&files);
        let mut strays: HashSet<_> = all.map(|path| path.to_string_lossy()).collect();
        fs::read_to_string(installed).unwrap_or_default().split('\0').for_each(|name| _ = strays.remove(name));
        let is_stray = |path: &&OsString| strays.contains(&path.to_string_lossy());
        let all_files = listed.iter().flat_map(|folder| &folder.files).chain(&files);
        all_files.filter(is_stray).try_for_each(|path| fs::remove_file(tree.join(path)))?;
        for Listed { path, stamp, files, folders } in listed.iter().rev() {
            if is_stray(&path) && fs::read_dir(tree.join(path))?.next().is_none() {
                fs::remove_dir(tree.join(path))?;
            }
            let is_clean = !files.iter().chain([path]).any(|path| is_stray(&path));
            // A second change in this tick of the clock could get the same time.
            match stamp.filter(|stamp| is_clean && now.is_some_and(|now| stamp.0 < now.0)) {
                Some(stamp) => self.folders.insert(path.clone(), (stamp, folders.clone())),
                None => self.folders.remove(path),
            };
        }
        Ok(())
    }

    /// Those of `places` that are files, and the folders that are not known to be clean, each before its own.
    fn list_changed(&self, tree: &Path, places: &[String]) -> io::Result<(Vec<OsString>, Vec<Listed>)> {
        let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|found| found.is_dir());
        let places = places.iter().filter(|place| !(is_cache(&tree.join(place)) && is_folder(&tree.join(place))));
        let places = Places::new(places.map(String::as_str).collect::<BTreeSet<_>>());
        let (mut lone_files, mut all_listed) = (Vec::new(), Vec::new());
        let mut pending = Vec::from_iter((!places.is_empty()).then(|| (OsString::new(), false)));
        while let Some((path, is_ignored)) = pending.pop() {
            let on_disk = tree.join(&path);
            let Some(found) = unless_gone(on_disk.symlink_metadata())?.filter(Metadata::is_dir) else { continue };
            let stamp = stamp(&found);
            if let Some((_, folders)) = self.folders.get(&path).filter(|(known, _)| is_ignored && Some(*known) == stamp)
            {
                pending.extend(folders.iter().map(|inner| (inner.clone(), true)));
                continue;
            }
            if is_too_deep(&on_disk, &path.to_string_lossy()) {
                remove_all(&on_disk)?;
                continue;
            }
            if !path.is_empty() && is_cache(&on_disk) {
                continue;
            }
            unlock(&on_disk)?;
            let mut listed = Listed { path, stamp, files: Vec::new(), folders: Vec::new() };
            for entry in fs::read_dir(&on_disk)? {
                let entry = entry?;
                let inner = child(&listed.path, &entry.file_name());
                let is_inner_ignored = is_ignored || places.has(&inner.to_string_lossy());
                match entry.file_type()?.is_dir() {
                    true if is_inner_ignored => listed.folders.push(inner),
                    true if places.is_below(&inner.to_string_lossy()) => pending.push((inner, false)),
                    false if is_inner_ignored => listed.files.push(inner),
                    _ => {}
                }
            }
            pending.extend(listed.folders.iter().map(|inner| (inner.clone(), true)));
            if is_ignored { all_listed.push(listed) } else { lone_files.extend(listed.files) }
        }
        Ok((lone_files, all_listed))
    }
}

fn child(folder: &OsStr, name: &OsStr) -> OsString {
    if folder.is_empty() { name.to_owned() } else { OsString::from_iter([folder, "/".as_ref(), name]) }
}

#[cfg(unix)]
fn stamp(found: &Metadata) -> Option<Stamp> {
    use std::os::unix::fs::MetadataExt;

    Some(((found.ctime(), found.ctime_nsec()), found.ino()))
}

/// Windows has no time that a program cannot set, so there each folder is listed.
#[cfg(windows)]
fn stamp(_: &Metadata) -> Option<Stamp> {
    None
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_added_to_a_folder_that_was_clean_is_removed() {
        let dir = tempfile::tempdir().unwrap();
        let (tree, installed) = (dir.path().join("tree"), dir.path().join("installed"));
        let write = |path: &str| {
            fs::create_dir_all(tree.join(path).parent().unwrap()).unwrap();
            fs::write(tree.join(path), "").unwrap();
        };
        let kept = ["ios/Pods/a/b/kept", "ios/Pods/node_modules/cached", "ios/tracked"];
        kept.into_iter().for_each(write);
        fs::write(&installed, "ios/Pods\0ios/Pods/a\0ios/Pods/a/b\0ios/Pods/a/b/kept").unwrap();
        let (mut clean, places) = (CleanFolders::default(), ["ios/Pods".to_owned(), "ios/x.log".to_owned()]);
        while clean.folders.len() < 3 {
            drop(tempfile::NamedTempFile::new_in(dir.path()).unwrap());
            clean.remove_strays(&tree, &places, &installed).unwrap();
        }
        assert!(clean.list_changed(&tree, &places).unwrap().1.is_empty());

        let before = tree.join("ios/Pods/a/b").metadata().unwrap().modified().unwrap();
        ["ios/Pods/a/b/stray", "ios/Pods/a/new/deep/stray", "ios/x.log"].into_iter().for_each(write);
        fs::File::open(tree.join("ios/Pods/a/b")).unwrap().set_modified(before).unwrap();
        clean.remove_strays(&tree, &places, &installed).unwrap();
        assert!(["ios/Pods/a/b/stray", "ios/Pods/a/new", "ios/x.log"].iter().all(|path| !tree.join(path).exists()));
        assert!(kept.iter().all(|path| tree.join(path).exists()));

        fs::remove_file(&installed).unwrap();
        clean.remove_strays(&tree, &places, &installed).unwrap();
        assert!(!tree.join("ios/Pods/a").exists());
    }
}
