//! A short record of a session's calls, from which a new conversation starts when the context is full.

use std::collections::{BTreeSet, VecDeque};

const MAX_CALLS: usize = 40;
const MAX_FILES: usize = 100;
const MAX_LINE: usize = 160;
const MAX_REMARK: usize = 1500;

#[derive(Default)]
pub struct Account {
    changed: BTreeSet<String>,
    calls: VecDeque<String>,
    remark: String,
}

impl Account {
    pub fn changed(&mut self, paths: Vec<String>) {
        self.changed.extend(paths);
    }

    pub fn called(&mut self, tool: &str, subject: &str, summary: &str) {
        if self.calls.len() == MAX_CALLS {
            self.calls.pop_front();
        }
        self.calls.push_back(format!("- {tool} {}: {summary}", one_line(subject)));
    }

    pub fn said(&mut self, text: &str) {
        self.remark = text.chars().take(MAX_REMARK).collect();
    }

    pub fn after(&self, prompt: &str) -> String {
        let changed: Vec<&str> = self.changed.iter().take(MAX_FILES).map(String::as_str).collect();
        let changed = if changed.is_empty() { "none".into() } else { changed.join(", ") };
        let calls = self.calls.iter().map(String::as_str).collect::<Vec<_>>().join("\n");
        format!(
            "{prompt}\n\n## So far\n\nYou began this task in a conversation that grew too long. Your changes are in \
             the work tree: go on from there, and read only what you need.\n\nFiles that you edited: {changed}\n\n\
             Your last calls:\n{calls}\n\nYour last remark: {}",
            self.remark
        )
    }
}

pub fn one_line(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take_while(|c| *c != '\n').take(MAX_LINE).collect();
    if start.len() < text.len() { format!("{start}…") } else { start }
}
