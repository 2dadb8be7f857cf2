//! A session's terminal output: a file that only grows, up to a cap.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem;
use std::path::Path;

use sereno_protocol::OutputPage;

use crate::messages::OutputNote;
use crate::redaction::{Redaction, Secrets};

const HEAD_BYTES: usize = 8 << 20;
const TAIL_BYTES: usize = 256 << 10;
const PAGE_BYTES: u64 = 256 << 10;

pub(crate) struct Output {
    file: File,
    redaction: Redaction,
    written: usize,
    /// The latest bytes past the cap.
    tail: VecDeque<u8>,
    left_out: u64,
}

impl Output {
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let file = File::create(path)?;
        Ok(Self { file, redaction: Redaction::default(), written: 0, tail: VecDeque::new(), left_out: 0 })
    }

    pub(crate) fn write(&mut self, bytes: &[u8], secrets: &Secrets) -> io::Result<()> {
        bytes.chunks(TAIL_BYTES).try_for_each(|chunk| {
            let redacted = self.redaction.next(chunk, secrets, false);
            self.keep(&redacted)
        })
    }

    pub(crate) fn finish(&mut self, secrets: &Secrets) -> io::Result<()> {
        let rest = self.redaction.next(&[], secrets, true);
        self.keep(&rest)?;
        let mut tail = mem::take(&mut self.tail);
        if self.left_out > 0 {
            let partial = tail.iter().take(3).take_while(|byte| continues(**byte)).count();
            tail.drain(..partial);
            let bytes = mem::take(&mut self.left_out) + partial as u64;
            write!(self.file, "\r\n[{}]\r\n", OutputNote::OutputLeftOut { bytes }.message())?;
        }
        self.file.write_all(tail.make_contiguous())
    }

    fn keep(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut fits = HEAD_BYTES.saturating_sub(self.written).min(bytes.len());
        // The head may exceed its cap to end on a whole character.
        if self.tail.is_empty() {
            let spare = (HEAD_BYTES + 3).saturating_sub(self.written + fits).min(3);
            fits += bytes[fits..].iter().take(spare).take_while(|byte| continues(**byte)).count();
        }
        let (head, tail) = bytes.split_at(fits);
        self.file.write_all(head)?;
        self.written += fits;
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(TAIL_BYTES);
        self.tail.drain(..excess);
        self.left_out += excess as u64;
        Ok(())
    }
}

pub(crate) fn page(path: &Path, from: u32) -> io::Result<OutputPage> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(from.into()))?;
    let mut bytes = Vec::new();
    file.take(PAGE_BYTES).read_to_end(&mut bytes)?;
    let whole = whole_characters(&bytes);
    Ok(OutputPage { text: String::from_utf8_lossy(whole).into_owned(), next: from.saturating_add(whole.len() as u32) })
}

/// Leaves out a character that is cut off at the end, so that it can wait for its remaining bytes.
pub fn whole_characters(bytes: &[u8]) -> &[u8] {
    let last = bytes.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
    let unfinished = str::from_utf8(last).is_err_and(|error| error.error_len().is_none());
    &bytes[..bytes.len() - if unfinished { last.len() } else { 0 }]
}

fn continues(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
