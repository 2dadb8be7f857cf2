//! The messages of the commits on a work branch.

use sereno_domain::{Origin, PlanState, Track};
use sereno_plan::{Feature, one_line, slug};

use crate::wording::standing;

/// On every commit that Sereno makes; its value is the plan's folder.
pub const PLAN_TRAILER: &str = "Sereno-Plan";
/// On a feature's commit; its value is the feature's id.
pub const FEATURE_TRAILER: &str = "Sereno-Feature";

/// On a feature's commit; whether it is proven.
pub const RESULT_TRAILER: &str = "Sereno-Result";

pub fn plan_message(origin: &Origin) -> String {
    format!("chore(plan): {}\n\n{PLAN_TRAILER}: {}\n", one_line(&origin.title), origin.folder)
}

pub fn feature_message(plan: &PlanState, feature: &Feature, track: &Track) -> String {
    let scope = feature.extra.get("scope").and_then(|scope| scope.as_str()).unwrap_or(&plan.origin.title);
    let subject =
        format!("{}({}): {} (#{})", feature.kind.commit_type(), slug(scope), one_line(&feature.name), feature.id);
    // Every iteration has the loop's whole prompt for its description.
    let iterates = plan.looping.as_ref().is_some_and(|looping| looping.brief.prompt == feature.description);
    let told =
        if iterates { track.account.as_ref().and_then(|own| own.works.as_ref()) } else { Some(&feature.description) };
    let mut body: Vec<_> = told.map(|text| one_line(text)).into_iter().filter(|text| !text.is_empty()).collect();
    body.extend(
        plan.flags(feature, track).iter().map(|flag| format!("{}: {}", flag.kind.label(), one_line(&flag.text))),
    );

    let mut seen: Vec<_> = track.proof().iter().map(|evidence| evidence.kind.label().to_lowercase()).collect();
    seen.dedup();
    let trailers = [
        format!("{PLAN_TRAILER}: {}", plan.origin.folder),
        format!("{FEATURE_TRAILER}: {}", feature.id),
        format!("{RESULT_TRAILER}: {}", standing(plan, feature, track)),
        format!("Sereno-Evidence: {}", seen.join(", ")),
    ];
    [vec![subject], body, vec![trailers.join("\n")]].concat().join("\n\n") + "\n"
}
