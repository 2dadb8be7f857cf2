//! A crash can end the log at any event.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sereno_domain::{FeatureEvent, LogEvent, Project};
use sereno_plan::Feature;
use sereno_protocol::{FeatureId, Kind, Status};

use crate::simulation::{ATTEMPTS, Simulation};

/// Each may need an earlier one, and may share its files with others.
fn features() -> impl Strategy<Value = Vec<Feature>> {
    vec((any::<bool>(), 0..8_usize, 0..4), 1..6).prop_map(|drawn| {
        let feature = |(at, (is_chore, needs, area)): (usize, (bool, usize, i32))| Feature {
            id: FeatureId(at.to_string()),
            kind: if is_chore { Kind::Chore } else { Kind::Feature },
            dependencies: Vec::from_iter((needs < at).then(|| FeatureId(needs.to_string()))),
            files: vec![format!("src/{area}/**")],
            ..Feature::default()
        };
        drawn.into_iter().enumerate().map(feature).collect()
    })
}

fn assert_valid(state: &Project, log: &[LogEvent]) {
    let Some(plan) = &state.plan else { return };
    let active: Vec<_> = plan.features().iter().filter(|feature| plan.feature_states[&feature.id].active).collect();
    assert!(active.len() <= state.live_run().map_or(0, |run| run.limits.jobs as usize));
    assert!(active.iter().all(|one| active.iter().all(|other| one.id == other.id || one.files != other.files)));
    for feature in plan.features() {
        let feature_state = &plan.feature_states[&feature.id];
        let landings = state.runs().flat_map(|run| &run.landed).filter(|id| **id == feature.id).count();
        assert_eq!(landings, usize::from(feature_state.landing.is_some()));
        assert!(feature_state.landing.is_none() && !feature_state.active || plan.waits_for(feature).is_empty());
        assert!(feature_state.landing.is_none() || feature_state.blocked.is_none());
        assert!(feature_state.used.attempts <= ATTEMPTS);
    }
    for run in state.runs() {
        assert!(run.limits.max_features.is_none_or(|most| run.landed.len() <= most as usize));
        assert!(
            run.ended.is_none()
                || run.stop_reason.is_some() && run.idle_periods.iter().all(|period| period.to.is_some())
        );
    }
    let spent: f64 =
        log.iter().map(|event| if let LogEvent::Spent { cost, .. } = event { cost.usd.0 } else { 0.0 }).sum();
    assert_eq!(state.runs().map(|run| run.cost.usd.0).sum::<f64>(), spent);
    assert_eq!(plan.feature_states.values().map(|feature_state| feature_state.cost.usd.0).sum::<f64>(), spent);
}

/// Recovers, and goes on with no more bad luck and a user who retries whatever is blocked.
fn assert_carries_on(mut crashed: Simulation, has_moved: bool) {
    let before = crashed.plan().feature_states.clone();
    crashed.recover(has_moved);
    assert!(crashed.state.live_run().is_none() && crashed.state.sessions.is_empty() && crashed.state.intent.is_none());
    for (id, feature_state) in &crashed.plan().feature_states {
        assert_eq!(
            (feature_state.active, &feature_state.next, &feature_state.work, feature_state.used),
            (false, &before[id].next, &before[id].work, before[id].used)
        );
    }
    for _ in 0..3 {
        for (id, _) in
            crashed.plan().feature_states.clone().iter().filter(|(_, feature_state)| feature_state.blocked.is_some())
        {
            crashed.record_for(id, FeatureEvent::Retried { note: None, same_budget: false });
        }
        crashed.run(2, None);
    }
    assert_valid(&crashed.state, &crashed.log);
    let plan = crashed.plan();
    assert!(plan.features().iter().all(|feature| plan.status(feature) == Status::Completed));
    assert!(before.iter().all(|(id, feature_state)| feature_state.landing.is_none()
        || feature_state.landing == plan.feature_states[id].landing));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_prefix_of_the_stored_log_replays_to_a_valid_state_from_which_each_feature_lands_once(
        features in features(),
        dice in vec(any::<u8>(), 0..150),
        runs in vec((1..4_u32, prop::option::of(1..3_u32)), 1..3),
    ) {
        let mut live = Simulation { dice, ..Simulation::default() };
        live.approve(features);
        runs.into_iter().for_each(|(jobs, max_features)| live.run(jobs, max_features));

        let mut replayed = Simulation::default();
        for event in &live.log {
            replayed.record(serde_json::from_str(&serde_json::to_string(event).unwrap()).unwrap());
            assert_valid(&replayed.state, &replayed.log);
            let summed_up: Project = serde_json::from_str(&serde_json::to_string(&replayed.state).unwrap()).unwrap();
            prop_assert_eq!(&summed_up, &replayed.state);
            if replayed.plan().approved.is_some() {
                assert_carries_on(replayed.clone(), false);
            }
            if replayed.state.intent.is_some() {
                assert_carries_on(replayed.clone(), true);
            }
        }
        prop_assert_eq!(replayed.state, live.state);
    }
}
