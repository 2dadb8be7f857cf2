//! The implementer may add tests, but the locked and the held-out ones pass without them and their fixtures.

use sereno_ecosystems::{is_test_or_hook, may_affect_other_tests, shadows};
use sereno_protocol::{Change, TreeId};

use super::prelude::*;

pub fn check(run: &mut CheckRun) -> Checked {
    if run.red.is_none() {
        return not_applicable(NotApplicable::NoRed);
    }
    let files = added_fixtures(run)?;
    if files.is_empty() {
        return not_applicable(NotApplicable::NoAddedFixture);
    }
    let without = run.context.without(run.tree, &files)?;
    let refusal = Refusal::new(CheckMessage::NeedsAddedFixtures { files: &files });
    let Some(refusal) = failure_on(run, &without, refusal)? else { return Ok(CheckResult::Passed) };
    let case = format!(
        "The tests pass only with files that the implementer added beside them, and those were taken out. \
         If the tests rightly need them, add them yourself. It wanted:\n\n{}",
        run.quote_changes(&without, run.tree, &files)?
    );
    refuse(Refusal { case: Some(case), next_tree: Some(without), ..refusal })
}

/// `refusal`, with the run in which some of the feature's tests did not pass on `tree`.
fn failure_on(run: &mut CheckRun, tree: &TreeId, refusal: Refusal) -> Result<Option<Refusal>> {
    run.workspace.check_out(&run.work.base, tree)?;
    let outcome = run.run_with_retry(&run.feature.verification)?;
    if !outcome.passed() {
        return Ok(Some(refusal.showing(&outcome)));
    }
    if !run.left_to_verify.is_empty() {
        // Only these tests matter: without the implementer's, a step may fail for its coverage.
        let steps = run.steps.iter().map(|step| Ok(run.workspace.recheck(step)?.0)).collect::<Result<Vec<_>>>()?;
        if let Some(failed) = steps.iter().find(|step| !step.passed())
            && run.missed_by_verify(&steps)?.is_some()
        {
            return Ok(Some(refusal.showing(failed)));
        }
    }
    let Some(held) = &run.work.locks.held_out else { return Ok(None) };
    run.check_out_with(tree, run.held_out)?;
    let outcome = run.run_with_retry(&held.check)?;
    Ok((!outcome.passed()).then(|| refusal.hiding(&outcome)))
}

fn added_fixtures(run: &CheckRun) -> Result<Vec<String>> {
    let context = run.context;
    // New files that the runner's settings name stay, since it cannot work without them. Reviewers see a flag.
    let mut settings = run.feature.verification.clone();
    for path in run.since_locks.runner_files.iter().filter(|path| !context.tests.is_test(path)) {
        settings += &format!(" {}", context.source(run.tree, path)?);
    }
    let mut files = Vec::new();
    for (path, _) in run.since_locks.changes.iter().filter(|(_, change)| *change == Change::Added) {
        let module = path.rsplit_once('.').map(|(module, _)| module);
        let is_name = |word: &str| {
            word.rsplit('/').next() == path.rsplit('/').next() || Some(word.trim_start_matches("./")) == module
        };
        let is_named = settings.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c)).any(is_name);
        let is_test = context.tests.is_test(path);
        if run.work.locks.helpers.iter().any(|helper| shadows(path, helper))
            || !is_named
                && is_test_or_hook(path, is_test)
                && may_affect_other_tests(path, &context.source(run.tree, path)?, is_test)
        {
            files.push(path.clone());
        }
    }
    Ok(files)
}
