//! Several JSON values in one file: beads' JSON Lines, or the pages of `gh api --paginate`.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

/// An object with one of these is a whole plan, so whatever follows it is a mistake.
#[derive(Deserialize)]
struct Lists {
    #[serde(alias = "tasks", alias = "userStories", alias = "issues")]
    features: Option<IgnoredAny>,
}

/// The values as one array, each on the line that it had. Returns None if the text holds only one.
///
/// Whatever cannot be parsed is kept at the end, for the parser to report.
pub(crate) fn as_array(text: &str) -> Option<String> {
    let mut values = Deserializer::from_str(text).into_iter::<&RawValue>();
    let first = values.next()?.ok()?.get();
    let is_page = first.starts_with('[');
    let is_row = || serde_json::from_str::<Lists>(first).is_ok_and(|lists| lists.features.is_none());
    if !text[values.byte_offset()..].trim_start().starts_with(&first[..1]) || !(is_page || is_row()) {
        return None;
    }
    let mut array = "[".to_owned();
    let mut separator = "";
    let mut end = 0;
    for value in [first].into_iter().chain(values.map_while(|value| Some(value.ok()?.get()))) {
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        let items = value.strip_prefix('[').and_then(|page| page.strip_suffix(']')).unwrap_or(value);
        let has_items = !items.trim().is_empty();
        array.extend([if has_items { separator } else { "" }, &text[end..start], items]);
        separator = if has_items { "," } else { separator };
        end = start + value.len();
    }
    let rest = text[end..].trim_end();
    array.extend(if rest.is_empty() { ["]", ""] } else { [",", rest] });
    Some(array)
}
