use std::fs;

use serde_json::json;
use sereno_agent::{BuiltinAgent, Ending, Permit};
use sereno_model::{ModelConfig, connect};
use sereno_protocol::Provider::OpenaiCompatible as CHAT;
use sereno_protocol::{Action, Activity, Message};

use crate::server::{Request, Response, Server, error};
use crate::wire::{call, finish};
use crate::world::{PROMPT, World, endpoint, finished, limit};

/// The main model delegates, the small one answers with `small`, and the main one finishes.
fn delegating(world: &World, small: &[Response]) -> (Ending, Vec<Request>) {
    let delegate = call("delegate", json!({"task": "Write the notes."})).on(CHAT);
    let server = Server::start([&[delegate], small, &[finish(CHAT)]].concat());
    let model = |name: &str| connect(ModelConfig { model: name.into(), ..endpoint(CHAT, &server) }).unwrap();
    (world.run(&BuiltinAgent::new(model("big"), Some(model("small")))), server.requests())
}

fn write(path: &str) -> Response {
    call("write", json!({"path": path, "content": "x"})).on(CHAT)
}

#[test]
fn a_sub_agent_works_on_the_small_model_under_the_same_policy_and_only_its_report_comes_back() {
    let permit = |action: &Action| match action {
        Action::Edit { paths, .. } if paths == &["locked"] => Permit::Deny { reason: Message::text("not that") },
        _ => Permit::Allow,
    };
    let world = World { permit, ..World::new() };
    fs::write(world.assignment.sandbox.tree.join("CLAUDE.md"), "Be brief.").unwrap();
    let report = call("finish", json!({"report": "Notes are written."})).on(CHAT);
    let (ending, requests) = delegating(&world, &[write("notes"), write("locked"), report]);

    assert_eq!((ending, world.file("notes"), world.file("locked")), (finished(), Some("x".into()), None));
    let models: Vec<_> = requests.iter().map(|request| request.body["model"].as_str().unwrap()).collect();
    assert_eq!((models, world.costs.borrow().len()), (vec!["big", "small", "small", "small", "big"], 5));
    let (brief, after) = (requests[1].body.to_string(), requests[4].body.to_string());
    assert!(brief.contains("Write the notes.") && brief.contains("Be brief."));
    assert!(!brief.contains(PROMPT) && !brief.contains("delegate"));
    assert!(after.contains(r"Notes are written.\n[Sereno: it edited notes]") && !after.contains("not that"), "{after}");
    assert_eq!(world.activities.borrow().iter().filter(|one| matches!(one, Activity::Said { .. })).count(), 2);
}

#[test]
fn a_sub_agent_draws_on_the_session_s_budget_and_turns() {
    let small = [write("a"), write("b"), write("c")];
    let world = World::new();
    world.affordable.set(2);
    let (ending, requests) = delegating(&world, &small);
    assert_eq!((ending, requests.len()), (Ending::OutOfBudget, 2));

    let mut world = World::new();
    world.assignment.turns = 3;
    let (ending, requests) = delegating(&world, &small);
    assert_eq!((&*limit(ending), requests.len()), ("the session used all of its 3 turns", 3));
}

#[test]
fn a_small_model_that_does_not_exist_fails_only_its_job() {
    let (ending, requests) = delegating(&World::new(), &[error(404, "", json!({"code": "model_not_found"}))]);
    assert_eq!(ending, finished());
    assert!(requests[2].last().contains("has no model small"));
}
