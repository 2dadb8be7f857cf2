//! Reads a file as a PRD or a plan. Its content decides which, never its name.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use sereno_protocol::{ErrorCode, Failure, FileAction, Message, OrFail, Result};

use crate::limits::{MOST_BYTES, limit_json, limit_markdown, limit_size};
use crate::messages::{ReadError, Source};
use crate::name::{headline, without_colours};
use crate::tracker::{self, backlog, table};
use crate::{Plan, checklist, docx, json_lines, markdown, pdf, roadmap};

#[derive(Clone, Debug, PartialEq)]
pub enum Document {
    Prd { title: String, text: String },
    Plan(Plan),
}

/// Reads one file, and none around it.
pub(crate) fn read_alone(path: &Path) -> Result<Document> {
    let name = Message::text(path.to_string_lossy());
    let bytes = read_bytes(&name, path)?;
    let extracted = match &bytes[..] {
        [b'%', b'P', b'D', b'F', b'-', ..] => pdf::text(&bytes),
        [b'P', b'K', 3, 4, ..] => docx::text(&bytes),
        _ => {
            let text = clean(&name, &decode(&name, &bytes)?)?;
            drop(bytes);
            return read_clean(&name, text);
        }
    };
    let text = clean(&name, &extracted.map_err(|failure| failure.at(name.english()))?)?;
    limit_markdown(&name, &text)?;
    Ok(Document::Prd { title: title(&name, &markdown::lines(&text)), text })
}

/// `name` identifies the text in error messages.
pub fn read_text(name: &str, text: &str) -> Result<Document> {
    read_named(&Message::text(name), text)
}

pub fn read_pasted(text: &str) -> Result<Document> {
    read_named(&Source::Pasted.into(), text)
}

fn read_named(name: &Message, text: &str) -> Result<Document> {
    read_clean(name, clean(name, text)?)
}

fn read_clean(name: &Message, text: String) -> Result<Document> {
    let json = unfenced(&text, &["jsonl", "json"]);
    if pattern!(r#"^\s*(//.*\s*)*(\{([^{%\\]|$)|\[\s*([{"]|\]\s*$|$))"#).is_match(json) {
        let joined = json_lines::as_array(json);
        let json = joined.as_deref().unwrap_or(json);
        limit_json(name, json)?;
        return Plan::parse(name, json).map(Document::Plan);
    }
    limit_markdown(name, &text)?;
    // Text copied from a web page has no-break spaces where it had spaces.
    let spaced = text.replace(['\u{a0}', '\u{202f}'], " ");
    let lines = markdown::lines(&spaced);
    let title = title(name, &lines);
    Ok(match text_plan(name, &spaced, &lines)? {
        Some(plan) => Document::Plan(plan),
        None => Document::Prd { title, text },
    })
}

/// An answer copied from a chat keeps its code fence. The line break stays, so that lines keep their numbers.
fn unfenced<'a>(text: &'a str, languages: &[&str]) -> &'a str {
    let fenced = text.trim_end().strip_prefix("```").and_then(|inner| inner.strip_suffix("```"));
    let inner = fenced.and_then(|inner| languages.iter().find_map(|language| inner.strip_prefix(language)));
    inner.filter(|inner| !inner.contains("\n```")).unwrap_or(text)
}

fn text_plan(name: &Message, text: &str, lines: &[markdown::Line<'_>]) -> Result<Option<Plan>> {
    if let Some((rows, lines)) = backlog::task(text).map(|task| (vec![task], vec![1])).or_else(|| backlog::board(lines))
    {
        return tracker::plan(name, rows, &lines).map(Some);
    }
    if let Some(plan) = table::plan(name, unfenced(text, &["csv", "tsv"]))? {
        return Ok(Some(plan));
    }
    if let Some(plan) = roadmap::plan(name, lines)? {
        return Ok(Some(plan));
    }
    checklist::plan(name, lines)
}

/// The heading that a Markdown document opens with.
pub fn title_of(text: &str) -> Option<String> {
    markdown::title(&markdown::lines(text))
}

/// Any text file, with LF line ends.
pub fn read_plain(path: &Path) -> Result<String> {
    decode_plain(path, &read_bytes(&Message::text(path.to_string_lossy()), path)?)
}

/// What `read_plain` would give if the file held `bytes`.
pub fn decode_plain(path: &Path, bytes: &[u8]) -> Result<String> {
    let name = Message::text(path.to_string_lossy());
    let text = clean(&name, &decode(&name, bytes)?)?;
    limit_markdown(&name, &text).map(|()| text)
}

fn read_bytes(name: &Message, path: &Path) -> Result<Vec<u8>> {
    let doing = FileAction::Read { path };
    let metadata = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(ReadError::Missing { name }.into());
        }
        other => other.or_fail(ErrorCode::Io, doing)?,
    };
    if metadata.is_dir() {
        return Err(ReadError::IsFolder { name }.into());
    }
    if !metadata.is_file() {
        return Err(ReadError::NotRegular { name }.into());
    }
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes));
    limit_size(name, read.or_fail(ErrorCode::Io, doing)?).map(|()| bytes)
}

pub(crate) fn decode(name: &Message, bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(ReadError::Binary { name }.into());
    }
    if malformed {
        let line = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
        let failure = Failure::from(ReadError::NotUtf8 { name });
        return Err(failure.at(format!("{name}:{line}")));
    }
    Ok(text.into_owned())
}

fn clean(name: &Message, text: &str) -> Result<String> {
    limit_size(name, text.len())?;
    let text = without_colours(text.trim_start_matches('\u{feff}')).replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err(ReadError::Empty { name }.into());
    }
    Ok(text)
}

fn title(name: &Message, lines: &[markdown::Line<'_>]) -> String {
    // A spec may be written like XML, or open with a label such as "Project title:".
    let texts = lines.iter().filter(|line| !line.literal).map(|line| pattern!(r"<[^>]*>").replace_all(line.text, ""));
    let opening =
        || texts.map(|text| headline(&text)).find(|text| text.contains(char::is_alphanumeric) && !text.ends_with(':'));
    let stem = || Path::new(name.english()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    markdown::title(lines).or_else(opening).unwrap_or_else(stem)
}
