//! The checks pass with the scripts and settings that they had before the feature changed them. One that does not
//! sends no work back: a reviewer rules on it.

use sereno_domain::{CheckKind, SetupDifference};
use sereno_ecosystems::{declared_tests, is_listed_in_build, preloaded_files};
use sereno_protocol::{Change, path_from, split_folder};
use sereno_workspace::FileContents;

use super::prelude::*;
use super::setup_changes::{SetupChanges, loaded_by_any_settings};

pub fn check(run: &mut CheckRun) -> Checked {
    let brings_runner = run.work.red.as_ref().is_some_and(|red| red.deferred);
    if brings_runner {
        without_preloads(run)?;
    }
    if !run.context.is_bare(&run.work.base)? {
        each_command(run, brings_runner)?;
    }
    // Each run has added its own result.
    match run.report.results_of(run.current.0).next() {
        Some(_) => Ok(CheckResult::Passed),
        None => not_applicable(NotApplicable::SetupUnchanged),
    }
}

fn each_command(run: &mut CheckRun, brings_runner: bool) -> Result<()> {
    let CheckRun { before, since_base, since_locks, .. } = *run;
    // A tester may change how tests run, so test commands are compared with the locked tree, not the base.
    let own = Some(&run.feature.verification).filter(|own| !own.is_empty() && !brings_runner);
    let runs_tests = |step: &String| before.verify.get(step).is_none_or(Option::is_some);
    let steps = run.steps.iter();
    let other_steps = steps.clone().filter(|step| Some(*step) != own);
    let commands = (own.into_iter().map(|own| (own, since_locks)))
        .chain(other_steps.map(|step| (step, if runs_tests(step) { since_locks } else { since_base })))
        .chain(before.earlier.iter().map(|check| (&check.command, since_locks)));
    for (command, since) in commands {
        let result = run_as_before(run, command, since, &FileContents::new())?;
        if let Some((outcome, files)) = result.filter(|(it, _)| it.passed() || it.absent().is_none() || !brings_runner)
        {
            compare(run, &outcome, files)?;
        }
    }
    if let Some(held) = run.work.locks.held_out.as_ref().filter(|_| !brings_runner)
        && let Some((outcome, files)) = run_as_before(run, &held.check, since_locks, run.held_out)?
    {
        compare(run, &without_output(outcome), files)?;
    }
    for step in steps.filter(|step| runs_tests(step)) {
        without_testers_setup(run, step)?;
    }
    let has_passed = run.report.results_of(CheckKind::Hook).all(|result| *result == CheckResult::Passed);
    let Some(hook) = run.hook.filter(|_| has_passed) else { return Ok(()) };
    // Lefthook and pre-commit keep their commands in their settings.
    let mut commands = hook.source.clone();
    for path in run.context.repo.paths(&run.work.base)?.iter().filter(|path| lists_hook_commands(path)) {
        let settings = run.context.source(&run.work.base, path)?;
        commands.extend(settings.lines().filter_map(|line| Some(format!("\n{}", line.split_once(": ")?.1))));
    }
    let files = since_base.behind(&commands)?;
    if files.is_empty() {
        return Ok(());
    }
    run.workspace.check_out(&run.work.base, &since_base.undone(&files)?)?;
    compare(run, &hook.run(run.workspace)?.outcome, files)
}

fn lists_hook_commands(path: &str) -> bool {
    path == ".pre-commit-config.yaml" || path.trim_start_matches('.').starts_with("lefthook.y")
}

/// Runs `command` with the files behind it as they were, and gives those too. None if there are none.
fn run_as_before(
    run: &CheckRun,
    command: &str,
    since: &SetupChanges,
    tests: &FileContents,
) -> Result<Option<(Outcome, Vec<String>)>> {
    let files = since.behind(command)?;
    if files.is_empty() {
        return Ok(None);
    }
    run.check_out_with(&since.undone(&files)?, tests)?;
    Ok(Some((run.workspace.recheck(command)?.0, files)))
}

/// A tester's set-up changes may support its new tests. Everything else in the step must pass without them.
fn without_testers_setup(run: &mut CheckRun, step: &str) -> Result<()> {
    let context = run.context;
    let files = run.since_base.behind(step)?;
    if files.is_empty()
        || !context.changed_paths(&run.work.base, &run.work.locks.tree)?.iter().any(|it| files.contains(it))
    {
        return Ok(());
    }
    let mut new_tests = Vec::new();
    for file in run.diff.iter().filter(|file| file.change == Change::Added && context.tests.is_test(&file.path)) {
        // A Rust test file stays, since a `mod` line names it.
        let is_module = is_listed_in_build(&file.path);
        if !is_module && !declared_tests(&file.path, &context.source(run.tree, &file.path)?).is_empty() {
            new_tests.push(file.path.clone());
        }
    }
    run.workspace.check_out(&run.work.base, &context.without(&run.since_base.undone(&files)?, &new_tests)?)?;
    let (outcome, _) = run.workspace.recheck(step)?;
    if outcome.absent().is_some() { Ok(()) } else { compare(run, &outcome, files) }
}

/// A new runner has no earlier set-up, so it runs without the implementer's changes to the files that it preloads.
fn without_preloads(run: &mut CheckRun) -> Result<()> {
    let context = run.context;
    let verification = &run.feature.verification;
    let held_out = run.work.locks.held_out.as_ref().map(|held| &held.check);
    let mut loaded = loaded_by_any_settings(context, run.tree)?;
    for (folder, command) in held_out.into_iter().chain([verification]).map(|command| split_folder(command)) {
        loaded.extend(preloaded_files(command).iter().map(|file| path_from(folder, file)));
    }
    let files: Vec<_> = run.since_locks.paths().filter(|path| loaded.contains(*path)).cloned().collect();
    if files.is_empty() {
        return Ok(());
    }
    let as_before = |path: &String| Ok((path.clone(), context.source(&run.work.locks.tree, path)?.into_bytes()));
    let mut restored = files.iter().map(as_before).collect::<Result<_>>()?;
    run.check_out_with(run.tree, &restored)?;
    let (outcome, _) = run.workspace.recheck(verification)?;
    compare(run, &outcome, files.clone())?;
    let Some(command) = held_out else { return Ok(()) };
    restored.extend(run.held_out.clone());
    run.check_out_with(run.tree, &restored)?;
    let (outcome, _) = run.workspace.recheck(command)?;
    compare(run, &without_output(outcome), files)
}

/// The reviewer must not see what held-out tests print, since its findings go to the implementer.
fn without_output(mut outcome: Outcome) -> Outcome {
    outcome.text = "(It runs the held-out tests, so its output is not shown.)".to_owned();
    outcome
}

fn compare(run: &mut CheckRun, outcome: &Outcome, files: Vec<String>) -> Result<()> {
    let passed = outcome.passed() && outcome.report.as_ref().is_none_or(|report| report.counts.failed == 0);
    let summary = CheckMessage::WithOldSetup { files: listed(&files), run: outcome.sentence() }.message();
    run.record_run(run.current.1, passed, summary.clone(), run.tree, outcome)?;
    run.add_result(if passed { CheckResult::Passed } else { CheckResult::Failed(summary) });
    let difference = SetupDifference { command: outcome.command.clone(), files, output: outcome.shown() };
    run.report.setup_differences.extend((!passed).then_some(difference));
    Ok(())
}
