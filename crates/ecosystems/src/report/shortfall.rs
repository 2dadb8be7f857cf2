//! Compares a report with the tests that should be in it.

use std::collections::{HashMap, HashSet};

use super::cargo::DOCS;
use super::matching::{covers, matches};
use super::{Case, Outcome, Report, count, distinct};
use crate::declared::Declared;
use crate::paths::{Language, file_name};

/// Tests that were not reported as passed.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    /// Empty where the runner gave only numbers.
    pub names: Vec<String>,
    pub sentence: String,
}

impl Report {
    /// The expected tests that were not reported as passed: by name where the runner gave names, else by number. Those
    /// marked as skipped in their source are not required, but a report with no pass is always a shortfall.
    pub fn shortfall(&self, expected: &[Declared]) -> Option<Shortfall> {
        let mut wanted: Vec<&Declared> =
            expected.iter().filter(|test| is_due(test) && self.covers_language(Language::of(&test.file))).collect();
        // Each test needs a pass of its own, so the most specific tests are matched first.
        wanted.sort_by_key(|test| {
            let fixed: usize = test.pieces.iter().map(String::len).sum();
            (test.pieces.len() > 1, test.shared, std::cmp::Reverse(fixed + test.suites.len()))
        });
        let mut passes: Vec<_> = self.cases(Outcome::Passed).collect();
        let mut unnamed: Vec<_> = self.runs.iter().map(|run| (run.language, run.unnamed())).collect();
        let mut missing = Vec::new();
        let mut by_number = false;
        for test in &wanted {
            let fits = |(language, case): &(Language, &Case)| matches(test, *language, case);
            // Without an origin, or with a loose name, the case may be another test's.
            let is_own = |found: (Language, &Case)| {
                fits(&found)
                    && !found.1.origin.is_empty()
                    && test.pieces.len() < 2
                    && !test.shared
                    && found.0 != Language::Other
            };
            if self
                .cases(Outcome::Failed)
                .chain(self.cases(Outcome::Skipped).filter(|(language, _)| *language == Language::Python))
                .any(is_own)
            {
                missing.push(test.name.clone());
            } else if let Some(at) = passes.iter().position(fits) {
                passes.swap_remove(at);
            } else if let Some((_, left)) =
                unnamed.iter_mut().find(|(language, left)| *left > 0 && covers(*language, test))
            {
                *left -= 1;
                by_number = true;
            } else {
                missing.push(test.name.clone());
            }
        }
        let (names, sentence) = match missing.len() {
            0 if self.counts.passed > 0 => return None,
            0 => (missing, "the check reported no test as passed".to_owned()),
            short if by_number => {
                let sentence = format!(
                    "{} should have passed, and the check reported {}",
                    tests(wanted.len()),
                    wanted.len() - short
                );
                (Vec::new(), sentence)
            }
            short => {
                let names = distinct(missing.into_iter());
                let sentence = format!("the check did not report {} as passed: {}", tests(short), list(&names));
                (names, sentence)
            }
        };
        Some(Shortfall { names, sentence })
    }

    /// The tests among `expected` that their source marks as skipped, and that were not reported as passed.
    pub fn left_skipped(&self, expected: &[Declared]) -> Vec<String> {
        let passed =
            |test: &Declared| self.cases(Outcome::Passed).any(|(language, case)| matches(test, language, case));
        let skipped = expected.iter().filter(|test| test.skipped && !test.reworked && !passed(test));
        distinct(skipped.map(|test| test.name.clone()))
    }

    /// The tests that passed in `before` and are not reported as passed now, `excused` ones aside. Where only
    /// numbers are known, the total must also have grown by `added`, which this command must therefore run.
    pub fn lost_since(&self, before: &Report, excused: &[Declared], added: &[Declared]) -> Option<Shortfall> {
        let by_number: HashSet<Language> =
            self.runs.iter().chain(&before.runs).filter(|run| run.unnamed() > 0).map(|run| run.language).collect();
        let lost = self.lost_cases(before).into_iter().filter(|(language, case)| {
            !by_number.contains(language) && !excused.iter().any(|test| matches(test, *language, case))
        });
        let names = distinct(lost.map(|(_, case)| match file_name(&case.origin) {
            "" => case.path.join(" > "),
            origin => format!("{} ({origin})", case.path.join(" > ")),
        }));
        if !names.is_empty() {
            let sentence =
                format!("the check no longer reports {} that passed before: {}", tests(names.len()), list(&names));
            return Some(Shortfall { names, sentence });
        }
        by_number.into_iter().find_map(|language| {
            let passed = |report: &Report| {
                report
                    .runs
                    .iter()
                    .filter(|run| run.language == language)
                    .map(|run| run.counts.passed)
                    .fold(0, u32::saturating_add)
            };
            let gone = || excused.iter().filter(|test| covers(language, test));
            // It is unknown how many cases such tests produced.
            if gone().any(|test| test.tabular || test.shared) {
                return None;
            }
            let new = count(added.iter().filter(|test| is_due(test) && covers(language, test)));
            let due = passed(before).saturating_sub(count(gone())).saturating_add(new);
            (passed(self) < due).then(|| Shortfall {
                names: Vec::new(),
                sentence: format!(
                    "the check reported {} as passed, where the earlier and the new tests come to {due}",
                    passed(self)
                ),
            })
        })
    }

    fn lost_cases<'a>(&'a self, before: &'a Report) -> Vec<(Language, &'a Case)> {
        let mut lost: Vec<_> = before.leaves(Outcome::Passed).collect();
        let mut fresh: Vec<_> = self.cases(Outcome::Passed).collect();
        pair_off(&mut lost, &mut fresh, |case| (&case.origin, &case.path, &case.row));

        let stopped: HashSet<_> = (self.cases(Outcome::Failed).chain(self.cases(Outcome::Skipped)))
            .map(|(_, case)| (&case.origin, &case.path, &case.row))
            .collect();
        let running: HashSet<_> = self.cases(Outcome::Passed).map(|(_, case)| (&case.origin, &case.path)).collect();
        let (mut named, mut absent): (Vec<_>, Vec<_>) =
            lost.into_iter().partition(|(_, case)| stopped.contains(&(&case.origin, &case.path, &case.row)));
        // Rows come and go with their table, and examples in documentation with the code that they describe.
        absent.retain(|&(language, case)| {
            let is_row = !case.row.is_empty() && running.contains(&(&case.origin, &case.path));
            !is_row && !is_documentation(language, case)
        });
        pair_off(&mut absent, &mut fresh, |case| (&case.origin, normalized(&case.path.join(" "))));
        absent.retain(|&(language, case)| {
            let successor = fresh.iter().position(|&(other, new)| other == language && is_renamed(language, case, new));
            successor.map(|at| fresh.swap_remove(at)).is_none()
        });
        named.extend(absent);
        named
    }
}

fn is_due(test: &Declared) -> bool {
    !test.skipped && !test.reworked
}

fn is_documentation(language: Language, case: &Case) -> bool {
    case.origin == DOCS
        || (language == Language::Python && !case.name().starts_with("test") && case.name() != "runTest")
}

/// Takes the cases that have the same key out of both lists, one for one.
fn pair_off<'a, K: Eq + std::hash::Hash>(
    old: &mut Vec<(Language, &'a Case)>,
    new: &mut Vec<(Language, &'a Case)>,
    key: impl Fn(&'a Case) -> K,
) {
    let mut unpaired: HashMap<K, Vec<(Language, &Case)>> = HashMap::new();
    for found in new.drain(..) {
        unpaired.entry(key(found.1)).or_default().push(found);
    }
    old.retain(|(_, case)| unpaired.get_mut(&key(case)).and_then(Vec::pop).is_none());
    new.extend(unpaired.into_values().flatten());
}

/// A name without the paths, dates, ports and ids that differ from run to run.
fn normalized(name: &str) -> String {
    re!(r"\S*/\S*|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b[[:alnum:]]*\d[[:alnum:].:]*").replace_all(name, "#").into_owned()
}

/// Whether `new` is `old` under another name: its module or package was renamed, or one word of it is random.
fn is_renamed(language: Language, old: &Case, new: &Case) -> bool {
    match language {
        Language::Rust => old.name() == new.name() && old.path.len() == new.path.len() && old.origin == new.origin,
        Language::Go => old.path == new.path && old.row == new.row,
        Language::Python => false,
        _ => {
            let (before, after) = (old.path.join(" "), new.path.join(" "));
            let words = |name: &str| name.split(' ').count();
            let changed = || before.split(' ').zip(after.split(' ')).filter(|(a, b)| a != b).count();
            !old.origin.is_empty()
                && old.origin == new.origin
                && words(&before) > 1
                && words(&before) == words(&after)
                && changed() == 1
        }
    }
}

fn tests(count: usize) -> String {
    if count == 1 { "1 test".to_owned() } else { format!("{count} tests") }
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 10;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
