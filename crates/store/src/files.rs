//! The files beside the database.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const CHECKPOINTS: &str = "checkpoints";

/// The size and mtime of the program that folds the log, taken at its start: an upgrade replaces the running file.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reader(pub(crate) Option<(u64, SystemTime)>);

impl Reader {
    pub fn at(program: &Path) -> Self {
        Self(size_and_time(program))
    }

    pub(crate) fn is_known(&self) -> bool {
        self.0.is_some()
    }
}

pub(crate) fn size_and_time(file: &Path) -> Option<(u64, SystemTime)> {
    fs::metadata(file).and_then(|about| Ok((about.len(), about.modified()?))).ok()
}

pub(crate) fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut folders = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(path)
}

pub(crate) fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.or_fail(ErrorCode::Io, FileAction::Remove { path }),
    }
}

/// Only the user can read a file that this creates.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)?.write_all(bytes)
}
