//! The AGENTS.md or CLAUDE.md of each folder that a model works in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::runner::ToolRunner;

const NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const MAX_BYTES: usize = 16_000;

/// The instructions that a conversation has been given, by folder. The top folder's are in the prompt instead.
#[derive(Default)]
pub struct Instructions(BTreeMap<PathBuf, String>);

impl Instructions {
    /// Returns the instructions that apply to `path` and have not been given yet, outermost folder first.
    pub fn load_for(&mut self, runner: &ToolRunner, path: &str) -> String {
        let folders = Path::new(path.trim_start_matches("./")).ancestors().skip(1);
        let folders: Vec<_> = folders.filter(|folder| folder.file_name().is_some()).collect();
        let mut new = String::new();
        for folder in folders.into_iter().rev() {
            if !self.0.contains_key(folder)
                && let Some(text) = read(runner, folder)
            {
                new += &text;
                self.0.insert(folder.to_owned(), text);
            }
        }
        new
    }

    pub fn all(&self) -> String {
        self.0.values().map(String::as_str).collect()
    }
}

/// The instructions in `folder`, formatted for appending to a message.
pub fn read(runner: &ToolRunner, folder: &Path) -> Option<String> {
    let mut names = NAMES.into_iter().map(|name| folder.join(name).display().to_string());
    let (name, text) =
        names.find_map(|name| runner.files.read(&name).ok().map(|text| (name, runner.host.redact(&text))))?;
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    let rest = if start.len() < text.len() { "\n[It goes on. Read the rest there.]" } else { "" };
    Some(format!("\n\n[Sereno: the project's instructions for this folder, from {name}]\n{}{rest}", start.trim_end()))
}
