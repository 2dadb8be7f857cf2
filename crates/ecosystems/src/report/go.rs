//! `go test`, which gives names with `-v` and no numbers at all.

use std::borrow::Cow;

use super::{Case, Outcome, Run};
use crate::paths::Language;

pub(super) fn read(lines: &[&str]) -> Vec<Run> {
    let package_line =
        re!(r"^(ok  |FAIL|\?   )\t(\S+)(\t[\d.]+s|\t\(cached\)|\t\[no test files\]| \[(build|setup) failed\])");
    let mut runs = Vec::new();
    let mut cases: Vec<Case> = Vec::new();
    for line in lines.iter().map(|line| unwrapped(line)) {
        // Not anchored: a test that prints without a line break pushes its verdict along the line.
        if let Some(found) = re!(r"--- (PASS|FAIL|SKIP): ([^\s/]+)(/\S*)? \([\d.]+s\)").captures(&line) {
            let outcome = match &found[1] {
                "PASS" => Outcome::Passed,
                "FAIL" => Outcome::Failed,
                _ => Outcome::Skipped,
            };
            let row = found.get(3).map_or("", |row| row.as_str()).to_owned();
            cases.push(Case { row, ..Case::new("", [&found[2]], outcome) });
        } else if let Some(found) = package_line.captures(&line) {
            if &found[1] == "FAIL" && !cases.iter().any(|case| case.outcome == Outcome::Failed) {
                cases.push(Case::unloadable(""));
            }
            for case in &mut cases {
                case.origin = found[2].to_owned();
            }
            runs.push(Run::of(Language::Go, std::mem::take(&mut cases)));
        }
    }
    if !cases.is_empty() {
        runs.push(Run::of(Language::Go, cases));
    }
    runs
}

/// `-json` wraps each line of the usual output.
fn unwrapped(line: &str) -> Cow<'_, str> {
    let event = line.starts_with("{\"Time\":").then(|| serde_json::from_str::<serde_json::Value>(line).ok()).flatten();
    event.and_then(|event| event["Output"].as_str().map(str::to_owned)).map_or(line.into(), Cow::Owned)
}
