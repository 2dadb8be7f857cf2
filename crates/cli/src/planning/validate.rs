//! `validate`: each requirement against its evidence, and a feature for each gap.

use serde_json::{Value, json};
use sereno_plan::headline;
use sereno_protocol::{Command, Fulfilment, RequirementResult, Result, TargetResult};

use crate::print::{self, hanging, ids_json, one_line, quoted, say, tags};
use crate::project::{Project, ask};

pub fn validate(project: &Project, json: bool) -> Result<()> {
    let validation = ask!(project.client, Command::Validation { project: project.id } => Validation)?;
    let results = &validation.requirements;
    if json {
        let requirements: Value = results.iter().map(requirement_json).collect();
        let targets: Value = validation.targets.iter().map(target_json).collect();
        return print::json(&json!({"requirements": requirements, "targets": targets}));
    }
    if results.is_empty() {
        return say("There is nothing to validate before a spec or a plan is approved.");
    }
    let width = results.iter().map(|result| result.requirement.id.chars().count()).max().unwrap_or(0);
    for RequirementResult { requirement, fulfilment, features, gaps } in results {
        let (id, name) = (one_line(&requirement.id), headline(&requirement.text));
        let by = if features.is_empty() { String::new() } else { format!(" ({})", tags(features)) };
        say(format_args!("{id:<width$}  {:<17}  {name}{by}", fulfilment.label()))?;
        gaps.iter().try_for_each(|gap| say(format_args!("{:width$}    {}", "", hanging(gap.english(), width + 4))))?;
    }
    for TargetResult { target, measurement } in &validation.targets {
        let outcome = measurement.as_ref().map_or("not measured until every feature is built".to_owned(), |seen| {
            format!("{}, with {}", if seen.met { "met" } else { "missed" }, one_line(&seen.figure))
        });
        say(format_args!("\nTarget: {}: {outcome}", one_line(&target.name)))?;
    }
    let met = results.iter().filter(|result| result.fulfilment == Fulfilment::Met).count();
    say(format_args!("\n{met} of {} met. `sereno log ID` shows a feature's evidence.", results.len()))?;
    match results.iter().find(|result| result.fulfilment < Fulfilment::Pending) {
        Some(gap) => say(format_args!("Next: sereno validate --close {}", quoted(&gap.requirement.id))),
        None => Ok(()),
    }
}

pub fn close(project: &Project, requirements: Vec<String>, json: bool) -> Result<()> {
    let mut all = Vec::new();
    for requirement in requirements {
        let name = one_line(&requirement);
        let added = ask!(project.client, Command::CloseGap { project: project.id, requirement } => Features)?;
        if !json {
            say(format_args!("Added {} for {name}.", tags(&added)))?;
        }
        all.extend(added);
    }
    if json { print::json(&json!({"features": ids_json(&all)})) } else { say("Next: sereno run") }
}

fn requirement_json(RequirementResult { requirement, fulfilment, features, gaps }: &RequirementResult) -> Value {
    let (id, text) = (&requirement.id, &requirement.text);
    json!({"id": id, "text": text, "fulfilment": fulfilment, "features": ids_json(features), "gaps": gaps})
}

fn target_json(TargetResult { target, measurement }: &TargetResult) -> Value {
    let (met, figure) = measurement.as_ref().map(|seen| (seen.met, &seen.figure)).unzip();
    json!({"name": target.name, "command": target.command, "met": met, "figure": figure})
}
