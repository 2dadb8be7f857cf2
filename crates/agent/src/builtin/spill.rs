//! Output that is too long for a model, kept in files that the sandbox can read but not change.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use sereno_execution::{Excerpt, read_left_file};
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

use crate::messages::{CallFailure, Doing};

/// How much is kept from each end of a command's output.
pub const KEPT_BYTES: usize = 16 << 20;

pub struct SpillFiles {
    scratch: PathBuf,
    pub folder: PathBuf,
}

impl SpillFiles {
    pub fn new(scratch: &Path) -> Result<Self> {
        let folder = scratch.join("output");
        fs::create_dir_all(&folder).or_fail(ErrorCode::Io, Doing::MakeOutputFolder)?;
        Ok(Self { scratch: scratch.to_owned(), folder })
    }

    /// Returns `text` if it is short; otherwise saves it, and returns its start, its end and the file's path. Redact it
    /// first, since truncating could split a secret.
    pub fn fit(&self, text: String, head: usize, tail: usize) -> Result<String> {
        if text.len() <= head + tail {
            return Ok(text);
        }
        let mut ends = Excerpt::new(head, tail);
        let mut name = DefaultHasher::new();
        ends.push(text.as_bytes());
        text.hash(&mut name);
        // Letters only, and the same for the same text, so that a repeated call still has the same result.
        let name: String = name.finish().to_le_bytes().iter().map(|byte| char::from(b'a' + byte % 26)).collect();
        let file = self.folder.join(name);
        fs::write(&file, &text).or_fail(ErrorCode::Io, Doing::KeepOutput)?;
        let lines = text.lines().count();
        Ok(format!("[Sereno: all {lines} lines are in {} for `read` or grep]\n{}", file.display(), ends.text()))
    }

    /// Reads a file in the session's scratch folder, where MCP servers also write. None for any other path.
    pub fn read(&self, path: &str) -> Option<Result<String>> {
        Path::new(path).starts_with(&self.scratch).then(|| {
            let bytes = read_left_file(&self.scratch, path, 4 * KEPT_BYTES as u64)?;
            let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
            text.ok_or_else(|| Failure::from(CallFailure::NoText { path }))
        })
    }
}
