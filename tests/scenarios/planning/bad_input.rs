//! Files and answers that cannot be used: each gets its cause and a next step, and nothing is lost.

use serde_json::{Value, json};

use super::{PRD, SPEC, column, hands_in, planned};
use crate::model::{Answer, Model};
use crate::world::{World, feature};

#[test]
fn a_file_that_cannot_be_used_leaves_the_current_plan_as_it_is() {
    let world = World::new();
    world.plan(&[feature(1, &[])]);
    let (status, branches) = (world.status(), world.git(&["branch", "-v"]));
    let list = |features: &[Value]| format!("{:#}", json!({"features": features}));
    let files = [
        ("empty.md", " \n".to_owned(), "is empty"),
        ("photo.md", "\u{89}PNG\0\0\0\r".to_owned(), "binary"),
        ("cut.json", "{\n\"features\": [\n{\"id\": 1,, \"name\"".to_owned(), "cut.json:3"),
        ("twice.json", list(&[feature(7, &[]), feature(7, &[])]), "7"),
        ("unknown.json", list(&[feature(1, &[12])]), "12"),
        ("cycle.json", list(&[feature(1, &[2]), feature(2, &[1])]), "cycle"),
    ];
    for (name, text, cause) in files {
        world.sereno(&["new", &world.document(name, &text)]).exits(1).notes(name).notes(cause).notes("hint: ");
    }
    world.sereno(&["new", "absent.md"]).exits(1).notes("absent.md does not exist");
    world.sereno_with_stdin(&["new", "-"], b"PNG\0\0").exits(1).notes("not text");
    assert_eq!((world.status(), world.git(&["branch", "-v"])), (status, branches));
}

#[test]
fn a_planner_s_unusable_plan_is_sent_back_twice_and_never_replaces_the_one_before() {
    let world = World::new();
    let cut_off = "result '{\"features\": [{\"id\": 1, \"name\": \"Fee'";
    let cyclic = hands_in(&json!({"features": [planned(1, &[2]), planned(2, &[1])]}));
    let good = hands_in(&json!({"features": [planned(1, &[]), planned(2, &[1])]}));
    world.script("planner", "", &[&hands_in(&json!({"spec": SPEC})), cut_off, &cyclic, &good, cut_off, &cyclic]);
    world.start_from(PRD).exits(0);
    world.sereno(&["approve", "spec"]).exits(0);
    let (prompts, before) = (world.planner_prompts(), world.shown("plan"));
    assert!(prompts[2].contains("not valid JSON") && prompts[3].contains("cycle"), "{}", prompts[3]);
    assert_eq!(column(&before["features"], "dependencies"), json!([[], [1]]));

    world.sereno(&["redraft", "--note", "Swap them"]).exits(1).notes("3 tries").notes("cycle").notes("sereno redraft");
    assert_eq!((world.planner_prompts().len(), world.shown("plan")), (7, before));
    world.sereno(&["approve", "plan"]).exits(0);
}

#[test]
fn an_empty_check_and_an_uncovered_requirement_go_back_to_the_planner_and_then_to_the_user() {
    let world = World::new();
    let mut weak = planned(1, &[]);
    weak["verification"] = json!("echo ok");
    world.planner_gives(&[json!({"spec": SPEC}), json!({"features": [weak]})]);
    world.start_from(PRD).exits(0);
    world.sereno(&["approve", "spec"]).exits(0).says("No feature covers RF-2.").says("feature 1 cannot fail");
    assert!(world.planner_prompts()[2].contains("no feature covers RF-2"));
}

fn long_prd() -> String {
    let line = |n| format!("Rule {n}: say \"it's $HOME\" and `date` \\n $(id) {{{{ x }}}} ``` <b>&amp; ñ\n");
    "# Fees\n\n".to_owned() + &(0..4_500).map(line).collect::<String>()
}

#[test]
fn a_prd_of_300_kb_with_quotes_reaches_the_planner_and_the_branch_intact() {
    let (world, prd) = (World::new(), long_prd());
    assert!(prd.len() > 300_000);
    world.planner_gives(&[json!({"spec": SPEC})]);
    world.sereno_with_stdin(&["new", "-"], prd.as_bytes()).exits(0);
    let numbered: String = (1..).zip(prd.lines()).map(|(number, line)| format!("{number}| {line}\n")).collect();
    assert!(world.planner_prompts()[0].contains(&numbered));
    assert!(world.on_work_branch("specs/001-fees/prd.md") == prd.trim_end());
}

#[test]
fn a_prd_too_long_for_the_model_is_refused_and_never_cut() {
    let (world, prd) = (World::new(), long_prd());
    let model = Model::start(|_| Answer::Error(400, "", json!({"code": "context_length_exceeded", "message": "No."})));
    world.use_model(&model, "");
    world.start_from(&prd).exits(1).notes("does not fit").notes("hint: ");
    let requests = model.requests();
    assert!(
        !requests.is_empty() && requests.iter().all(|request| request.prompt().matches("| Rule ").count() == 4_500)
    );
    world.sereno(&["approve", "spec"]).exits(1).notes("there is no spec yet");
    assert!(world.on_work_branch("specs/001-fees/prd.md") == prd.trim_end());
}
