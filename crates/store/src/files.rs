//! The files beside the database.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

pub(crate) const SUMMARY: &str = "summary.json";

/// Only the user can read a file that this creates.
pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)?.write_all(bytes)
}
