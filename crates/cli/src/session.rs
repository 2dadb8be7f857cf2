//! Reading a session's activity and terminal output, page by page, as plain lines.

use sereno_client::Client;
use sereno_execution::plain_text;
use sereno_protocol::{Activity, Result, SessionId, method};

use crate::messages::{RunText, localized};
use crate::print::one_line;

/// An unfinished line that exceeds this length is passed on as it is.
const LONGEST_LINE: usize = 64 << 10;

/// Each call passes on what has come since the last.
pub struct SessionReader {
    pub session: SessionId,
    next_item: u32,
    next_byte: u32,
    open_line: String,
}

impl SessionReader {
    pub fn of(session: SessionId) -> Self {
        Self { session, next_item: 0, next_byte: 0, open_line: String::new() }
    }

    pub fn activity(&mut self, client: &Client, mut each: impl FnMut(String) -> Result<()>) -> Result<()> {
        loop {
            let page = client.call(method::Items { session: self.session, from: self.next_item })?;
            if page.items.is_empty() {
                return Ok(());
            }
            self.next_item = page.next;
            page.items.into_iter().try_for_each(|item| each(describe(item.activity)))?;
        }
    }

    /// With `to_the_end`, a last line without a line end is passed on too.
    pub fn output(
        &mut self,
        client: &Client,
        to_the_end: bool,
        mut each: impl FnMut(String) -> Result<()>,
    ) -> Result<()> {
        loop {
            let page = client.call(method::Output { session: self.session, from: self.next_byte })?;
            self.next_byte = page.next;
            self.open_line.push_str(&page.text);
            let whole = (to_the_end && page.text.is_empty())
                || self.open_line.len() > LONGEST_LINE && !self.open_line.contains('\n');
            let end = if whole { self.open_line.len() } else { self.open_line.rfind('\n').map_or(0, |at| at + 1) };
            self.open_line.drain(..end).as_str().lines().try_for_each(|line| each(plain_text(line)))?;
            if page.text.is_empty() {
                return Ok(());
            }
        }
    }
}

fn describe(activity: Activity) -> String {
    match activity {
        Activity::Said { text } => text,
        Activity::Called { tool, subject } => format!("> {tool} {}", one_line(&subject)),
        Activity::Returned { ok: true, summary } => format!("  {}", localized(&summary)),
        Activity::Returned { ok: false, summary } => format!("  {}", RunText::ToolFailed { summary: &summary }),
        Activity::Note { text } => RunText::Note { text: &text }.to_string(),
    }
}
