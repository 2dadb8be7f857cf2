//! A commit's first line, in the form of Conventional Commits.

use std::sync::LazyLock;

use regex::Regex;
use sereno_domain::PlanState;
use sereno_plan::{Feature, cut, one_line, slug};
use sereno_protocol::Kind;

/// The limit of commitlint's conventional rules.
const LONGEST: usize = 100;
/// The limit of gitlint, and of many hooks written by hand.
const LONGEST_IF_STRICT: usize = 72;

/// A name that is a subject already, as the titles of issues often are.
static TYPED: LazyLock<Regex> = LazyLock::new(|| {
    let types = "feat|fix|bug|bugfix|hotfix|chore|docs|refactor|perf|test|build|ci|style";
    let pattern = format!(r"(?i)^(?:(?<type>{types})(?:\((?<scope>[^()]+)\))?:|\[bug\]:?) *(?<rest>.+)");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub fn plan_subject(title: &str) -> String {
    fit("chore(plan): ", &uncapitalized(&one_line(title)), "", LONGEST)
}

/// The usual subject, then those to try if a hook refuses it.
pub fn feature_subjects(plan: &PlanState, feature: &Feature) -> Vec<String> {
    let is_task = plan.is_task(&feature.id);
    let name = one_line(&feature.name);
    let typed = TYPED.captures(&name);
    let part = |group| Some(typed.as_ref()?.name(group)?.as_str());
    let kind = match part("type").map(str::to_lowercase) {
        Some(own) if !["bug", "bugfix", "hotfix"].contains(&own.as_str()) => own,
        _ if typed.is_some() => Kind::Fix.commit_type().to_owned(),
        _ => kind_of(feature.kind, &name, is_task).commit_type().to_owned(),
    };
    // A task has nothing to do with the plan that it joins.
    let scope = feature.extra.get("scope").and_then(|scope| scope.as_str()).or(part("scope"));
    let scope = scope.or((!is_task).then_some(&plan.origin.title));
    let name = part("rest").unwrap_or(&name);

    let unscoped = format!("{kind}: ");
    let usual = scope.map_or(unscoped.clone(), |scope| format!("{kind}({}): ", slug(scope)));
    let id = format!(" (#{})", feature.id);
    let mut subjects = vec![
        fit(&usual, &uncapitalized(name), &id, LONGEST),
        fit(&unscoped, &name.to_lowercase(), &id, LONGEST_IF_STRICT),
        fit(&usual, name, &id, LONGEST_IF_STRICT),
        fit("", name, &id, LONGEST_IF_STRICT),
    ];
    subjects.dedup();
    subjects
}

/// `feature` is also the kind of all work that was given none, so the name's first word may know better.
fn kind_of(kind: Kind, name: &str, is_task: bool) -> Kind {
    match name.split(' ').next().unwrap_or_default().to_lowercase().as_str() {
        _ if kind != Kind::Feature => kind,
        "fix" | "fixes" | "bugfix" | "hotfix" => Kind::Fix,
        "refactor" => Kind::Refactor,
        // A task is an order. In a plan, "Repair orders" and "Document upload" are features.
        "repair" | "correct" | "arregla" | "corrige" if is_task => Kind::Fix,
        "document" if is_task => Kind::Docs,
        _ => kind,
    }
}

/// Commitlint refuses a capital at the start, also that of an acronym.
fn uncapitalized(name: &str) -> String {
    let (first, rest) = name.split_at(name.find(' ').unwrap_or(name.len()));
    if first.starts_with(char::is_uppercase) { first.to_lowercase() + rest } else { name.to_owned() }
}

fn fit(before: &str, name: &str, after: &str, longest: usize) -> String {
    // Commitlint counts in UTF-16, where an emoji is two.
    let used = before.encode_utf16().count() + after.encode_utf16().count();
    let wide = name.chars().filter(|c| c.len_utf16() > 1).count();
    let name = cut(name, longest.saturating_sub(used + wide).max(10));
    format!("{before}{}{after}", name.trim_end_matches(['.', ' ']))
}
