//! Compares a report with the tests that should be in it.

use std::collections::{HashMap, HashSet};

use sereno_protocol::Message;

use super::{Report, Reported, distinct, is_run_of, tap};
use sereno_ecosystem_types::messages::NotPassed;
use sereno_ecosystem_types::outline::Declared;
use sereno_ecosystem_types::paths::file_name;
use sereno_ecosystem_types::results::{Case, Outcome, Run, count};
use sereno_ecosystem_types::runner::Naming;

const MOST_NAMED: usize = 10;

/// Tests that were not reported as passed.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    /// Empty where the runner gave only numbers.
    pub names: Vec<String>,
    pub sentence: Message,
}

impl Report {
    /// The expected tests that were not reported as passed: by name where the runner gave names, else by number. Those
    /// marked as skipped in their source are not required, but a report with no pass is always a shortfall.
    pub fn shortfall(&self, expected: &[Declared]) -> Option<Shortfall> {
        let mut wanted: Vec<&Declared> =
            expected.iter().filter(|test| is_due(test) && self.can_name_tests_of(&test.file)).collect();
        // Each test needs a pass of its own, so the most specific tests are matched first.
        wanted.sort_by_key(|test| {
            let fixed: usize = test.pieces.iter().map(String::len).sum();
            (test.pieces.len() > 1, test.shared, std::cmp::Reverse(fixed + test.suites.len()))
        });
        let mut passes: Vec<_> = self.cases(Outcome::Passed).collect();
        let mut unnamed: Vec<_> = self.runs.iter().map(|(naming, run)| (*naming, run.unnamed())).collect();
        let skipped = self.cases(Outcome::Skipped).filter(|(naming, _)| naming.needs_every_row);
        // Without an origin, or with a loose name, a case may be another test's.
        let stopped: Vec<_> = (self.cases(Outcome::Failed).chain(skipped))
            .filter(|(naming, case)| !case.origin.is_empty() && **naming != Naming::JUNIT)
            .collect();
        let unpassed: Vec<_> = (self.cases(Outcome::Failed).chain(self.cases(Outcome::Skipped)))
            .filter(|(naming, case)| !case.origin.is_empty() && **naming != tap::NAMING)
            .collect();
        let mut missing = Vec::new();
        let mut by_number = false;
        for test in &wanted {
            let fits = |found: &Reported| is_run_of(test, *found);
            // TAP, which any code may print, does not overrule a runner that has named the test's file.
            let is_held_back = unpassed.iter().any(fits);
            let is_pass = |found: &Reported| fits(found) && !(is_held_back && *found.0 == tap::NAMING);
            if test.pieces.len() < 2 && !test.shared && stopped.iter().any(fits) {
                missing.push(test.name.clone());
            } else if let Some(at) = passes.iter().position(is_pass) {
                passes.swap_remove(at);
            } else if let Some((_, left)) =
                unnamed.iter_mut().find(|(naming, left)| *left > 0 && (naming.covers)(&test.file))
            {
                *left -= 1;
                by_number = true;
            } else {
                missing.push(test.name.clone());
            }
        }
        let (names, sentence) = match missing.len() {
            0 if self.counts.passed > 0 => return None,
            0 => (missing, NotPassed::NonePassed),
            n if by_number => {
                (Vec::new(), NotPassed::TooFewPassed { expected: wanted.len(), passed: wanted.len() - n })
            }
            n => {
                let names = distinct(missing.into_iter());
                let sentence = NotPassed::NotReported { n, names: Message::list(&names, MOST_NAMED) };
                (names, sentence)
            }
        };
        Some(Shortfall { names, sentence: sentence.into() })
    }

    /// `shortfall` for the reports of several commands, in which only names count.
    pub fn shortfall_by_name<'a>(reports: impl Iterator<Item = &'a Self>, expected: &[Declared]) -> Option<Shortfall> {
        expected.iter().find(|test| is_due(test))?;
        let named = |(naming, run): &(&'static Naming, Run)| (*naming, Run::of(run.cases.clone()));
        let runs = reports.flat_map(|report| &report.runs).map(named).collect();
        Self::of(runs, false).shortfall(expected)
    }

    /// Without the passes that `before` has too, so that an old test cannot stand in for a new one of the same name.
    /// The tests in `removed` are no longer there to do so.
    pub fn without_passes_of(&self, before: &Report, removed: &[Declared]) -> Self {
        let mut old: HashMap<_, usize> = HashMap::new();
        for found in before.cases(Outcome::Passed).filter(|found| !removed.iter().any(|test| is_run_of(test, *found))) {
            *old.entry((&found.1.origin, &found.1.path, &found.1.row)).or_default() += 1;
        }
        let mut runs = Vec::new();
        for (naming, run) in &self.runs {
            let mut cases = Vec::new();
            for case in &run.cases {
                match old.get_mut(&(&case.origin, &case.path, &case.row)) {
                    Some(left @ 1..) if case.outcome == Outcome::Passed => *left -= 1,
                    _ => cases.push(case.clone()),
                }
            }
            runs.push((*naming, Run::of(cases)));
        }
        Self::of(runs, self.partial)
    }

    /// Whether `other` names each of its passes, and this report has every one of them, in the same file and row.
    pub fn has_passes_of(&self, other: &Report) -> bool {
        let mut wanted: Vec<_> = other.cases(Outcome::Passed).collect();
        let is_complete = !wanted.is_empty() && !other.partial && other.names_every_pass();
        // Where tests have no file, two may share a name, so none of that name may have been left out.
        let stopped = || self.cases(Outcome::Failed).chain(self.cases(Outcome::Skipped));
        let is_stopped =
            |(_, case): &Reported| stopped().any(|(_, it)| it.origin == case.origin && it.path == case.path);
        if !is_complete || wanted.iter().any(is_stopped) {
            return false;
        }
        let origins: HashSet<_> = wanted.iter().map(|(_, case)| &case.origin).collect();
        let mut passes = self.cases(Outcome::Passed).filter(|(_, case)| origins.contains(&case.origin)).collect();
        pair_off(&mut wanted, &mut passes, |case| (&case.origin, &case.path, &case.row));
        wanted.is_empty()
    }

    /// The tests among `expected` that their source marks as skipped, and that were not reported as passed.
    pub fn left_skipped(&self, expected: &[Declared]) -> Vec<String> {
        let passed = |test: &Declared| self.cases(Outcome::Passed).any(|found| is_run_of(test, found));
        let skipped = expected.iter().filter(|test| test.skipped && !test.reworked && !passed(test));
        distinct(skipped.map(|test| test.name.clone()))
    }

    /// The tests that passed in `before` and are not reported as passed now, `excused` ones aside. Where only
    /// numbers are known, the total must also have grown by `added`, which this command must therefore run.
    pub fn lost_since(&self, before: &Report, excused: &[Declared], added: &[Declared]) -> Option<Shortfall> {
        let runs = self.runs.iter().chain(&before.runs);
        let by_number: Vec<_> = runs.filter(|(_, run)| run.unnamed() > 0).map(|(naming, _)| *naming).collect();
        let is_excused = |found: &Reported| excused.iter().any(|test| is_run_of(test, *found));
        // One runner may give names while another of its ecosystem gives only numbers.
        let named_runs = self.runs.iter().filter(|(_, run)| run.unnamed() == 0);
        let named_files: HashSet<_> = named_runs.flat_map(|(_, run)| &run.cases).map(|case| &case.origin).collect();
        let has_names = |(naming, case): &Reported| {
            !by_number.contains(naming) || !case.origin.is_empty() && named_files.contains(&case.origin)
        };
        let lost = self.lost_cases(before).into_iter().filter(|found| has_names(found) && !is_excused(found));
        let names = distinct(lost.map(|(_, case)| match file_name(&case.origin) {
            "" => case.path.join(" > "),
            origin => format!("{} ({origin})", case.path.join(" > ")),
        }));
        if !names.is_empty() {
            let sentence = NotPassed::NoLongerReported { n: names.len(), names: Message::list(&names, MOST_NAMED) };
            return Some(Shortfall { names, sentence: sentence.into() });
        }
        by_number.into_iter().find_map(|naming| {
            let passed = |report: &Report| {
                let runs = report.runs.iter().filter(|(own, _)| *own == naming);
                runs.map(|(_, run)| run.counts.passed).fold(0, u32::saturating_add)
            };
            let gone = || excused.iter().filter(|test| (naming.covers)(&test.file));
            // It is unknown how many cases such tests produced.
            if gone().any(|test| test.tabular || test.shared) {
                return None;
            }
            let new = count(added.iter().filter(|test| is_due(test) && (naming.covers)(&test.file)));
            let expected = passed(before).saturating_sub(count(gone())).saturating_add(new);
            let sentence = NotPassed::TotalTooLow { passed: passed(self), expected };
            (passed(self) < expected).then(|| Shortfall { names: Vec::new(), sentence: sentence.into() })
        })
    }

    fn lost_cases<'a>(&'a self, before: &'a Report) -> Vec<Reported<'a>> {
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
        absent.retain(|&(naming, case)| {
            let is_row = !case.row.is_empty() && running.contains(&(&case.origin, &case.path));
            !is_row && !(naming.is_documentation)(case)
        });
        pair_off(&mut absent, &mut fresh, |case| (&case.origin, normalized(&case.path.join(" "))));
        absent.retain(|&(naming, case)| {
            let successor = fresh.iter().position(|&(other, new)| other == naming && (naming.is_renamed)(case, new));
            successor.map(|at| fresh.swap_remove(at)).is_none()
        });
        named.extend(absent);
        named
    }
}

fn is_due(test: &Declared) -> bool {
    !test.skipped && !test.reworked
}

/// Takes the cases that have the same key out of both lists, one for one.
fn pair_off<'a, K: Eq + std::hash::Hash>(
    old: &mut Vec<Reported<'a>>,
    new: &mut Vec<Reported<'a>>,
    key: impl Fn(&'a Case) -> K,
) {
    let mut unpaired: HashMap<K, Vec<Reported>> = HashMap::new();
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
