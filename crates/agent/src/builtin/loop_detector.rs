//! Detects a model that repeats the same calls and gets the same results.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use sereno_model::ToolCall;

#[derive(Default)]
pub struct LoopDetector {
    seen: BTreeSet<u64>,
    repeats: u32,
    /// A call of this turn had a new result.
    progressed: bool,
}

impl LoopDetector {
    pub fn record_call(&mut self, call: &ToolCall, result: &str) {
        let mut digest = DefaultHasher::new();
        (&call.tool, call.input.as_ref().map(ToString::to_string)).hash(&mut digest);
        for word in result.split_whitespace() {
            // Durations and times of day differ from one run to the next.
            let timed = word.trim_end_matches([')', ',']).ends_with('s') || word.contains(['.', ':']);
            word.chars().filter(|c| !(timed && c.is_ascii_digit())).for_each(|c| c.hash(&mut digest));
        }
        self.progressed |= self.seen.insert(digest.finish());
    }

    /// Waiting for a process never counts as repetition.
    pub fn record_wait(&mut self) {
        self.progressed = true;
    }

    /// Returns for how many turns in a row the model has repeated itself.
    pub fn end_turn(&mut self) -> u32 {
        self.repeats = if std::mem::take(&mut self.progressed) { 0 } else { self.repeats + 1 };
        self.repeats
    }
}
