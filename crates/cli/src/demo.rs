//! `demo`: the whole flow on a sample project, through the same commands as any other.

use sereno_client::Client;
use sereno_protocol::{Command, ErrorCode, Failure, Gate, Result, RunOptions};

use crate::planning::{approve_as_shown, drafted, say_plan, say_spec};
use crate::print::{note, quoted, say};
use crate::project::Project;
use crate::{reports, run};

pub fn demo(client: Client) -> Result<()> {
    note("Only the model's answers are recorded, with one mistake staged in them.");
    note("Git, the sandbox, the tests and the checks really run.\n");
    let mut project = Project::from_reply(client, Command::Demo)?;
    for gate in [Gate::Spec, Gate::Plan] {
        project = drafted(project)?;
        say("")?;
        if gate == Gate::Spec { say_spec(&project) } else { say_plan(&project) }?;
        note(format_args!(
            "\nHere you would read the {gate} and run `sereno approve {gate}`. The demo does that for you.\n"
        ));
        project = approve_as_shown(&project, gate)?;
    }

    let options = RunOptions { unattended: true, ..RunOptions::default() };
    let project = run::wait(project.after(Command::Run { project: project.id, options })?, false)?;
    say("")?;
    reports::report(&project, false, false)?;

    let folder = quoted(&project.view.summary.root);
    if !run::succeeded(&project) {
        let trouble = project.view.summary.run.and_then(|run| run.trouble);
        return Err(trouble.unwrap_or_else(|| {
            Failure::new(ErrorCode::CheckFailed, "the demo stopped with work left")
                .hint(format!("run `sereno status` in {folder}"))
        }));
    }
    let features = &project.view.features;
    let id = features.iter().find(|feature| feature.attempt > 1).or(features.last());
    let id = id.map_or_else(|| "ID".to_owned(), |feature| quoted(&feature.brief.id.0));
    let plan = project.plan()?;
    say(format_args!(
        "\nThe work is on {}; {} changes only when you accept.\n\n  cd {folder}",
        plan.branch, plan.base
    ))?;
    [
        (format!("log {id}"), "what was run and seen, failed attempts included"),
        (format!("diff {id}"), "the change"),
        ("accept".to_owned(), "bring every feature to your branch"),
    ]
    .iter()
    .try_for_each(|(command, why)| say(format_args!("  sereno {command:<10} # {why}")))
}
