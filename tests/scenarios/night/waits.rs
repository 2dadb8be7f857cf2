//! Trouble with a provider is no fault of a feature.

use std::sync::Mutex;
use std::sync::mpsc::channel;

use serde_json::json;
use sereno_protocol::{ProjectId, Time, method};

use crate::model::{Answer, Model};
use crate::recovery::provider::{finishes, status};
use crate::recovery::rig::{Night, UNATTENDED, does, holds};
use crate::world::{Outcome, eventually};

const BY_THE_MODEL: &str = "implementer = \"model\"";

fn limited(header: &'static str) -> Answer {
    status(429, header, "rate limit reached")
}

#[test]
fn a_rate_limit_is_waited_out_to_its_stated_time_across_a_restart() {
    let provider =
        Model::start(|request| if request.earlier == 0 { limited("retry-after: 7200") } else { finishes(request) });
    let night = Night::new().with_loose_clock();
    night.set_up(&provider.as_agent("model"), BY_THE_MODEL);
    night.plan_chores(1);
    let (asked, run) = (Time::now(), night.start(UNATTENDED));
    let wait = night.await_wait();
    assert!((7_200_000..7_500_000).contains(&(wait["until"].as_i64().unwrap() - asked.0)), "{wait}");
    night.sereno(&["status"]).exits(0).says("Waiting until").says("(in 1h 5");
    night.crash(run);

    let run = night.start(UNATTENDED);
    assert_eq!((night.await_wait(), provider.requests().len()), (wait, 1));
    night.move_clock(3);
    Outcome::of(run).exits(0);
    assert_eq!(night.status()["features"][0]["attempt"], 1);
    night.sereno(&["report"]).exits(0).says("## Waits").says("The run was interrupted");
}

#[test]
fn the_hours_after_a_kill_are_an_interruption_and_no_agents_work() {
    let night = Night::new().with_loose_clock();
    night.plan_chores(1);
    night.script("implementer", 1, &[&(does(1) + &holds("agent")), ""]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    night.crash(run);
    let killed = Time::now();
    night.move_clock(3);
    night.sereno(UNATTENDED).exits(0);

    let record = night.client().call(method::History { project: ProjectId(1) }).unwrap().runs.remove(0);
    let [outage] = &record.idle_periods[..] else { panic!("{record:?}") };
    assert!(outage.from <= killed && outage.to.unwrap().since(killed).as_secs() >= 3 * 3600, "{record:?}");
    assert_eq!(record.work_intervals[0].to, Some(outage.from), "{record:?}");
}

#[test]
fn the_fallback_stands_in_and_hands_back_when_it_is_limited_itself() {
    let own =
        Model::start(|request| if request.earlier == 0 { limited("retry-after: 3600") } else { finishes(request) });
    let (go, gate) = channel::<()>();
    let gate = Mutex::new(gate);
    let spare = Model::start(move |request| {
        if request.earlier == 0 {
            finishes(request)
        } else {
            gate.lock().unwrap().recv().map(|()| limited("retry-after: 360000")).unwrap()
        }
    });
    let night = Night::new().with_loose_clock();
    night.set_up(&(own.as_agent("model") + &spare.as_agent("spare")), &format!("{BY_THE_MODEL}\nfallback = \"spare\""));
    night.plan_chores(2);
    let run = night.start(UNATTENDED);
    eventually("the fallback is at its second feature", || spare.requests().len() == 2);
    night.move_clock(2);
    go.send(()).unwrap();
    assert!(!Outcome::of(run).exits(0).stderr.contains("waiting until"));
    assert_eq!(own.requests().iter().map(|request| request.chore().unwrap()).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn giving_the_work_to_another_agent_ends_a_wait_and_a_failed_attempt_goes_to_the_retry_agent() {
    let (own, strong) = (Model::start(|_| limited("retry-after: 18000")), Model::start(finishes));
    let night = Night::new();
    night.set_up(&own.as_agent("model"), BY_THE_MODEL);
    night.plan_chores(1);
    night.script("implementer", 1, &["echo > wrong.cfg"]);
    let run = night.start(UNATTENDED);
    night.await_wait();
    night.configure("");
    night.set_up(&strong.as_agent("strong"), "retry = \"strong\"");
    Outcome::of(run).exits(0);
    assert_eq!((own.requests().len(), night.calls("implementer", 1), strong.requests().len()), (1, 1, 1));
}

#[test]
fn a_key_that_stops_working_ends_the_run_with_one_notification_and_blames_no_feature() {
    let provider = Model::start(|request| match request.chore() {
        Some(1) => finishes(request),
        _ => status(401, "", "invalid api key"),
    });
    let night = Night::new();
    night.set_up(&provider.as_agent("model"), BY_THE_MODEL);
    night.plan_chores(5);
    let mut follower = night.client().follow().unwrap();
    night.sereno(UNATTENDED).exits(3);
    assert_eq!((night.stop_reason(), provider.requests().len()), (json!("agent_failing"), 2));
    assert_eq!(night.statuses(), ["completed", "pending", "pending", "pending", "pending"]);
    let notices = night.notices(&mut follower);
    assert!(
        matches!(&notices[..], [only] if only.contains("the run has failed") && only.contains("key")),
        "{notices:?}"
    );
    night.sereno(&["doctor"]).exits(1).says("FAIL  Agent: model");
}

#[test]
fn a_sleep_that_cuts_a_stream_costs_no_attempt_and_is_reported() {
    let (wake, gate) = channel::<()>();
    let gate = Mutex::new(gate);
    let provider = Model::start(move |request| {
        if request.earlier == 0 {
            gate.lock().unwrap().recv().map(|()| Answer::Cut).unwrap()
        } else {
            finishes(request)
        }
    });
    let night = Night::new().with_loose_clock();
    night.set_up(&provider.as_agent("model"), BY_THE_MODEL);
    night.plan_chores(1);
    let run = night.start(UNATTENDED);
    eventually("the model is asked", || provider.requests().len() == 1);
    night.move_clock(3);
    wake.send(()).unwrap();
    Outcome::of(run).exits(0);
    assert_eq!((&night.status()["features"][0]["attempt"], provider.requests().len()), (&json!(1), 2));
    night.sereno(&["report"]).exits(0).says("for 3 h 0 min: The machine slept");
}

#[test]
fn trying_now_ends_a_wait_for_a_provider() {
    let provider =
        Model::start(|request| if request.earlier == 0 { limited("retry-after: 7200") } else { finishes(request) });
    let night = Night::new();
    night.set_up(&provider.as_agent("model"), BY_THE_MODEL);
    night.plan_chores(1);
    let run = night.start(UNATTENDED);
    night.await_wait();
    night.client().call(method::EndWait { project: ProjectId(1) }).unwrap();
    Outcome::of(run).exits(0);
    assert_eq!(night.statuses(), ["completed"]);
}
