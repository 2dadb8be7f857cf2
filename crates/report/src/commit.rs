//! The messages of the commits on a work branch.

use sereno_domain::{FeatureState, Origin, PlanState};
use sereno_plan::{Feature, one_line, slug};
use sereno_protocol::FlagKind;

use crate::outcome::feature_result;

/// On every commit that Sereno makes; its value is the plan's folder.
pub const PLAN_TRAILER: &str = "Sereno-Plan";
/// On a feature's commit; its value is the feature's id.
pub const FEATURE_TRAILER: &str = "Sereno-Feature";

/// On a feature's commit; whether it is proven.
pub const RESULT_TRAILER: &str = "Sereno-Result";
const EVIDENCE_TRAILER: &str = "Sereno-Evidence";
const NO_EVIDENCE: &str = "none for this version";

/// The flags that can go away while a feature stays on the branch.
const WITHDRAWABLE: [FlagKind; 4] =
    [FlagKind::ExampleFailed, FlagKind::Regressed, FlagKind::Simulated, FlagKind::Missing];

pub fn plan_message(origin: &Origin) -> String {
    format!("chore(plan): {}\n\n{PLAN_TRAILER}: {}\n", one_line(&origin.title), origin.folder)
}

pub fn feature_message(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> String {
    let scope = feature.extra.get("scope").and_then(|scope| scope.as_str()).unwrap_or(&plan.origin.title);
    let subject =
        format!("{}({}): {} (#{})", feature.kind.commit_type(), slug(scope), one_line(&feature.name), feature.id);
    // Every iteration has the loop's whole prompt for its description.
    let iterates = plan.looping.as_ref().is_some_and(|looping| looping.brief.prompt == feature.description);
    let description = if iterates {
        feature_state.report.as_ref().and_then(|own| own.works.as_ref())
    } else {
        Some(&feature.description)
    };
    let mut body: Vec<_> = description.map(|text| one_line(text)).into_iter().filter(|text| !text.is_empty()).collect();
    body.extend(flag_lines(plan, feature, feature_state).into_iter().map(|(_, line)| line));

    let mut seen: Vec<_> =
        feature_state.proof().iter().map(|evidence| evidence.kind.message().english().to_lowercase()).collect();
    seen.dedup();
    let trailers = [
        format!("{PLAN_TRAILER}: {}", plan.origin.folder),
        format!("{FEATURE_TRAILER}: {}", feature.id),
        format!("{RESULT_TRAILER}: {}", result(plan, feature, feature_state)),
        format!("{EVIDENCE_TRAILER}: {}", seen.join(", ")),
    ];
    [vec![subject], body, vec![trailers.join("\n")]].concat().join("\n\n") + "\n"
}

/// A landed feature's `message`, with its result and the flags that deny proof brought up to date. The rest is kept,
/// since the user may have reworded it. A message with no result trailer is unchanged.
pub fn updated_message(plan: &PlanState, feature: &Feature, feature_state: &FeatureState, message: &str) -> String {
    let mut paragraphs: Vec<_> = message.trim_end().split("\n\n").map(str::to_owned).collect();
    let states_result = |paragraph: &String| paragraph.lines().any(|line| is_trailer(line, RESULT_TRAILER));
    let Some(trailers) = paragraphs.iter().rposition(states_result) else { return message.to_owned() };
    let ending = paragraphs.split_off(trailers).join("\n\n");

    let flags = flag_lines(plan, feature, feature_state).into_iter().filter(|(kind, _)| kind.denies_proof());
    let flags: Vec<_> = flags.map(|(_, line)| line).collect();
    let is_withdrawn = |paragraph: &String| {
        WITHDRAWABLE.iter().any(|kind| paragraph.starts_with(&format!("{}: ", kind.message())))
            && !flags.contains(paragraph)
            && *paragraph != one_line(&feature.description)
            // If a feature's record was lost, the message is the only copy of its flags.
            && feature_state.recovered.is_none()
    };
    paragraphs.retain(|paragraph| !is_withdrawn(paragraph));
    let new: Vec<_> = flags.iter().filter(|line| !paragraphs.contains(line)).cloned().collect();

    let mut ending = with_trailer(&ending, RESULT_TRAILER, &result(plan, feature, feature_state));
    if plan.delivery.amended_by_hand.contains(&feature.id) {
        ending = with_trailer(&ending, EVIDENCE_TRAILER, NO_EVIDENCE);
    }
    [paragraphs, new, vec![ending]].concat().join("\n\n") + "\n"
}

/// For a copy of a feature's commit that the user has changed, and that no longer counts as the feature.
pub fn message_without_proof(message: &str) -> String {
    let message = with_trailer(message, RESULT_TRAILER, "not proven (amended by hand)");
    with_trailer(&message, EVIDENCE_TRAILER, NO_EVIDENCE) + "\n"
}

fn is_trailer(line: &str, name: &str) -> bool {
    line.strip_prefix(name).is_some_and(|rest| rest.starts_with(':'))
}

/// Replaces a trailer's value, and adds no trailer.
fn with_trailer(text: &str, name: &str, value: &str) -> String {
    let lines = text.lines().map(|line| if is_trailer(line, name) { format!("{name}: {value}") } else { line.into() });
    lines.collect::<Vec<_>>().join("\n")
}

fn flag_lines(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> Vec<(FlagKind, String)> {
    let flags = plan.flags(feature, feature_state).into_iter();
    flags.map(|flag| (flag.kind, format!("{}: {}", flag.kind.message(), one_line(flag.text.english())))).collect()
}

/// A commit can reach the user's branch at any time, so it says "proven" only once their examples have run.
fn result(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> String {
    if plan.proves(feature, feature_state) && plan.examples_not_run(feature).next().is_some() {
        return "not proven (an example has not run yet)".to_owned();
    }
    feature_result(plan, feature, feature_state).to_string()
}
