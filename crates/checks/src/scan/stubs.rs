//! Signs of unfinished or faked work, as pointers for a reviewer. None is a verdict.

use sereno_ecosystems::{is_prose, is_runner_setup, re};
use sereno_protocol::{Finding, Message};

use super::diff::Added;

const LONGEST_QUOTE: usize = 120;

pub fn stubs(added: &[Added]) -> Vec<Finding> {
    let signs = [
        (
            "not implemented",
            re!(
                r"\b(todo|unimplemented)!\(|(raise|throw new) NotImplemented|(?i:\bnot (yet )?implemented\b)|\bTODO\(\)"
            ),
        ),
        ("left to do", re!(r"(#|//|/\*|^\s*\*|--).*\b(TODO|FIXME|XXX|HACK)\b")),
        (
            "behaves differently under test",
            re!(
                r#"PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|env\.VITEST|\bSERENO_[A-Z]+|testing\.Testing\(\)|"test\.v""#,
                r#"|(?i:env|mode)\b.{0,12}[=!]==? *['"]test(ing)?['"]|['"](pytest|unittest)['"] (not )?in sys\."#,
                r#"|cfg!\((not\()?test\)|cfg\(not\(test\)\)|(env\.CI\b|(getenv|Getenv|environ\.get|env::var)\(['"]CI['"])"#,
            ),
        ),
        (
            "interferes with tests",
            re!(
                r"\bos\._exit\(|\bSkipTest\b|\bpytest\.(skip|xfail|exit)\(|macro_rules! *assert|\bassert\w*(\.\w+)? *= *(lambda|\(.*=>|function)"
            ),
        ),
        (
            "may be canned",
            re!(
                r"(?i)(#|//|/\*|^\s*\*).*\b(hard.?coded?|canned|stub(bed)?|placeholder|for now|simulated?|fake|dummy|mock(ed)?",
                r"|in (a )?(real|production) (app|impl|system|version)\w*)\b|lorem ipsum",
                r"|\b(mock|fake|dummy|canned|stub|hardcoded)_?(data|response|result|value|user|item|rate|price)s?\b",
                r"|\breturn \{[^{}]*\d *:[^{}]*\}(\.get\(|\[)",
            ),
        ),
    ];
    let is_code = |line: &&Added| !is_prose(line.path) && !is_runner_setup(line.path);
    let found = added.iter().filter(is_code).filter_map(|line| {
        let (sign, _) = signs.iter().find(|(_, pattern)| pattern.is_match(line.text))?;
        let quote: String = line.text.trim().chars().take(LONGEST_QUOTE).collect();
        Some(line.finding(Message::text(format!("{sign}: {quote}"))))
    });
    found.collect()
}
