//! Parses the result objects that agents return. It is lenient, because models write them loosely.

use serde_json::Value;
use sereno_protocol::{Finding, ImplementerReport, Message};

/// How models say that there is nothing to report.
const NOTHING: [&str; 14] = [
    "",
    "none",
    "null",
    "nil",
    "no",
    "n/a",
    "na",
    "nothing",
    "false",
    "not applicable",
    "ninguno",
    "ninguna",
    "nada",
    "[]",
];
const MOST_CHARS: usize = 4_000;

/// None when the field is absent or says "none".
pub fn text(result: &Value, field: &str) -> Option<String> {
    plain(result.get(field)?).map(|text| text.chars().take(MOST_CHARS).collect())
}

fn plain(value: &Value) -> Option<String> {
    let text = match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) => items.iter().filter_map(plain).collect::<Vec<_>>().join("; "),
        Value::Object(fields) if fields.is_empty() => return None,
        other => other.to_string(),
    };
    (!says_nothing(&text)).then_some(text)
}

/// True for "None", "(none)" and "Nothing is simulated.", but not for "None of the e-mail is real".
fn says_nothing(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = text.trim_matches(|c: char| !c.is_alphanumeric()).split_whitespace();
    let filler = ["is", "was", "simulated", "missing", "known", "reported"];
    let rest: Vec<_> =
        words.enumerate().filter(|(at, word)| *at == 0 || !filler.contains(word)).map(|(_, word)| word).collect();
    NOTHING.contains(&rest.join(" ").as_str())
}

/// Like `text`, but keeps words such as "No", which are a real answer in some fields.
pub fn verbatim(result: &Value, field: &str) -> Option<String> {
    Some(result.get(field)?.as_str()?.trim().chars().take(MOST_CHARS).collect::<String>())
        .filter(|text| !text.is_empty())
}

pub fn yes(result: &Value, field: &str) -> bool {
    text(result, field).is_some_and(|text| ["true", "yes"].contains(&text.to_lowercase().as_str()))
}

/// Like `text`, with no length limit. For a whole document, such as a spec.
pub fn document(result: &Value, field: &str) -> Option<String> {
    plain(result.get(field)?)
}

/// A list of strings, or a lone one.
pub fn texts(value: Option<&Value>) -> Vec<String> {
    match value {
        Some(Value::Array(items)) => items.iter().filter_map(plain).collect(),
        Some(one) => plain(one).into_iter().collect(),
        None => Vec::new(),
    }
}

pub fn account(result: &Value) -> ImplementerReport {
    ImplementerReport {
        works: text(result, "works"),
        simulated: text(result, "simulated"),
        missing: text(result, "missing"),
    }
}

/// Whether a reviewer approves; None when it gave no verdict.
pub fn approves(result: &Value) -> Option<bool> {
    match result.get("verdict")?.as_str()?.trim().to_lowercase().as_str() {
        "approve" | "approved" => Some(true),
        verdict => verdict.contains("changes").then_some(false),
    }
}

pub fn findings(result: &Value) -> Vec<Finding> {
    let finding = |item: &Value| {
        Some(Finding {
            file: text(item, "file"),
            line: text(item, "line").and_then(|line| line.parse().ok()),
            text: Message::text(text(item, "text").or_else(|| plain(item))?),
        })
    };
    match result.get("findings") {
        Some(Value::Array(items)) => items.iter().filter_map(finding).collect(),
        lone => lone.and_then(finding).into_iter().collect(),
    }
}

/// Applies `change` to every string in `value`.
pub fn map_text(value: &mut Value, change: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_text(item, change)),
        Value::Object(fields) => fields.values_mut().for_each(|field| map_text(field, change)),
        _ => {}
    }
}
