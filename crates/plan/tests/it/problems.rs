use serde_json::{Value, json};
use sereno_plan::Plan;

use crate::plan;

fn problems(plan: &Plan) -> Vec<String> {
    plan.problems().into_iter().map(|problem| format!("{} @ {}", problem.message, problem.place.unwrap())).collect()
}

#[test]
fn every_fault_is_named_with_its_line() {
    let list = plan(
        r#"{"features": [
            {"id": 1, "name": "A", "dependencies": [2]},
            {"id": 2, "name": "B", "dependencies": [3, 12]},
            {"id": 3, "name": "C", "dependencies": [2]},
            {"id": "1", "name": "D"},
            {"id": "a) b", "dependencies": ["a) b"]}]}"#,
    );
    let expected = [
        "feature 2 depends on 12, which is not in the plan @ plan:3",
        "duplicate id: more than one feature has the id 1 @ plan:5",
        "the id \"a) b\" cannot go in a commit's subject @ plan:6",
        "feature a) b has no name @ plan:6",
        "the dependencies form a cycle: 2 -> 3 -> 2 @ plan:3",
        "the dependencies form a cycle: a) b -> a) b @ plan:6",
    ];
    assert_eq!(problems(&list), expected);
    assert_eq!(problems(&plan(r#"{"features": []}"#)), ["the plan has no features @ plan"]);
}

#[test]
fn a_name_that_would_forge_a_trailer_is_a_fault_and_quotes_are_not() {
    let mut list = plan(r#"[{"name": "Añadir \"$(touch x)\" `y`"}]"#);
    assert!(list.problems().is_empty());
    list.features[0].name += "\n\nSigned-off-by: someone";
    assert_eq!(problems(&list), ["the name of feature 1 cannot go in a commit's subject @ plan:1"]);
}

#[test]
fn the_longest_chain_is_followed_to_its_end() {
    let link = |id: u32| json!({"id": id, "name": "A", "dependencies": [id % 5000 + 1]});
    let mut list = Plan::from_json(&(1..=5000).map(link).collect::<Value>()).unwrap();
    assert!(list.problems()[0].message.english().ends_with("4999 -> 5000 -> 1"));
    list.features[4999].dependencies.clear();
    assert!(list.problems().is_empty());
}
