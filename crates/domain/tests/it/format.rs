//! The kinds of fact that a store may hold.

use serde::de::DeserializeOwned;
use serde_json::json;
use sereno_domain::{FeatureEvent, LogEvent, Removal};

/// Serde names them all when it meets one that it does not know.
fn kinds<T: DeserializeOwned>(tag: &str) -> usize {
    serde_json::from_value::<T>(json!({tag: "?"})).err().unwrap().to_string().matches(", ").count()
}

#[test]
fn a_new_kind_of_fact_comes_with_a_new_format() {
    assert_eq!(
        [kinds::<LogEvent>("fact"), kinds::<FeatureEvent>("step"), kinds::<Removal>("because")],
        [48, 37, 6],
        "an older release would take the store for damaged: add a step to the store's SCHEMA, then change these"
    );
}
