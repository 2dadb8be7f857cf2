//! Replaces a settings file that has a mistake with text that the user has corrected in the app.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use sereno_protocol::{BrokenSettings, ErrorCode, Failure, FileAction, OrFail, Result};

use super::Config;
use super::source::{Source, is_named_like_key};
use crate::messages::HostError;

pub fn broken_settings(file: &Path) -> Result<BrokenSettings> {
    Repair { file, copy_name: file }.describe(Config::load(file).err().ok_or(HostError::NotBroken)?)
}

/// `old` is the text that the user was shown. An empty `text` gives the default settings.
pub fn repair_settings(file: &Path, old: &str, text: &str) -> Result<()> {
    Repair { file, copy_name: file }.save(old, text, |text| {
        Config::load(file).err().ok_or(HostError::NotBroken)?;
        Config::parse(&Source { file: file.to_owned(), text: text.to_owned() }).map(drop)
    })
}

pub struct Repair<'a> {
    pub file: &'a Path,
    /// The old text is kept at this path, with `.broken-N` added.
    pub copy_name: &'a Path,
}

impl Repair<'_> {
    pub fn describe(&self, fault: Failure) -> Result<BrokenSettings> {
        let backup = free_backup_name(self.copy_name).display().to_string();
        Ok(BrokenSettings { text: decode(&read(self.file)?), fault, backup })
    }

    /// Saves `text` if the file still holds `old`, and `check` passes it.
    pub fn save(&self, old: &str, text: &str, check: impl FnOnce(&str) -> Result<()>) -> Result<()> {
        let bytes = read(self.file)?;
        if decode(&bytes) != old {
            return Err(HostError::ChangedSinceRead.into());
        }
        let line_ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let new = Source { file: self.file.to_owned(), text: text.replace("\r\n", "\n").replace('\n', line_ending) };
        check(&new.text)?;

        let backup = free_backup_name(self.copy_name);
        let keep_copy = || {
            let folder = backup.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            let mut copy = tempfile::NamedTempFile::new_in(folder)?;
            copy.write_all(&without_keys(&bytes))?;
            copy.as_file().sync_all()?;
            copy.persist_noclobber(&backup).map_err(|failed| failed.error)
        };
        keep_copy().or_fail(ErrorCode::Io, FileAction::Write { path: &backup })?;
        new.save()
    }
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).or_fail(ErrorCode::Settings, FileAction::Read { path: file })
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

fn free_backup_name(file: &Path) -> PathBuf {
    let mut names = (1..u32::MAX).map(|n| file.with_added_extension(format!("broken-{n}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

/// A key that was pasted into the file must not live on in the copy. The text may not be TOML, so this goes by lines.
fn without_keys(bytes: &[u8]) -> Vec<u8> {
    let sets_key = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        line.split_once('=').is_some_and(|(field, _)| is_named_like_key(field.trim().trim_matches('"')))
    };
    bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !sets_key(line)).flatten().copied().collect()
}
