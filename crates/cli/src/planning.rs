//! From a file to an approved plan: `new`, `show`, `redraft` and `approve`.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use sereno_client::Client;
use sereno_protocol::{Command, ErrorCode, Failure, Gate, OrFail, PlanView, Result, Source, Status};

use crate::print::{count, hanging, note, one_line, quoted, say, tag, tags};
use crate::progress;
use crate::project::{Project, absolute, ask};

const MOST_PIPED_BYTES: u64 = 20 << 20;

pub fn new(client: Client, file: &Path, folder: Option<&Path>) -> Result<()> {
    let source = source(file)?;
    if folder.is_some() {
        // No folder is made for a file that cannot be used.
        client.send(Command::Inspect { source: source.clone() })?;
    }
    let project = Project::open(client, folder.unwrap_or(".".as_ref()), folder.is_some())?;
    let project = drafted(project.after(Command::NewPlan { project: project.id, source, web: false })?)?;
    present(&project)?;
    match folder {
        Some(_) => say(format_args!("Run Sereno's commands in the project: cd {}", quoted(&project.view.summary.root))),
        None => Ok(()),
    }
}

pub fn redraft(project: &Project, note: Option<String>) -> Result<()> {
    project.client.send(Command::Redraft { project: project.id, note, web: false })?;
    present(&drafted(project.refreshed()?)?)
}

pub fn approve(project: &Project, gate: Gate) -> Result<()> {
    let project = project.after(Command::Approve { project: project.id, gate, hash: None })?;
    match gate {
        Gate::Spec => present(&drafted(project)?),
        Gate::Plan => say(format_args!(
            "Approved {}, to be built on {}.\nNext: sereno run",
            count(project.view.features.len(), "feature"),
            project.plan()?.branch
        )),
    }
}

pub fn show(project: &Project, gate: Gate) -> Result<()> {
    match gate {
        Gate::Spec => say_spec(project)?,
        Gate::Plan => say_plan(project)?,
    }
    let plan = project.plan()?;
    if let Some(trouble) = &plan.trouble {
        note(format_args!("warning: {trouble}"));
    }
    if plan.gate == Some(gate) {
        note(next_step(plan, gate));
    }
    Ok(())
}

/// Waits for the planner, if it is at work.
pub fn drafted(project: Project) -> Result<Project> {
    let plan = project.plan()?;
    if plan.drafting.is_some() {
        note(format_args!("The planner is writing the {}.", plan.gate.map_or("plan", gate_name)));
    }
    let project =
        progress::watch(project, true, |view| view.summary.plan.as_ref().is_none_or(|plan| plan.drafting.is_none()))?;
    match project.plan()?.trouble.clone() {
        Some(trouble) => Err(trouble),
        None => Ok(project),
    }
}

pub fn gate_name(gate: Gate) -> &'static str {
    match gate {
        Gate::Spec => "spec",
        Gate::Plan => "plan",
    }
}

/// Prints what stands at the gate and what to do with it.
fn present(project: &Project) -> Result<()> {
    let plan = project.plan()?;
    match plan.gate {
        Some(Gate::Spec) => say_spec(project)?,
        _ => say_plan(project)?,
    }
    plan.gate.map_or(Ok(()), |gate| say(next_step(plan, gate)))
}

fn next_step(plan: &PlanView, gate: Gate) -> String {
    let file = if gate == Gate::Spec { &plan.spec_file } else { &plan.plan_file };
    format!(
        "\nTo change it, edit {}\nor ask the planner: sereno redraft --note TEXT\nNext: sereno approve {}",
        quoted(file),
        gate_name(gate)
    )
}

fn unwritten(plan: &PlanView, gate: Gate) -> Failure {
    let hint = match plan.gate {
        _ if gate == Gate::Spec && !plan.has_prd => "this plan was imported as a list; see it with `sereno show plan`",
        _ if plan.drafting.is_some() => "the planner is at work; `sereno status` shows when it is done",
        Some(Gate::Spec) if gate == Gate::Plan => "it is written after `sereno approve spec`",
        _ => "have it written with `sereno redraft`",
    };
    Failure::new(ErrorCode::WrongState, format!("there is no {} to show", gate_name(gate))).hint(hint)
}

pub fn say_spec(project: &Project) -> Result<()> {
    let plan = project.plan()?;
    let documents = ask!(project.client, Command::Documents { project: project.id } => Documents)?;
    say(documents.spec.ok_or_else(|| unwritten(plan, Gate::Spec))?.trim_end())
}

pub fn say_plan(project: &Project) -> Result<()> {
    let (plan, features) = (project.plan()?, &project.view.features);
    if features.is_empty() {
        return Err(unwritten(plan, Gate::Plan));
    }
    let row = |label: &str, text: &str| match text.trim() {
        "" => Ok(()),
        _ => say(format_args!("    {label:<9}{}", hanging(text, 13))),
    };
    say(format_args!(
        "{}: {}, on {} from {}",
        one_line(&plan.title),
        count(features.len(), "feature"),
        plan.branch,
        plan.base
    ))?;
    for feature in features {
        let brief = &feature.brief;
        let remark = match feature.status {
            Status::Completed => " (completed)".to_owned(),
            _ if !brief.kind.starts_red() => format!(" ({}: no failing test comes first)", brief.kind.commit_type()),
            _ => String::new(),
        };
        say(format_args!("\n{} {}{remark}", tag(&brief.id), one_line(&brief.name)))?;
        row("does", &brief.description)?;
        row("covers", &brief.requirements.join(", "))?;
        row("needs", &tags(&brief.dependencies))?;
        row("check", &brief.verification)?;
    }

    let commands = &plan.commands;
    if *commands != Default::default() {
        say("\nFor the whole project")?;
    }
    row("setup", commands.setup.as_deref().unwrap_or_default())?;
    commands.verify.iter().try_for_each(|command| row("verify", command))?;
    row("hosts", &commands.hosts.join(", "))?;
    row("tests", &commands.tests.join(", "))?;
    row("junit", commands.junit.as_deref().unwrap_or_default())?;
    if let Some(services) = &commands.services {
        say("\nOutside the sandbox, with all your rights")?;
        row("services", services)?;
    }
    if !plan.uncovered.is_empty() {
        say(format_args!("\nNo feature covers {}.", plan.uncovered.join(", ")))?;
    }
    for problem in &plan.problems {
        note(format_args!("to mend before approving: {problem}"));
    }
    Ok(())
}

/// A pipe belongs to this process, so its text is sent. A file is left for the executor to read.
fn source(file: &Path) -> Result<Source> {
    if file == Path::new("-") {
        if io::stdin().is_terminal() {
            note("Type or paste the PRD, then press Ctrl-D.");
        }
        return piped(io::stdin(), "stdin");
    }
    match fs::metadata(file) {
        Ok(found) if !found.is_file() && !found.is_dir() => {
            let name = file.display().to_string();
            piped(File::open(file).or_fail(ErrorCode::BadInput, format_args!("open {name}"))?, &name)
        }
        _ => Ok(Source::File { path: absolute(&fs::canonicalize(file).unwrap_or_else(|_| file.to_owned()))? }),
    }
}

fn piped(pipe: impl Read, name: &str) -> Result<Source> {
    let mut bytes = Vec::new();
    pipe.take(MOST_PIPED_BYTES + 1)
        .read_to_end(&mut bytes)
        .or_fail(ErrorCode::BadInput, format_args!("read {name}"))?;
    let refuse = |why: String| {
        Err(Failure::new(ErrorCode::BadInput, format!("{name} {why}")).hint("give a PRD or a plan as UTF-8 text"))
    };
    match encoding_rs::UTF_8.decode(&bytes) {
        _ if bytes.len() as u64 > MOST_PIPED_BYTES => refuse(format!("holds more than {} MiB", MOST_PIPED_BYTES >> 20)),
        (_, _, true) => refuse("is not text".to_owned()),
        (text, _, false) => Ok(Source::Text { text: text.into_owned() }),
    }
}
