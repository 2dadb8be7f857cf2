//! The lines of a report that compare each requirement and target with its evidence.

use sereno_domain::PlanState;
use sereno_plan::headline;
use sereno_protocol::{Fulfilment, Measurement, Message, Requirement, RequirementResult, Target};

use crate::markdown::{Writer, inline};
use crate::messages::Line;

/// Unless `all`, only those with a known gap.
pub(crate) fn requirements(writer: Writer, plan: &PlanState, all: bool) -> Vec<String> {
    let mut results = plan.validation().requirements;
    results.retain(|result| all || result.fulfilment < Fulfilment::Unmapped);
    let line = |RequirementResult { requirement, fulfilment, features, gaps }| {
        let features = features.iter().map(|id| match plan.landing(id) {
            Some(landing) => writer.text(Line::AtCommit { id, commit: landing.commit.short() }),
            None => format!("#{id}"),
        });
        let features = features.reduce(|all, one| format!("{all}, {one}")).map(|all| format!(" ({all})"));
        let verdict = writer.text(fulfilment) + &features.unwrap_or_default();
        let name = writer.text(Line::Requirement { name: name_of(&requirement) });
        format!("- {}", inline(&format!("{name}: {verdict}. {}", writer.text(Message::sentences(gaps)))))
    };
    results.into_iter().map(line).collect()
}

/// Its id and its first words, since `RF-1` alone tells a reader nothing.
fn name_of(Requirement { id, text }: &Requirement) -> String {
    let first = text.trim_start().lines().next().unwrap_or_default();
    let first = first.trim_start_matches(['#', '-', '*', ' ']);
    let after_id = first.strip_prefix(id.as_str()).unwrap_or(first);
    let words = after_id.split("(PRD").next().unwrap_or_default();
    match headline(words.trim_matches(|c: char| c.is_whitespace() || "*:.-–—".contains(c))) {
        title if title.is_empty() => id.clone(),
        title => format!("{id} ({title})"),
    }
}

pub(crate) fn targets(writer: Writer, plan: &PlanState) -> Vec<String> {
    let line = |target: Target| {
        let name = inline(&target.name);
        writer.item(match plan.measurements.get(&target.name) {
            Some(Measurement { met: true, figure, .. }) => Line::TargetMet { name, figure: inline(figure) },
            Some(Measurement { figure, .. }) => Line::TargetMissed { name, figure: inline(figure) },
            None => Line::TargetUnmeasured { name },
        })
    };
    plan.commands().into_iter().flat_map(|commands| commands.flattened().targets).map(line).collect()
}
