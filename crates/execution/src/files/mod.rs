//! The built-in agent's file tools. They cannot leave the tree, write in `.git` or wait on a pipe.

mod edit;
mod hunks;
mod patch;
mod text;
mod walk;

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};
use sereno_protocol::{ErrorCode, Failure, FileAction, OrFail, Result};

use crate::messages::FileError;

pub use edit::Edit;
pub use walk::Hit;

const LARGEST_FILE: u64 = 8 << 20;

pub struct Files {
    dir: Dir,
    tree: PathBuf,
}

impl Files {
    pub fn open(tree: &Path) -> Result<Self> {
        let dir = Dir::open_ambient_dir(tree, cap_std::ambient_authority());
        Ok(Self { dir: dir.or_fail(ErrorCode::Io, FileAction::Open { path: tree })?, tree: tree.to_owned() })
    }

    /// The file's text with `\n` line ends and no byte order mark. Edits put both back.
    pub fn read(&self, path: &str) -> Result<String> {
        let path = self.relative(path)?;
        Ok(text::plain(&self.stored_text(&path)?.ok_or(FileError::Missing { path: &path })?))
    }

    /// Prepares to create a file or to replace all of its text.
    pub fn write(&self, path: &str, text: &str) -> Result<Edit> {
        let mut edit = Edit::default();
        self.stage(&mut edit, path)?.set(text)?;
        Ok(edit)
    }

    /// Prepares to replace the one occurrence of `old`.
    pub fn replace(&self, path: &str, old: &str, new: &str) -> Result<Edit> {
        let mut edit = Edit::default();
        let change = self.stage(&mut edit, path)?;
        let text = change.text()?;
        let old = text::plain(old);
        let step = old.chars().next().ok_or(FileError::OldTextEmpty)?.len_utf8();
        let first = text.find(&old).ok_or(FileError::OldTextAbsent { path })?;
        if let Some(second) = text[first + step..].find(&old) {
            let [first, second] = [first, first + step + second].map(|at| text[..at].matches('\n').count() + 1);
            return Err(FileError::OldTextRepeated { path, first, second }.into());
        }
        change.set(&text.replacen(&old, &text::plain(new), 1))?;
        Ok(edit)
    }

    /// Prepares the changes of a unified diff. Hunks are placed by their text; a line number only breaks a tie.
    pub fn patch(&self, unified_diff: &str) -> Result<Edit> {
        let mut edit = Edit::default();
        for file in patch::parse(unified_diff)? {
            self.stage_patch(&mut edit, &file)?;
        }
        Ok(edit)
    }

    /// `path` relative to the tree, with no `.` or `..`.
    fn relative(&self, path: &str) -> Result<PathBuf> {
        let given = Path::new(path);
        let mut relative = PathBuf::new();
        for part in given.strip_prefix(&self.tree).unwrap_or(given).components() {
            match part {
                Component::Normal(name) => relative.push(name),
                Component::CurDir => {}
                Component::ParentDir if relative.pop() => {}
                _ => return Err(FileError::OutsideTree { path: given }.into()),
            }
        }
        if relative.as_os_str().is_empty() { Err(FileError::NoFileName { path }.into()) } else { Ok(relative) }
    }

    /// The file that a write to `path` would change, with links followed.
    fn destination(&self, path: &Path) -> Result<PathBuf> {
        let existing = path.ancestors().find(|above| self.dir.symlink_metadata(above).is_ok());
        let mut real = match existing {
            Some(existing) => self.dir.canonicalize(existing).map_err(|cause| open_failure(path, cause))?,
            None => PathBuf::new(),
        };
        real.extend(path.components().skip(existing.map_or(0, |existing| existing.components().count())));
        if real.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(FileError::InGit { path }.into());
        }
        Ok(real.components().filter(|part| *part != Component::CurDir).collect())
    }

    fn stored_text(&self, path: &Path) -> Result<Option<String>> {
        let Some(bytes) = self.bytes(path, LARGEST_FILE)? else { return Ok(None) };
        let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        Ok(Some(text.ok_or(FileError::NotText { path })?))
    }

    fn bytes(&self, path: &Path, most: u64) -> Result<Option<Vec<u8>>> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
        let file = match self.dir.open_with(path, options.read(true)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|cause| open_failure(path, cause))?,
        };
        let found = file.metadata().map_err(|cause| open_failure(path, cause))?;
        if !found.is_file() {
            let error = if found.is_dir() { FileError::IsFolder { path } } else { FileError::NotRegular { path } };
            return Err(error.into());
        }
        let mut bytes = Vec::new();
        if found.len() <= most {
            file.take(most.saturating_add(1)).read_to_end(&mut bytes).map_err(|cause| open_failure(path, cause))?;
        }
        if found.len().max(bytes.len() as u64) > most {
            return Err(FileError::TooLarge { path, most }.into());
        }
        Ok(Some(bytes))
    }
}

/// Reads a regular file that a sandboxed program wrote under `dir`, following no link out of it.
pub fn read_untrusted_file(dir: &Path, path: &str, most: u64) -> Result<Option<Vec<u8>>> {
    let files = Files::open(dir)?;
    files.bytes(&files.relative(path)?, most)
}

fn open_failure(path: &Path, cause: io::Error) -> Failure {
    // cap-std reports a path that leaves the tree as `PermissionDenied` with no OS error code.
    if cause.kind() == io::ErrorKind::PermissionDenied && cause.raw_os_error().is_none() {
        return FileError::OutsideTree { path }.into();
    }
    Failure::from(FileError::CannotOpen { path, cause: cause.to_string() }).caused_by(cause)
}

fn slashed(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}
