//! A feature is proven only by evidence for the change that lands.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sereno_domain::{CheckKind, CheckResult, FeatureEvent, LogEvent};
use sereno_plan::Feature;
use sereno_protocol::{CommitId, FeatureId, Message, Size, TreeId};
use strum::VariantArray;

use crate::simulation::Simulation;

fn id() -> FeatureId {
    FeatureId("1".to_owned())
}

/// The log of one feature that landed after such failures, pauses and retries as the dice gave it.
fn landed(dice: Vec<u8>) -> Vec<LogEvent> {
    let mut simulation = Simulation { dice, ..Simulation::default() };
    simulation.approve(vec![Feature { id: id(), ..Feature::default() }]);
    while simulation.plan().landing(&id()).is_none() {
        simulation.record_for(&id(), FeatureEvent::Retried { note: None, same_budget: false });
        simulation.run(1, None);
    }
    simulation.log
}

/// Also asserts that the user is told why, whenever it is not.
fn is_proven(log: &[LogEvent]) -> bool {
    let mut replayed = Simulation::default();
    log.iter().for_each(|event| replayed.record(event.clone()));
    let plan = replayed.plan();
    let feature = &plan.features()[0];
    let flags = plan.flags(feature, &plan.feature_states[&id()]);
    assert!(plan.landing(&id()).is_some());
    assert_eq!(plan.is_proven(feature), !flags.iter().any(|flag| flag.kind.denies_proof()));
    plan.is_proven(feature)
}

/// `log` with the feature's last event that `is_wanted` replaced by the events that `edit` makes of it.
fn with_last(
    log: &[LogEvent],
    is_wanted: impl Fn(&FeatureEvent) -> bool,
    edit: impl Fn(FeatureEvent) -> Vec<FeatureEvent>,
) -> Option<Vec<LogEvent>> {
    let (at, event) = log.iter().enumerate().rev().find_map(|(at, event)| match event {
        LogEvent::Feature { event, .. } if is_wanted(event) => Some((at, event.clone())),
        _ => None,
    })?;
    let edited = edit(event).into_iter().map(|event| LogEvent::Feature { id: id(), event });
    Some([&log[..at], &edited.collect::<Vec<_>>(), &log[at + 1..]].concat())
}

fn is_check(event: &FeatureEvent) -> bool {
    matches!(event, FeatureEvent::Checked { .. })
}

fn with_results(log: &[LogEvent], check: CheckKind, results: &[CheckResult]) -> Vec<LogEvent> {
    let edit = |mut event| {
        if let FeatureEvent::Checked { report, .. } = &mut event {
            report.results.retain(|(kind, _)| *kind != check);
            report.results.extend(results.iter().map(|result| (check, result.clone())));
        }
        vec![event]
    };
    with_last(log, is_check, edit).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn removing_any_required_evidence_takes_proven_away(dice in vec(any::<u8>(), 0..80)) {
        let log = landed(dice);
        prop_assert!(is_proven(&log));

        let why = || Message::text("why");
        for &check in CheckKind::VARIANTS {
            prop_assert!(is_proven(&with_results(&log, check, &[CheckResult::NotApplicable(why())])));
            prop_assert!(!is_proven(&with_results(&log, check, &[])), "{check:?}");
            prop_assert!(!is_proven(&with_results(&log, check, &[CheckResult::Failed(why())])));
            prop_assert!(!is_proven(&with_results(&log, check, &[CheckResult::Passed, CheckResult::NotShown(why())])));
        }
        // An earlier attempt's evidence stays in the log, and must not stand in for what is removed.
        let is_red = |event: &FeatureEvent| matches!(event, FeatureEvent::SeenRed { .. });
        prop_assert!(!is_proven(&with_last(&log, is_red, |_| Vec::new()).unwrap()));
        prop_assert!(!is_proven(&with_last(&log, is_check, |_| Vec::new()).unwrap()));
        let last_check = log.iter().rposition(|it| matches!(it, LogEvent::Feature { event, .. } if is_check(event)));
        for at in last_check.unwrap()..log.len() {
            if matches!(&log[at], LogEvent::Feature { event: FeatureEvent::Approved { .. }, .. }) {
                prop_assert!(!is_proven(&[&log[..at], &log[at + 1..]].concat()));
            }
        }
    }

    #[test]
    fn evidence_counts_only_for_the_change_that_it_was_gathered_on(dice in vec(any::<u8>(), 0..80)) {
        let log = landed(dice);
        let is_approval = |event: &FeatureEvent| matches!(event, FeatureEvent::Approved { .. });
        let check = log.iter().rev().find_map(|it| match it {
            LogEvent::Feature { event: FeatureEvent::Checked { report, .. }, .. } => Some(report.clone()),
            _ => None,
        });
        let tree = TreeId("other".to_owned());
        let edited = FeatureEvent::Saved { tree: tree.clone() };
        let checked = FeatureEvent::Checked { tree: tree.clone(), report: check.unwrap() };
        let merged = FeatureEvent::Rebased {
            base: CommitId("newer".to_owned()),
            locked: tree.clone(),
            tree,
            in_tests: Vec::new(),
            in_code: Vec::new(),
        };
        let then = |more: &[&FeatureEvent]| {
            let append = |approval| [approval].into_iter().chain(more.iter().copied().cloned()).collect();
            is_proven(&with_last(&log, is_approval, append).unwrap())
        };
        prop_assert!(!then(&[&edited]) && !then(&[&edited, &checked]));
        prop_assert!(!then(&[&merged]) && then(&[&merged, &checked]));

        let after_landing = |event| is_proven(&[&log[..], &[event]].concat());
        let reworded = LogEvent::Reworded { commits: vec![(id(), CommitId("reworded".to_owned()))] };
        let amended = LogEvent::AmendedByHand { id: id(), size: Size::default(), files: Vec::new() };
        prop_assert!(after_landing(reworded) && !after_landing(amended));
    }
}
