//! One task of a Markdown plan, and what its lines say.

use std::collections::HashSet;

use sereno_protocol::{FeatureId, Status};

use crate::Feature;
use crate::markdown::{self, Line};
use crate::name::headline;
use crate::plan::distinct;
use crate::verification::quoted_command;

const LONGEST_RANGE: u32 = 500;
/// The most digits in a range's first id. Capped, because every id in the range is padded to that width.
const LONGEST_NUMBER: usize = 10;
const LONGEST_SECTION: usize = 1000;

pub(crate) struct Checkbox<'a> {
    pub text: &'a str,
    pub status: Status,
    pub optional: bool,
}

impl<'a> Checkbox<'a> {
    pub(crate) fn of(line: &Line<'a>) -> Option<Self> {
        let (mark, rest) = line.item()?.strip_prefix('[')?.split_once(']')?;
        let status = match mark.trim() {
            "" => Status::Pending,
            "x" | "X" | "✓" | "✔" | "✅" => Status::Completed,
            "-" | "~" | "/" => Status::InProgress,
            _ => return None,
        };
        let starred = rest.strip_prefix('*').or_else(|| rest.strip_prefix("\\*")).filter(|text| text.starts_with(' '));
        let text = starred.unwrap_or(rest).trim_start();
        let optional = starred.is_some() || pattern!(r"^[0-9.]+\* ").is_match(text);
        (!rest.starts_with('(') && !text.is_empty()).then_some(Self { text, status, optional })
    }
}

pub(crate) struct Task<'a> {
    pub id: Option<&'a str>,
    pub text: &'a str,
    pub status: Status,
    pub optional: bool,
    pub line: usize,
    /// The line and the text of the heading above it.
    pub section: Option<(usize, &'a str)>,
    pub body: &'a [Line<'a>],
}

enum Field<'a> {
    Requirements(&'a str),
    Dependencies(&'a str),
    DoneWhen(&'a str),
}

/// Splits `T001 text`, `**T01 — text**`, `1. text` or `2.3 text`; with `bare`, `4 text` too.
pub(crate) fn split_id(text: &str, bare: bool) -> Option<(&str, &str)> {
    let start = text.trim_start_matches(['*', '[']);
    let id = pattern!(r"^([A-Z]{1,6}-?)?[0-9]{1,5}[a-z]?(\.[0-9]+)*").find(start)?.as_str();
    let after = &start[id.len()..];
    let rest = after.trim_start_matches(['*', ']', '.', ':', ')']);
    let is_number = id.starts_with(|c: char| c.is_ascii_digit()) && !id.contains('.');
    let marked = bare || !is_number || after.starts_with(['.', ')']);
    (marked && rest.starts_with(' ')).then(|| (id, rest.trim_start_matches([' ', '—', '–', '-', ':'])))
}

pub(crate) fn is_task_id(id: &str) -> bool {
    pattern!(r"^(T|TASK)-?[0-9]").is_match(id)
}

impl Task<'_> {
    /// `ids` holds the ids of all the plan's tasks. Reads at most `citable` cited ids, and subtracts those it reads.
    pub(crate) fn feature(&self, ids: &HashSet<&str>, citable: &mut usize) -> Feature {
        let text = self.text.replace("**", "");
        let tags = pattern!(r"^\s*((\[(P|US[0-9]+)\]|\(P\))\s*)*").find(&text).map_or("", |tags| tags.as_str());
        let text = &text[tags.len()..];
        let mut feature = Feature { name: headline(text), status: self.status, ..Feature::default() };
        feature.id.0 = self.id.unwrap_or_default().to_owned();
        let story = pattern!(r"US[0-9]+").find(tags).map(|story| story.as_str());
        // The heading is truncated, because each task under it gets a copy.
        let section = self.section.map(|(_, heading)| &heading[..heading.floor_char_boundary(LONGEST_SECTION)]);
        let labels = [("section", section), ("story", story)];
        feature.extra.extend(labels.into_iter().filter_map(|(key, label)| Some((key.to_owned(), label?.into()))));
        feature.extra.extend(self.optional.then(|| ("optional".to_owned(), true.into())));

        let mut described = Vec::new();
        let mut at = 0;
        while let Some(line) = self.body.get(at) {
            if let Some(subtask) = Checkbox::of(line) {
                let details = markdown::body(&self.body[at..]);
                // A labelled line that is not indented under the subtask is the task's own.
                let is_own = |next: &Line<'_>| next.indent <= line.indent && field(next).is_some();
                let details = &details[..details.iter().position(is_own).unwrap_or(details.len())];
                let done = if subtask.status == Status::Completed { "(done) " } else { "" };
                let optional = if subtask.optional { "(optional) " } else { "" };
                let criterion = format!("{done}{optional}{}\n{}", subtask.text, markdown::joined(details));
                feature.criteria.push(criterion.trim_end().to_owned());
                at += details.len();
            } else if let Some(Field::DoneWhen(criterion)) = field(line) {
                feature.criteria.push(criterion.to_owned());
                feature.verification = quoted_command(criterion).unwrap_or(feature.verification);
            } else {
                described.push(line);
            }
            at += 1;
        }
        feature.description = format!("{text}\n{}", markdown::joined(described)).trim().to_owned();

        let inline = pattern!(r"(?i)\((?:depends on|depende de):? ([^)]*)\)").captures(text).and_then(|all| all.get(1));
        let mut needed = inline.map(|list| cited(list.as_str(), citable)).unwrap_or_default();
        let mut requirements = Vec::new();
        for field in self.body.iter().filter_map(field) {
            match field {
                Field::Requirements(list) => requirements.extend(cited(list, citable)),
                Field::Dependencies(list) => needed.extend(cited(list, citable)),
                Field::DoneWhen(_) => {}
            }
        }
        // Kiro's `3.2` is the second criterion of requirement 3.
        let whole = |id: String| pattern!(r"^([0-9]+)\..*").replace(&id, "$1").into_owned();
        feature.requirements = distinct(requirements.into_iter().map(whole));
        let tasks = needed.into_iter().map(|id| if ids.contains(&id[..]) { id } else { whole(id) });
        // A bare number that is no task is more likely a version or a phase than a mistake.
        let tasks = tasks.filter(|id| ids.contains(&id[..]) || is_task_id(id));
        feature.dependencies = distinct(tasks.filter(|id| Some(&id[..]) != self.id).map(FeatureId));
        feature
    }

    pub(crate) fn states_dependencies(&self) -> bool {
        self.body.iter().any(|line| matches!(field(line), Some(Field::Dependencies(_))))
    }
}

fn field<'a>(line: &Line<'a>) -> Option<Field<'a>> {
    let text = line.item().unwrap_or(line.text);
    let (label, value) = text.split_once(':').filter(|_| !line.literal)?;
    let value = value.trim_matches(['*', '_', ' ']);
    match &label.trim_matches(['*', '_', ' ']).to_lowercase()[..] {
        "requirements" | "requirement" | "requisitos" | "cubre" | "covers" | "validates" => {
            Some(Field::Requirements(value))
        }
        "depends on" | "depends" | "dependencies" | "depende de" | "dependencias" => Some(Field::Dependencies(value)),
        "hecho cuando" | "done when" | "verify" | "verification" | "verificación" if !value.is_empty() => {
            Some(Field::DoneWhen(value))
        }
        _ => None,
    }
}

/// The ids in a list, with ranges such as `RF-1 a RF-6` or `T001-T004` spelled out.
fn cited(list: &str, citable: &mut usize) -> Vec<String> {
    let id_or_range = pattern!(concat!(
        r"(?-u:\b)([A-Z]{1,6}-?|)([0-9]+)([a-z]?(?:\.[0-9]+)*)(?-u:\b)",
        r"(?:(?: (?:a|al|to|through|hasta) | ?(?:[–-]|\.\.\.?|…) ?)([A-Z]{1,6}-?|)([0-9]+)(?-u:\b)([.0-9]*))?"
    ));
    let spell = |found: regex::Captures<'_>| {
        let (prefix, first, suffix) = (&found[1], &found[2], &found[3]);
        let only = format!("{prefix}{first}{suffix}");
        let Some((other, last)) = found.get(4).zip(found.get(5)) else { return vec![only] };
        match (first.parse::<u32>(), last.as_str().parse::<u32>()) {
            (Ok(from), Ok(to))
                if ["", prefix].contains(&other.as_str())
                    && from <= to
                    && to - from <= LONGEST_RANGE
                    && first.len() <= LONGEST_NUMBER =>
            {
                (from..=to).map(|number| format!("{prefix}{number:0width$}", width = first.len())).collect()
            }
            _ => vec![only, format!("{}{}", other.as_str(), last.as_str())],
        }
    };
    let ids: Vec<_> = id_or_range.captures_iter(list).flat_map(spell).take(*citable).collect();
    *citable -= ids.len();
    ids
}
