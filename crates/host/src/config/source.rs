//! The text of `config.toml`. No message quotes a value from it, because a value may be a key.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use sereno_protocol::{ErrorCode, Failure, FileAction, Message, OrFail, Result};
use toml_edit::{Document, TableLike};

use crate::messages::{ConfigError, HostMessage, InvalidValue};

const KEY_FIELDS: [&str; 5] = ["key", "apikey", "token", "secret", "password"];

pub(super) struct Source {
    pub file: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = match std::fs::read(file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.or_fail(ErrorCode::Settings, FileAction::Read { path: file })?,
        };
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self { file: file.to_owned(), text: text.into_owned() };
        match source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| garbled) {
            Some(at) => Err(source.error_at(at..at, ConfigError::NotUnicode)),
            None => Ok(source),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        // The library's error is not kept as the source, since it holds the whole file.
        toml::from_str(&self.text).map_err(|cause| {
            let text = cause.message();
            let message = match text.split_once("string \"").zip(text.rsplit_once("\", expected")) {
                Some(((before, _), (_, expected))) => Message::text(format!("{before}text, expected{expected}")),
                None => text.parse::<InvalidValue>().map_or_else(|_| Message::text(text), Message::from),
            };
            self.error_at(cause.span().unwrap_or_default(), message)
        })
    }

    /// Replaces the file in one step. If it is a link, as in a dotfiles repository, the link stays.
    pub fn save(&self) -> Result<()> {
        let file = self.file.canonicalize().unwrap_or_else(|_| self.file.clone());
        let write = || -> io::Result<()> {
            let folder = file.parent().unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
            temporary.write_all(self.text.as_bytes())?;
            if let Ok(old) = file.metadata() {
                temporary.as_file().set_permissions(old.permissions())?;
            }
            temporary.as_file().sync_all()?;
            Ok(temporary.persist(&file).map(drop)?)
        };
        write().or_fail(ErrorCode::Io, FileAction::Write { path: &file })
    }

    pub fn error_at(&self, span: Range<usize>, message: impl Into<Message>) -> Failure {
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        let message = message.into();
        let hint = message.hint().unwrap_or_else(|| HostMessage::CorrectLine.into());
        Failure::new(ErrorCode::Settings, message).at(format!("{}:{line}", self.file.display())).hint(hint)
    }

    pub fn document(&self) -> Result<Document<String>> {
        Document::parse(self.text.clone()).map_err(|cause| {
            self.error_at(cause.span().unwrap_or_default(), ConfigError::NotToml { cause: cause.message() })
        })
    }
}

/// Where the file has a field that is named like a key.
pub(super) fn key_in_file(table: &dyn TableLike) -> Option<Range<usize>> {
    table.iter().find_map(|(name, item)| match item.as_table_like() {
        Some(inner) => key_in_file(inner),
        None => item.span().filter(|_| is_named_like_key(name)),
    })
}

pub(super) fn is_named_like_key(field: &str) -> bool {
    field.rsplit(['_', '-']).next().is_some_and(|last| KEY_FIELDS.contains(&last.to_ascii_lowercase().as_str()))
}
