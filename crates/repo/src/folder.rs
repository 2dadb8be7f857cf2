//! Reading and copying files on disk.

use std::fs::{self, File};
use std::io;
use std::path::Path;

pub(crate) use sereno_disk::{FileKind, Folder, is_executable, remove_folder};
use sereno_protocol::Result;

use crate::messages::RepoError;
use crate::paths::native;

pub(crate) fn read_at_most(folder: &Folder, path: &[u8], most_bytes: u64) -> Result<Vec<u8>> {
    let on_disk = &folder.root().join(native(path));
    Ok(folder
        .read(path, most_bytes)?
        .ok_or(RepoError::TooLargeToRead { path: on_disk, mebibytes: most_bytes >> 20 })?)
}

/// Preserves the index's mtime, which git uses to tell which entries cannot be trusted by size and time alone.
pub(crate) fn copy_index(from: &Path, to: &Path) -> io::Result<()> {
    let written = from.metadata()?.modified()?;
    fs::copy(from, to)?;
    File::options().write(true).open(to)?.set_modified(written)
}
