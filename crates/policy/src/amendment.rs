//! Rewrites that keep a command's intent, where it would otherwise hang or be denied.

use crate::messages::Amendment;

/// Tools that work on the project alone, so they need no more rights than the agent has.
const PROJECT_TOOLS: [&str; 9] = ["cargo", "chmod", "mkdir", "node", "npm", "npx", "pnpm", "pytest", "yarn"];
/// Tools that do the same work once when they are not told to watch.
const WATCHERS: [&str; 4] = ["jest", "mocha", "tsc", "webpack"];

/// The command to run instead, and why. Only a single command of plain words is ever rewritten.
pub fn amend(command: &str) -> Option<(String, Amendment<'_>)> {
    if !command.chars().all(|c| c.is_ascii_alphanumeric() || " -_./+@:".contains(c)) {
        return None;
    }
    let words: Vec<&str> = command.split_whitespace().collect();
    let is_watch = |word: &str| matches!(word, "--watch" | "--watchAll");
    let is_global = |word: &&str| word.starts_with('/') || matches!(*word, "-g" | "--global" | "global");
    match words.as_slice() {
        ["sudo", tool, rest @ ..] if PROJECT_TOOLS.contains(tool) && !rest.iter().any(is_global) => {
            Some((words[1..].join(" "), Amendment::SudoDropped))
        }
        [start @ .., last] if is_watch(last) => {
            let watches = match start {
                ["npm", "test", "--", ..] => true,
                ["npx", tool, ..] | [tool, ..] => WATCHERS.contains(tool),
                [] => false,
            };
            watches.then(|| (start.join(" "), Amendment::WatchDropped { option: last }))
        }
        _ => None,
    }
}
