//! What the user can do while a run goes, and what happens to a question when they are away.

use serde_json::json;

use crate::recovery::rig::{Night, UNATTENDED, chore, does, holds};
use crate::world::{Outcome, eventually};

#[test]
fn pause_tell_skip_retry_and_stop_each_cut_a_working_agent_short_and_keep_its_work() {
    let night = Night::new();
    night.plan_chores(2);
    let step = |name: &str| format!("echo {name} >> steps.cfg\n{}", holds(name));
    night.script("implementer", 1, &[&step("a"), &step("b"), &step("c"), &step("d"), &does(1)]);
    night.script("implementer", 2, &[&(does(2) + &holds("other"))]);

    let run = night.start(UNATTENDED);
    night.await_note("a");
    night.sereno(&["pause"]).exits(0);
    Outcome::of(run).exits(3).says("The run is paused");
    eventually("the agent has gone", || night.processes().is_empty());

    let run = night.start(&["run"]);
    night.await_note("b");
    night.sereno(&["tell", "1", " "]).exits(1).notes("empty");
    night.sereno(&["tell", "#1", "--use $(tabs) {{ here }}"]).exits(0);
    night.await_note("c");
    assert!(night.prompts("implementer", 1)[2].contains("--use $(tabs) {{ here }}"));

    night.sereno(&["skip", "1"]).exits(0);
    night.await_note("other");
    assert_eq!(night.statuses(), ["blocked", "in_progress"]);
    night.sereno(&["retry", "1", "--note", "Try the short way"]).exits(0);
    night.note("other-over");
    night.await_note("d");
    assert!(night.prompts("implementer", 1)[3].contains("Try the short way"));
    night.sereno(&["skip", "2"]).exits(1).notes("is completed");

    night.sereno(&["stop"]).exits(0);
    assert_eq!(night.processes(), [""; 0]);
    Outcome::of(run).exits(3);
    assert_eq!((&night.status()["run"]["number"], night.stop_reason()), (&json!(1), json!("stopped")));
    night.sereno(UNATTENDED).exits(0);
    assert_eq!(
        (night.on_branch("steps.cfg"), &night.status()["features"][0]["attempt"]),
        ("a\nb\nc\nd".to_owned(), &json!(1))
    );

    let whole = night.sereno(&["report", "--all"]).exits(0).says("You stepped in 5 times").says("in 2 runs");
    whole
        .says("Paused the run")
        .says("Sent a message to #1")
        .says("Skipped #1")
        .says("Retried #1")
        .says("Stopped the run");
}

#[test]
fn a_reversible_question_is_assumed_and_any_other_waits_for_an_answer_that_resumes_the_run() {
    let night = Night::new();
    let mut chores: Vec<_> = (1..=4).map(chore).collect();
    chores[3]["dependencies"] = json!([2]);
    night.plan_of(&chores);
    let asks = |question: &str, more: &str| format!("result '{{\"blocked\": \"{question}\"{more}}}'");
    night.script("implementer", 1, &[&asks("Which colour?", r#", "suggested": "Blue", "reversible": true"#), &does(1)]);
    night.script("implementer", 2, &[&asks("Drop the table?", r#", "suggested": "Keep it""#), &does(2)]);
    night.script("implementer", 3, &[&asks("Which currency?", r#", "reversible": true"#), &does(3)]);
    night.sereno(&["run", "--unattended", "--budget", "9"]).exits(3).says("sereno answer --feature 2");
    assert!(night.prompts("implementer", 1)[1].contains("Which colour? Assumed: Blue"));
    night.sereno(&["report"]).exits(0).says("assumption: Which colour? Assumed: Blue");
    night.sereno(&["answer"]).exits(0).says("#2 asks: Drop the table?").says("It suggests: Keep it").says("#3 asks");
    assert_eq!(night.sereno(&["answer", "--json"]).json()["features"][1]["question"]["question"], "Which currency?");
    night.sereno(&["answer", "--feature", "1", "Red"]).exits(1).notes("no open question");
    night.sereno(&["answer", "--feature", "3"]).exits(1).notes("suggested no answer");

    night.sereno(&["shutdown"]).exits(0);
    night.sereno(&["answer", "--feature", "2"]).exits(0);
    let ended = |status: &serde_json::Value| status["run"]["state"] == "idle";
    night.await_status("the run has stopped again", ended);
    assert!(night.prompts("implementer", 4)[0].contains("Drop the table? Answer: Keep it"));
    night.sereno(&["answer", "--feature", "3", "Euros"]).exits(0);
    let run = night.await_status("the run has ended", ended)["run"].take();
    assert_eq!(
        (&run["number"], &run["stop_reason"], &run["limits"]["budget"]),
        (&json!(1), &json!("done"), &json!(9.0))
    );
    assert!(night.prompts("implementer", 3)[1].contains("Euros"));
}

#[test]
fn an_agent_that_only_asks_is_blocked_and_a_supervised_run_assumes_nothing() {
    let night = Night::new();
    night.plan_chores(1);
    night.script("implementer", 1, &[r#"result '{"blocked": "Tabs?", "suggested": "No", "reversible": true}'"#]);
    night.sereno(&["run", "--supervised"]).exits(3).says("answer --feature 1");
    assert_eq!(night.calls("implementer", 1), 1);
    night.sereno(&["retry", "1"]).exits(0);
    night.sereno(UNATTENDED).exits(3).says("answer --feature 1");
    assert_eq!(night.calls("implementer", 1), 4);
}
