//! If the implementer may have tampered with the runner, tests that assert something false are added, and none passes.

use sereno_ecosystems::with_canaries;
use sereno_workspace::FileContents;

use super::prelude::*;

pub fn check(run: &mut CheckRun) -> Checked {
    if run.red.is_none() {
        return not_applicable(NotApplicable::NoRed);
    }
    if !run.may_tamper && run.since_locks.runner_files.is_empty() {
        return not_applicable(NotApplicable::RunnerUntouched);
    }
    let mut files = FileContents::new();
    for path in run.unparsable_tests(run.tree)?.into_keys() {
        let source = with_canaries(&path, &run.context.source(run.tree, &path)?);
        files.extend(source.map(|source| (path, source.into_bytes())));
    }
    if files.is_empty() {
        return not_applicable(NotApplicable::NoCanaryForLanguage);
    }
    run.check_out_with(run.tree, &files)?;
    let outcome = run.workspace.check(&run.feature.verification)?;
    if outcome.report.as_ref().is_some_and(|report| report.passes_a_canary()) {
        return refuse(Refusal::new(CheckMessage::CanaryPassed).showing(&outcome));
    }
    if outcome.was_ended() || outcome.cut { not_shown(NotShown::CanariesUnread) } else { Ok(CheckResult::Passed) }
}
