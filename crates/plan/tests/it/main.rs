#![allow(clippy::unwrap_used)]

mod commands;
mod files;
mod folders;
mod json;
mod limits;
mod markdown;
mod marks;
mod problems;
mod properties;
mod requirements;
mod shared_plan;
mod sizing;
mod trackers;
mod typed;

use sereno_plan::{Document, Feature, Plan, read_text};

fn plan(text: &str) -> Plan {
    match read_text("plan", text).unwrap() {
        Document::Plan(plan) => plan,
        prd => panic!("not read as a plan: {prd:?}"),
    }
}

/// Each feature as `id name status`, and then what it depends on.
fn outline(plan: &Plan) -> Vec<String> {
    let line = |feature: &Feature| {
        let needs: String = feature.dependencies.iter().map(|id| format!(" <{id}")).collect();
        format!("{} {} {}{needs}", feature.id, feature.name, feature.status)
    };
    plan.features.iter().map(line).collect()
}
