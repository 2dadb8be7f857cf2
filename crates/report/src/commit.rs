//! The messages of the commits on a work branch.

use sereno_domain::{FeatureState, Origin, PlanState};
use sereno_plan::{Feature, cut, one_line};
use sereno_protocol::{EvidenceKind, FlagKind};

use crate::outcome::feature_result;
use crate::subject::{feature_subjects, plan_subject};

/// On every commit that Sereno makes; its value is the plan's folder.
pub const PLAN_TRAILER: &str = "Sereno-Plan";
/// On a feature's commit; its value is the feature's id.
pub const FEATURE_TRAILER: &str = "Sereno-Feature";

/// On a feature's commit; whether it is proven.
pub const RESULT_TRAILER: &str = "Sereno-Result";
const EVIDENCE_TRAILER: &str = "Sereno-Evidence";
const NO_EVIDENCE: &str = "none for this version";
const LONGEST_LINE: usize = 79;

/// The flags that can go away while a feature stays on the branch.
const WITHDRAWABLE: [FlagKind; 4] =
    [FlagKind::ExampleFailed, FlagKind::Regressed, FlagKind::Simulated, FlagKind::Missing];

pub fn plan_message(origin: &Origin) -> String {
    format!("{}\n\n{PLAN_TRAILER}: {}\n", plan_subject(&origin.title), origin.folder)
}

/// The usual message, then the same under other subjects, for a `commit-msg` hook that refuses it.
pub fn feature_messages(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> Vec<String> {
    // Every iteration has the loop's whole prompt for its description.
    let iterates = plan.looping.as_ref().is_some_and(|looping| looping.brief.prompt == feature.description);
    let description = if iterates {
        feature_state.report.as_ref().and_then(|own| own.works.as_ref())
    } else {
        Some(&feature.description)
    };
    let mut body: Vec<_> =
        description.map(|text| wrapped(text, "\n")).into_iter().filter(|text| !text.is_empty()).collect();
    body.extend(flag_lines(plan, feature, feature_state).into_iter().map(|(_, line)| line));

    let mut seen: Vec<_> = feature_state.proof().iter().map(|evidence| trailer_name(evidence.kind)).collect();
    seen.dedup();
    let trailers = [
        format!("{PLAN_TRAILER}: {}", plan.origin.folder),
        format!("{FEATURE_TRAILER}: {}", feature.id),
        format!("{RESULT_TRAILER}: {}", result(plan, feature, feature_state)),
        wrapped(&format!("{EVIDENCE_TRAILER}: {}", seen.join(", ")), "\n "),
    ];
    body.push(trailers.join("\n"));
    let body = body.join("\n\n");
    feature_subjects(plan, feature, feature_state.label.as_deref())
        .iter()
        .map(|subject| format!("{subject}\n\n{body}\n"))
        .collect()
}

/// Scripts read these, so they do not follow the words that users are shown.
fn trailer_name(kind: EvidenceKind) -> &'static str {
    match kind {
        EvidenceKind::Tests => "tests",
        EvidenceKind::Red => "red",
        EvidenceKind::Build => "build",
        EvidenceKind::Setup => "setup",
        EvidenceKind::Locks => "locks",
        EvidenceKind::Verification => "verification",
        EvidenceKind::Tripwire => "tripwire",
        EvidenceKind::HeldOut => "held-out tests",
        EvidenceKind::Verify => "project checks",
        EvidenceKind::Hook => "pre-commit hook",
        EvidenceKind::OldSetup => "earlier set-up",
        EvidenceKind::Earlier => "earlier features",
        EvidenceKind::Secrets => "secrets",
        EvidenceKind::Example => "example",
        EvidenceKind::Ruling => "ruling",
        EvidenceKind::Review => "review",
        EvidenceKind::Security => "security review",
        EvidenceKind::Merge => "merge",
        EvidenceKind::Screenshot => "screenshot",
        EvidenceKind::Strength => "test strength",
        EvidenceKind::Criteria => "criteria",
        EvidenceKind::Complaint => "your note",
    }
}

/// Whether `edited` still has the trailers of `message` where git finds them, and no other line that looks like one.
pub fn has_same_trailers(message: &str, edited: &str) -> bool {
    let ours = |text: &str| text.lines().filter(|line| line.contains("Sereno-")).map(str::to_owned).collect::<Vec<_>>();
    let Some((_, ending)) = edited.trim_end().rsplit_once("\n\n") else { return false };
    let is_part_of_trailer =
        |line: &str| line.starts_with(' ') || line.split_once(": ").is_some_and(|(name, _)| !name.contains(' '));
    let trailers = message.trim_end().rsplit("\n\n").next().unwrap_or_default();
    ours(edited) == ours(message)
        && format!("\n{ending}\n").contains(&format!("\n{trailers}\n"))
        && ending.lines().all(|line| is_part_of_trailer(line) && !line.trim().is_empty())
}

/// `text` in lines that commitlint and gitlint accept. A trailer goes on in lines that start with a space.
fn wrapped(text: &str, line_break: &str) -> String {
    let text = one_line(text);
    let mut rest = text.as_str();
    let mut lines = Vec::new();
    while !rest.is_empty() {
        // Such a line would be read as a comment, as the start of a patch, or as one of Sereno's trailers.
        let is_misread = !lines.is_empty() && ["#", "---", "Sereno-"].iter().any(|start| rest.starts_with(start));
        let line = cut(rest, LONGEST_LINE);
        lines.push(if is_misread { format!(" {line}") } else { line.to_owned() });
        rest = rest[line.len()..].trim_start();
    }
    lines.join(line_break)
}

/// Whether two paragraphs differ only in where their lines break. Release 0.1.0 broke none.
fn is_same_text(one: &str, other: &str) -> bool {
    one.split_whitespace().flat_map(str::chars).eq(other.split_whitespace().flat_map(str::chars))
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
            && !flags.iter().any(|flag| is_same_text(flag, paragraph))
            && !is_same_text(paragraph, &feature.description)
            // If a feature's record was lost, the message is the only copy of its flags.
            && feature_state.recovered.is_none()
    };
    paragraphs.retain(|paragraph| !is_withdrawn(paragraph));
    let new: Vec<_> =
        flags.iter().filter(|flag| !paragraphs.iter().any(|old| is_same_text(old, flag))).cloned().collect();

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
    let mut lines = Vec::new();
    let mut is_replacing = false;
    for line in text.lines() {
        if is_replacing && line.starts_with(' ') {
            continue;
        }
        is_replacing = is_trailer(line, name);
        lines.push(if is_replacing { format!("{name}: {value}") } else { line.to_owned() });
    }
    lines.join("\n")
}

fn flag_lines(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> Vec<(FlagKind, String)> {
    let flags = plan.flags(feature, feature_state).into_iter();
    flags.map(|flag| (flag.kind, wrapped(&format!("{}: {}", flag.kind.message(), flag.text.english()), "\n"))).collect()
}

/// A commit can reach the user's branch at any time, so it says "proven" only once their examples have run.
fn result(plan: &PlanState, feature: &Feature, feature_state: &FeatureState) -> String {
    if plan.proves(feature, feature_state) && plan.examples_not_run(feature).next().is_some() {
        return "not proven (an example has not run yet)".to_owned();
    }
    feature_result(plan, feature, feature_state).to_string()
}
