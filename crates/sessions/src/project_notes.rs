//! What every agent is told of the project.

use serde::Serialize;
use sereno_project::plan_files::{CLAUDE_FILE, INSTRUCTIONS_FILE};
use sereno_protocol::{CommitId, Result};
use sereno_workspace::RunContext;

const DECISIONS: usize = 20;

const INSTRUCTION_CHARS: usize = 30_000;

#[derive(Serialize)]
pub struct Instructions {
    file: &'static str,
    text: String,
    /// The file is longer than `text`.
    cut: bool,
}

/// The latest questions that the user has answered, each with its answer.
pub fn decisions(context: &RunContext) -> Vec<(String, String)> {
    context.project.read(|state| state.decisions[state.decisions.len().saturating_sub(DECISIONS)..].to_vec())
}

/// The project's own instructions for agents.
pub fn instructions(context: &RunContext, commit: &CommitId) -> Result<Option<Instructions>> {
    for file in [INSTRUCTIONS_FILE, CLAUDE_FILE] {
        if let Some(text) = context.text(commit, file)? {
            let shown: String = text.chars().take(INSTRUCTION_CHARS).collect();
            return Ok(Some(Instructions { file, cut: shown.len() < text.len(), text: shown }));
        }
    }
    Ok(None)
}
