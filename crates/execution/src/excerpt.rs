//! The start and the end of output of any length.

use std::collections::VecDeque;

/// Keeps the first `head` and the last `tail` bytes of a stream.
#[derive(Clone, Debug)]
pub struct Excerpt {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    head_size: usize,
    tail_size: usize,
    left_out: u64,
}

impl Excerpt {
    pub fn new(head: usize, tail: usize) -> Self {
        Self { head: Vec::new(), tail: VecDeque::new(), head_size: head, tail_size: tail, left_out: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (head, rest) = bytes.split_at(bytes.len().min(self.head_size - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail.extend(rest);
        let excess = self.tail.len().saturating_sub(self.tail_size);
        self.tail.drain(..excess);
        self.left_out += excess as u64;
    }

    pub fn is_cut(&self) -> bool {
        self.left_out > 0
    }

    /// Plain text with `\n` line ends, and a line in place of what was left out.
    pub fn text(&self) -> String {
        let plain = |bytes: &[u8]| plain_text(&String::from_utf8_lossy(bytes));
        let tail: Vec<u8> = self.tail.iter().copied().collect();
        if !self.is_cut() {
            return plain(&[self.head.as_slice(), &tail].concat());
        }
        // A cut may fall inside a character.
        let head = plain(&self.head);
        let tail = plain(&tail);
        let head = head.trim_end_matches([char::REPLACEMENT_CHARACTER, '\n']);
        let tail = tail.trim_start_matches(char::REPLACEMENT_CHARACTER);
        let gap = if head.is_empty() { "" } else { "\n" };
        format!("{head}{gap}[{} bytes left out]\n{tail}", self.left_out)
    }
}

/// Strips escape sequences. A line that was redrawn after `\r`, such as a progress bar, keeps only its last state.
pub fn plain_text(text: &str) -> String {
    // Line by line, so that an escape sequence that never ends swallows one line only.
    let lines = text.split('\n').map(|line| {
        let line = anstream::adapter::strip_str(line).to_string();
        line.rsplit('\r').find(|state| !state.is_empty()).unwrap_or_default().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}
