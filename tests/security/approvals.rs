//! Supervised mode: what is asked, what an answer allows, and what a question holds up.

use rustix::process::Signal;
use serde_json::{Value, json};
use sereno_client::Update;
use sereno_protocol::Event;

use crate::model::{Model, Request};
use crate::world::{Outcome, World, eventually, feature};

/// Chores, whose implementer for feature 1 runs `commands` in turn. Its own result is all that they show.
fn supervised(commands: &'static [&'static str], limits: &str) -> (World, Model) {
    let world = World::new();
    let model = Model::start(move |request: &Request| {
        let calls: Vec<_> = match (request.is_for("implementer"), request.is_about(1)) {
            (true, true) => commands.iter().map(|command| ("run", json!({"command": command}))).collect(),
            (true, false) => vec![("write", json!({"path": "other.txt", "content": "two\n"}))],
            (false, _) => Vec::new(),
        };
        request.play(&calls, json!({"verdict": "approve"}))
    });
    world.use_model(&model, &format!("[limits]\nattempts = 1\n{limits}"));
    world.commit(&[("sereno.toml", "verify = []\n")]);
    (world, model)
}

fn chore(n: u32) -> Value {
    let mut chore = feature(n, &[]);
    (chore["kind"], chore["verification"]) = (json!("chore"), json!(""));
    chore
}

fn run(world: &World) -> std::process::Child {
    world.spawn(&["run", "--unattended", "--supervised"])
}

/// Waits for the question with this number, and gives its action.
fn asked(world: &World, number: u32) -> Value {
    let find = || world.status()["questions"].as_array().unwrap().iter().find(|open| open["id"] == number).cloned();
    eventually("the question is asked", || find().is_some());
    find().unwrap()["permissions"][0]["action"].clone()
}

#[test]
fn an_approval_is_bound_to_the_exact_action_and_lasts_as_long_as_was_said() {
    let (world, _model) =
        supervised(&["echo a >> log", "echo a >> log", "echo a >> log", "echo b >> log", "echo a >> log"], "");
    world.plan(&[chore(1)]);
    let client = run(&world);
    for (number, command, answer) in [(1, "echo a >> log", "once"), (2, "echo a >> log", "project")] {
        assert_eq!(asked(&world, number)["command"], command);
        world.sereno(&["answer", &number.to_string(), answer]).exits(0);
    }
    assert_eq!(asked(&world, 3)["command"], "echo b >> log");
    world.sereno(&["grants"]).exits(0).says("run echo a >> log");
    world.sereno(&["grants", "--revoke", "2"]).exits(0);
    world.sereno(&["answer", "3", "deny"]).exits(0);
    assert_eq!(asked(&world, 4)["command"], "echo a >> log");
    world.sereno(&["answer", "4", "deny"]).exits(0);

    Outcome::of(client).exits(0);
    assert_eq!(world.git(&["show", "sereno/shop:log"]), "a\na\na");
}

#[test]
fn a_question_notifies_parks_only_its_feature_and_survives_a_restart() {
    let (world, _model) = supervised(&["touch mine"], "");
    world.plan(&[chore(1), chore(2)]);
    let mut follower = world.client().follow().unwrap();
    let client = run(&world);
    while !matches!(follower.wait().unwrap(), Update::Event(told) if matches!(told.event, Event::Notice { .. })) {}

    assert_eq!(asked(&world, 1)["command"], "touch mine");
    assert!(asked(&world, 2)["diff"].as_str().unwrap().contains("+two"));
    world.sereno(&["answer", "2", "once"]).exits(0);
    eventually("the other feature lands", || world.statuses() == ["in_progress", "completed"]);

    world.end_executor(Signal::KILL);
    Outcome::of(client).exits(1);
    world.sereno(&["answer"]).exits(0).says("run touch mine");
    world.sereno(&["answer", "1", "once"]).exits(0);
    world.sereno(&["run"]).exits(0);
    assert!(world.git(&["ls-tree", "--name-only", "sereno/shop"]).contains("mine"));
}

#[test]
fn an_unanswered_question_expires_as_a_denial() {
    let (world, model) = supervised(&["touch mine"], "question = \"1s\"");
    world.plan(&[chore(1)]);
    Outcome::of(run(&world)).exits(3);
    assert!(model.requests().last().unwrap().results()[0].contains("did not allow"));
    world.sereno(&["answer", "1", "once"]).exits(1).notes("expired");
}
