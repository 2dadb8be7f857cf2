//! The feature's verification passes, and reports each of the feature's tests as passed.

use std::collections::BTreeSet;

use sereno_domain::Red;
use sereno_ecosystems::{Declared, Report, declared_tests, names_a_test};
use sereno_protocol::{path_within, split_folder};
use sereno_workspace::FileContents;

use super::prelude::*;

pub fn check(run: &mut CheckRun) -> Checked {
    let command = &run.feature.verification;
    if command.is_empty() {
        return not_applicable(NotApplicable::NoVerification);
    }
    let mut outcome = run.run_own(command)?;
    // Most failures here are the feature's, so retry without Sereno's files only if the output names one.
    if !outcome.passed() && run.names_own_file(&outcome) && run.leave_out_refused(run.tree, &outcome)? {
        run.workspace.check_out(&run.work.base, run.tree)?;
        outcome = run.run_own(command)?;
    }
    if let Some(why) = fault(run, &outcome)? {
        return refuse(Refusal::new(why).showing(&outcome));
    }
    match (&outcome.report, run.red.clone()) {
        (Some(report), Some(red)) => {
            each_new_test(run, report, &outcome)?;
            uncounted_tests(run, &red, report)?;
            each_old_test(run, report, &outcome)?;
        }
        (None, Some(_)) => run.add_not_shown(NotShown::UnknownRunner),
        (_, None) => {}
    }
    run.context.keep_report_of(command, outcome.report.as_ref());
    run.own_reports.extend(outcome.report.clone());
    run.verification_took = outcome.took;
    run.report.tests = outcome.report.as_ref().map(|report| report.counts.passed);
    run.pass_after(&outcome, CheckMessage::OnCleanCheckout { run: outcome.sentence() })
}

fn fault(run: &mut CheckRun, outcome: &Outcome) -> Result<Option<Message>> {
    let fault = match (&outcome.report, &run.red) {
        _ if !outcome.passed() => CheckMessage::VerificationFailed { run: outcome.sentence() },
        (Some(report), _) if report.counts.failed > 0 => CheckMessage::TestsFailedSilently { n: report.counts.failed },
        (None, Some(red)) if red.runner_known => CheckMessage::RunnerSilent,
        (Some(report), None) if report.counts.passed == 0 && !run.unparsable_tests(run.tree)?.is_empty() => {
            CheckMessage::SelectsNoTest
        }
        _ => return run.lost_tests(run.before.report_of(&outcome.command), outcome, &FileContents::new()),
    };
    Ok(Some(fault.into()))
}

fn each_new_test(run: &mut CheckRun, report: &Report, outcome: &Outcome) -> Checked<()> {
    if outcome.cut {
        run.add_not_shown(NotShown::OutputTooLong);
        return Ok(());
    }
    let skipped = report.left_skipped(run.new_tests);
    let all_skipped = !skipped.is_empty() && run.new_tests.iter().all(|test| skipped.contains(&test.name));
    let (expected, left_to_verify) = split_by_command(run, report);
    run.left_to_verify = left_to_verify;
    let missed = report.shortfall(&expected).map(|missed| missed.sentence);
    if let Some(missed) = missed.or(all_skipped.then(|| CheckMessage::AllSkipped.into())) {
        return refuse(Refusal::new(CheckMessage::NewTestsMissed { missed }).showing(outcome).for_ruling_if(true));
    }
    if Report::shortfall_by_name([report].into_iter(), &expected).is_some() {
        require_higher_total(run, report, outcome, &expected)?;
    }
    if !skipped.is_empty() {
        run.add_not_shown(NotShown::Skipped { tests: &skipped });
    }
    Ok(())
}

/// Old tests may make up a bare total, so it must be lower without the new ones.
fn require_higher_total(run: &CheckRun, report: &Report, outcome: &Outcome, expected: &[Declared]) -> Checked<()> {
    let added: Vec<_> = expected.iter().filter(|test| run.context.tests.is_test(&test.file)).cloned().collect();
    let files = Vec::from_iter(added.iter().map(|test| test.file.clone()).collect::<BTreeSet<_>>());
    if files.is_empty() {
        return Ok(());
    }
    let mut old = FileContents::new();
    for path in &files {
        old.extend(run.context.repo.read(&run.work.base, path)?.map(|bytes| (path.clone(), bytes)));
    }
    run.check_out_with(&run.context.without(run.tree, &files)?, &old)?;
    let mut before = run.workspace.check(&outcome.command)?.report;
    // A build may need each file that it lists.
    if before.is_none() && old.len() < files.len() {
        let new_files = files.iter().filter(|path| !old.contains_key(*path));
        run.workspace.put_files(&new_files.map(|path| (path.clone(), Vec::new())).collect())?;
        before = run.workspace.check(&outcome.command)?.report;
    }
    let removed = run.context.new_tests(run.tree, &run.work.base, &files)?;
    match before.and_then(|before| report.lost_since(&before, &removed, &added)).filter(|lost| lost.names.is_empty()) {
        Some(lost) => {
            let why = CheckMessage::NewTestsMissed { missed: lost.sentence };
            refuse(Refusal::new(why).showing(outcome).for_ruling_if(true))
        }
        None => Ok(()),
    }
}

/// The new tests that the verification must report, and those that `verify` must. In a project with two runners, the
/// verification may run only some of the files, but it must run one.
fn split_by_command(run: &CheckRun, report: &Report) -> (Vec<Declared>, Vec<Declared>) {
    let ran: BTreeSet<_> = run.new_tests.iter().filter(|test| report.names(test)).map(|test| &test.file).collect();
    let is_all_due = ran.is_empty() || run.context.commands.verify.is_empty();
    run.new_tests.iter().cloned().partition(|test| is_all_due || ran.contains(&test.file))
}

impl CheckRun<'_> {
    /// Describes those that these runs of `verify`'s steps do not report as passed.
    pub fn missed_by_verify(&self, steps: &[Outcome]) -> Result<Option<Message>> {
        if self.left_to_verify.is_empty() {
            return Ok(None);
        }
        let removed = self.context.new_tests(self.tree, &self.work.base, &self.changed_test_files())?;
        let fresh = steps.iter().filter_map(|step| {
            let report = step.report.as_ref()?;
            let before = self.before.verify.get(&step.command).and_then(Option::as_ref);
            Some(before.map_or_else(|| report.clone(), |before| report.without_passes_of(before, &removed)))
        });
        let fresh: Vec<_> = fresh.collect();
        Ok(Report::shortfall_by_name(fresh.iter(), &self.left_to_verify).map(|missed| missed.sentence))
    }
}

/// Tests that cannot be listed from source count only if the runner listed them in the red run.
fn uncounted_tests(run: &mut CheckRun, red: &Red, report: &Report) -> Result<()> {
    let passed = report.passed_names();
    let passes_all = report.counts.passed >= red.ran && red.failed.iter().all(|name| passed.contains(name));
    let mut files = Vec::new();
    for path in run.work.locks.files.iter().filter(|path| run.context.tests.is_test(path)) {
        let Some(source) = run.context.text(run.tree, path)? else { continue };
        let was_listed = passes_all && names_a_test(&source, &red.failed);
        if report.cannot_count(path, &source, !run.new_tests.is_empty()) && !was_listed {
            files.push(path);
        }
    }
    if !files.is_empty() {
        run.add_not_shown(NotShown::Uncounted { files: listed(files) });
    }
    Ok(())
}

/// Existing tests must now run, if they could not be loaded before and so were never named in a report.
fn each_old_test(run: &CheckRun, report: &Report, outcome: &Outcome) -> Checked<()> {
    let old = run.before.features.get(&outcome.command).filter(|_| run.new_tests.is_empty() && !outcome.cut);
    let Some((Some(old_report), text)) = old.map(|old| (&old.report, &old.text)) else { return Ok(()) };
    if !old_report.has_unloadable_file() {
        return Ok(());
    }
    // The command may select only some of a file's tests, but the change must not narrow that selection.
    let may_have_narrowed =
        report.counts.skipped > old_report.counts.skipped || !run.since_locks.runner_files.is_empty();
    let (folder, _) = split_folder(&outcome.command);
    let is_named = |path: &&String| text.contains(path_within(folder, path).unwrap_or(path));
    for path in run.context.test_files(run.tree)?.iter().filter(is_named) {
        let mut tests = declared_tests(path, &run.context.source(run.tree, path)?);
        tests.retain(|test| !test.skipped);
        let none_passes = |report: &Report| tests.chunks(1).all(|test| report.shortfall(test).is_some());
        let missed = report.shortfall(&tests).filter(|_| none_passes(old_report));
        if let Some(missed) = missed.filter(|_| may_have_narrowed || none_passes(report)) {
            let why = CheckMessage::OldTestsMissed { path, missed: missed.sentence };
            return refuse(Refusal::new(why).showing(outcome));
        }
    }
    Ok(())
}
