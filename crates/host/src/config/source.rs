//! The text of `config.toml`. No message quotes a value from it, because a value may be a key.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};
use toml_edit::{Document, DocumentMut, TableLike};

const KEY_FIELDS: [&str; 5] = ["key", "apikey", "token", "secret", "password"];

pub(super) struct Source {
    pub file: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = match std::fs::read(file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.or_fail(ErrorCode::Settings, format!("read {}", file.display()))?,
        };
        let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
        let source = Self { file: file.to_owned(), text: text.into_owned() };
        match source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| garbled) {
            Some(at) => Err(source.fault(at..at, "the file is not UTF-8 text").hint("save it as UTF-8")),
            None => Ok(source),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        if let Some(span) = stored_key(self.document()?.as_table()) {
            return Err(self
                .fault(span, "a key cannot be kept in config.toml")
                .hint("delete this line and run `sereno key set NAME`, with the agent's name"));
        }
        toml::from_str(&self.text).map_err(|cause| {
            let message = match cause.message().split_once("string \"").zip(cause.message().rsplit_once("\", expected"))
            {
                Some(((before, _), (_, expected))) => format!("{before}text, expected{expected}"),
                None => cause.message().to_owned(),
            };
            self.fault(cause.span().unwrap_or_default(), message)
        })
    }

    pub fn editable(&self) -> Result<DocumentMut> {
        self.document().map(Document::into_mut)
    }

    /// Replaces the file in one step. If it is a link, as in a dotfiles repository, the link stays.
    pub fn save(&self) -> Result<()> {
        let file = self.file.canonicalize().unwrap_or_else(|_| self.file.clone());
        let write = || -> io::Result<()> {
            let folder = file.parent().unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(self.text.as_bytes())?;
            if let Ok(old) = file.metadata() {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.as_file().sync_all()?;
            Ok(draft.persist(&file).map(drop)?)
        };
        write().or_fail(ErrorCode::Io, format!("write {}", file.display()))
    }

    pub fn fault(&self, span: Range<usize>, message: impl Into<sereno_protocol::Message>) -> Failure {
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        Failure::new(ErrorCode::Settings, message)
            .at(format!("{}:{line}", self.file.display()))
            .hint("correct that line and try again")
    }

    fn document(&self) -> Result<Document<String>> {
        Document::parse(self.text.clone()).map_err(|cause| {
            self.fault(cause.span().unwrap_or_default(), format!("config.toml is not valid TOML: {}", cause.message()))
        })
    }
}

fn stored_key(table: &dyn TableLike) -> Option<Range<usize>> {
    table.iter().find_map(|(name, item)| match item.as_table_like() {
        Some(inner) => stored_key(inner),
        None => {
            let last = name.rsplit(['_', '-']).next()?.to_ascii_lowercase();
            item.span().filter(|_| KEY_FIELDS.contains(&last.as_str()))
        }
    })
}
