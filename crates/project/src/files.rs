//! The executor's own files in the data folder: naming them by their content, and writing them safely.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};
use sha2::{Digest, Sha256};

/// The first 64 bits of SHA-256, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].to_owned()
}

/// Writes a file atomically, creating its folder.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let dir = path.parent().unwrap_or(path);
        fs::create_dir_all(dir)?;
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().or_fail(ErrorCode::Io, FileAction::Write { path })
}
