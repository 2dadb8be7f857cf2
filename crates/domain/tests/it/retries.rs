//! What is counted and shown of a feature that fails, is retried, and fails again.

use sereno_domain::{FeatureEvent, Feedback, LogEvent, Owner, Red};
use sereno_plan::Feature;
use sereno_protocol::{CommitId, FeatureId, ImplementerReport, Kind, Message, Role, SessionId, Size, Status, TreeId};

use crate::simulation::{ATTEMPTS, Simulation};

/// A run that has begun, and has started no job.
fn running() -> Simulation {
    let mut whole = Simulation::default();
    whole.approve(vec![Feature { id: "1".into(), ..Feature::default() }]);
    whole.run(1, None);
    let started = whole.log.iter().position(|event| matches!(event, LogEvent::RunStarted { .. })).unwrap();
    let mut live = Simulation::default();
    whole.log.into_iter().take(started + 1).for_each(|event| live.record(event));
    live
}

/// Gives the reason for which it is blocked.
fn fail_until_blocked(live: &mut Simulation, id: &FeatureId) -> String {
    let tree = TreeId("t".into());
    for _ in 0..ATTEMPTS {
        let (session, owner) = (SessionId(live.log.len() as u32), Owner::Feature(id.clone()));
        let role = Some(Role::Implementer);
        live.record(LogEvent::SessionStarted { session, owner, role, title: String::new(), slot: None });
        let report = ImplementerReport::default();
        live.record_for(id, FeatureEvent::Built { tree: tree.clone(), report, tips: None });
        live.record(LogEvent::SessionEnded { session, agent_failed: false });
        let feedback = Feedback::new(Message::text("No."));
        live.record_for(id, FeatureEvent::Failed { tree: tree.clone(), feedback, case: None });
    }
    let reason = live.plan().feature_states[id].exhausted(Kind::Feature, ATTEMPTS).unwrap();
    live.record_for(id, FeatureEvent::Blocked { reason: reason.clone() });
    live.record_for(id, FeatureEvent::JobEnded);
    reason.english().to_string()
}

#[test]
fn failures_retries_and_work_intervals_are_counted_across_the_users_retries() {
    let (mut live, id) = (running(), FeatureId::from("1"));
    let retry = |live: &mut Simulation| {
        live.record_for(&id, FeatureEvent::Retried { note: None, same_budget: false });
        live.record_for(&id, FeatureEvent::JobStarted);
    };
    live.record_for(&id, FeatureEvent::JobStarted);
    live.record_for(&id, FeatureEvent::WorkStarted { base: CommitId("b".into()), tree: TreeId("t".into()) });
    live.record_for(&id, FeatureEvent::SeenRed { red: Red::default() });
    assert_eq!(fail_until_blocked(&mut live, &id), "It failed 2 times. No.");
    retry(&mut live);
    assert_eq!(fail_until_blocked(&mut live, &id), "It failed 4 times. No.");
    retry(&mut live);
    live.record_for(&id, FeatureEvent::JobEnded);
    live.record_for(&id, FeatureEvent::JobStarted);
    let commit = CommitId("c".into());
    live.record_for(&id, FeatureEvent::Landed { commit, size: Size::default(), files: Vec::new() });

    let run = live.state.run.unwrap();
    assert_eq!(Vec::from_iter(run.sessions.iter().map(|session| session.is_retry)), [false, true, true, true]);
    let outcomes = Vec::from_iter(run.work_intervals.iter().map(|interval| interval.outcome));
    assert_eq!(outcomes, [Some(Status::Blocked), Some(Status::Blocked), None, Some(Status::Completed)]);
}
