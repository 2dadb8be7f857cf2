//! The report on a whole plan: its runs, and where time, attempts and money went.

use std::time::Duration;

use sereno_domain::{PlanState, Project};
use sereno_protocol::{Cost, Intervention, Message, Role, Status, Time, Wording};

use crate::charge::Purpose;
use crate::costs::{costs_of_plan, saving_items, tables};
use crate::markdown::{Writer, duration, feature_title, inline, table, timestamp};
use crate::messages::{Columns, CostText, Heading, Line};
use crate::outcome::feature_result;
use crate::rounding::in_cents;
use crate::{journeys, validation};

pub fn whole(project: &Project, plan: &PlanState, now: Time, wording: Wording) -> String {
    let writer = Writer(wording);
    let intervention =
        |Intervention { at, what }: &Intervention| format!("- {}: {}", timestamp(*at), writer.escaped(what));
    let costs = costs_of_plan(project);
    let lists = [(CostText::ByOutcome, costs.by_outcome.as_slice()), (CostText::ByKind, &costs.by_kind)];
    let sections = [
        (Heading::Journeys, journeys::journeys(writer, plan)),
        (Heading::Runs, runs(writer, project, plan, now)),
        (Heading::Features, features(writer, project, plan)),
        (Heading::CostByRole, roles(writer, project, plan)),
        (Heading::Costs, tables(writer, &lists, total(project, plan).usd)),
        (Heading::Savings, saving_items(writer, &costs)),
        (Heading::Interventions, plan.interventions.iter().map(intervention).collect()),
        (Heading::Requirements, validation::requirements(writer, plan, true)),
        (Heading::Targets, validation::targets(writer, plan)),
    ];
    let title = Line::PlanTitle { plan: &inline(&plan.origin.title) };
    writer.document(title, &writer.text(summary(project, plan)), sections)
}

fn total(project: &Project, plan: &PlanState) -> Cost {
    project.runs().map(|run| run.cost).chain([plan.planner_cost]).sum()
}

/// A table whose costs, in `column`, add up to the plan's.
fn cost_table<const COLUMNS: usize>(
    writer: Writer,
    (columns, column): (Columns, usize),
    rows: Vec<([String; COLUMNS], Cost)>,
    total: Cost,
) -> Vec<String> {
    let costs = in_cents(rows.iter().map(|(_, cost)| *cost), total.usd);
    let rows = rows.into_iter().zip(costs).map(|((mut cells, _), cost)| {
        cells[column] = writer.text(cost.message());
        cells
    });
    table(&writer.text(columns), rows)
}

/// A row for a cost that belongs to none of a table's other rows. None if nothing was spent.
fn other_row<const COLUMNS: usize>(label: String, cost: Cost) -> Option<([String; COLUMNS], Cost)> {
    let cells = std::array::from_fn(|at| if at == 0 { label.clone() } else { String::new() });
    (cost != Cost::default()).then_some((cells, cost))
}

fn summary(project: &Project, plan: &PlanState) -> Message {
    let built = plan.features().iter().filter(|feature| plan.status(feature) == Status::Completed).count();
    let proven = plan.features().iter().filter(|feature| plan.is_proven(feature)).count();
    let cost = total(project, plan);
    let worked = project.time_worked();
    let times: Vec<_> = plan.landed().filter_map(|(feature, ..)| worked.get(&feature.id)).collect();
    Message::sentences([
        Line::PlanSummary { built, features: plan.features().len(), proven, runs: project.runs().count(), cost },
        Line::SteppedIn { n: plan.interventions.len() },
        Line::TimeWorked {
            took: duration(times.iter().copied().sum()),
            planned: duration(Project::PLANNED_TIME * times.len() as u32),
            each: duration(Project::PLANNED_TIME),
        },
    ])
}

fn runs(writer: Writer, project: &Project, plan: &PlanState, now: Time) -> Vec<String> {
    let rows = project.runs().map(|run| {
        let waited: Duration = run.idle_periods.iter().map(|period| period.to.unwrap_or(now).since(period.from)).sum();
        let cells = [
            run.number.to_string(),
            timestamp(run.started),
            duration(run.ended.unwrap_or(now).since(run.started)),
            duration(waited),
            run.landed.len().to_string(),
            String::new(),
            writer.text(run.headline()),
        ];
        (cells, run.cost)
    });
    let rows = rows.chain(other_row(writer.text(Purpose::Planning), plan.planner_cost));
    cost_table(writer, (Columns::Runs, 5), rows.collect(), total(project, plan))
}

/// Most expensive first.
fn features(writer: Writer, project: &Project, plan: &PlanState) -> Vec<String> {
    let worked = project.time_worked();
    let mut begun: Vec<_> =
        plan.features().iter().map(|feature| (feature, &plan.feature_states[&feature.id])).collect();
    begun.retain(|(feature, _)| worked.contains_key(&feature.id));
    begun.sort_by(|(_, a), (_, b)| {
        b.cost.usd.0.total_cmp(&a.cost.usd.0).then(b.failed_attempts.cmp(&a.failed_attempts))
    });
    let rows = begun.into_iter().map(|(feature, feature_state)| {
        let mut causes: Vec<_> =
            feature_state.evidence.iter().filter(|seen| !seen.held).map(|seen| writer.text(seen.kind)).collect();
        causes.sort_unstable();
        let causes = causes.chunk_by(|a, b| a == b).map(|same| format!("{} × {}", same[0], same.len()));
        let cells = [
            feature_title(feature),
            match feature_state.landing {
                Some(_) => writer.text(feature_result(plan, feature, feature_state)),
                None => writer.text(plan.status(feature)),
            },
            duration(worked.get(&feature.id).copied().unwrap_or_default()),
            feature_state.failed_attempts.to_string(),
            causes.collect::<Vec<_>>().join(", "),
            String::new(),
        ];
        (cells, feature_state.cost)
    });
    let spending = project.spending();
    let removed = spending.iter().filter(|spent| spent.feature.as_ref().is_some_and(|id| plan.feature(id).is_none()));
    let others = [
        other_row(writer.text(Line::LeftThePlan), removed.map(|spent| spent.cost).sum()),
        other_row(writer.text(Purpose::Journeys), plan.qa.cost),
        other_row(writer.text(Purpose::Planning), plan.planner_cost),
    ];
    cost_table(writer, (Columns::Features, 5), rows.chain(others.into_iter().flatten()).collect(), total(project, plan))
}

fn roles(writer: Writer, project: &Project, plan: &PlanState) -> Vec<String> {
    let spending = project.spending();
    let rows = Role::ALL.into_iter().filter_map(|role| {
        let mut sessions = 0;
        let mut cost = Cost::default();
        for spent in spending.iter().filter(|spent| spent.role == role) {
            sessions += spent.sessions;
            cost += spent.cost;
        }
        let cells = [writer.text(role), sessions.to_string(), String::new()];
        spending.iter().any(|spent| spent.role == role).then_some((cells, cost))
    });
    cost_table(writer, (Columns::Roles, 2), rows.collect(), total(project, plan))
}
