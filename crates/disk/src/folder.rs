//! Files under one root whose content is not trusted. No path can lead out of the root.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, FileType, Metadata, OpenOptions};
use sereno_execution::remove_in;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::paths::{child, native, parents};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Link,
    Folder,
    /// A pipe, a socket or a device.
    Special,
}

impl From<FileType> for FileKind {
    fn from(kind: FileType) -> Self {
        match kind {
            _ if kind.is_symlink() => Self::Link,
            _ if kind.is_dir() => Self::Folder,
            _ if kind.is_file() => Self::File,
            _ => Self::Special,
        }
    }
}

pub struct Folder {
    dir: Dir,
    root: PathBuf,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let dir = Dir::open_ambient_dir(root, cap_std::ambient_authority());
        Ok(Self { dir: dir.or_fail(ErrorCode::Io, FileAction::Open { path: root })?, root: root.to_owned() })
    }

    /// The kind of file at `path`. None if it is missing, or if one of its ancestors is a link or a file.
    pub fn file_kind(&self, path: &[u8]) -> Result<Option<FileKind>> {
        let own = |path| Ok(self.metadata(path)?.map(|metadata| metadata.file_type().into()));
        for parent in parents(path) {
            if own(parent)? != Some(FileKind::Folder) {
                return Ok(None);
            }
        }
        own(path)
    }

    pub fn metadata(&self, path: &[u8]) -> Result<Option<Metadata>> {
        self.io(|path| FileAction::Read { path }, path, |at| present(self.dir.symlink_metadata(at)))
    }

    /// The paths directly in a folder; the root is the empty path.
    pub fn list(&self, folder: &[u8]) -> Result<Vec<(Vec<u8>, Metadata)>> {
        self.io(
            |path| FileAction::Read { path },
            folder,
            |at| {
                let mut found = Vec::new();
                for entry in self.dir.read_dir(at)? {
                    let entry = entry?;
                    let path = child(folder, entry.file_name().as_encoded_bytes());
                    found.extend(present(entry.metadata())?.map(|metadata| (path, metadata)));
                }
                Ok(found)
            },
        )
    }

    pub fn files_under(&self, folder: &[u8]) -> Result<Vec<Vec<u8>>> {
        let mut files = Vec::new();
        self.walk(folder, |path, kind| {
            files.extend((kind != FileKind::Folder).then(|| path.to_vec()));
            Ok(true)
        })?;
        Ok(files)
    }

    /// Visits all that is in `folder`, a folder before its content, which is skipped if `visit` returns false.
    pub fn walk(&self, folder: &[u8], mut visit: impl FnMut(&[u8], FileKind) -> Result<bool>) -> Result<()> {
        let mut folders = vec![folder.to_vec()];
        while let Some(folder) = folders.pop() {
            for (path, metadata) in self.list(&folder)? {
                let kind = metadata.file_type().into();
                if visit(&path, kind)? && kind == FileKind::Folder {
                    folders.push(path);
                }
            }
        }
        Ok(())
    }

    /// Restores the owner's permission to read and change a file or a folder.
    pub fn unlock(&self, path: &[u8]) -> Result<()> {
        self.metadata(path)?.map_or(Ok(()), |metadata| self.unlock_as_seen(path, &metadata))
    }

    pub fn unlock_as_seen(&self, path: &[u8], metadata: &Metadata) -> Result<()> {
        let mut permissions = metadata.permissions();
        #[cfg(unix)]
        let is_locked = {
            use cap_std::fs::PermissionsExt;
            let (mode, needed) = (permissions.mode(), if metadata.is_dir() { 0o700 } else { 0o600 });
            permissions.set_mode(mode | needed);
            mode & needed != needed
        };
        #[cfg(not(unix))]
        let is_locked = {
            permissions.set_readonly(false);
            metadata.permissions().readonly()
        };
        if metadata.is_symlink() || !is_locked {
            return Ok(());
        }
        self.io(|path| FileAction::Open { path }, path, |at| self.dir.set_permissions(at, permissions))
    }

    /// Removes whatever is at `path`. A link is removed without being followed.
    pub fn remove(&self, path: &[u8]) -> Result<()> {
        if self.file_kind(path)?.is_none() {
            return Ok(());
        }
        self.io(|path| FileAction::Remove { path }, path, |at| remove_in(&self.dir, at))
    }

    pub fn remove_if_empty(&self, folder: &[u8]) -> Result<()> {
        self.io(
            |path| FileAction::Remove { path },
            folder,
            |at| match self.dir.remove_dir(at) {
                Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Ok(()),
                other => other,
            },
        )
    }

    /// None if the file is larger.
    pub fn read(&self, path: &[u8], most_bytes: u64) -> Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.io(
            |path| FileAction::Read { path },
            path,
            |at| self.dir.open(at)?.take(most_bytes + 1).read_to_end(&mut bytes),
        )?;
        Ok((bytes.len() as u64 <= most_bytes).then_some(bytes))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Puts a new file at `path`, with the permissions of the one that it replaces. A link or a file that stands where
    /// one of its folders should be is replaced by that folder.
    pub fn write(&self, path: &[u8], bytes: &[u8]) -> Result<()> {
        self.unlock(b"")?;
        for parent in parents(path) {
            if self.file_kind(parent)? != Some(FileKind::Folder) {
                self.remove(parent)?;
                self.io(|path| FileAction::Make { path }, parent, |at| self.dir.create_dir(at))?;
            }
            self.unlock(parent)?;
        }
        let old = self.metadata(path)?;
        self.remove(path)?;
        self.io(
            |path| FileAction::Write { path },
            path,
            |at| {
                let mut file = self.dir.open_with(at, OpenOptions::new().write(true).create_new(true))?;
                if let Some(old) = old.filter(|old| old.is_file()) {
                    file.set_permissions(old.permissions())?;
                }
                file.write_all(bytes)
            },
        )
    }

    fn io<T>(
        &self,
        doing: fn(&Path) -> FileAction<'_>,
        path: &[u8],
        act: impl FnOnce(&Path) -> io::Result<T>,
    ) -> Result<T> {
        let at = native(if path.is_empty() { b"." } else { path });
        act(&at).or_fail(ErrorCode::Io, doing(&self.root.join(&at)))
    }
}

#[cfg(unix)]
pub fn is_executable(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &fs::Metadata) -> bool {
    true
}

/// Removes a folder that agents have written to, read-only parts included. It follows no link.
pub fn remove_folder(folder: &Path) -> Result<()> {
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) else { return Ok(()) };
    Folder::open(parent)?.remove(name.as_encoded_bytes())
}

/// Turns "no such file" into None, and keeps other errors.
pub fn present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}
