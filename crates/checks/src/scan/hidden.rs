//! Detects values and files that would leak held-out tests.

use std::collections::BTreeSet;
use std::rc::Rc;

use regex::{Captures, Regex};
use sereno_ecosystems::{compiled_pattern, re};

/// The numbers and strings that are in held-out tests and in nothing that the implementer can read.
pub struct HiddenValues(BTreeSet<String>);

impl HiddenValues {
    pub fn new(held_out: &str, visible: &str) -> Self {
        let open: BTreeSet<_> = number().find_iter(visible).map(|found| found.as_str()).collect();
        let number = number();
        let numbers = number.find_iter(held_out).map(|found| found.as_str()).filter(|found| !open.contains(found));
        let string = re!(r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`"#);
        let quoted = string.find_iter(held_out);
        let strings = quoted.map(|found| &held_out[found.start() + 1..found.end() - 1]);
        let strings = strings.filter(|text| text.len() > 2 && !visible.contains(text));
        Self(numbers.chain(strings).map(str::to_owned).collect())
    }

    pub fn mask(&self, text: &str) -> String {
        let mut strings: Vec<_> = self.0.iter().filter(|value| value.parse::<f64>().is_err()).collect();
        strings.sort_by_key(|value| std::cmp::Reverse(value.len()));
        let text = strings.into_iter().fold(text.to_owned(), |text, value| text.replace(value, "…"));
        let hide = |found: &Captures| if self.0.contains(&found[0]) { "…" } else { &found[0] }.to_owned();
        number().replace_all(&text, hide).into_owned()
    }
}

fn number() -> Rc<Regex> {
    compiled_pattern(r"\b\d+(\.\d+)?\b".to_owned())
}

/// Whether the name is that of a run's output or of a spare copy, which no project needs.
pub fn is_leftover(path: &str) -> bool {
    re!(r"(\.(log|out|bak|orig|tmp|tap)|~)$|(^|/)(out(put)?|log|results?|junit|report)[\w-]*\.(txt|xml|json)$")
        .is_match(path)
}
