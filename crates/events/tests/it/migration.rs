use serde_json::{Value, json};
use sereno_events::{LogEvent, migration};
use sereno_values::CostByKind;

/// The frequent kinds of event, and the kinds and shapes that the stores in `tests/recovery/releases` lack.
fn format_1_events() -> impl Iterator<Item = Value> {
    include_str!("../format-1-events.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

/// The JSON pointer of each value in `value`.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(name, child)| (name.clone(), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, child)| (at.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    let within = |(name, child): (String, _)| pointers(child).into_iter().map(move |rest| format!("/{name}{rest}"));
    children.into_iter().flat_map(within).chain([String::new()]).collect()
}

/// Serde would skip a field with an old name, and take an optional field that is missing for None.
#[test]
fn each_event_of_format_1_becomes_exactly_what_format_2_would_write() {
    for mut event in format_1_events() {
        migration::log_event(&mut event);
        let parsed: LogEvent = serde_json::from_value(event.clone()).unwrap_or_else(|error| panic!("{event}: {error}"));
        // The short way copies a cost unparsed, so its one new field is left to its default.
        if let Some(cost) = event.pointer_mut("/data/cost") {
            cost["by_kind"] = json!(CostByKind::default());
        }
        // Format 1 kept no reasons, so they too are left to their default.
        for rewrite in pointers(&event).iter().filter(|pointer| pointer.ends_with("/rewrite")) {
            event.pointer_mut(rewrite).unwrap()["reasons"] = json!([]);
        }
        // So are the switches that came later, which are off.
        let mut written = json!(parsed);
        for pointer in pointers(&written) {
            if let Some(Value::Object(fields)) = written.pointer_mut(&pointer) {
                fields.retain(|name, value| {
                    !["automatic_jobs", "same_budget"].contains(&name.as_str()) || *value != false
                });
            }
        }
        assert_eq!(written, event);
    }
}

#[test]
fn the_short_way_for_frequent_events_gives_what_the_long_way_gives() {
    let compared = format_1_events().filter_map(|mut event| {
        let short = migration::frequent_event(event.to_string().as_bytes())?;
        migration::log_event(&mut event);
        Some(short == serde_json::to_string(&event).unwrap())
    });
    assert_eq!(Vec::from_iter(compared), [true; 4]);
}

#[test]
fn a_wait_that_logic_depends_on_keeps_its_reason_and_any_other_its_sentence() {
    let reasons = format_1_events().filter_map(|mut event| {
        migration::log_event(&mut event);
        event.pointer("/data/wait/reason").cloned()
    });
    let expected = json!(["starts_later", "low_battery", {"other": {"message": "Rate limited"}}]);
    assert_eq!(reasons.collect::<Value>(), expected);
}

/// A panic would keep every project from opening.
#[test]
fn no_damage_to_an_event_makes_the_migration_panic() {
    for event in format_1_events() {
        for pointer in pointers(&event) {
            for damage in [json!(null), json!(7), json!("text"), json!([]), json!([7]), json!({})] {
                let mut damaged = event.clone();
                *damaged.pointer_mut(&pointer).unwrap() = damage;
                migration::log_event(&mut damaged);
            }
        }
    }
}
