//! The result of a feature or a run, in a few words.

use sereno_domain::{FeatureState, PlanState, Run};
use sereno_plan::Feature;
use sereno_protocol::{FlagKind, Kind, Message, Status};

use crate::messages::Outcome;

/// `proven, 6 tests`, or `not proven` and why.
pub(crate) fn feature_result(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> Message {
    let result = match plan.flags(feature, feature_state).iter().find(|flag| flag.kind.denies_proof()) {
        Some(flag) => Outcome::NotProven { why: flag_words(flag.kind, feature.kind) },
        None => Outcome::Proven,
    };
    match feature_state.check_report.tests {
        Some(n) => Outcome::WithTests { result: result.into(), n }.into(),
        None => result.into(),
    }
}

/// A flag on a feature of `kind`.
pub fn flag_words(flag: FlagKind, kind: Kind) -> Message {
    match flag {
        FlagKind::NotShown if !kind.starts_red() => Outcome::NoRedNeeded.into(),
        FlagKind::NotShown => Outcome::ProofLacking.into(),
        _ => flag.message().map_text(&str::to_lowercase),
    }
}

/// `6 features built, 5 proven, 1 blocked`.
pub(crate) fn tally(plan: &PlanState, run: &Run) -> Message {
    let built: Vec<_> = plan.landed().filter(|(feature, ..)| run.landed.contains(&feature.id)).collect();
    let proven = built.iter().filter(|(feature, ..)| plan.is_proven(feature)).count();
    let tally = Outcome::Tally { built: built.len(), proven }.into();
    match plan.features().iter().filter(|feature| plan.status(feature) == Status::Blocked).count() {
        0 => tally,
        n => Outcome::WithBlocked { tally, n }.into(),
    }
}
