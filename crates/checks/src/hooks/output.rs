//! What a hook's output says about whether it could do its work.

use std::sync::LazyLock;

use regex::Regex;
use sereno_plan::{cut, one_line};
use sereno_workspace::Outcome;

const LONGEST_QUOTE: usize = 400;
const MOST_QUOTED_LINES: usize = 8;

/// Lefthook, lint-staged, pre-commit, old versions of husky and hand-written hooks all exit with 0 after one of these.
static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?i)^\S+: (line )?\d+: .+: (not found|command not found|no such file or directory)$",
        r"|can't find \S+ in PATH|no config files with names|no staged files found|could not find any staged files\.",
        r"|(not found|not installed|not available|(can't|cannot|could not) find).*\bskipping\b",
        r"|\bskipping\b.*(not found|not installed|not available)",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

static OUT_OF_REACH: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?i)not found|not installed|no such file|ENOENT|(can't|cannot|could not) find|no module named",
        r"|read-only file system|permission denied|operation not permitted|(cannot|could not) (connect|resolve host)",
        r"|the sandbox refused",
    );
    Regex::new(pattern).expect("the pattern is valid")
});

/// The line in which a hook that passed says that it left its work undone.
pub fn sign_of_not_looking(outcome: &Outcome) -> Option<String> {
    outcome.text.lines().find(|line| SKIPPED.is_match(line.trim())).map(quote)
}

/// The line in which a hook that failed names something that it could not reach.
pub fn sign_of_sandbox(outcome: &Outcome) -> Option<String> {
    outcome.text.lines().find(|line| OUT_OF_REACH.is_match(line)).map(quote)
}

pub fn last_words(outcome: &Outcome) -> String {
    let lines: Vec<_> = outcome.text.lines().filter(|line| !line.trim().is_empty()).collect();
    quote(&lines[lines.len().saturating_sub(MOST_QUOTED_LINES)..].join(" "))
}

fn quote(text: &str) -> String {
    cut(&one_line(text), LONGEST_QUOTE).to_owned()
}
