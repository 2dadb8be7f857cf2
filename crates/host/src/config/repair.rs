//! Replaces a `config.toml` that has a mistake with text that the user has corrected in the app.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use sereno_protocol::{BrokenSettings, ErrorCode, FileAction, OrFail, Result};

use super::Config;
use super::source::{Source, is_named_like_key};
use crate::messages::HostError;

pub fn broken_settings(file: &Path) -> Result<BrokenSettings> {
    let fault = Config::load(file).err().ok_or(HostError::NotBroken)?;
    let text = decode(&read(file)?);
    Ok(BrokenSettings { text, fault, backup: free_backup_name(file).display().to_string() })
}

/// `old` is the text that the user was shown. An empty `text` gives the default settings.
pub fn repair_settings(file: &Path, old: &str, text: &str) -> Result<()> {
    let bytes = read(file)?;
    if decode(&bytes) != old {
        return Err(HostError::ChangedSinceRead.into());
    }
    Config::load(file).err().ok_or(HostError::NotBroken)?;
    let line_ending = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let new = Source { file: file.to_owned(), text: text.replace("\r\n", "\n").replace('\n', line_ending) };
    Config::parse(&new)?;

    let backup = free_backup_name(file);
    let keep_copy = || {
        let mut copy = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(Path::new(".")))?;
        copy.write_all(&without_keys(&bytes))?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(&backup).map_err(|failed| failed.error)
    };
    keep_copy().or_fail(ErrorCode::Io, FileAction::Write { path: &backup })?;
    new.save()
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
