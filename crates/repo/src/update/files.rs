//! Moves single files into and out of the user's checkout, each atomically.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use git2::ObjectType;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::error::{OrGit, present};
use crate::folder::{FileKind, Folder, is_executable};
use crate::paths::{native, parents};

/// A file is copied to this name beside its destination, then renamed.
pub(super) const PARTIAL_COPY: &str = ".sereno-partial-copy";
/// The fingerprint of any folder. A submodule is an empty one.
pub(super) const A_FOLDER: &str = "folder";

/// A value that changes with any edit to the file. None if it does not exist.
pub(super) fn fingerprint(file: &Path) -> Result<Option<String>> {
    let doing = FileAction::Read { path: file };
    let Some(found) = present(file.symlink_metadata()).or_fail(ErrorCode::Io, doing)? else { return Ok(None) };
    Ok(Some(if found.is_symlink() {
        format!("link {:?}", fs::read_link(file).or_fail(ErrorCode::Io, doing)?)
    } else if found.is_file() {
        let kind = if is_executable(&found) { "program" } else { "file" };
        format!("{kind} {}", git2::Oid::hash_file(ObjectType::Blob, file).or_git(doing)?)
    } else {
        A_FOLDER.to_owned()
    }))
}

/// Hard-links the file to `backup`, or else copies it.
pub(super) fn back_up(file: &Path, backup: &Path) -> Result<()> {
    let copied = || {
        let partial = backup.with_file_name(PARTIAL_COPY);
        copy(file, &partial).and_then(|()| fs::rename(partial, backup))
    };
    fs::hard_link(file, backup).or_else(|_| copied()).or_fail(ErrorCode::Io, FileAction::Read { path: file })
}

/// Moves the file at `path` to `backup`, and removes the folders that this leaves empty.
pub(super) fn take_away(root: &Path, path: &[u8], backup: &Path) -> Result<()> {
    let file = root.join(native(path));
    match Folder::open(root)?.file_kind(path)? {
        Some(FileKind::File | FileKind::Link) => match fs::rename(&file, backup) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                back_up(&file, backup).map(|()| fs::remove_file(&file))?
            }
            moved => moved,
        }
        .or_fail(ErrorCode::Io, FileAction::Remove { path: &file })?,
        // A submodule's folder goes only if it is empty.
        Some(FileKind::Folder) => _ = fs::remove_dir(&file),
        Some(FileKind::Special) | None => return Ok(()),
    }
    _ = parents(path).rev().try_for_each(|parent| fs::remove_dir(root.join(native(parent))));
    Ok(())
}

/// Moves `source` to `path`, replacing a file or folders that contain no files.
pub(super) fn put(source: &Path, root: &Path, path: &[u8]) -> Result<()> {
    put_by(source, root, path, move_file)
}

/// As `put`, but a regular file is created in its folder, which gives it that folder's group and access rules.
pub(super) fn put_new(source: &Path, root: &Path, path: &[u8]) -> Result<()> {
    put_by(source, root, path, |source, file| {
        let found = source.symlink_metadata()?;
        if !found.is_file() {
            return move_file(source, file);
        }
        let (partial, mut options) = (file.with_file_name(PARTIAL_COPY), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable(&found) { 0o777 } else { 0o666 });
        present(fs::remove_file(&partial))?;
        io::copy(&mut File::open(source)?, &mut options.write(true).create_new(true).open(&partial)?)?;
        fs::rename(partial, file).and_then(|()| fs::remove_file(source))
    })
}

fn move_file(source: &Path, file: &Path) -> io::Result<()> {
    match fs::rename(source, file) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let partial = file.with_file_name(PARTIAL_COPY);
            copy(source, &partial).and_then(|()| fs::rename(partial, file))
        }
        moved => moved,
    }
}

fn put_by(source: &Path, root: &Path, path: &[u8], place: impl Fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
    let file = root.join(native(path));
    let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|found| found.is_dir());
    let put = || {
        for parent in parents(path).map(|parent| root.join(native(parent))) {
            // This fails at a link, which could lead out of the checkout.
            if !is_folder(&parent) {
                fs::create_dir(parent)?;
            }
        }
        match (is_folder(source), is_folder(&file)) {
            (true, true) => return Ok(()),
            (true, false) => return present(fs::remove_file(&file)).and_then(|_| fs::create_dir(&file)),
            (false, true) => remove_empty_folders(&file)?,
            (false, false) => {}
        }
        place(source, &file)
    };
    put().or_fail(ErrorCode::Io, FileAction::Write { path: &file })
}

fn remove_empty_folders(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_empty_folders(&entry.path())?;
        }
    }
    fs::remove_dir(folder)
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    present(fs::remove_file(to))?;
    #[cfg(unix)]
    if let Ok(target) = fs::read_link(from) {
        return std::os::unix::fs::symlink(target, to);
    }
    fs::copy(from, to).map(drop)
}
