//! With the feature's tests made unparsable, the verification fails.

use super::prelude::*;

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(red) = &run.red else { return not_applicable(NotApplicable::NoRed) };
    let unparsable = run.unparsable_tests(run.tree)?;
    if unparsable.is_empty() {
        return not_shown(NotShown::NoTestFile);
    }
    run.check_out_with(run.tree, &unparsable)?;
    let outcome = run.workspace.check(&run.feature.verification)?;
    if outcome.was_ended() {
        not_shown(NotShown::TripwireEnded)
    } else if !outcome.passed() {
        run.pass_after(&outcome, CheckMessage::TripwireHeld)
    } else if red.loads_tests {
        refuse(Refusal::new(CheckMessage::TripwireMissed).showing(&outcome))
    } else {
        not_shown(NotShown::LoadsNoTest)
    }
}
