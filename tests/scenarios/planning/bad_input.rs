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

#[test]
fn a_pdf_that_crashes_its_reader_is_refused_and_the_executor_lives() {
    let pdf = |content: &str| {
        let objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</XObject<</Page 4 0 R>>\
             /Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            &format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
        ];
        let (body, table) =
            (1..).zip(objects).fold(("%PDF-1.4\n".to_owned(), String::new()), |(body, table), (n, object)| {
                (format!("{body}{n} 0 obj\n{object}\nendobj\n"), format!("{table}{:010} 00000 n \n", body.len()))
            });
        format!(
            "{body}xref\n0 5\n0000000000 65535 f \n{table}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n",
            body.len()
        )
    };
    let world = World::new();
    let executor = world.executor();
    world.start_from(&pdf("/Page Do")).exits(1).notes("too much time or memory");
    crate::world::write(&world.repo.join("loop.pdf"), &pdf("/Page Do"));
    world.sereno(&["inspect", "loop.pdf"]).exits(1).notes("too much time or memory");
    world.start_from(&pdf("BT /Absent 12 Tf (Fees) Tj ET")).exits(1).notes("font");
    world.planner_gives(&[json!({"spec": SPEC})]);
    world.start_from(&pdf("BT /F 12 Tf 50 700 Td (Add a fee of one to every price) Tj ET")).exits(0);
    assert!(world.planner_prompts()[0].contains("1| Add a fee of one to every price"));
    assert_eq!(world.executor(), executor);
}
