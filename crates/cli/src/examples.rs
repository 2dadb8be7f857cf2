//! `example`: the user's own cases.

use serde_json::json;
use sereno_protocol::{Command, Example, ExampleView, Result};

use crate::args::planning::ExampleVerb;
use crate::print::{self, hanging, one_line, say};
use crate::project::Project;

pub fn example(project: &Project, verb: ExampleVerb) -> Result<()> {
    let command = match verb {
        ExampleVerb::List(output) if output.json => return print::json(&json!({"examples": project.plan()?.examples})),
        ExampleVerb::List(_) => return list(project),
        ExampleVerb::Remove { number } => Command::RemoveExample { project: project.id, id: number },
        ExampleVerb::Add { requirement, command, input, expect } => {
            let requirement = requirement.trim_start_matches('#').to_owned();
            Command::AddExample { project: project.id, example: Example { requirement, command, input, expect } }
        }
    };
    project.client.send(command)?;
    list(&project.refreshed()?)
}

fn list(project: &Project) -> Result<()> {
    let examples = &project.plan()?.examples;
    if examples.is_empty() {
        return say("There are no examples. `sereno example add --help` shows how to add one.");
    }
    for ExampleView { id, example, passed, .. } in examples {
        let outcome = passed.map_or("not run yet", |passed| if passed { "passed" } else { "FAILED" });
        say(format_args!("Example {id} for {}: {outcome}", one_line(&example.requirement)))?;
        for (label, text) in
            [("command", Some(&example.command)), ("input", example.input.as_ref()), ("expect", Some(&example.expect))]
        {
            text.map_or(Ok(()), |text| say(format_args!("    {label:<8}{}", hanging(text, 12))))?;
        }
    }
    Ok(())
}
