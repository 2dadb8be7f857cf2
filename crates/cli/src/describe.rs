//! The wording for features, evidence and questions that several commands share.

use std::time::Duration;

use serde_json::{Value, json};
use sereno_plan::id_json;
use sereno_protocol::{
    Action, Estimate, Evidence, FeatureView, Permission, ProjectView, Question, Schedule, Stage, Status,
};
use sereno_report::flag_words;

use crate::clock;
use crate::messages::{QuestionText, StatusText, localized};
use crate::print::{hanging, ids_json, one_line, quoted, tag, tags};

pub fn estimate(&Estimate { features: n, seconds, cost, basis }: &Estimate) -> String {
    let time = &clock::length(Duration::from_secs(seconds.into()));
    cost.map_or(StatusText::EstimateGuess { n, time }, |cost| StatusText::Estimate { n, time, cost, basis }).to_string()
}

pub fn schedule(schedule: &Schedule) -> String {
    StatusText::NextNight { when: &clock::countdown(schedule.start) }.to_string()
}

pub fn stage(stage: Stage) -> StatusText<'static> {
    match stage {
        Stage::Test => StatusText::WritingTests,
        Stage::Red => StatusText::SeeingTestsFail,
        Stage::Build => StatusText::Building,
        Stage::Check => StatusText::Checking,
        Stage::Review => StatusText::InReview,
        Stage::Land => StatusText::Landing,
    }
}

pub fn status(feature: &FeatureView) -> String {
    match (feature.status, &feature.reason, &feature.commit) {
        (Status::Pending, ..) if !feature.waits_for.is_empty() => {
            StatusText::WaitsFor { ids: &tags(&feature.waits_for) }.to_string()
        }
        (Status::InProgress, ..) => feature.stage.map_or(StatusText::InProgress, stage).to_string(),
        (Status::Blocked, Some(reason), _) => StatusText::Blocked { reason }.to_string(),
        (Status::Completed, _, None) => StatusText::CompletedEarlier.to_string(),
        (Status::Completed, _, Some(commit)) => {
            let commit = commit.short();
            let proof = &proof(feature);
            match feature.accepted {
                true => StatusText::Accepted { commit, proof }.to_string(),
                false => StatusText::Completed { commit, proof }.to_string(),
            }
        }
        (status, ..) => localized(&status.message()),
    }
}

fn proof(feature: &FeatureView) -> String {
    let verdict = if feature.proven { StatusText::Proven } else { StatusText::NotProven };
    let mut flags: Vec<_> =
        feature.flags.iter().map(|flag| localized(&flag_words(flag.kind, feature.brief.kind))).collect();
    flags.dedup();
    if flags.is_empty() { verdict.to_string() } else { format!("{verdict} ({})", flags.join(", ")) }
}

pub fn feature_json(feature: &FeatureView) -> Value {
    json!({
        "id": id_json(&feature.brief.id),
        "name": feature.brief.name,
        "status": feature.status,
        "proven": feature.proven,
        "commit": feature.commit,
        "reason": feature.reason,
        "question": feature.question,
        "stage": feature.stage,
        "attempt": feature.attempt,
        "waits_for": ids_json(&feature.waits_for),
        "flags": feature.flags,
        "accepted": feature.accepted,
        "holds_dependants": feature.holds_dependants,
        "cost_usd": feature.cost.usd,
    })
}

pub fn evidence(evidence: &Evidence) -> String {
    let mark = if evidence.held { "ok  " } else { "FAIL" };
    format!("{mark} {}: {}", localized(&evidence.subject().message()), one_line(&localized(&evidence.summary)))
}

/// Each with the command that answers it.
pub fn open_questions(view: &ProjectView) -> Vec<String> {
    view.summary.questions.iter().map(question).chain(view.features.iter().filter_map(agent_question)).collect()
}

fn agent_question(feature: &FeatureView) -> Option<String> {
    let asked = feature.question.as_ref()?;
    let id = &feature.brief.id;
    let (suggestion, text) = match &asked.suggested {
        Some(answer) => (format!("\n  {}", QuestionText::Suggests { answer: &hanging(answer, 4) }), "[TEXT]"),
        None => (String::new(), "TEXT"),
    };
    let question = QuestionText::Asks { tag: &tag(id), question: &hanging(&asked.question, 4) };
    Some(format!("{question}{suggestion}\n  sereno answer --feature {} {text}", quoted(&id.0)))
}

/// Includes the whole action, since an answer applies to exactly that action.
pub fn question(question: &Question) -> String {
    let id = question.id;
    let why = &one_line(&localized(&question.why));
    let mut text = match &question.feature {
        Some(feature) => QuestionText::FromFeature { id, tag: &tag(feature), why }.to_string(),
        None => QuestionText::FromSetup { id, why }.to_string(),
    };
    let is_batch = question.permissions.len() > 1;
    for (number, asked) in (1..).zip(&question.permissions) {
        let mark = if is_batch { format!("{number}.") } else { "-".to_owned() };
        text += &format!("\n  {mark} {}", hanging(&permission(asked), 7));
    }
    let narrow = if is_batch { " [--only 1,2]" } else { "" };
    let expiry = QuestionText::Expires { at: &clock::moment(question.expires) };
    format!("{text}\n  sereno answer {id} once|project|deny{narrow}    ({expiry})")
}

pub fn permission(permission: &Permission) -> String {
    match permission {
        Permission::Access { access } => return one_line(&localized(&access.message())),
        Permission::Host { host } => QuestionText::Reach { host },
        Permission::Action { action: Action::Tool { server, tool, input } } => {
            QuestionText::Call { tool, server, input }
        }
        Permission::Action { action: Action::Read { path } } => QuestionText::Read { path },
        Permission::Action { action: Action::Run { command } } => QuestionText::Run { command },
        Permission::Action { action: Action::Edit { paths, diff } } => QuestionText::Edit { paths, diff },
    }
    .to_string()
}
