//! What the runners in a command's output say about their tests.

mod cargo;
mod go;
mod jest;
mod junit;
mod matching;
mod node;
mod python;
mod shortfall;
mod uncounted;

use std::collections::HashSet;

use sereno_protocol::Counts;

use crate::canary::CANARY;
use crate::declared::Declared;
use crate::paths::{Language, file_name};
use crate::text::single_spaced;
pub use shortfall::Shortfall;
pub use uncounted::names_a_test;

/// Several runners or binaries in one output add up.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub counts: Counts,
    /// Some of the runners' output was lost, so a test may have run that is not listed here.
    pub partial: bool,
    runs: Vec<Run>,
}

/// One runner's or one binary's part. `cases` may name fewer tests than `counts` has.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    /// `Other` for JUnit XML, which may cover any language.
    language: Language,
    counts: Counts,
    cases: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq)]
struct Case {
    /// The file, module, binary or package; empty where the runner does not say.
    origin: String,
    /// Its suites, then its own name. Empty for a file that could not be loaded.
    path: Vec<String>,
    /// Which row or subtest of that test this is.
    row: String,
    /// It has child cases, which already show its outcome. node:test prints a suite like a test with subtests.
    is_parent: bool,
    outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Passed,
    Failed,
    Skipped,
}

impl Report {
    /// `None` when no known runner reported. That also happens when code exits before a runner has printed anything, so
    /// a check that had a report when red must have one when green.
    pub fn read(output: &str, junit: &[String]) -> Option<Self> {
        let lines: Vec<&str> = output.lines().map(str::trim_end).collect();
        let readers = [
            python::unittest,
            python::pytest,
            node::read,
            jest::jest,
            jest::vitest,
            cargo::libtest,
            cargo::nextest,
            go::read,
        ];
        let mut runs: Vec<Run> = readers.iter().flat_map(|read| read(&lines)).collect();
        let filed: Vec<Run> = junit.iter().filter_map(|xml| junit::read(xml)).collect();
        // A runner that both prints its results and writes JUnit XML must be counted once.
        runs.retain(|printed| printed.unnamed() == 0 || !filed.iter().any(|run| run.counts == printed.counts));
        let filed: Vec<Run> = filed.into_iter().filter(|run| !run.repeats(&runs)).collect();
        runs.extend(filed);
        let sum = |part: fn(&Counts) -> u32| runs.iter().map(|run| part(&run.counts)).fold(0, u32::saturating_add);
        let counts = Counts { passed: sum(|c| c.passed), failed: sum(|c| c.failed), skipped: sum(|c| c.skipped) };
        let partial = junit.iter().any(|xml| junit::is_cut_short(xml));
        (!runs.is_empty()).then_some(Self { counts, partial, runs })
    }

    /// The names of the failed tests. Those in `tests` get their name in the source, which holds no value from a table.
    /// In any other name, numbers and quoted or bracketed text are masked.
    pub fn failed_among(&self, tests: &[Declared]) -> Vec<String> {
        distinct(self.leaves(Outcome::Failed).map(|(language, case)| {
            let declared = tests.iter().filter(|test| matching::matches(test, language, case));
            declared
                .min_by_key(|test| test.pieces.len())
                .map_or_else(|| case.bare_name(language), |test| test.name.clone())
        }))
    }

    /// Whether one of the false tests of `with_canaries` was reported as passed.
    pub fn passes_a_canary(&self) -> bool {
        self.cases(Outcome::Passed).any(|(_, case)| case.name().contains(CANARY))
    }

    /// The report as if its named failures had passed, so that removing a failing test does not count as fixing it.
    pub fn with_failures_passed(&self) -> Self {
        let mut with_failures_passed = self.clone();
        for run in &mut with_failures_passed.runs {
            let failed = run.cases.iter_mut().filter(|case| case.outcome == Outcome::Failed && !case.path.is_empty());
            let turned = count(failed.map(|case| case.outcome = Outcome::Passed));
            let named = count(run.cases.iter().filter(|case| case.outcome == Outcome::Passed));
            run.counts.passed = run.counts.passed.max(named);
            with_failures_passed.counts.passed = with_failures_passed.counts.passed.saturating_add(turned);
        }
        with_failures_passed
    }

    /// How many tests passed or failed, without the files that could not be loaded.
    pub fn tests_run(&self) -> u32 {
        let unloadable = count(self.cases(Outcome::Failed).filter(|(_, case)| case.path.is_empty()));
        self.counts.passed.saturating_add(self.counts.failed.saturating_sub(unloadable))
    }

    pub fn failed_names(&self) -> Vec<String> {
        self.names(Outcome::Failed)
    }

    pub fn passed_names(&self) -> Vec<String> {
        self.names(Outcome::Passed)
    }

    fn names(&self, outcome: Outcome) -> Vec<String> {
        distinct(self.leaves(outcome).map(|(_, case)| case.name().to_owned()).filter(|name| !name.is_empty()))
    }

    /// Whether some file failed before any of its tests could run.
    pub fn has_unloadable_file(&self) -> bool {
        self.cases(Outcome::Failed).any(|(_, case)| case.path.is_empty())
    }

    /// Whether a test ran and failed, as opposed to a file that could not be loaded.
    pub fn has_failed_test(&self) -> bool {
        self.cases(Outcome::Failed).any(|(_, case)| !case.path.is_empty())
    }

    fn leaves(&self, outcome: Outcome) -> impl Iterator<Item = (Language, &Case)> {
        self.cases(outcome).filter(|(_, case)| !case.is_parent)
    }

    fn cases(&self, outcome: Outcome) -> impl Iterator<Item = (Language, &Case)> {
        let all = self.runs.iter().flat_map(|run| run.cases.iter().map(|case| (run.language, case)));
        all.filter(move |(_, case)| case.outcome == outcome)
    }
}

impl Run {
    /// A run whose counts are computed from its cases.
    fn of(language: Language, cases: Vec<Case>) -> Self {
        let count = |outcome| count(cases.iter().filter(|case| case.outcome == outcome));
        let counts =
            Counts { passed: count(Outcome::Passed), failed: count(Outcome::Failed), skipped: count(Outcome::Skipped) };
        Self { language, counts, cases }
    }

    /// The passes that are known only as a number.
    fn unnamed(&self) -> u32 {
        self.counts.passed.saturating_sub(count(self.cases.iter().filter(|case| case.outcome == Outcome::Passed)))
    }

    fn repeats(&self, printed: &[Run]) -> bool {
        let names: HashSet<&str> = printed.iter().flat_map(|run| &run.cases).map(Case::name).collect();
        // JUnit XML has suites before a test's name, or its row after it.
        let is_printed = |filed: &Case| {
            let name = filed.name();
            let tails = name.match_indices([' ', ':']).map(|(at, _)| &name[at + 1..]);
            let mut forms = tails.chain([name]).chain(name.split(['[', '/']).take(1));
            filed.outcome == Outcome::Skipped || forms.any(|form| names.contains(form))
        };
        printed.iter().any(|run| run.counts == self.counts && run.counts.passed == 0)
            || (!printed.is_empty() && self.cases.iter().all(is_printed))
    }
}

impl Case {
    fn new<'a>(origin: &str, path: impl IntoIterator<Item = &'a str>, outcome: Outcome) -> Self {
        let path = path.into_iter().map(single_spaced).collect();
        Self { origin: origin.to_owned(), path, row: String::new(), is_parent: false, outcome }
    }

    fn unloadable(origin: &str) -> Self {
        Self::new(origin, [], Outcome::Failed)
    }

    fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    fn bare_name(&self, language: Language) -> String {
        if self.path.is_empty() {
            return file_name(&self.origin).to_owned();
        }
        match language {
            Language::Go => self.name().to_owned(),
            Language::Python => re!(r"_\d+_.*").replace(self.name(), "_…").into_owned(),
            Language::Rust => {
                let is_row = |name: &&String| re!(r"^(case_\d|_)|_expects(_|$)|^\w+_\d+_").is_match(name);
                let own = self.path.iter().rev().find(|name| !is_row(name)).filter(|name| *name != "tests");
                own.map_or(self.name(), String::as_str).to_owned()
            }
            _ => {
                let name = re!(r"^(\w+)(\[.*\]|\(.*\)(\[.*\])?| with data set .*)$").replace(self.name(), "$1");
                re!(r#""[^"]*"|\B'[^']*'|\[.*\]|\{.*\}|\(.*\)|-?\b\d[\w.]*"#).replace_all(&name, "…").into_owned()
            }
        }
    }
}

fn count<T>(items: impl Iterator<Item = T>) -> u32 {
    u32::try_from(items.count()).unwrap_or(u32::MAX)
}

/// Adds up the numbers that stand before any of `words` in a summary such as `2 failed, 3 passed`.
fn tally(summary: &str, words: &[&str]) -> u32 {
    let pair = re!(r"(\d+) ([a-z]+)");
    let found = pair.captures_iter(summary).filter(|found| words.contains(&&found[2]));
    found.filter_map(|found| found[1].parse::<u32>().ok()).fold(0, u32::saturating_add)
}

fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}
