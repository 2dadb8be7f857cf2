//! `cargo test` and cargo-nextest.

use sereno_protocol::Counts;

use super::{Case, Outcome, Run, tally};
use crate::paths::Language;

/// The origin of tests in documentation.
pub(super) const DOCS: &str = "documentation";

/// One test binary that is running.
#[derive(Default)]
struct Binary {
    cases: Vec<Case>,
    /// The tests whose verdict was separated from their name by other output.
    undecided: Vec<Case>,
    announced: u32,
}

pub(super) fn libtest(lines: &[&str]) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut origin = String::new();
    let mut binary: Option<Binary> = None;
    let mut in_failures = false;
    for line in lines {
        if let Some(found) = re!(r"^ +(?:Running (?:unittests )?(.+\.rs) \(|Doc-tests )").captures(line) {
            runs.extend(binary.take().map(|binary| binary.cut_short(&origin)));
            origin = found.get(1).map_or(DOCS, |file| file.as_str()).to_owned();
        } else if let Some(found) = re!(r"^error: could not compile `([^`]+)` \((\w+ )?test\b").captures(line) {
            runs.push(Run::of(Language::Rust, vec![Case::unloadable(&found[1])]));
        } else if re!(r"^running \d+ tests?$").is_match(line) {
            binary.get_or_insert_default().announced = tally(line, &["test", "tests"]);
            in_failures = false;
        } else if re!(r"^test result: (ok|FAILED)\. \d+ passed").is_match(line) {
            let Binary { mut cases, undecided, .. } = binary.take().unwrap_or_default();
            cases.extend(undecided);
            let [passed, failed, skipped] = ["passed", "failed", "ignored"].map(|word| tally(line, &[word]));
            runs.push(Run { language: Language::Rust, counts: Counts { passed, failed, skipped }, cases });
        } else if let Some(binary) = &mut binary {
            if let Some(name) = line.strip_prefix("    ").filter(|_| in_failures) {
                let failed = case(&origin, name, Outcome::Failed);
                binary.undecided.retain(|case| case.path != failed.path);
                if !binary.cases.contains(&failed) {
                    binary.cases.push(failed);
                }
                continue;
            }
            in_failures = *line == "failures:";
            let result = re!(r"test ([\w:#]+|\S+ - .*?\(line \d+\))(?: - [a-z ]+)? \.\.\.(?: (ok$|FAILED$|ignored))?");
            for found in result.captures_iter(line) {
                match found.get(2).map(|verdict| verdict.as_str()) {
                    Some("ok") => binary.cases.push(case(&origin, &found[1], Outcome::Passed)),
                    Some("FAILED") => binary.cases.push(case(&origin, &found[1], Outcome::Failed)),
                    Some(_) => binary.cases.push(case(&origin, &found[1], Outcome::Skipped)),
                    None => binary.undecided.push(case(&origin, &found[1], Outcome::Passed)),
                }
            }
        }
    }
    runs.extend(binary.map(|binary| binary.cut_short(&origin)));
    runs
}

impl Binary {
    /// The process ended without a result, whatever its exit status was.
    fn cut_short(mut self, origin: &str) -> Run {
        if self.announced > 0 {
            self.cases.push(Case::unloadable(if origin.is_empty() { "a test binary" } else { origin }));
        }
        Run::of(Language::Rust, self.cases)
    }
}

fn case(origin: &str, name: &str, outcome: Outcome) -> Case {
    match re!(r"^(\S+) - (.*?) ?\(line \d+\)").captures(name) {
        Some(found) => Case::new(DOCS, [if found[2].is_empty() { &found[1] } else { &found[2] }], outcome),
        None => Case::new(origin, name.split("::").map(|part| part.trim_start_matches("r#")), outcome),
    }
}

pub(super) fn nextest(lines: &[&str]) -> Vec<Run> {
    let result =
        re!(r"^ *(?:TRY \d+ )?(PASS|LEAK|FAIL|TIMEOUT|ABORT|SIG[A-Z]+) \[ *[\d.]+s\] (?:\([^)]*\) )?(\S+) (\S+)$");
    let mut runs = Vec::new();
    let mut cases: Vec<Case> = Vec::new();
    for line in lines {
        if let Some(found) = result.captures(line) {
            let outcome = if matches!(&found[1], "PASS" | "LEAK") { Outcome::Passed } else { Outcome::Failed };
            let case = case(&found[2], &found[3], outcome);
            // A retry replaces the failure before it.
            cases.pop_if(|last| last.outcome == Outcome::Failed && last.path == case.path);
            cases.push(case);
        } else if re!(r"^ *Starting \d+ tests? across").is_match(line) {
            cases.clear();
        } else if re!(r"^ *Summary \[ *[\d.]+s\] [\d/]+ tests? run").is_match(line) {
            let counts = Counts {
                passed: tally(line, &["passed"]),
                failed: tally(line, &["failed", "timed", "exec"]),
                skipped: tally(line, &["skipped"]),
            };
            runs.push(Run { language: Language::Rust, counts, cases: std::mem::take(&mut cases) });
        }
    }
    runs
}
