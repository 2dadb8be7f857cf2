//! JSON for readers that expect each sentence as a string: scripts, and peers without the capability `MESSAGES`.

use serde_json::{Map, Value};

/// Replaces each coded message in a field `x` with its English text, and adds the message as `x_message`. A list with
/// any coded message becomes a list of strings, and is added whole as `x_messages`.
pub fn with_english_strings(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(with_english_strings).collect(),
        Value::Object(fields) => {
            let mut converted = Map::with_capacity(fields.len());
            for (name, value) in fields {
                let (strings, suffix) = match (&value, english(&value)) {
                    (_, Some(text)) => (text.clone(), "message"),
                    (Value::Array(items), _) if items.iter().any(|item| english(item).is_some()) => {
                        (items.iter().map(|item| english(item).unwrap_or(item).clone()).collect(), "messages")
                    }
                    _ => {
                        converted.insert(name, with_english_strings(value));
                        continue;
                    }
                };
                converted.insert(name.clone(), strings);
                converted.insert(format!("{name}_{suffix}"), value);
            }
            Value::Object(converted)
        }
        other => other,
    }
}

/// The text of a coded message. None for any other value.
fn english(value: &Value) -> Option<&Value> {
    let fields = value.as_object().filter(|fields| fields.len() == 3)?;
    fields.get("text").filter(|text| text.is_string() && value["code"].is_string() && value["args"].is_object())
}
