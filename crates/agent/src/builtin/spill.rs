//! Output that is too long for a model, kept in files that the sandbox can read but not change.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use sereno_execution::{Excerpt, read_untrusted_file};
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::messages::CallError;

/// How much is kept from each end of a command's output.
pub const KEPT_BYTES: usize = 16 << 20;
const FOLDER: &str = "output";

pub fn create_folder(scratch: &Path) -> Result<PathBuf> {
    let folder = scratch.join(FOLDER);
    fs::create_dir_all(&folder).or_fail(ErrorCode::Io, FileAction::Make { path: &folder })?;
    Ok(folder)
}

/// Returns `text` if it is short; otherwise saves it, and returns its start, its end and the file's path. Redact it
/// first, since truncating could split a secret.
pub fn fit(scratch: &Path, text: String, head: usize, tail: usize) -> Result<String> {
    if text.len() <= head + tail {
        return Ok(text);
    }
    let mut ends = Excerpt::new(head, tail);
    ends.push(text.as_bytes());
    // Letters only, and the same for the same text, so that a repeated call still has the same result.
    let digest = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
    let name: String = digest.to_le_bytes().iter().map(|byte| char::from(b'a' + byte % 26)).collect();
    let file = scratch.join(FOLDER).join(name);
    fs::write(&file, &text).or_fail(ErrorCode::Io, FileAction::Write { path: &file })?;
    let lines = text.lines().count();
    Ok(format!("[Sereno: all {lines} lines are in {} for `read` or grep]\n{}", file.display(), ends.text()))
}

/// Reads any file in the session's scratch folder, since MCP servers also write there.
pub fn read(scratch: &Path, path: &str) -> Result<String> {
    let bytes = read_untrusted_file(scratch, path, 4 * KEPT_BYTES as u64)?;
    Ok(bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or(CallError::NoText { path })?)
}
