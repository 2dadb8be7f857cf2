//! Each limit stops what it is for, and a restart resets none.

use std::fs;

use serde_json::json;

use super::costs;
use crate::model::{Answer, Model};
use crate::recovery::provider::finishes;
use crate::recovery::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, eventually, write};

#[test]
fn the_defaults_are_finite_and_shown_and_setting_one_keeps_the_rest() {
    let night = Night::new();
    night.configure("session = \"90s\" # mine");
    let limits = night.sereno(&["limits", "--json"]).exits(0).json();
    assert_eq!(
        [&limits["run_minutes"], &limits["run_budget"], &limits["feature_budget"]],
        [&json!(480), &json!(25.0), &json!(5.0)]
    );
    night.sereno(&["limits", "--stall", "10s"]).exits(2).notes("whole minutes");
    night.sereno(&["limits", "--budget", "0"]).exits(2);
    night.sereno(&["limits", "--run", "6h", "--budget", "7.5"]).exits(0).says("6h").says("$7.50 a run");
    assert!(fs::read_to_string(night.data.join("config.toml")).unwrap().contains("session = \"90s\" # mine"));

    night.plan_chores(2);
    night.sereno(&["status"]).exits(0).says("2 features left: about 50m");
    let run = night.sereno(&["run"]).exits(3).notes("$7.50").notes("$5.00 and 2 attempts a feature");
    run.notes("Agent scripted. Billed: ").notes("stops after one feature").says("cost unknown");
    night.sereno(&["status"]).exits(0).says("going by the 1 feature built here");
    let backup = night.git(&["rev-parse", "sereno-backup/shop"]);
    assert_eq!(backup, night.git(&["rev-parse", "sereno/shop~1"]));
}

#[test]
fn a_restart_keeps_the_money_spent_the_stop_time_and_the_attempts_used() {
    let night = Night::new();
    let mut chores: Vec<_> = (1..=4).map(chore).collect();
    chores[0]["verification"] = json!("test -f never-written");
    night.plan_of(&chores);
    night.script("implementer", 1, &[&(does(1) + &costs(1.0)), &holds("second"), &costs(1.0)]);
    (2..=4).for_each(|n| night.script("implementer", n, &[&(does(n) + &costs(1.0))]));
    let run = night.start(&["run", "--unattended", "--budget", "3.5", "--for", "2h"]);
    night.await_note("second");
    let limits = night.status()["run"]["limits"].take();
    night.crash(run);

    night.sereno(&["run"]).exits(3).notes("It failed 2 times");
    let run = night.status()["run"].take();
    assert_eq!((&run["limits"], &run["stop_reason"], &run["cost_usd"]), (&limits, &json!("budget"), &json!(4.0)));
    assert_eq!(night.statuses(), ["blocked", "completed", "pending", "pending"]);
    assert_eq!((night.calls("implementer", 1), night.calls("reviewer", 3), night.calls("implementer", 4)), (3, 0, 0));
}

#[test]
fn a_restart_keeps_the_count_of_features_and_of_those_blocked_in_a_row() {
    let night = Night::new();
    night.plan_chores(9);
    night.script("implementer", 2, &[&holds("two"), &does(2)]);
    let asks = r#"result '{"blocked": "Where is the database?"}'"#;
    (3..=9).for_each(|n| night.script("implementer", n, &[asks]));
    night.script("implementer", 6, &[&holds("six"), asks]);

    for (name, args, exit) in [("two", &["run", "--unattended", "--max-features", "2"][..], 0), ("six", UNATTENDED, 3)]
    {
        let run = night.start(args);
        night.await_note(name);
        night.crash(run);
        night.sereno(args).exits(exit);
        assert_eq!(night.landed(), [1, 2]);
    }
    night.sereno(&["status"]).exits(0).says("5 features in a row were blocked");
    assert_eq!(night.statuses()[6..], ["blocked", "pending", "pending"]);
}

#[test]
fn a_feature_that_has_used_its_budget_is_blocked_and_the_others_go_on() {
    let night = Night::new();
    night.configure("feature_budget = 2");
    night.plan_chores(2);
    night.script("implementer", 1, &[&format!("echo > wrong.cfg\n{}", costs(2.5)), &does(1)]);
    night.sereno(UNATTENDED).exits(3).notes("its budget of $2.00");
    assert_eq!((night.landed(), night.calls("implementer", 1)), (vec![2], 1));
    night.sereno(&["retry", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(0);
}

#[test]
fn an_agent_that_talks_and_changes_nothing_is_ended_by_the_stall_limit_or_with_its_session() {
    let night = Night::new();
    night.plan_chores(1);
    write(&night.root.join("agent/agent.sh"), "while echo still thinking; do sleep 0.1; done");
    for (limit, why, failures) in [("stall", "changed no file for 500ms", 2), ("session", "ran out of time", 4)] {
        night.configure(&format!("{limit} = \"500ms\""));
        night.sereno(UNATTENDED).exits(3).notes(&format!("It failed {failures} times")).notes(why);
        night.sereno(&["retry", "1"]).exits(0);
    }
    eventually("no process is left", || night.processes().is_empty());
}

#[test]
fn an_agent_that_hangs_before_its_result_or_after_it_has_its_edits_kept() {
    let night = Night::new();
    night.configure("session = \"2s\"");
    // A loaded machine may cut any session short, which must not block the feature.
    night.sereno(&["limits", "--attempts", "30"]).exits(0);
    night.plan_chores(1);
    let first = r#"[ -e early.cfg ] || { rm "$SERENO_RESULT"; echo kept > early.cfg; sleep 600; }"#;
    night.script("implementer", 1, &[&format!("{first}\n{}sleep 600", does(1))]);
    night.sereno(UNATTENDED).exits(0);
    assert_eq!(night.on_branch("early.cfg"), "kept");
}

#[test]
fn a_check_that_reads_its_input_and_never_ends_is_no_pass() {
    let night = Night::new();
    night.configure("check = \"500ms\"");
    let mut endless = chore(1);
    endless["verification"] = json!("cat && test -f chore-1.cfg && sleep 600");
    night.plan_of(&[endless]);
    night.sereno(UNATTENDED).exits(3).notes("ended at its deadline");
    assert_eq!((night.statuses(), night.processes()), (vec!["blocked".to_owned()], vec![]));
}

#[test]
fn the_stop_time_ends_a_paused_run_and_a_waiting_one() {
    let night = Night::new().with_loose_clock();
    night.plan_chores(1);
    night.script("implementer", 1, &[&holds("agent"), r#"result '{"retry_at": "2999-01-01T00:00:00Z"}'"#]);
    let run = night.start(UNATTENDED);
    night.await_note("agent");
    night.sereno(&["pause"]).exits(0);
    Outcome::of(run).exits(3);
    night.move_clock(9);
    night.await_status("the run has ended", |status| status["run"]["stop_reason"] == "deadline");

    let run = night.start(UNATTENDED);
    night.await_wait();
    night.move_clock(18);
    Outcome::of(run).exits(3).says("The stop time is reached");
    assert_eq!(night.statuses(), ["pending"]);
}

#[test]
fn a_model_that_never_finishes_meets_its_turns_and_one_with_no_price_its_token_cap() {
    let provider = Model::start(|_| Answer::Call("read".to_owned(), json!({"path": "fee0.py"})));
    let night = Night::new();
    night.configure("turns = 3");
    night.set_up(&provider.as_agent("model"), "implementer = \"model\"");
    night.plan_chores(1);
    night.sereno(UNATTENDED).exits(3).notes("all of its 3 turns").says("cost unknown");
    assert_eq!(provider.requests().len(), 6);

    night.configure("unpriced_tokens = 100");
    night.set_up(&provider.as_agent("model"), "implementer = \"model\"");
    night.sereno(&["retry", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(3).says("cap of 100 tokens");
    assert_eq!((provider.requests().len(), night.stop_reason()), (6, json!("budget")));
    let shown = night.client().call(sereno_protocol::method::Snapshot {}).unwrap().projects.pop().unwrap();
    let hint = shown.summary.run.unwrap().failure.unwrap().hint.unwrap();
    assert_eq!(json!(hint)["code"], "sessions-raise-token-cap", "its button opens Prices, where the cap is");
}

#[test]
fn jobs_take_turns_at_a_budget_that_bears_one_request_at_a_time_and_never_pass_it() {
    let provider = Model::start(finishes);
    let night = Night::new();
    night.set_up(&(provider.as_agent("model") + "price = { input = 0, output = 100 }"), "implementer = \"model\"");
    night.plan_chores(6);
    night.sereno(&["run", "--unattended", "--budget", "0.001"]).exits(3);
    assert!(provider.requests().is_empty());

    night.sereno(&["run", "--unattended", "--max-features", "1"]).exits(0);
    let asked = provider.requests().swap_remove(0).body;
    let bound = asked.get("max_tokens").unwrap_or(&asked["max_completion_tokens"]).as_f64().unwrap() * 100.0 / 1e6;
    // Each request costs a cent, so this bears three, and only one bound at a time.
    night.sereno(&["run", "--unattended", "--jobs", "3", "--budget", &(bound + 0.025).to_string()]).exits(3);
    assert_eq!((provider.requests().len(), night.stop_reason()), (4, json!("budget")));
}

#[test]
fn the_monthly_cap_counts_all_projects_and_planning_and_starts_anew_with_the_month() {
    let night = Night::new().with_loose_clock();
    // In the middle of a month, so that none ends by itself meanwhile.
    let to_the_tenth = (41 - i32::from(jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).day())) * 24;
    night.move_clock(to_the_tenth);
    night.configure("monthly_budget = 3");
    let other = night.another_repo();
    night.plan_chores(1);
    night.plan_in(&other, &[chore(2)]);
    (1..=2).for_each(|n| night.script("implementer", n, &[&(does(n) + &costs(1.5))]));
    night.sereno(UNATTENDED).exits(0);
    night.sereno(&["shutdown"]).exits(0);
    Outcome::of(night.start_in(&other, UNATTENDED)).exits(3).says("this month's cap of $3.00");
    assert_eq!(night.calls("reviewer", 2), 0);

    night.sereno(&["accept"]).exits(0);
    write(&night.root.join("prd.md"), "# Fees\n\nAdd a fee to every price.\n");
    night.sereno(&["new", "../../prd.md"]).exits(1).notes("this month's cap");
    assert!(night.prompts("planner", "").is_empty());

    night.move_clock(to_the_tenth + 31 * 24);
    night.sereno(&["limits"]).exits(0).says("$0.00 is spent, not counting unknown costs");
    Outcome::of(night.start_in(&other, UNATTENDED)).exits(0);
}
