//! `validate`: each requirement against its evidence, and a feature for each gap.

use serde_json::{Value, json};
use sereno_plan::headline;
use sereno_protocol::{Fulfilment, Requirement, RequirementResult, Result, TargetResult, method};

use crate::messages::{PlanText, localized};
use crate::print::{self, hanging, ids_json, one_line, quoted, say, say_next, tags};
use crate::project::Project;

pub fn validate(project: &Project, json: bool) -> Result<()> {
    let validation = project.client.call(method::Validation { project: project.id })?;
    let results = &validation.requirements;
    if json {
        let requirements: Value = results.iter().map(requirement_json).collect();
        let targets: Value = validation.targets.iter().map(target_json).collect();
        return print::json(&json!({"requirements": requirements, "targets": targets}));
    }
    if results.is_empty() {
        return say(PlanText::NothingToValidate);
    }
    let width = results.iter().map(|result| result.requirement.id.chars().count()).max().unwrap_or(0);
    let say_result = |RequirementResult { requirement, fulfilment, features, gaps }: &RequirementResult| {
        let id = one_line(&requirement.id);
        let name = headline(&requirement.text);
        let by = if features.is_empty() { String::new() } else { format!(" ({})", tags(features)) };
        say(format_args!("{id:<width$}  {:<17}  {name}{by}", localized(&fulfilment.message())))?;
        gaps.iter().try_for_each(|gap| say(format_args!("{:width$}    {}", "", hanging(&localized(gap), width + 4))))
    };
    print::at_once(|| results.iter().try_for_each(say_result))?;
    for TargetResult { target, measurement } in &validation.targets {
        let name = &one_line(&target.name);
        let figure = &measurement.as_ref().map(|seen| one_line(&seen.figure)).unwrap_or_default();
        let outcome = match measurement {
            None => PlanText::TargetUnmeasured { name },
            Some(seen) if seen.met => PlanText::TargetMet { name, figure },
            Some(_) => PlanText::TargetMissed { name, figure },
        };
        say(format_args!("\n{outcome}"))?;
    }
    let met = results.iter().filter(|result| result.fulfilment == Fulfilment::Met).count();
    say(format_args!("\n{}", PlanText::Met { met, all: results.len() }))?;
    match results.iter().find(|result| result.fulfilment < Fulfilment::Pending) {
        Some(gap) => say_next(&format!("sereno validate --close {}", quoted(&gap.requirement.id))),
        None => Ok(()),
    }
}

pub fn close(project: &Project, requirements: Vec<String>, json: bool) -> Result<()> {
    let mut all = Vec::new();
    for requirement in requirements {
        let name = one_line(&requirement);
        let added = project.client.call(method::CloseGap { project: project.id, requirement })?;
        if !json {
            say(PlanText::AddedFor { ids: &tags(&added), requirement: &name })?;
        }
        all.extend(added);
    }
    if json { print::json(&json!({"features": ids_json(&all)})) } else { say_next("sereno run") }
}

fn requirement_json(RequirementResult { requirement, fulfilment, features, gaps }: &RequirementResult) -> Value {
    let Requirement { id, text } = requirement;
    json!({"id": id, "text": text, "fulfilment": fulfilment, "features": ids_json(features), "gaps": gaps})
}

fn target_json(TargetResult { target, measurement }: &TargetResult) -> Value {
    let (met, figure) = measurement.as_ref().map(|seen| (seen.met, &seen.figure)).unzip();
    json!({"name": target.name, "command": target.command, "met": met, "figure": figure})
}
