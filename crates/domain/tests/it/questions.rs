//! Questions that need no answer any more.

use sereno_domain::{Draft, LogEvent, Origin, Storable};
use sereno_plan::Plan;
use sereno_protocol::{Commands, Message, Permission, Question, QuestionId, Time};

use crate::simulation::Simulation;

#[test]
fn approving_a_plan_closes_what_was_asked_about_the_hosts_that_it_lists() {
    let host = |name: &&str| Permission::Host { host: (*name).to_owned() };
    let mut log = Simulation::default();
    log.record(LogEvent::PlanStarted { origin: Origin::default() });
    for (id, hosts) in [(1, &["a.example"][..]), (2, &["b.example", "c.example"])] {
        let (id, permissions, why) = (QuestionId(id), hosts.iter().map(host).collect(), Message::text(""));
        let question = Question { id, feature: None, permissions, why, parks: false, asked: Time(0), expires: Time(9) };
        log.record(LogEvent::Asked { question: question.to_stored() });
    }
    let commands = Commands { hosts: vec!["a.example".into(), "b.example".into()], ..Commands::default() };
    log.record(LogEvent::PlanDrafted { draft: Draft { list: Plan::default(), commands, inherited: None }.to_stored() });
    assert_eq!(log.state.permissions.open.len(), 2);
    log.record(LogEvent::PlanApproved { foundation: None });
    let open: Vec<_> = log.state.permissions.open.iter().map(|open| (open.id.0, open.permissions.clone())).collect();
    assert_eq!(open, [(2, vec![host(&"c.example")])]);
}
