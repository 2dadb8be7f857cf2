//! `example`: the user's own cases.

use serde_json::json;
use sereno_protocol::{Example, ExampleView, Result, method};

use crate::args::planning::ExampleVerb;
use crate::messages::{Label, PlanText};
use crate::print::{self, hanging, one_line, say};
use crate::project::Project;

pub fn example(project: &Project, verb: ExampleVerb) -> Result<()> {
    match verb {
        ExampleVerb::List(output) if output.json => return print::json(&json!({"examples": project.plan()?.examples})),
        ExampleVerb::List(_) => return list(project),
        ExampleVerb::Remove { number } => {
            project.client.call(method::RemoveExample { project: project.id, id: number })?
        }
        ExampleVerb::Add { requirement, command, input, expect } => {
            let example =
                Example { requirement: requirement.trim_start_matches('#').to_owned(), command, input, expect };
            project.client.call(method::AddExample { project: project.id, example })?;
        }
    }
    list(&project.refreshed()?)
}

fn list(project: &Project) -> Result<()> {
    let examples = &project.plan()?.examples;
    if examples.is_empty() {
        return say(PlanText::NoExamples);
    }
    for &ExampleView { id, ref example, passed, .. } in examples {
        let requirement = &one_line(&example.requirement);
        say(match passed {
            None => PlanText::ExampleNotRun { id, requirement },
            Some(true) => PlanText::ExamplePassed { id, requirement },
            Some(false) => PlanText::ExampleFailed { id, requirement },
        })?;
        for (label, text) in [
            (Label::Command, Some(&example.command)),
            (Label::Input, example.input.as_ref()),
            (Label::Expect, Some(&example.expect)),
        ] {
            text.map_or(Ok(()), |text| say(format_args!("    {label:<8}{}", hanging(text, 12))))?;
        }
    }
    Ok(())
}
