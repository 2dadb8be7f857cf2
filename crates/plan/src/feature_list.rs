//! A whole plan as JSON: `feature_list.json`, Ralph's `prd.json` and Task Master's `tasks.json`.

use std::collections::{HashMap, HashSet};

use serde_json::value::RawValue;
use serde_json::{Map, Value};
use sereno_protocol::{Failure, FeatureId, Message, Result, Status};

use crate::feature_json::{DEPENDENCIES, entry, get, scalar, take};
use crate::messages::{ReadError, Source};
use crate::plan::{distinct, limit_features, number};
use crate::tracker::{self, is_issue};
use crate::{Feature, Places, Plan, json_layout};

const LISTS: [&str; 4] = ["features", "userstories", "stories", "tasks"];
/// How many objects may wrap the list, as in `{"tags": {"master": {"tasks": []}}}`.
const WRAPPERS: usize = 2;
/// Where the APIs of trackers put their issues. GraphQL wraps them once more, as in `data.repository.issues.nodes`.
const ISSUE_LISTS: [&str; 5] = ["issues", "items", "nodes", "data", "value"];
const COUNTED: [Status; 4] = [Status::Completed, Status::InProgress, Status::Pending, Status::Blocked];

/// A list of features, and the keys that lead to it.
struct List<'a> {
    keys: Vec<&'a str>,
    items: &'a [Value],
}

impl List<'_> {
    fn is_export(&self) -> bool {
        self.items.iter().all(Value::is_object) && self.items.iter().filter_map(Value::as_object).any(is_issue)
    }
}

impl Plan {
    /// For a list that a planner gave.
    pub fn from_json(value: &Value) -> Result<Self> {
        let name = &Source::Planned.into();
        Self::from_list(name, value, &find_list(name, value)?, Places::default())
    }

    /// The text of `feature_list.json`.
    pub fn to_feature_list(&self) -> String {
        let texts: Vec<_> = self.features.iter().map(entry_text).collect();
        let entries = self.features.iter().zip(&texts).map(|(feature, text)| (feature.status, &text[..]));
        self.feature_list_of(self.project.as_deref(), &Vec::from_iter(entries))
    }

    /// `entries` has each feature's status and its `entry_text`.
    pub(crate) fn feature_list_of(&self, project: Option<&str>, entries: &[(Status, &str)]) -> String {
        let mut top = Map::new();
        top.extend(project.map(|project| ("project".to_owned(), project.into())));
        top.extend(self.extra.clone());
        let mut metadata = match top.shift_remove("metadata") {
            Some(Value::Object(metadata)) => metadata,
            other => other.into_iter().map(|value| ("value".to_owned(), value)).collect(),
        };
        metadata.insert("total".to_owned(), self.features.len().into());
        for status in COUNTED {
            let count = entries.iter().filter(|(own, _)| *own == status).count();
            metadata.extend((count > 0 || status != Status::Blocked).then(|| (status.to_string(), count.into())));
        }
        top.extend(self.ordered.then(|| ("ordered".to_owned(), true.into())));
        top.insert("features".to_owned(), Value::Array(Vec::new()));
        top.insert("metadata".to_owned(), metadata.into());
        json_layout::to_text(&top, "features", &Vec::from_iter(entries.iter().map(|(_, text)| *text)))
    }

    pub(crate) fn parse(name: &Message, text: &str) -> Result<Self> {
        let value: Value = serde_json::from_str(text).map_err(|error| {
            // serde_json reports an error at the end of a line as column 0 of the next.
            let line = (error.line() - usize::from(error.column() == 0 && error.line() > 1)).max(1);
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause);
            let message = match error.is_eof() {
                true => ReadError::JsonCutShort { name, line, cause },
                false => ReadError::BadJson { name, line, cause },
            };
            Failure::from(message).at(format!("{name}:{line}")).caused_by(error)
        })?;
        let list = find_list(name, &value)?;
        let places = Places { file: Some(name.to_string()), lines: lines_of(text, &list.keys).unwrap_or_default() };
        Self::from_list(name, &value, &list, places)
    }

    fn from_list(name: &Message, value: &Value, list: &List<'_>, places: Places) -> Result<Self> {
        limit_features(name, list.items.len())?;
        if list.is_export() {
            let rows = list.items.iter().filter_map(Value::as_object).cloned().collect();
            let plan = tracker::plan(name, rows, &places.lines)?;
            let around = fields_around(value, &list.keys);
            return Ok(Self {
                project: get(&around, "project").and_then(scalar).or_else(|| project_among(&around)),
                ..plan
            });
        }
        let feature = |(index, item): (usize, &Value)| match item {
            Value::Object(fields) => Ok(Feature::from_fields(fields.clone())),
            Value::String(_) => Ok(Feature::from_fields(Map::from_iter([("name".to_owned(), item.clone())]))),
            _ => Err(ReadError::NotAFeature { number: index + 1, name }.into()),
        };
        let mut features = list.items.iter().enumerate().map(feature).collect::<Result<Vec<_>>>()?;
        number(&mut features);
        resolve_dependencies(&mut features);

        let mut extra = fields_around(value, &list.keys);
        let mut objects = list.items.iter().filter_map(Value::as_object);
        let stated = objects.any(|fields| DEPENDENCIES.iter().any(|key| get(fields, key).is_some()));
        let ordered = take(&mut extra, "ordered", Value::as_bool).unwrap_or(!stated && !features.is_empty());
        let project = take(&mut extra, "project", scalar).or_else(|| project_among(&extra));
        drop_counts(&mut extra);
        Ok(Self { project, features, ordered, extra, places })
    }
}

/// A feature as `feature_list.json` has it.
pub(crate) fn entry_text(feature: &Feature) -> String {
    json_layout::item_text(&feature.to_json())
}

fn find_list<'a>(name: &Message, value: &'a Value) -> Result<List<'a>> {
    if let Value::Array(items) = value {
        return Ok(List { keys: Vec::new(), items });
    }
    // One issue, as `gh issue view` gives it, or a file of JSON Lines with one line.
    let alone = List { keys: Vec::new(), items: std::slice::from_ref(value) };
    let mut lists = lists_in(value, &LISTS, WRAPPERS);
    if lists.is_empty() {
        if alone.is_export() {
            return Ok(alone);
        }
        lists = lists_in(value, &ISSUE_LISTS, WRAPPERS + 1);
        lists.retain(List::is_export);
    }
    if lists.iter().any(|list| !list.items.is_empty()) {
        lists.retain(|list| !list.items.is_empty());
    }
    if lists.len() > 1 {
        let describe =
            |list: &List<'_>| format!("{} ({})", list.keys[..list.keys.len() - 1].join("."), list.items.len());
        let lists = lists.iter().map(describe).collect();
        return Err(ReadError::SeveralLists { name, lists }.into());
    }
    lists.pop().ok_or_else(|| Failure::from(ReadError::NoList { name }))
}

fn lists_in<'a>(value: &'a Value, names: &[&str], wrappers: usize) -> Vec<List<'a>> {
    let Value::Object(fields) = value else { return Vec::new() };
    let own = names.iter().filter_map(|key| entry(fields, key));
    let own = own.filter_map(|(key, list)| Some(List { keys: vec![key], items: list.as_array()? }));
    // A PRD in JSON may name its features in a list of strings beside the real list.
    if let Some(list) = own.min_by_key(|list| !list.items.first().is_some_and(Value::is_object)) {
        return vec![list];
    }
    let inner = fields.iter().filter(|_| wrappers > 0).flat_map(|(key, inner)| {
        lists_in(inner, names, wrappers - 1)
            .into_iter()
            .map(|list| List { keys: [vec![&key[..]], list.keys].concat(), ..list })
    });
    inner.collect()
}

/// The list's sibling fields, and those of each object that wraps it.
fn fields_around(mut value: &Value, keys: &[&str]) -> Map<String, Value> {
    let mut around = Map::new();
    for key in keys {
        let beside = value.as_object().into_iter().flatten().filter(|(name, _)| name != key);
        // The name `features` is needed for the list itself.
        let renamed = |name: &String| if name == "features" { "imported_features".to_owned() } else { name.clone() };
        around.extend(beside.map(|(name, field)| (renamed(name), field.clone())));
        value = &value[key];
    }
    around
}

fn project_among(fields: &Map<String, Value>) -> Option<String> {
    let named = |fields| ["projectname", "name", "title"].iter().find_map(|key| scalar(get(fields, key)?));
    named(fields).or_else(|| ["project", "metadata"].iter().find_map(|key| named(get(fields, key)?.as_object()?)))
}

/// Files' own totals are often wrong, and are counted again on writing.
fn drop_counts(extra: &mut Map<String, Value>) {
    if let Some(Value::Object(metadata)) = extra.get_mut("metadata") {
        metadata.retain(|key, _| key != "total" && !COUNTED.iter().any(|status| status.to_string() == *key));
        if metadata.is_empty() {
            extra.shift_remove("metadata");
        }
    }
}

/// Splits `"1, 2"`, and takes a subtask such as `29.1` to mean its task. An unknown id stays, to be reported.
fn resolve_dependencies(features: &mut [Feature]) {
    let known: HashSet<_> = features.iter().map(|feature| feature.id.0.clone()).collect();
    for feature in features {
        let written = feature.dependencies.iter().map(|id| &id.0[..]);
        let parts =
            written.flat_map(|id| if known.contains(id) { vec![id] } else { id.split(',').map(str::trim).collect() });
        let resolved = parts.filter_map(|id| match id.trim_start_matches('#').split('.').next() {
            _ if known.contains(id) => Some(id),
            Some(task) if known.contains(task) => Some(task).filter(|task| *task != feature.id.0),
            _ => Some(id).filter(|id| !id.is_empty() && !id.eq_ignore_ascii_case("none")),
        });
        feature.dependencies = distinct(resolved.map(FeatureId::from));
    }
}

/// The line on which each item of the list starts.
fn lines_of(text: &str, keys: &[&str]) -> Option<Vec<usize>> {
    let mut list = text;
    for key in keys {
        list = serde_json::from_str::<HashMap<String, &RawValue>>(list).ok()?.remove(*key)?.get();
    }
    let (mut line, mut counted) = (1, 0);
    let line_of = |item: &RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        line
    };
    Some(serde_json::from_str::<Vec<&RawValue>>(list).ok()?.into_iter().map(line_of).collect())
}
