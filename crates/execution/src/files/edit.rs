//! File edits that are prepared and shown first, then applied all or nothing.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{OpenOptions, Permissions};
use sereno_protocol::{Failure, Result, Size};
use similar::ChangeTag;

use super::patch::FilePatch;
use super::{Files, LARGEST_FILE, hunks, slashed, text};
use crate::messages::FileError;

#[derive(Debug, Default)]
pub struct Edit {
    changes: Vec<Change>,
}

/// One file's text before and after, as stored on disk. `None` means that the file does not exist.
#[derive(Debug)]
pub(super) struct Change {
    path: PathBuf,
    before: Option<String>,
    after: Option<String>,
    mode: Option<Permissions>,
    executable: Option<bool>,
}

impl Edit {
    /// The files that would change, with links followed.
    pub fn paths(&self) -> Vec<String> {
        self.changes.iter().map(|change| slashed(&change.path)).collect()
    }

    pub fn diff(&self) -> String {
        let file_diff = |change: &Change| {
            let name = |side: &str, text: &Option<String>| match text {
                Some(_) => format!("{side}/{}", slashed(&change.path)),
                None => "/dev/null".to_owned(),
            };
            let (old, new) = change.plain_texts();
            let hunks = text::diff(&old, &new).unified_diff().to_string();
            format!("--- {}\n+++ {}\n{hunks}", name("a", &change.before), name("b", &change.after))
        };
        self.changes.iter().map(file_diff).collect()
    }

    pub fn size(&self) -> Size {
        let mut size = Size { added: 0, removed: 0 };
        for (old, new) in self.changes.iter().map(Change::plain_texts) {
            for line in text::diff(&old, &new).iter_all_changes() {
                size.added += u32::from(line.tag() == ChangeTag::Insert);
                size.removed += u32::from(line.tag() == ChangeTag::Delete);
            }
        }
        size
    }
}

impl Change {
    pub fn text(&self) -> Result<String> {
        Ok(text::plain(self.after.as_ref().ok_or(FileError::Missing { path: &self.path })?))
    }

    pub fn set(&mut self, new: &str) -> Result<()> {
        if new.len() as u64 > LARGEST_FILE {
            return Err(FileError::WouldBeTooLarge { path: &self.path, most: LARGEST_FILE }.into());
        }
        let original = self.after.as_deref().or(self.before.as_deref()).filter(|original| !original.is_empty());
        self.after = Some(original.map_or_else(|| new.to_owned(), |original| text::stored_like(original, new)));
        Ok(())
    }

    fn plain_texts(&self) -> (String, String) {
        let plain = |stored: &Option<String>| text::plain(stored.as_deref().unwrap_or_default());
        (plain(&self.before), plain(&self.after))
    }
}

impl Files {
    /// Makes the whole edit or none of it. Refuses if one of its files has changed since it was prepared.
    pub fn apply(&self, edit: Edit) -> Result<()> {
        for Change { path, before, .. } in &edit.changes {
            if self.destination(path)? != *path || self.stored_text(path)? != *before {
                return Err(FileError::Stale { path }.into());
            }
        }
        let mut made = Vec::new();
        for (done, change) in edit.changes.iter().enumerate() {
            let stored = self.make_parents(&change.path, &mut made).and_then(|()| self.store(change, true));
            let Err(cause) = stored else { continue };
            let restored = edit.changes[..done].iter().rev().try_for_each(|earlier| self.store(earlier, false));
            let undone = restored.and_then(|()| made.iter().rev().try_for_each(|folder| self.dir.remove_dir(folder)));
            let path = &change.path;
            let error = match undone {
                Ok(()) => FileError::WriteUndone { path, cause: cause.to_string() },
                Err(undo) => FileError::WriteNotUndone { path, cause: cause.to_string(), undo: undo.to_string() },
            };
            return Err(Failure::from(error).caused_by(cause));
        }
        Ok(())
    }

    /// The change that `edit` makes to `path`. Adds an empty one if the edit does not include that file yet.
    pub(super) fn stage<'a>(&self, edit: &'a mut Edit, path: &str) -> Result<&'a mut Change> {
        let path = self.destination(&self.relative(path)?)?;
        let index = edit.changes.iter().position(|change| change.path == path).unwrap_or(edit.changes.len());
        if index == edit.changes.len() {
            let before = self.stored_text(&path)?;
            let mode = self.dir.metadata(&path).ok().map(|found| found.permissions());
            edit.changes.push(Change { path, after: before.clone(), before, mode, executable: None });
        }
        Ok(&mut edit.changes[index])
    }

    pub(super) fn stage_patch(&self, edit: &mut Edit, file: &FilePatch) -> Result<()> {
        let mut moved = None;
        if let Some(old) = file.old.as_ref().filter(|_| file.old != file.new) {
            if self.dir.symlink_metadata(self.relative(old)?).is_ok_and(|found| found.is_symlink()) {
                return Err(FileError::IsLink { path: old }.into());
            }
            let source = self.stage(edit, old)?;
            // Even for a deletion, the hunks must match the file's current text.
            hunks::apply(&source.text()?, &file.hunks, old)?;
            moved = Some((source.after.take(), source.mode.clone()));
        }
        let Some(new) = &file.new else { return Ok(()) };
        let change = self.stage(edit, new)?;
        if file.old != file.new {
            if change.after.as_ref().is_some_and(|text| !text.is_empty()) {
                return Err(FileError::AlreadyExists { path: new }.into());
            }
            let (text, mode) = moved.unwrap_or_default();
            (change.after, change.mode) = (text.or(Some(String::new())), mode.or(change.mode.take()));
        }
        change.executable = file.executable.or(change.executable);
        change.set(&hunks::apply(&change.text()?, &file.hunks, new)?)
    }

    fn make_parents(&self, path: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
        let absent = path.ancestors().skip(1).take_while(|above| *above != Path::new("") && !self.dir.exists(above));
        for folder in absent.collect::<Vec<_>>().into_iter().rev() {
            self.dir.create_dir(folder)?;
            made.push(folder.to_owned());
        }
        Ok(())
    }

    /// Writes beside the file and renames, so that no reader sees half of it and no hard link is written through.
    fn store(&self, change: &Change, forwards: bool) -> io::Result<()> {
        let Some(text) = (if forwards { &change.after } else { &change.before }) else {
            return if change.before == change.after { Ok(()) } else { self.dir.remove_file(&change.path) };
        };
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let temporary = change.path.with_file_name(format!(".sereno-{now}"));
        let mut file = self.dir.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?;
        let mut finish = || {
            file.write_all(text.as_bytes())?;
            let mode = change.mode.clone().map_or_else(|| file.metadata().map(|found| found.permissions()), Ok)?;
            // Windows has no executable bit.
            #[cfg(unix)]
            let mode = change.executable.filter(|_| forwards).map_or(mode.clone(), |on| with_executable(&mode, on));
            file.set_permissions(mode)?;
            self.dir.rename(&temporary, &self.dir, &change.path)
        };
        finish().or_else(|cause| self.dir.remove_file(&temporary).and(Err(cause)))
    }
}

#[cfg(unix)]
fn with_executable(mode: &Permissions, executable: bool) -> Permissions {
    use cap_std::fs::PermissionsExt;

    Permissions::from_mode(if executable { mode.mode() | 0o111 } else { mode.mode() & !0o111 })
}
