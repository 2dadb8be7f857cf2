//! A list whose order is all, or nearly all, that is known of its dependencies.

use sereno_domain::{Draft, LogEvent, Origin, Storable};
use sereno_plan::{Feature, Plan};
use sereno_protocol::{Commands, Status};

use crate::simulation::Simulation;

#[test]
fn an_ordered_list_goes_on_past_a_feature_that_waits_for_a_blocked_one() {
    let feature = |id: &str| Feature { id: id.into(), ..Feature::default() };
    let features = vec![
        Feature { status: Status::Blocked, ..feature("1") },
        Feature { dependencies: vec!["1".into()], ..feature("2") },
        feature("3"),
    ];
    let list = Plan { features, ordered: true, ..Plan::default() };
    let mut log = Simulation::default();
    log.record(LogEvent::PlanStarted { origin: Origin::default() });
    log.record(LogEvent::PlanDrafted {
        draft: Draft { list: list.into(), commands: Commands::default(), inherited: None }.to_stored(),
    });
    log.record(LogEvent::PlanApproved { foundation: None });
    log.run(1, None);
    assert_eq!(log.state.run.unwrap().landed, ["3".into()]);
}
