//! Issues as CSV, which Jira, Linear, GitLab and Azure Boards export, and spreadsheets save.

use csv::{ReaderBuilder, StringRecord, Trim};
use serde_json::Value;
use sereno_protocol::{Failure, Message, Result};
use unicode_normalization::UnicodeNormalization;

use crate::Plan;
use crate::feature_json::{Fields, NAMES, plain};
use crate::limits::MOST_VALUES;
use crate::messages::ReadError;
use crate::plan::limit_features;

const OTHER_COLUMNS: [&str; 8] = ["id", "issueid", "issuekey", "number", "status", "state", "description", "body"];
/// A spreadsheet may have a title and a date above its header.
const MOST_ROWS_ABOVE: usize = 5;
const MOST_COLUMNS: usize = 5000;
/// Each cell gets a copy of its column's name.
const LONGEST_COLUMN_NAME: usize = 200;

/// Returns None unless the text is a table with a column of titles.
pub(crate) fn plan(name: &Message, text: &str) -> Result<Option<Plan>> {
    let Some((delimiter, rows_above, header)) = [b',', b';', b'\t'].into_iter().find_map(|one| header(text, one))
    else {
        return Ok(None);
    };
    let rows = || records(text, delimiter).skip(rows_above + 1).filter(|row| row.iter().any(|cell| !cell.is_empty()));
    // A PRD may quote a table near its start.
    if rows().next().is_none() || rows_above > 0 && rows().any(|row| row.len() != header.len()) {
        return Ok(None);
    }
    limit_features(name, rows().count())?;
    let mut issues = Vec::new();
    let mut lines = Vec::new();
    let mut values = 0;
    for row in rows().filter(|row| *row != header) {
        let line = row.position().map_or(0, |position| position.line() as usize);
        if row.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(Failure::from(ReadError::TooManyCells { name, line }).at(format!("{name}:{line}")));
        }
        values += row.iter().filter(|cell| !cell.is_empty()).count();
        if values > MOST_VALUES {
            return Err(ReadError::TooManyValues { name }.into());
        }
        issues.push(fields(&header, &row));
        lines.push(line);
    }
    super::plan(name, issues, &lines).map(Some)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    reader.from_reader(text.as_bytes()).into_records().map_while(std::result::Result::ok)
}

/// The delimiter again, the number of rows above the header, and the header.
fn header(text: &str, delimiter: u8) -> Option<(u8, usize, StringRecord)> {
    let has = |row: &StringRecord, names: &[&str]| {
        row.iter().any(|cell| cell.len() <= LONGEST_COLUMN_NAME && names.contains(&&plain(cell)[..]))
    };
    let start = &text[..text.floor_char_boundary(MOST_COLUMNS * LONGEST_COLUMN_NAME)];
    let rows = records(start, delimiter).take(MOST_ROWS_ABOVE + 1).enumerate();
    let mut rows = rows.take_while(|(_, row)| row.len() <= MOST_COLUMNS && !row.as_slice().starts_with("```"));
    let is_heading = |row: &StringRecord| row.get(0).is_some_and(|cell| pattern!(r"^(#+|[-*]) ").is_match(cell));
    let (at, row) = rows.find(|(_, row)| has(row, &NAMES) && has(row, &OTHER_COLUMNS) && !is_heading(row))?;
    Some((delimiter, at, row))
}

/// Jira repeats a column for each label, comment and link, so those become a list.
fn fields(header: &StringRecord, row: &StringRecord) -> Fields {
    let mut fields = Fields::new();
    for (column, cell) in header.iter().zip(row).filter(|(column, cell)| !column.is_empty() && !cell.is_empty()) {
        let column = &column[..column.floor_char_boundary(LONGEST_COLUMN_NAME)];
        match fields.entry(column.nfkc().collect::<String>()).or_insert(Value::Null) {
            Value::Array(cells) => cells.push(cell.into()),
            empty @ Value::Null => *empty = cell.into(),
            first => *first = vec![first.take(), cell.into()].into(),
        }
    }
    fields
}
