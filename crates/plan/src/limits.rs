//! Limits on how many parts a document has. Each part takes a hundred bytes or more once it is read, however few it
//! takes in the file, so a limit on the file's size does not bound the memory. They are counted before any is built.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use sereno_protocol::{Failure, Message, Result};

use crate::feature_json::{DEPENDENCIES, plain};
use crate::messages::ReadError;

pub(crate) const MOST_BYTES: usize = 20 << 20;
pub(crate) const MOST_CITED_IDS: usize = 250_000;
pub(crate) const MOST_VALUES: usize = 250_000;
/// Well within the depth limit of the store's JSON reader, even with the plan nested in an event.
const DEEPEST_JSON: usize = 20;
const MOST_LINES: usize = 500_000;
const MOST_PUNCTUATION: usize = 3_000_000;
const LONGEST_KEY: usize = 40;

pub(crate) fn limit_size(name: &Message, bytes: usize) -> Result<()> {
    if bytes > MOST_BYTES {
        return Err(ReadError::TooLarge { name }.into());
    }
    Ok(())
}

/// The Markdown parser makes a node of almost any punctuation mark.
pub(crate) fn limit_markdown(name: &Message, text: &str) -> Result<()> {
    if text.lines().nth(MOST_LINES).is_some() {
        return Err(ReadError::TooManyLines { name }.into());
    }
    if text.len() > MOST_PUNCTUATION && text.bytes().filter(u8::is_ascii_punctuation).count() > MOST_PUNCTUATION {
        return Err(ReadError::TooMuchPunctuation { name }.into());
    }
    Ok(())
}

/// Ignores syntax errors, which the real parser reports.
pub(crate) fn limit_json(name: &Message, text: &str) -> Result<()> {
    let mut size = JsonSize::default();
    let counter = Counter { size: &mut size, depth: 0, lists_ids: false };
    match counter.deserialize(&mut serde_json::Deserializer::from_str(text)) {
        Err(_) if size.values > MOST_VALUES => Err(ReadError::TooManyValues { name }.into()),
        Err(error) if size.depth > DEEPEST_JSON => {
            Err(Failure::from(ReadError::TooDeep { name }).at(format!("{name}:{}", error.line())))
        }
        _ => Ok(()),
    }
}

#[derive(Default)]
struct JsonSize {
    values: usize,
    depth: usize,
}

/// Counts one value and all within it, and fails at the first that is past a limit.
struct Counter<'a> {
    size: &'a mut JsonSize,
    depth: usize,
    /// Whether this is in a dependency field, where a string such as `"1, 2"` counts as one value per id.
    lists_ids: bool,
}

impl Counter<'_> {
    fn count<E: Error>(&mut self, values: usize) -> Result<(), E> {
        self.size.values += values;
        self.size.depth = self.size.depth.max(self.depth);
        let is_within = self.size.values <= MOST_VALUES && self.size.depth <= DEEPEST_JSON;
        if is_within { Ok(()) } else { Err(E::custom("over a limit")) }
    }

    fn inner(&mut self, lists_ids: bool) -> Counter<'_> {
        Counter { size: self.size, depth: self.depth + 1, lists_ids: self.lists_ids || lists_ids }
    }
}

impl<'de> DeserializeSeed<'de> for Counter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, json: D) -> Result<(), D::Error> {
        self.count(1)?;
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Counter<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(self.inner(false))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            let lists_ids = key.len() <= LONGEST_KEY && DEPENDENCIES.contains(&&plain(&key)[..]);
            fields.next_value_seed(self.inner(lists_ids))?;
        }
        Ok(())
    }

    fn visit_str<E: Error>(mut self, text: &str) -> Result<(), E> {
        if self.lists_ids { self.count(text.matches(',').take(MOST_VALUES).count()) } else { Ok(()) }
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}
