//! What kind of thing a link or a file of a PRD is, and its text.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use percent_encoding::percent_decode_str;
use sereno_ecosystems::re;
use sereno_plan::{Document, Link};
use sereno_protocol::Result;

use crate::pdf;

const LARGEST_WORD_FILE: u64 = 20 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    Document,
    MockUp,
    /// Anything else, such as a schema, a sample or source code.
    Data,
}

impl FileKind {
    pub(super) fn of(file: &Path) -> Self {
        match &extension(file)[..] {
            "md" | "markdown" | "mdx" | "txt" | "rst" | "adoc" | "docx" | "pdf" => Self::Document,
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "svg" | "html" | "htm" | "css" => Self::MockUp,
            _ => Self::Data,
        }
    }
}

pub(super) enum Target {
    Path(String),
    /// An image, a document or a design that is on the web, which is never fetched.
    Web,
    /// A place in the same document, an ordinary web page, or a route of the product such as `/login`.
    Nothing,
}

impl Target {
    pub(super) fn of(link: &Link) -> Self {
        let address = link.target.split(['#', '?']).next().unwrap_or_default();
        if re!(r"(?i)^(https?:)?//").is_match(address) {
            let is_design = re!(concat!(
                r"(?i)//([^/]+\.)?(figma\.com|miro\.com|notion\.(so|site)|(docs|drive)\.google\.com|excalidraw\.com",
                r"|whimsical\.com|zeplin\.io|penpot\.app|atlassian\.net|sharepoint\.com)/|\.(png|jpe?g|pdf|docx|xlsx)$"
            ));
            return if link.is_image || is_design.is_match(address) { Self::Web } else { Self::Nothing };
        }
        let path = address.strip_prefix("file://").unwrap_or(address);
        let is_route = path.starts_with('/') && extension(path.as_ref()).is_empty() && !Path::new(path).is_file();
        if path.is_empty() || is_route || re!(r"^[A-Za-z][A-Za-z0-9+-]+:").is_match(path) {
            return Self::Nothing;
        }
        Self::Path(percent_decode_str(path).decode_utf8_lossy().replace('\\', "/"))
    }
}

pub(super) fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files in and under a folder, apart from hidden ones, or None if there are more than `most`.
pub(super) fn list(folder: &Path, most: usize) -> Option<Vec<PathBuf>> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).sort_by_file_path(Path::cmp);
    let entries = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    let files: Vec<_> = entries.map(|entry| entry.into_path()).take(most + 1).collect();
    (files.len() <= most).then_some(files)
}

/// The documents, starting with the one that a reader would open first.
pub(super) fn documents_by_rank(files: &[PathBuf]) -> Vec<PathBuf> {
    let named = ["prd", "proposal", "index", "readme", "overview", "spec", "requirements"];
    let mut documents: Vec<_> = files.iter().filter(|file| FileKind::of(file) == FileKind::Document).cloned().collect();
    documents.sort_by_key(|file| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        (file.components().count(), named.iter().position(|name| stem.contains(name)).unwrap_or(named.len()))
    });
    documents
}

pub(super) fn text_of(file: &Path) -> Result<String> {
    if ["pdf", "docx"].contains(&&extension(file)[..])
        && let Document::Prd { text, .. } = pdf::read_file(file)?
    {
        return Ok(text);
    }
    sereno_plan::read_plain(file)
}

/// A Word file is a zip archive, whose list of files is not compressed.
pub(super) fn has_embedded_images(file: &Path) -> bool {
    let is_word = extension(file) == "docx" && file.metadata().is_ok_and(|found| found.len() <= LARGEST_WORD_FILE);
    is_word && fs::read(file).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("word/media/"))
}
