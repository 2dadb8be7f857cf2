//! JSON laid out as Prettier's defaults leave it, so that a project's format check passes on `feature_list.json`.
//!
//! Prettier keeps an object on several lines if it is written so. An array goes on one line wherever it fits.

use std::borrow::Borrow;

use serde_json::{Map, Value};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const LINE_WIDTH: usize = 80;
const INDENT: &str = "  ";

/// The object `top`, with the objects in `items` as its field `list`. Each of those is from `item_text`.
pub(crate) fn to_text(top: &Map<String, Value>, list: &str, items: &[&str]) -> String {
    let field = |key: &str, field: &Value, beside| match key == list && !items.is_empty() {
        true => block("[]", 1, items),
        false => lay_out(field, 1, beside),
    };
    object(top, 0, field) + "\n"
}

pub(crate) fn item_text(object: &Value) -> String {
    lay_out(object, 2, 0)
}

/// `beside` is the width of the key before `value` and of the comma after it.
fn lay_out(value: &Value, depth: usize, beside: usize) -> String {
    match value {
        Value::Array(items) => match on_one_line(value) {
            Some(line) if items.is_empty() || fits(depth, beside + width(&line)) => line,
            _ if items.iter().all(Value::is_number) => block("[]", depth, &filled(items, depth + 1)),
            _ => {
                let lines = items.iter().enumerate().map(|(at, item)| lay_out(item, depth + 1, comma(at, items.len())));
                block("[]", depth, &Vec::from_iter(lines))
            }
        },
        Value::Object(fields) if !fields.is_empty() => {
            object(fields, depth, |_, field, beside| lay_out(field, depth + 1, beside))
        }
        _ => value.to_string(),
    }
}

fn object(fields: &Map<String, Value>, depth: usize, text_of: impl Fn(&str, &Value, usize) -> String) -> String {
    let lines = fields.iter().enumerate().map(|(at, (key, field))| {
        let start = format!("{}: ", Value::from(key.as_str()));
        let beside = width(&start) + comma(at, fields.len());
        start + &text_of(key, field, beside)
    });
    block("{}", depth, &Vec::from_iter(lines))
}

/// The width of what follows the item at `at`.
fn comma(at: usize, length: usize) -> usize {
    usize::from(at + 1 < length)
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
        let comma = comma(at, numbers.len());
        match lines.last_mut() {
            Some(line) if fits(depth, line.len() + ", ".len() + number.len() + comma) => {
                *line += &format!(", {number}")
            }
            _ => lines.push(number),
        }
    }
    lines
}

fn block(brackets: &str, depth: usize, lines: &[impl Borrow<str>]) -> String {
    let ((open, close), outer) = (brackets.split_at(1), INDENT.repeat(depth));
    format!("{open}\n{outer}{INDENT}{}\n{outer}{close}", lines.join(&format!(",\n{outer}{INDENT}")))
}

fn fits(depth: usize, width: usize) -> bool {
    depth * INDENT.len() + width <= LINE_WIDTH
}

/// Prettier counts an emoji as two columns, and other text character by character. Its releases disagree about
/// combining marks other than Latin accents: this follows the latest, which gives them no width.
fn width(text: &str) -> usize {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.len();
    }
    let of_char = |c: char| c.width().unwrap_or(0);
    let is_emoji = |cluster: &str| {
        cluster.width() == 2 && cluster.contains(|c| matches!(c, '\u{fe0f}' | '\u{1f1e6}'..='\u{1faff}'))
    };
    text.graphemes(true).map(|cluster| if is_emoji(cluster) { 2 } else { cluster.chars().map(of_char).sum() }).sum()
}
