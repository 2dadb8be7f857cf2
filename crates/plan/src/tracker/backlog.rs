//! Backlog.md's tasks: a Markdown file each, with its fields as front matter, or the board that it exports.

use serde_json::json;

use crate::feature_json::{Fields, get, scalar};
use crate::markdown::{self, Line};
use crate::name::headline;
use crate::task::Checkbox;

/// Returns None for any other document, such as a PRD whose front matter has an id and a status.
pub(crate) fn task(text: &str) -> Option<Fields> {
    let (mut fields, body) = markdown::front_matter(text)?;
    let id = scalar(get(&fields, "id")?)?.to_lowercase();
    let has = |key: &str| get(&fields, key).is_some();
    let is_document = pattern!(r"^(prd|spec|rfc|adr|doc|decision)").is_match(&id);
    let is_task = id.starts_with("task-") || has("createddate") && (has("dependencies") || has("labels"));
    if is_document || !is_task || !has("title") || !has("status") {
        return None;
    }
    // Comments mark the parts that Backlog.md edits.
    let body = pattern!(r"(?m)^<!-- [A-Z_:]+:(BEGIN|END) -->\n?").replace_all(body, "");
    let lines = markdown::lines(&body);
    let mut described = Vec::new();
    let mut criteria = Vec::new();
    let mut section = String::new();
    for line in &lines {
        if let Some((2, heading)) = line.heading() {
            section = heading.to_lowercase();
        }
        match Checkbox::of(line).filter(|_| section.starts_with("acceptance criteria")) {
            Some(criterion) => criteria.push(pattern!(r"^#[0-9]+ ").replace(criterion.text, "").into_owned()),
            None if line.heading().is_some() && ["description", "acceptance criteria"].contains(&&section[..]) => {
                described.extend(line.heading().filter(|(level, _)| *level > 2).map(|_| line));
            }
            None => described.push(line),
        }
    }
    fields.insert("body".to_owned(), markdown::joined(described).into());
    fields.insert("criteria".to_owned(), criteria.into());
    Some(fields)
}

/// The cards of `backlog board export`, with their lines. Each column of its table is a status.
pub(crate) fn board(lines: &[Line<'_>]) -> Option<(Vec<Fields>, Vec<usize>)> {
    markdown::title(lines).filter(|title| title.starts_with("Kanban Board Export"))?;
    let mut rows = lines.iter().filter(|line| line.text.starts_with('|'));
    let cells = |line: &Line<'_>| line.text.split('|').map(|cell| cell.trim().to_owned()).collect::<Vec<_>>();
    let statuses = cells(rows.next()?);
    let card = pattern!(r"^(?:└─ )?\*\*([^*\s]+)\*\* - (.*?)(?: \[@[^\]]*\])?(?:<br>.*)?$");
    let mut cards = Vec::new();
    for line in rows {
        for (cell, status) in cells(line).iter().zip(&statuses) {
            let Some(found) = card.captures(cell) else { continue };
            let parent = found[1].rsplit_once('.').map(|(parent, _)| parent);
            let fields = json!({"id": &found[1], "title": &found[2], "status": headline(status), "parent": parent});
            cards.push((fields.as_object()?.clone(), line.number));
        }
    }
    Some(cards.into_iter().unzip())
}
