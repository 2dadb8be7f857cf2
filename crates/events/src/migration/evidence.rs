//! The evidence of format 1.

use serde_json::Value;

use super::{Fields, add_lists};

/// Takes the fields of a feature's event, under their new names.
pub fn migrate(kind: &str, fields: &mut Fields) {
    match kind {
        "seen_red" => {
            add_lists(fields.get_mut("red"), &["failed", "refused"]);
            if let Some(Value::Object(red)) = fields.get_mut("red") {
                red.insert("ran".to_owned(), 0.into());
            }
        }
        "checked" => add_lists(fields.get_mut("passed"), &["setup_differences"]),
        _ => {}
    }
}
