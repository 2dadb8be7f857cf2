//! Whether a planned feature is small enough for one session, and whether its check can prove it.

use crate::Feature;

const MOST_CRITERIA: usize = 15;
const MOST_WORDS: usize = 400;
const MOST_REQUIREMENTS: usize = 6;

impl Feature {
    pub fn is_oversized(&self) -> bool {
        let rated_big = self.extra.get("complexity").is_some_and(|rating| match rating.as_str() {
            Some(word) => pattern!(r"(?i)^(very[ _-])?(complex|high|large|xl|epic|alta)$").is_match(word),
            None => rating.as_f64().is_some_and(|score| score >= 8.0),
        });
        rated_big
            || self.criteria.len() > MOST_CRITERIA
            || self.requirements.len() > MOST_REQUIREMENTS
            || self.description.split_whitespace().count() > MOST_WORDS
    }

    /// Why its check is weak, worded as the end of a sentence.
    pub fn weak_check(&self) -> Option<&'static str> {
        let check = self.verification.trim();
        if pattern!(r"(^|\|\||;)\s*(true|:|exit 0|echo( [^|&;]*)?)$").is_match(check) {
            return Some("cannot fail");
        }
        let by_title =
            pattern!(r"\s(--test-name-pattern|--testNamePattern|--grep)\b|pytest\b.*\s-k\s|(jest|vitest)\b.*\s-t\s");
        by_title.is_match(check).then_some("selects tests by their titles, which the tester has yet to choose")
    }
}
