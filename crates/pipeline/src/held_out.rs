//! Held-out tests: moving them to the vault, hiding their traces from the implementer, and running them.

use serde_json::Value;
use sereno_domain::{Feedback, HeldOut, Work};
use sereno_ecosystems::{HiddenValues, Traces, added_tests, declared_tests, is_leftover, names_a_test};
use sereno_protocol::{EvidenceKind, Result, Time, TreeId};
use sereno_report::count;
use sereno_sessions::answers;
use sereno_workspace::FileContents;

use crate::Job;
use crate::check::{Check, CheckFailure, CheckResult};

impl Job<'_> {
    /// Moves the held-out tests from the work tree to the vault, before any snapshot can see them.
    pub(crate) fn hold_out(&self, named: &Value, work: &Work, checked_out: &TreeId) -> Result<Option<HeldOut>> {
        let (worktree, before) = (&self.agent_workspace.worktree, work.locks.held_out.as_ref());
        let mut places = answers::texts(named.get("files"));
        places.extend(before.iter().flat_map(|held| held.files.clone()));
        if places.is_empty() {
            return Ok(None);
        }
        let places: Vec<_> = places.iter().map(|place| self.in_tree(place)).collect();
        let is_named = |path: &str| {
            let matches = |place: &String| glob::Pattern::new(place).is_ok_and(|pattern| pattern.matches(path));
            places.iter().any(|place| std::path::Path::new(path).starts_with(place) || matches(place))
        };

        let (changed, mut files) = (worktree.changed()?, FileContents::new());
        // `changed` omits ignored files, so the named paths are tried too.
        for path in changed.iter().filter(|path| is_named(path)).chain(&places) {
            let is_new = self.context.repo.read(checked_out, path).is_ok_and(|old| old.is_none());
            // The product's own files cannot be held out: landing would write them over the implementer's.
            let may_hold = is_new || changed.contains(path) && self.context.tests.is_test(path);
            if may_hold && !files.contains_key(path) && !self.context.copies.contains_key(path) {
                files.extend(worktree.take_file(path)?.map(|bytes| (path.clone(), bytes)));
            }
        }
        if files.is_empty() {
            return Ok(None);
        }
        let check = answers::text(named, "check").or(before.map(|held| held.check.clone())).unwrap_or_default();
        let held = self.vault.hold(&files, check)?;

        let traces = Traces::of(&held.files);
        for path in changed.iter().filter(|path| is_leftover(path)) {
            let gives_away = |bytes: &Vec<u8>| traces.in_path(path) || traces.in_content(bytes);
            if let Some(harmless) = worktree.take_file(path)?.filter(|bytes| !gives_away(bytes)) {
                worktree.put_file(path, &harmless)?;
            }
        }
        Ok(Some(held))
    }

    /// Removes what running the held-out tests left among the ignored files: byte-code, binaries and lists of failures.
    pub(crate) fn hide_traces(&self, work: &Work, checked_out: &TreeId) -> Result<()> {
        let Some(held) = &work.locks.held_out else { return Ok(()) };
        let since = self.feature_state()?.sessions.first().map_or(Time(0), |first| first.started);
        self.agent_workspace.remove_traces(&Traces::of(&held.files), since, checked_out)
    }

    /// Takes the held-out tests' values out of what a tester assumed or asked.
    pub(crate) fn hide_values(&self, work: &Work, facts: &mut Value) -> Result<()> {
        let held_out = self.vault.held(work.locks.held_out.as_ref())?;
        let hidden: String = held_out.values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        let mut visible = format!("{} {}", facts["feature"], facts["requirements"]);
        for path in &work.locks.files {
            visible += &self.context.source(&work.locks.tree, path)?;
        }
        let values = HiddenValues::new(&hidden, &visible);
        answers::map_text(&mut facts["assumptions"], &|text| values.mask(text));
        for decision in facts["decisions"].as_array_mut().into_iter().flatten() {
            answers::map_text(&mut decision[0], &|question| values.mask(question));
        }
        answers::map_text(&mut facts["user_notes"], &|note| match note.split_once("\nAnswer: ") {
            Some((question, answer)) => format!("{}\nAnswer: {answer}", values.mask(question)),
            None => note.to_owned(),
        });
        Ok(())
    }
}

impl Check<'_> {
    pub fn held_out_tests(&mut self) -> CheckResult {
        let Some(held) = &self.work.locks.held_out else { return Ok(()) };
        let (mut expected, mut declared) = (Vec::new(), Vec::new());
        for (path, bytes) in &self.held_out {
            let (before, source) = (self.job.context.text(self.tree, path)?, String::from_utf8_lossy(bytes));
            expected.extend(added_tests(path, before.as_deref(), Some(&source)));
            declared.extend(declared_tests(path, &source));
        }
        self.job.check_out_with(self.work, self.tree, &self.held_out)?;
        let outcome = self.run_own(EvidenceKind::HeldOut, &held.check)?;
        let report = outcome.report.as_ref();
        let mut failed = report.map(|report| report.failed_among(&declared)).unwrap_or_default();
        let missed = report.and_then(|report| report.shortfall(&expected)).filter(|_| !outcome.cut);
        let silent = report.is_none() && self.passed.tests.is_some() && !expected.is_empty();
        if outcome.passed() && failed.is_empty() && missed.is_none() && !silent {
            let is_uncounted = |(path, bytes): (&String, &Vec<u8>)| {
                let source = String::from_utf8_lossy(bytes);
                report.is_none_or(|report| {
                    report.cannot_count(path, &source, !declared.is_empty())
                        && !names_a_test(&source, &report.passed_names())
                })
            };
            if outcome.cut || self.passed.tests.is_some() && self.held_out.iter().any(is_uncounted) {
                self.not_shown("The held-out check passed, but Sereno could not find each of its tests in the output.");
                let summary = "The held-out check exited with 0".to_owned();
                return Ok(self.job.record_run(EvidenceKind::HeldOut, true, summary, self.tree, &outcome)?);
            }
            let passed = report.map_or(expected.len(), |report| report.counts.passed as usize);
            let summary = format!("{} that the implementer never saw passed", count(passed, "test"));
            return Ok(self.job.record_run(EvidenceKind::HeldOut, true, summary, self.tree, &outcome)?);
        }

        // The implementer learns their names and nothing else.
        if failed.is_empty() {
            failed = missed.map(|missed| missed.names).unwrap_or_default();
        }
        let summary = match failed.as_slice() {
            [] => "Tests that the implementer cannot see fail.".to_owned(),
            names => format!("Tests that the implementer cannot see fail: {}.", names.join(", ")),
        };
        self.job.record_run(EvidenceKind::HeldOut, false, summary.clone(), self.tree, &outcome)?;
        let case = if outcome.passed() {
            Some("The held-out check does not run all of the held-out tests.")
        } else {
            (self.feature_state.attempt() >= self.job.cap)
                .then_some("This was the last attempt, and the held-out tests still fail.")
        };
        let case = case.map(|case| format!("{case}\n\n{}", outcome.shown()));
        Err(CheckFailure::Refused { feedback: Feedback::new(summary), case })
    }
}
