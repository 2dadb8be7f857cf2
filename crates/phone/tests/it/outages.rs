use std::time::Duration;

use serde_json::json;

use crate::bot_api::error;
use crate::rig::{Rig, eventually};

#[test]
fn what_still_needs_the_user_arrives_after_an_outage_and_a_restart_and_what_is_over_does_not() {
    let mut rig = Rig::paired();
    rig.settle();
    rig.api.server().is_down = true;
    rig.set_question(0, Some("Answered at the desk?"));
    rig.set_question(1, Some("Still open?"));
    rig.await_problem("status 502");
    rig.set_question(0, None);
    rig.set_question(2, Some("Asked last?"));
    let file = rig.folder.path().join("phone.json");
    eventually(|| std::fs::read_to_string(&file).unwrap().contains("Asked last?").then_some(()));
    rig.restart();
    rig.await_problem("status 502");
    rig.api.server().is_down = false;

    rig.api.next("Still open?");
    rig.api.next("Asked last?");
    rig.settle();
    assert_eq!(rig.api.everything().matches("has a question").count(), 2);
    eventually(|| rig.phone.view().problem.is_none().then_some(()));
}

#[test]
fn a_message_is_tried_again_after_a_dropped_connection_and_no_sooner_than_a_429_asks() {
    let rig = Rig::paired();
    rig.settle();
    let too_many =
        json!({"ok": false, "error_code": 429, "description": "Too Many Requests", "parameters": {"retry_after": 1}});
    let failures = [(0, json!(null)), error(403, "Forbidden: bot was blocked by the user"), (429, too_many)];
    rig.api.server().failures.insert("sendMessage", failures.into());
    rig.ask("Which currency?");
    let server = rig.api.server();
    let times: Vec<_> =
        server.calls.iter().rev().filter(|(method, _)| method == "sendMessage").map(|it| it.1).collect();
    assert!(times[0] - times[1] >= Duration::from_secs(1));
}

#[test]
fn a_message_that_is_refused_for_good_does_not_hold_up_the_next() {
    let rig = Rig::paired();
    rig.settle();
    rig.api.server().failures.insert("sendMessage", vec![error(400, "Bad Request: no"); 2].into());
    rig.api.say("/status");
    rig.await_problem("Bad Request: no");
    rig.api.wait("the notice to be refused too", |server| server.failures["sendMessage"].is_empty().then_some(()));
    rig.settle();
    assert!(!rig.api.everything().contains("could not be sent"));
}

#[test]
fn the_user_is_told_when_a_question_is_refused_for_good() {
    let rig = Rig::paired();
    rig.settle();
    rig.api.server().failures.insert("sendMessage", [error(400, "Bad Request: no")].into());
    rig.set_question(0, Some("Which currency?"));
    rig.api.next("A message could not be sent. Send /status");
}

#[test]
fn another_program_polling_the_same_bot_is_reported_once_in_the_chat_and_in_the_settings() {
    let rig = Rig::paired();
    rig.api.server().failures.insert("getUpdates", vec![error(409, "Conflict"); 5].into());
    rig.api.say("/help");
    rig.api.next("Give each machine a bot of its own");
    rig.settle();
    rig.await_problem("Another program is reading");
    assert_eq!(rig.api.everything().matches("Another program").count(), 1);
}

#[test]
fn a_revoked_token_is_reported_and_no_longer_keeps_the_executor() {
    let rig = Rig::paired();
    assert!(rig.phone.keeps_executor());
    rig.api.server().failures.insert("getUpdates", vec![error(401, "Unauthorized"); 1000].into());
    rig.api.say("/help");
    rig.await_problem("refuses the bot's token");
    assert!(!rig.phone.keeps_executor());
}

#[test]
fn updates_are_read_after_one_of_an_unknown_form_and_after_their_ids_begin_anew() {
    let rig = Rig::paired();
    rig.api.deliver(json!({"message": {"message_id": 3, "chat": 7}}));
    rig.api.deliver(json!({"poll": {}}));
    rig.settle();
    rig.api.wait("the updates to be confirmed", |server| server.updates.is_empty().then_some(()));
    rig.api.server().last_update = 10;
    rig.settle();
}
