//! Data that a tester added to an older file outside the tests is still there. The rest of that file is free.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use sereno_ecosystems::{is_check_setup, is_generated, is_source};
use sereno_protocol::{Change, TreeIsh};
use sereno_workspace::RunContext;

use super::prelude::*;

const DATA_ENDINGS: [&str; 14] =
    ["json", "jsonl", "ndjson", "yaml", "yml", "toml", "csv", "tsv", "txt", "xml", "ini", "env", "properties", "sql"];

/// An assignment that starts a line, or one to a name in capitals, up to where its value starts.
static CONSTANT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m)^(?:(?:[\w.()]+[ .])*(\w+)|[ \t]+(?:[\w<>\[\]]+ )*([A-Z][A-Z\d_]+))(?:\[.*\])?(?::[^=\n]+)? ?= *";
    Regex::new(pattern).expect("it is valid")
});

/// How often a file holds each value, by the constant that it belongs to, if any.
type Values = BTreeMap<(String, String), usize>;

pub fn check(run: &mut CheckRun) -> Checked {
    let locks = &run.work.locks;
    let mut files = Vec::new();
    for (path, added) in new_data(run.context, [&run.work.base, &locks.tree], &locks.files)? {
        let before = run.context.source(&locks.tree, &path)?;
        let after = run.context.source(run.tree, &path)?;
        let kept = values(&path, &after);
        let assignments = |text: &str, name: &str| constants(text).filter(|(found, _)| *found == name).count();
        let is_changed = added.iter().any(|(value, times)| {
            kept.get(value).is_none_or(|kept| kept < times)
                || assignments(&after, &value.0) > assignments(&before, &value.0)
        });
        if is_changed && !locks.freed.contains(&path) {
            files.push(path);
        }
    }
    if files.is_empty() {
        return Ok(CheckResult::Passed);
    }
    let wanted = run.quote_changes(&locks.tree, run.tree, &files)?;
    let case = format!(
        "The implementer changed values that a tester added. If they were only stubs, name their file in `stubs`. \
         It wanted:\n\n{wanted}"
    );
    let refusal = Refusal::new(CheckMessage::TestDataChanged { files: listed(&files) });
    refuse(Refusal { case: Some(case), detail: Some(wanted), ..refusal })
}

/// The files that are not locked, and in which the second tree holds data for `tests` that the first does not.
pub fn files_with_new_data(context: &RunContext, trees: [&dyn TreeIsh; 2], tests: &[String]) -> Result<Vec<String>> {
    Ok(new_data(context, trees, tests)?.into_keys().collect())
}

fn new_data(context: &RunContext, [from, to]: [&dyn TreeIsh; 2], tests: &[String]) -> Result<BTreeMap<String, Values>> {
    let mut files = BTreeMap::new();
    for (path, _) in context.repo.changes(from, to)?.into_iter().filter(|(_, change)| *change == Change::Modified) {
        let is_data = path.rsplit_once('.').is_some_and(|(_, ending)| DATA_ENDINGS.contains(&ending));
        if !is_data && !is_source(&path) || context.is_locked(&path) || is_check_setup(&path) || is_generated(&path) {
            continue;
        }
        let tests: String = tests.iter().map(|test| context.source(to, test)).collect::<Result<_>>()?;
        let old = values(&path, &context.source(from, &path)?);
        let mut new = values(&path, &context.source(to, &path)?);
        new.retain(|value, times| old.get(value).is_none_or(|old| old < times) && tests.contains(&value.0));
        files.extend((!new.is_empty()).then_some((path, new)));
    }
    Ok(files)
}

/// Splits data at punctuation, so that a formatter or a new entry beside a value changes nothing. An empty or zero
/// value is a stub's.
fn values(path: &str, text: &str) -> Values {
    let is_table = path.ends_with(".csv") || path.ends_with(".tsv");
    let mut values = Values::new();
    for (name, data) in if is_source(path) { constants(text).collect() } else { vec![("", text)] } {
        for line in data.lines() {
            let cells: Vec<_> = line.split(|c| ",;()[]{}\t".contains(c)).collect();
            for cell in &cells {
                let value = cell.rsplit([':', '=']).next().unwrap_or(cell).trim();
                let is_literal =
                    value.contains(|c| matches!(c, '1'..='9')) || value.contains(['"', '\'']) && value.len() > 2;
                let is_empty = ["", "0", "0.0", "null", "\"\"", "''"].contains(&value);
                if is_literal || name.is_empty() && !is_empty || value.eq_ignore_ascii_case("true") {
                    let row = if is_table { cells[0] } else { "" };
                    let cell = format!("{row}{cell}").replace(|c: char| c.is_whitespace() || "\"'".contains(c), "");
                    *values.entry((name.to_owned(), cell)).or_default() += 1;
                }
            }
        }
    }
    values
}

/// The name and the value of each constant that is no function.
fn constants(source: &str) -> impl Iterator<Item = (&str, &str)> {
    CONSTANT.captures_iter(source).filter_map(|found| {
        let rest = &source[found.get(0)?.end()..];
        let mut depth = 0;
        let end = rest.find(|c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            depth <= 0 && (c == '\n' || c == '#')
        });
        let value = &rest[..end.unwrap_or(rest.len())];
        let is_code = ["lambda", "function", "func(", ") =>", "require("].iter().any(|word| value.contains(word));
        (!is_code).then_some((found.get(1).or(found.get(2))?.as_str(), value))
    })
}
