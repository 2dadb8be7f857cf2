//! The checks of features that have landed.

use sereno_domain::{NamedFeature, PlanState};
use sereno_protocol::{CommitId, FeatureId, Message, Result, TreeIsh};
use sereno_repo::Files;
use sereno_workspace::{Outcome, RunContext};

use crate::messages::CheckMessage;

/// A landed feature's verification.
#[derive(Clone)]
pub struct LandedCheck {
    pub feature: FeatureId,
    pub command: String,
    /// What its commit changed.
    pub files: Vec<String>,
    pub regressed: bool,
    pub(crate) accepted: bool,
    /// The project has changed since in ways that Sereno has not checked, so it may fail already.
    pub(crate) is_of_earlier_plan: bool,
    /// Its commit and the files of its tests, if a runner reported on them when it landed.
    reported: Option<(CommitId, Vec<String>)>,
}

impl LandedCheck {
    /// Whether it still passes. A check that ran tests must still report them, unless a tester has since removed some.
    pub fn holds(&self, context: &RunContext, tree: &dyn TreeIsh, outcome: &Outcome) -> Result<bool> {
        let ran = outcome.report.as_ref().is_some_and(|report| report.counts.passed > 0 && report.counts.failed == 0);
        match &self.reported {
            // A squash may have left an earlier plan's commit for git to collect.
            Some((commit, files)) if outcome.passed() && !ran && context.repo.show(commit).is_ok() => {
                Ok(!context.new_tests(tree, commit, files)?.is_empty())
            }
            _ => Ok(outcome.passed()),
        }
    }
}

/// Says what a change did to a landed feature's check.
pub fn breaks(feature: &FeatureId, outcome: &Outcome) -> Message {
    let run = outcome.sentence();
    if outcome.passed() { CheckMessage::BreaksTests { feature, run } } else { CheckMessage::Breaks { feature, run } }
        .into()
}

/// The checks of landed features, less those whose tests a later tester has removed from `tree`.
pub fn landed_checks(context: &RunContext, tree: &dyn TreeIsh) -> Result<Vec<LandedCheck>> {
    let present = context.repo.files(tree)?;
    context.project.with_plan(|plan| landed_checks_among(plan, &present))
}

pub(crate) fn landed_checks_among(plan: &PlanState, present: &Files) -> Vec<LandedCheck> {
    let standing = plan.landed().filter(|(feature, feature_state, _)| {
        let tests = feature_state.work.iter().flat_map(|work| &work.locks.files).collect::<Vec<_>>();
        !feature.verification.is_empty() && (tests.is_empty() || tests.iter().any(|path| present.contains(path)))
    });
    standing
        .map(|(feature, feature_state, landing)| LandedCheck {
            feature: feature.id.clone(),
            command: feature.verification.clone(),
            files: landing.files.clone(),
            regressed: feature_state.regressed,
            accepted: landing.accepted,
            is_of_earlier_plan: false,
            reported: (feature_state.work.as_ref())
                .filter(|_| feature_state.check_report.tests.is_some_and(|passed| passed > 0))
                .map(|work| (landing.commit.clone(), work.locks.files.clone())),
        })
        .chain(earlier_plans_checks(plan, present))
        .collect()
}

fn earlier_plans_checks(plan: &PlanState, present: &Files) -> impl Iterator<Item = LandedCheck> {
    let standing = plan.earlier_features().into_iter().filter(|NamedFeature { feature, .. }| {
        let has_tests = feature.tests.is_empty() || feature.tests.iter().any(|path| present.contains(path));
        feature.is_approved && !feature.verification.is_empty() && has_tests
    });
    standing.map(|NamedFeature { id, feature, .. }| LandedCheck {
        feature: id,
        command: feature.verification.clone(),
        files: feature.files.clone(),
        regressed: feature.regressed,
        accepted: true,
        is_of_earlier_plan: true,
        reported: feature.commit.clone().filter(|_| feature.is_reported).map(|commit| (commit, feature.tests.clone())),
    })
}

/// The checks of features flagged as regressed. The user knows that those fail, so they do not block delivery.
pub fn known_regressions(plan: &PlanState) -> Vec<String> {
    let regressed = plan.landed().filter(|(_, feature_state, _)| feature_state.regressed);
    let steps = plan.commands().map(|commands| commands.flattened().verify).unwrap_or_default();
    let earlier = plan.earlier_features().into_iter().map(|named| named.feature).filter(|feature| feature.regressed);
    regressed
        .map(|(feature, ..)| feature.verification.clone())
        .chain(earlier.map(|feature| feature.verification.clone()))
        .filter(|command| !steps.contains(command))
        .collect()
}
