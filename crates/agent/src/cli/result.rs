//! The JSON result in an agent's final message.

use serde_json::{Deserializer, Map, Value};

/// The last object that starts a line, and the message without it. An indented object is part of something else.
pub(super) fn split(message: &str) -> (Option<Value>, String) {
    let mut found = None;
    let mut from = 0;
    while let Some(start) = message[from..].find('{').map(|at| from + at) {
        from = start + 1;
        if !["", "```json", "```json "].contains(&message[..start].rsplit('\n').next().unwrap_or_default()) {
            continue;
        }
        let mut objects = Deserializer::from_str(&message[start..]).into_iter::<Map<String, Value>>();
        // If the last object is malformed, return none: an earlier one is only an example or a draft.
        found = objects.next().and_then(Result::ok).map(|object| {
            from = start + objects.byte_offset();
            (object, start, from)
        });
    }
    let Some((object, start, end)) = found else { return (None, message.trim().to_owned()) };
    let before = message[..start].trim_end();
    let before = before.strip_suffix("```json").or(before.strip_suffix("```")).unwrap_or(before);
    let after = message[end..].trim_start().trim_start_matches("```");
    (Some(Value::Object(object)), format!("{}\n{}", before.trim(), after.trim()).trim().to_owned())
}
