//! Keeps known secrets out of what is stored.

use std::ops::Range;

use memchr::memmem::Finder;

const REDACTED: &str = "[redacted]";

/// Replaces each secret with `[redacted]`.
pub fn redact(text: &str, secrets: &[String]) -> String {
    Secrets::new(secrets).redact(text)
}

pub(crate) struct Secrets(Vec<Finder<'static>>);

impl Secrets {
    pub(crate) fn new(secrets: &[String]) -> Self {
        let secrets = secrets.iter().map(|secret| secret.trim()).filter(|secret| !secret.is_empty());
        // A terminal turns each line feed of a key that spans lines into CR LF.
        let mut forms: Vec<_> = secrets.flat_map(|secret| [secret.to_owned(), secret.replace('\n', "\r\n")]).collect();
        forms.dedup();
        Self(forms.iter().map(|form| Finder::new(form).into_owned()).collect())
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        let redacted = Redaction::default().next(text.as_bytes(), self, true);
        String::from_utf8_lossy(&redacted).into_owned()
    }

    /// Every occurrence, overlapping ones too, by where it starts.
    fn find(&self, bytes: &[u8]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for secret in &self.0 {
            let mut from = 0;
            while let Some(at) = secret.find(&bytes[from..]).map(|at| from + at) {
                found.push(at..at + secret.needle().len());
                from = at + 1;
            }
        }
        found.sort_by_key(|range| range.start);
        found
    }

    /// The start of the longest suffix of `bytes` that more bytes could turn into a secret.
    fn undecided(&self, bytes: &[u8]) -> usize {
        let starts = self.0.iter().map(Finder::needle).filter_map(|secret| {
            (bytes.len().saturating_sub(secret.len() - 1)..bytes.len()).find(|at| secret.starts_with(&bytes[*at..]))
        });
        starts.min().unwrap_or(bytes.len())
    }
}

/// Redacts a stream, with the same result wherever its chunks are cut.
#[derive(Default)]
pub(crate) struct Redaction {
    held: Vec<u8>,
    /// How many of the held bytes belong to a secret for which `[redacted]` was already written.
    hidden: usize,
}

impl Redaction {
    pub(crate) fn next(&mut self, chunk: &[u8], secrets: &Secrets, last: bool) -> Vec<u8> {
        self.held.extend_from_slice(chunk);
        let decided = if last { self.held.len() } else { secrets.undecided(&self.held) };
        let mut out = Vec::with_capacity(decided);
        let mut done = self.hidden;
        for secret in secrets.find(&self.held).into_iter().filter(|secret| secret.start < decided) {
            if secret.start >= done {
                out.extend_from_slice(&self.held[done..secret.start]);
                out.extend_from_slice(REDACTED.as_bytes());
            }
            done = done.max(secret.end);
        }
        out.extend_from_slice(&self.held[done.min(decided)..decided]);
        self.hidden = done.saturating_sub(decided);
        self.held.drain(..decided);
        out
    }
}
