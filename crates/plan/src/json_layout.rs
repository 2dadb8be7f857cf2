//! JSON laid out as Prettier's defaults leave it, so that a project's format check passes on `feature_list.json`.
//!
//! Prettier keeps an object on several lines if it is written so. An array goes on one line wherever it fits.

use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const LINE_WIDTH: usize = 80;
const INDENT: &str = "  ";

pub(crate) fn to_text(value: &Value) -> String {
    lay_out(value, 0, 0) + "\n"
}

/// `beside` is the width of the key before `value` and of the comma after it.
fn lay_out(value: &Value, depth: usize, beside: usize) -> String {
    let comma = |at: usize, length: usize| usize::from(at + 1 < length);
    match (value, on_one_line(value)) {
        (Value::Array(items), Some(line)) if items.is_empty() || fits(depth, beside + width(&line)) => line,
        (Value::Array(items), _) if items.iter().all(Value::is_number) => block("[]", depth, filled(items, depth + 1)),
        (Value::Array(items), _) => {
            let lines = items.iter().enumerate().map(|(at, item)| lay_out(item, depth + 1, comma(at, items.len())));
            block("[]", depth, lines.collect())
        }
        (Value::Object(fields), None) => {
            let lines = fields.iter().enumerate().map(|(at, (key, field))| {
                let key = format!("{}: ", Value::from(key.as_str()));
                key.clone() + &lay_out(field, depth + 1, width(&key) + comma(at, fields.len()))
            });
            block("{}", depth, lines.collect())
        }
        _ => value.to_string(),
    }
}

/// None for a value that always takes several lines: an object with fields, or an array of multi-item arrays.
fn on_one_line(value: &Value) -> Option<String> {
    let is_row = |item: &Value| item.as_array().is_some_and(|row| row.len() > 1);
    match value {
        Value::Object(fields) if !fields.is_empty() => None,
        Value::Array(items) if items.len() > 1 && items.iter().all(is_row) => None,
        Value::Array(items) => {
            Some(format!("[{}]", items.iter().map(on_one_line).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => Some(value.to_string()),
    }
}

/// As many numbers on each line as fit.
fn filled(numbers: &[Value], depth: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (at, number) in numbers.iter().map(Value::to_string).enumerate() {
        let comma = usize::from(at + 1 < numbers.len());
        match lines.last_mut() {
            Some(line) if fits(depth, line.len() + ", ".len() + number.len() + comma) => {
                *line += &format!(", {number}")
            }
            _ => lines.push(number),
        }
    }
    lines
}

fn block(brackets: &str, depth: usize, lines: Vec<String>) -> String {
    let ((open, close), outer) = (brackets.split_at(1), INDENT.repeat(depth));
    format!("{open}\n{outer}{INDENT}{}\n{outer}{close}", lines.join(&format!(",\n{outer}{INDENT}")))
}

fn fits(depth: usize, width: usize) -> bool {
    depth * INDENT.len() + width <= LINE_WIDTH
}

/// Prettier counts an emoji as two columns, and other text character by character. Its releases disagree about
/// combining marks other than Latin accents: this follows the latest, which gives them no width.
fn width(text: &str) -> usize {
    let of_char = |c: char| c.width().unwrap_or(0);
    let is_emoji = |cluster: &str| {
        cluster.width() == 2 && cluster.contains(|c| matches!(c, '\u{fe0f}' | '\u{1f1e6}'..='\u{1faff}'))
    };
    text.graphemes(true).map(|cluster| if is_emoji(cluster) { 2 } else { cluster.chars().map(of_char).sum() }).sum()
}
