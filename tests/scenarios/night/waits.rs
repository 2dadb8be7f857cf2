//! Trouble with a provider is no fault of a feature.

use std::sync::Mutex;
use std::sync::mpsc::channel;

use serde_json::json;
use sereno_protocol::Time;

use crate::recovery::peer::{Peer, breaks_off, finishes, status};
use crate::recovery::rig::{Night, UNATTENDED};
use crate::world::{Outcome, eventually};

const BY_THE_MODEL: &str = "implementer = \"model\"";

fn limited_for(hours: u32) -> String {
    status(429, &format!("retry-after: {}\r\n", hours * 3600), "rate limit reached")
}

#[test]
fn a_rate_limit_is_waited_out_to_its_stated_time_across_a_restart() {
    let provider = Peer::start(|earlier, request| if earlier == 0 { limited_for(2) } else { finishes(request) });
    let night = Night::new().with_loose_clock();
    night.set_up(&provider.agent("model"), BY_THE_MODEL);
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
fn the_fallback_stands_in_and_hands_back_when_it_is_limited_itself() {
    let own = Peer::start(|earlier, request| if earlier == 0 { limited_for(1) } else { finishes(request) });
    let (go, gate) = channel::<()>();
    let gate = Mutex::new(gate);
    let spare = Peer::start(move |earlier, request| {
        if earlier == 0 { finishes(request) } else { gate.lock().unwrap().recv().map(|()| limited_for(100)).unwrap() }
    });
    let night = Night::new().with_loose_clock();
    night.set_up(&(own.agent("model") + &spare.agent("spare")), &format!("{BY_THE_MODEL}\nfallback = \"spare\""));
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
    let (own, strong) = (Peer::start(|_, _| limited_for(5)), Peer::start(|_, request| finishes(request)));
    let night = Night::new();
    night.set_up(&own.agent("model"), BY_THE_MODEL);
    night.plan_chores(1);
    night.script("implementer", 1, &["echo > wrong.cfg"]);
    let run = night.start(UNATTENDED);
    night.await_wait();
    night.configure("");
    night.set_up(&strong.agent("strong"), "retry = \"strong\"");
    Outcome::of(run).exits(0);
    assert_eq!((own.requests().len(), night.calls("implementer", 1), strong.requests().len()), (1, 1, 1));
}

#[test]
fn a_key_that_stops_working_ends_the_run_with_one_notification_and_blames_no_feature() {
    let provider = Peer::start(|_, request| match request.chore() {
        Some(1) => finishes(request),
        _ => status(401, "", "invalid api key"),
    });
    let night = Night::new();
    night.set_up(&provider.agent("model"), BY_THE_MODEL);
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
    let provider = Peer::start(move |earlier, request| {
        if earlier == 0 {
            gate.lock().unwrap().recv().map(|()| breaks_off(request)).unwrap()
        } else {
            finishes(request)
        }
    });
    let night = Night::new().with_loose_clock();
    night.set_up(&provider.agent("model"), BY_THE_MODEL);
    night.plan_chores(1);
    let run = night.start(UNATTENDED);
    eventually("the model is asked", || provider.requests().len() == 1);
    night.move_clock(3);
    wake.send(()).unwrap();
    Outcome::of(run).exits(0);
    assert_eq!((&night.status()["features"][0]["attempt"], provider.requests().len()), (&json!(1), 2));
    night.sereno(&["report"]).exits(0).says("for 3 h 0 min: The machine slept");
}
