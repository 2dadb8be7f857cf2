//! The lines of a report that compare each requirement and target with its evidence.

use sereno_domain::PlanState;
use sereno_protocol::{Fulfilment, Measurement, RequirementResult};

use crate::wording::inline;

/// Those that are met are left out, unless `all`.
pub(crate) fn requirements(plan: &PlanState, all: bool) -> Vec<String> {
    let mut results = plan.validation().requirements;
    results.retain(|result| all || result.fulfilment != Fulfilment::Met);
    let line = |result: &RequirementResult| {
        let evidence = result.features.iter().map(|id| match plan.landing(id) {
            Some(landing) => format!("#{id} at {}", landing.commit.short()),
            None => format!("#{id}"),
        });
        let evidence = evidence.reduce(|all, one| format!("{all}, {one}")).map(|all| format!(" ({all})"));
        let (id, label) = (&result.requirement.id, result.fulfilment.label());
        format!(
            "- {}",
            inline(&format!(
                "{id}: {label}{}. {}",
                evidence.unwrap_or_default(),
                sereno_protocol::Message::sentences(result.gaps.clone())
            ))
        )
    };
    results.iter().map(line).collect()
}

pub(crate) fn targets(plan: &PlanState) -> Vec<String> {
    let targets = plan.commands().into_iter().flat_map(|commands| &commands.targets);
    targets
        .map(|target| match plan.measurements.get(&target.name) {
            Some(Measurement { met, figure, .. }) => {
                format!("- {}: {}. {}", inline(&target.name), if *met { "met" } else { "**missed**" }, inline(figure))
            }
            None => format!("- {}: not measured yet", inline(&target.name)),
        })
        .collect()
}
