//! Notices a model that goes round in a circle.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use sereno_model::Call;

const WARN_AT: u32 = 3;
const END_AT: u32 = 8;

#[derive(Default)]
pub struct Rut {
    seen: BTreeSet<u64>,
    /// Answers in a row that brought no call with a new result.
    depth: u32,
    moved: bool,
}

impl Rut {
    pub fn saw(&mut self, call: &Call, result: &str) {
        let mut digest = DefaultHasher::new();
        (&call.tool, call.input.as_ref().map(ToString::to_string)).hash(&mut digest);
        for word in result.split_whitespace() {
            // Durations and times of day differ from one run to the next.
            let timed = word.trim_end_matches([')', ',']).ends_with('s') || word.contains(['.', ':']);
            word.chars().filter(|c| !(timed && c.is_ascii_digit())).for_each(|c| c.hash(&mut digest));
        }
        self.moved |= self.seen.insert(digest.finish());
    }

    /// Waiting for a process is no circle, however often it is done.
    pub fn waited(&mut self) {
        self.moved = true;
    }

    pub fn end_of_answer(&mut self) {
        self.depth = if std::mem::take(&mut self.moved) { 0 } else { self.depth + 1 };
    }

    pub fn needs_warning(&self) -> bool {
        self.depth >= WARN_AT
    }

    pub fn is_hopeless(&self) -> bool {
        self.depth >= END_AT
    }
}
