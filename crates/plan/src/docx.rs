//! The text of a Word document, as Markdown: headings, lists and tables are kept.

use std::collections::HashMap;
use std::error::Error;
use std::io::{Cursor, Read};
use std::mem;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use sereno_protocol::{Failure, Result};
use zip::ZipArchive;

use crate::limits::limit_size;
use crate::messages::{ReadError, Source};
use crate::name::one_line;

const MOST_XML_BYTES: u64 = 64 << 20;
const DEEPEST_XML: usize = 1000;
const BODY: &str = "word/document.xml";

pub(crate) fn text(bytes: &[u8]) -> Result<String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let Some(body) = part(&mut archive, BODY)? else {
        return Err(ReadError::NotWord.into());
    };
    let prefixes = style_prefixes(&part(&mut archive, "word/styles.xml")?.unwrap_or_default())?;
    let mut page = Page { prefixes, ..Page::default() };
    page.read(&body)?;
    page.read(&part(&mut archive, "word/footnotes.xml")?.unwrap_or_default())?;
    Ok(page.markdown)
}

fn part(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<Option<String>> {
    let file = match archive.by_name(name) {
        Err(zip::result::ZipError::FileNotFound) => return Ok(None),
        file => file.map_err(damaged)?,
    };
    // The size that the archive declares may be false, so the read is capped too.
    let mut xml = Vec::new();
    if file.size() > MOST_XML_BYTES
        || file.take(MOST_XML_BYTES + 1).read_to_end(&mut xml).map_err(damaged)? as u64 > MOST_XML_BYTES
    {
        return Err(ReadError::WordTooLarge.into());
    }
    Ok(Some(String::from_utf8(xml).unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned())))
}

/// The Markdown prefix for each paragraph style, by id. Styles are recognised by name, because ids are localised.
fn style_prefixes(xml: &str) -> Result<HashMap<String, String>> {
    let (mut prefixes, mut id) = (HashMap::new(), None);
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(tag) if tag.local_name().as_ref() == "style" => id = attribute(&tag, "styleId"),
            Event::Empty(tag) if tag.local_name().as_ref() == "name" => {
                let name = attribute(&tag, "val").unwrap_or_default().to_lowercase();
                let prefix = match name.strip_prefix("heading ").and_then(|level| level.parse::<usize>().ok()) {
                    Some(level) => Some("#".repeat(level.clamp(1, 6)) + " "),
                    None if name == "title" => Some("# ".to_owned()),
                    None => {
                        (name.starts_with("list bullet") || name.starts_with("list number")).then(|| "- ".to_owned())
                    }
                };
                prefixes.extend(id.take().zip(prefix));
            }
            Event::Eof => return Ok(prefixes),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Page {
    prefixes: HashMap<String, String>,
    markdown: String,
    prefix: String,
    paragraph: String,
    in_text: bool,
    /// The nesting depth of tables. An inner table is flattened into its cell.
    tables: usize,
    /// The row so far, and how many cells it has.
    row: (String, usize),
    rows: usize,
}

impl Page {
    fn read(&mut self, xml: &str) -> Result<()> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let name = Source::WordText.into();
        let mut depth = 0_usize;
        loop {
            limit_size(&name, self.markdown.len() + self.row.0.len())?;
            match reader.read_event().map_err(damaged)? {
                // These elements duplicate other text, or hold tab stops and former styles.
                Event::Start(tag)
                    if ["Fallback", "moveFrom", "tabs", "pPrChange"].contains(&tag.local_name().as_ref()) =>
                {
                    reader.read_to_end(tag.name()).map_err(damaged)?;
                }
                Event::Start(_) if depth == DEEPEST_XML => {
                    return Err(ReadError::WordTooDeep.into());
                }
                Event::Start(tag) => {
                    depth += 1;
                    self.open(&tag);
                }
                Event::End(tag) => {
                    depth = depth.saturating_sub(1);
                    self.close(tag.local_name().as_ref());
                }
                Event::Text(text) if self.in_text => self.paragraph.push_str(&text),
                Event::GeneralRef(name) if self.in_text => {
                    self.paragraph.push_str(&unescape(&format!("&{};", &*name)).map_err(damaged)?);
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart<'_>) {
        let value = || attribute(tag, "val").unwrap_or_default();
        match tag.local_name().as_ref() {
            "t" => self.in_text = true,
            "tab" => self.paragraph.push('\t'),
            "br" | "cr" => self.paragraph.push('\n'),
            "noBreakHyphen" => self.paragraph.push('-'),
            "pStyle" => self.prefix = self.prefixes.get(&value()).cloned().unwrap_or_default(),
            "ilvl" if !self.prefix.starts_with('#') => {
                self.prefix = "  ".repeat(value().parse().unwrap_or(0).min(8)) + "- "
            }
            "tbl" => self.tables += 1,
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match (name, self.tables) {
            ("t", _) => self.in_text = false,
            ("p", 0) => {
                let (prefix, text) = (mem::take(&mut self.prefix), mem::take(&mut self.paragraph));
                if !text.trim().is_empty() {
                    self.markdown += &format!("{prefix}{}\n\n", text.trim());
                }
            }
            ("p", _) => self.paragraph.push(' '),
            ("tc", 1) => {
                self.row.0 += &format!(" {} |", one_line(&mem::take(&mut self.paragraph)).replace('|', "\\|"));
                self.row.1 += 1;
            }
            ("tr", 1) => {
                let (row, cells) = mem::take(&mut self.row);
                self.markdown += &format!("|{row}\n");
                if self.rows == 0 {
                    self.markdown += &format!("|{}\n", "---|".repeat(cells));
                }
                self.rows += 1;
            }
            ("tbl", 1) => {
                (self.tables, self.rows) = (0, 0);
                self.prefix.clear();
                self.markdown.push('\n');
            }
            ("tbl", _) => self.tables = self.tables.saturating_sub(1),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = tag.attributes().flatten();
    attributes.find(|attribute| attribute.key.local_name().as_ref() == name).map(|found| found.value.into_owned())
}

fn damaged(cause: impl Error + Send + Sync + 'static) -> Failure {
    Failure::from(ReadError::WordDamaged { cause: cause.to_string() }).caused_by(cause)
}
