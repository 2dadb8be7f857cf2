//! Questions that need no answer any more.

use sereno_domain::{Draft, LogEvent, Origin, Storable};
use sereno_plan::Plan;
use sereno_protocol::{Answer, Commands, Message, Permission, Question, QuestionId, Time};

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
    log.record(LogEvent::PlanDrafted {
        draft: Draft { list: Plan::default().into(), commands, inherited: None }.to_stored(),
    });
    assert_eq!(log.state.permissions.open.len(), 2);
    log.record(LogEvent::PlanApproved { foundation: None });
    let open: Vec<_> = log.state.permissions.open.iter().map(|open| (open.id.0, open.permissions.clone())).collect();
    assert_eq!(open, [(2, vec![host(&"c.example")])]);
}

fn ask(log: &mut Simulation, id: u32, host: &Permission, parks: bool, asked: Time) {
    let (id, permissions, why) = (QuestionId(id), vec![host.clone()], Message::text(""));
    let question = Question { id, feature: Some("1".into()), permissions, why, parks, asked, expires: asked };
    log.record(LogEvent::Asked { question: question.to_stored() });
}

#[test]
fn a_host_that_a_feature_waited_for_in_vain_can_still_be_allowed() {
    let host = Permission::Host { host: "a.example".into() };
    let mut log = Simulation::default();
    ask(&mut log, 1, &host, true, Time(0));
    log.record(LogEvent::Answered { question: QuestionId(1), answer: Answer::Deny, only: None, expired: true });
    let known = &log.state.permissions;
    assert!(!known.holds_back(&"1".into()) && known.denied_hosts.is_empty() && known.question_on(&host).is_some());
    log.record(LogEvent::Answered { question: QuestionId(1), answer: Answer::Project, only: None, expired: false });
    assert!(!log.state.permissions.is_denied(&host) && log.state.permissions.grant_of(&host).is_some());
}

#[test]
fn no_connection_is_held_once_a_question_of_the_run_has_gone_unanswered() {
    let [first, second] = ["a.example", "b.example"].map(|host| Permission::Host { host: host.into() });
    let wait = std::time::Duration::from_secs(30);
    let later = Time(0).plus(wait * 2);
    let mut log = Simulation::default();
    ask(&mut log, 1, &first, false, Time(0));
    ask(&mut log, 2, &second, false, later);
    let known = &log.state.permissions;
    assert!(!known.expects_answer(&second, Time(0), wait, later));
    assert!(known.expects_answer(&second, later, wait, later), "an earlier run's question does not count");
    assert!(!known.expects_answer(&first, later, wait, later));
}
