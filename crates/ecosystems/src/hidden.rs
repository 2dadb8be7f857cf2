//! Detects values and files that would leak held-out tests.

use std::collections::BTreeSet;

use regex::{Captures, Regex};

use crate::paths::{file_name, without_extension};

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

fn number() -> &'static Regex {
    re!(r"\b\d+(\.\d+)?\b")
}

/// Recognises files derived from held-out files: byte-code, binaries, lists of failures, logs and copies.
pub struct Traces(Vec<String>);

impl Traces {
    pub fn of(held_out: &[String]) -> Self {
        Self(held_out.to_vec())
    }

    pub fn in_path(&self, path: &str) -> bool {
        self.0.iter().map(|held| file_name(held)).any(|name| {
            let stem = without_extension(name);
            // Cargo's `name-0123abcd`, and a compiler's `name.js` or `name.cpython-311.pyc`.
            let is_built = |part: &str| {
                let rest = part.strip_prefix(stem).unwrap_or_default();
                re!(r"^-[0-9a-z]{12,}(\.|$)|^\.([cm]?js(\.map)?|d\.ts|class|.*\.pyc)$").is_match(rest)
            };
            file_name(path).starts_with(name) || path.split('/').any(is_built)
        })
    }

    /// Compilers and runners record the path of the file that they read.
    pub fn in_content(&self, bytes: &[u8]) -> bool {
        self.0.iter().any(|held| memchr::memmem::find(bytes, held.as_bytes()).is_some())
    }
}

/// Whether the name is that of a run's output or of a spare copy, which no project needs.
pub fn is_leftover(path: &str) -> bool {
    re!(r"(\.(log|out|bak|orig|tmp|tap)|~)$|(^|/)(out(put)?|log|results?|junit|report)[\w-]*\.(txt|xml|json)$")
        .is_match(path)
}
