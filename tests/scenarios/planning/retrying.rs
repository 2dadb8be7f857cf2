//! Trying again after the planner has failed asks for the same thing, and replaces nothing else.

use std::fs;

use serde_json::json;
use sereno_protocol::{Command, ErrorCode};

use super::{PRD, SPEC, column, planned};
use crate::world::{World, eventually, write};

/// A plan whose first feature the user has renamed. The planner then fails three times, and gives two parts.
fn edited_by_hand() -> World {
    let world = World::new();
    let (mut parts, nothing) = ([planned(3, &[]), planned(4, &[])], json!({}));
    parts.iter_mut().for_each(|part| part["requirements"] = json!(["RF-1", "RF-2"]));
    let plan = json!({"features": [planned(1, &[]), planned(2, &[])]});
    let parts = json!({"features": parts});
    world.planner_gives(&[json!({"spec": SPEC}), plan, nothing.clone(), nothing.clone(), nothing, parts]);
    world.start_from(PRD).exits(0);
    world.sereno(&["approve", "spec"]).exits(0);
    let file = world.planned_view().summary.plan.unwrap().plan_file;
    write(file.as_ref(), &fs::read_to_string(&file).unwrap().replace("Fee of 1", "My own name"));
    world
}

#[test]
fn trying_again_after_a_failed_split_splits_and_keeps_the_edited_plan() {
    let as_the_app = |world: &World| {
        world.client().send(Command::RetryDraft { project: world.planned_view().summary.id }).unwrap();
        eventually("the planner has finished", || world.status()["drafting"] == false);
    };
    let as_the_hint_says = |world: &World| drop(world.sereno(&["redraft"]).exits(0));
    for try_again in [as_the_app, as_the_hint_says] {
        let world = edited_by_hand();
        world.sereno(&["split", "2"]).exits(1).notes("sereno redraft");
        world.sereno(&["shutdown"]).exits(0);
        world.status();
        try_again(&world);
        assert_eq!(column(&world.shown("plan")["features"], "name"), json!(["My own name", "Fee of 3", "Fee of 4"]));
    }
}

#[test]
fn trying_again_when_nothing_has_failed_replaces_no_plan() {
    let world = edited_by_hand();
    let refused = world.client().send(Command::RetryDraft { project: world.planned_view().summary.id }).unwrap_err();
    assert_eq!((refused.code, world.planner_prompts().len()), (ErrorCode::Stale, 2));
}

#[test]
fn trying_again_repeats_the_answers_and_the_note_that_the_planner_failed_on() {
    let world = World::new();
    let first = json!({"spec": SPEC, "questions": [{"question": "In euros?", "suggested": "Yes"}]});
    let fails_then = |result| [json!({}), json!({}), json!({}), result];
    let answered = fails_then(json!({"edits": [{"old": "add 1", "new": "add 1 dollar"}]}));
    let noted = fails_then(json!({"spec": SPEC.replace("add 1", "add $1")}));
    world.planner_gives(&[&[first][..], &answered, &noted].concat());
    world.start_from(PRD).exits(0);
    for (request, asked, written) in [
        (["clarify", "--answer", "1=In dollars"], "In dollars", "add 1 dollar"),
        (["redraft", "--note", "Use the sign"], "Use the sign", "add $1"),
    ] {
        world.sereno(&request).exits(1);
        world.client().send(Command::RetryDraft { project: world.planned_view().summary.id }).unwrap();
        eventually("the planner has finished", || world.status()["drafting"] == false);
        assert!(world.planner_prompts().last().unwrap().contains(asked));
        world.sereno(&["show", "spec"]).exits(0).says(written);
    }
}
