//! A feature that starts over from the phone keeps what it has spent.

use sereno_domain::{FeatureEvent, LogEvent, Owner, Removal, Rewrite};
use sereno_plan::Feature;
use sereno_protocol::{Cost, FeatureId, Role, SessionId, Usd};

use crate::simulation::Simulation;

#[test]
fn a_retry_an_answer_and_sending_back_renew_the_budget_unless_it_is_to_stay_the_same() {
    let id = FeatureId::from("1");
    for (same_budget, left_spent) in [(false, Usd(0.0)), (true, Usd(2.0))] {
        let of_feature = |event| LogEvent::Feature { id: id.clone(), event };
        let removed = vec![(id.clone(), Removal::Rejected { note: None, comments: Vec::new(), same_budget })];
        for event in [
            of_feature(FeatureEvent::Retried { note: None, same_budget }),
            of_feature(FeatureEvent::QuestionAnswered { answer: "Euros".into(), same_budget }),
            LogEvent::Rewritten { rewrite: Rewrite { removed, ..Rewrite::default() } },
        ] {
            let mut simulation = Simulation::default();
            simulation.approve(vec![Feature { id: id.clone(), ..Feature::default() }]);
            let (session, owner, role) = (SessionId(1), Owner::Feature(id.clone()), Some(Role::Implementer));
            simulation.record(LogEvent::SessionStarted { session, owner, role, title: String::new(), slot: None });
            simulation.record(LogEvent::Spent { session, cost: Cost { usd: Usd(2.0), ..Cost::default() } });
            simulation.record(event.clone());
            assert_eq!(simulation.plan().feature_states[&id].used.usd, left_spent, "{event:?}");
        }
    }
}
