//! The report on a whole plan: its runs, and where time, attempts and money went.

use std::time::Duration;

use sereno_domain::{PlanState, Project};
use sereno_protocol::{Cost, Role, Status, Time};

use crate::validation;
use crate::wording::{count, document, inline, result_text, span, stamp, title};

pub fn whole(project: &Project, plan: &PlanState, now: Time) -> String {
    let stepped_in =
        plan.interventions.iter().map(|step| format!("- {}: {}", stamp(step.at), inline(step.what.english())));
    let sections = [
        ("Runs", runs(project, now)),
        ("Features", features(project, plan)),
        ("Cost by role", roles(plan)),
        ("Where you stepped in", stepped_in.collect()),
        ("Requirements", validation::requirements(plan, true)),
        ("Targets", validation::targets(plan)),
    ];
    document(format!("# {}: the whole plan\n\n{}\n", inline(&plan.origin.title), summary(project, plan)), sections)
}

fn summary(project: &Project, plan: &PlanState) -> String {
    let completed = plan.features().iter().filter(|feature| plan.status(feature) == Status::Completed).count();
    let proven = plan.features().iter().filter(|feature| plan.is_proven(feature)).count();
    let mut cost = plan.planner_cost;
    project.runs().for_each(|run| cost += run.cost);
    let worked = project.time_worked();
    let taken: Vec<_> = plan.landed().filter_map(|(feature, ..)| worked.get(&feature.id)).collect();
    format!(
        "{completed} of {} built, {proven} proven, in {}: {cost}, planning included. You stepped in {}. \
         Those built here took {} of work, against {} planned at {} each.",
        count(plan.features().len(), "feature"),
        count(project.runs().count(), "run"),
        count(plan.interventions.len(), "time"),
        span(taken.iter().copied().sum()),
        span(Project::PLANNED_TIME * taken.len() as u32),
        span(Project::PLANNED_TIME),
    )
}

fn runs(project: &Project, now: Time) -> Vec<String> {
    let rows = project.runs().map(|run| {
        let waited: Duration = run.lulls.iter().map(|period| period.to.unwrap_or(now).since(period.from)).sum();
        vec![
            run.number.to_string(),
            stamp(run.started),
            span(run.ended.unwrap_or(now).since(run.started)),
            span(waited),
            run.landed.len().to_string(),
            run.cost.to_string(),
            run.stop_reason.map_or("It is going", |reason| reason.sentence()).to_owned(),
        ]
    });
    table(&["Run", "Started", "Took", "Waited", "Features", "Cost", "End"], rows)
}

/// Most expensive first.
fn features(project: &Project, plan: &PlanState) -> Vec<String> {
    let worked = project.time_worked();
    let mut begun: Vec<_> =
        plan.features().iter().map(|feature| (feature, &plan.feature_states[&feature.id])).collect();
    begun.retain(|(_, feature_state)| feature_state.started.is_some());
    begun.sort_by(|(_, a), (_, b)| {
        b.cost.usd.0.total_cmp(&a.cost.usd.0).then(b.failed_attempts.cmp(&a.failed_attempts))
    });
    let rows = begun.into_iter().map(|(feature, feature_state)| {
        let mut causes: Vec<_> =
            feature_state.evidence.iter().filter(|seen| !seen.held).map(|seen| seen.kind.label()).collect();
        causes.sort_unstable();
        let causes = causes.chunk_by(|a, b| a == b).map(|same| format!("{} × {}", same[0], same.len()));
        vec![
            title(feature),
            if feature_state.landing.is_some() {
                result_text(plan, feature, feature_state)
            } else {
                plan.status(feature).to_string()
            },
            span(worked.get(&feature.id).copied().unwrap_or_default()),
            feature_state.failed_attempts.to_string(),
            causes.collect::<Vec<_>>().join(", "),
            feature_state.cost.to_string(),
        ]
    });
    table(&["Feature", "Result", "Work", "Failed attempts", "What failed", "Cost"], rows)
}

fn roles(plan: &PlanState) -> Vec<String> {
    let spending = plan.spending();
    let rows = Role::ALL.into_iter().filter_map(|role| {
        let (mut sessions, mut cost) = (0, Cost::default());
        for spent in spending.iter().filter(|spent| spent.role == role) {
            sessions += spent.sessions;
            cost += spent.cost;
        }
        (sessions > 0).then(|| vec![role.to_string(), sessions.to_string(), cost.to_string()])
    });
    table(&["Role", "Sessions", "Cost"], rows)
}

/// No lines for no rows.
fn table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    let mut lines: Vec<_> = rows.map(|cells| format!("| {} |", cells.join(" | "))).collect();
    if !lines.is_empty() {
        lines.splice(..0, [format!("| {} |", columns.join(" | ")), format!("{}|", "|---".repeat(columns.len()))]);
    }
    lines
}
