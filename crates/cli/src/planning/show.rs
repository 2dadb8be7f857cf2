//! `show`: the spec, the plan and the discovery, each with what deserves a look before approval.

use serde_json::{Value, json};
use sereno_plan::id_json;
use sereno_protocol::{
    Brief, Command, Commands, Documents, ErrorCode, Estimate, Failure, FeatureId, FeatureView, Gate, Mark, PlanView,
    Result, Status,
};
use sereno_report::count;

use super::next_step;
use crate::print::{self, hanging, ids_json, note, one_line, quoted, say, tag, tags};
use crate::project::{Project, ask};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Document {
    Spec,
    Plan,
    Discovery,
}

pub fn show(project: &Project, document: Document, json: bool) -> Result<()> {
    project.plan()?;
    // Asking for the documents makes the executor load recent edits, which the view may lack.
    documents(project)?;
    let project = &project.refreshed()?;
    let plan = project.plan()?;
    if let Some(trouble) = &plan.trouble {
        note(format_args!("warning: {trouble}"));
    }
    match document {
        Document::Spec if json => return print::json(&spec_json(project)?),
        Document::Plan if json => return print::json(&plan_json(project)?),
        Document::Spec => say_spec(project)?,
        Document::Plan => say_plan(project)?,
        Document::Discovery => return say_discovery(project, json),
    }
    let shown = if document == Document::Spec { Gate::Spec } else { Gate::Plan };
    if plan.gate == Some(shown) {
        note(next_step(plan, shown));
    }
    Ok(())
}

pub fn documents(project: &Project) -> Result<Documents> {
    ask!(project.client, Command::Documents { project: project.id } => Documents)
}

fn mark_shown(project: &Project, gate: Gate, hash: Option<&str>) -> Result<()> {
    let mark =
        |hash: &str| project.client.send(Command::MarkShown { project: project.id, gate, hash: hash.to_owned() });
    hash.map(mark).transpose().map(drop)
}

fn unwritten(plan: &PlanView, document: &str) -> Failure {
    let hint = match plan.gate {
        _ if plan.only_errands => "tasks, fixes and loops have none; start a plan with `sereno new FILE`",
        _ if document != "plan" && !plan.has_prd => "this plan was imported as a list; see it with `sereno show plan`",
        _ if plan.drafting.is_some() => "the planner is at work; `sereno status` shows when it is done",
        Some(Gate::Spec) if document == "plan" => "it is written after `sereno approve spec`",
        _ => "have it written with `sereno redraft`",
    };
    Failure::new(ErrorCode::WrongState, format!("there is no {document} to show")).hint(hint)
}

pub fn say_spec(project: &Project) -> Result<()> {
    let (plan, documents) = (project.plan()?, documents(project)?);
    say(documents.spec.as_ref().ok_or_else(|| unwritten(plan, "spec"))?.trim_end())?;
    mark_shown(project, Gate::Spec, documents.spec_hash.as_deref())?;
    let remarks = documents.spec_marks.iter().map(|mark| format!("{}: {}", lines(mark), mark.text));
    section("Look at these lines of the spec", remarks)?;
    let prd: Vec<_> = documents.prd.iter().flat_map(|text| text.lines()).collect();
    let opening = |mark: &Mark| prd.get(mark.first_line as usize - 1).map(|line| sereno_plan::headline(line));
    let left_out =
        documents.prd_marks.iter().map(|mark| format!("{}: {}", lines(mark), opening(mark).unwrap_or_default()));
    section("The spec does not cover these lines of the PRD", left_out)?;
    if let Some(found) = documents.discovery.filter(|_| plan.gate == Some(Gate::Spec)) {
        section("Real examples would help (`sereno example add`)", found.examples_wanted)?;
        say("\nWhat the planner found and proposes for the repository: sereno show discovery")?;
    }
    say_changes(plan, documents.spec_changes.as_deref())?;
    if plan.clarifications.is_empty() { Ok(()) } else { say("").and_then(|()| say_questions(plan)) }
}

fn lines(Mark { first_line, last_line, .. }: &Mark) -> String {
    if first_line == last_line { format!("line {first_line}") } else { format!("lines {first_line}-{last_line}") }
}

pub fn say_questions(plan: &PlanView) -> Result<()> {
    say("Open questions")?;
    for (number, open) in (1..).zip(&plan.clarifications) {
        say(format_args!("  {number}. {}\n     suggested: {}", one_line(&open.question), one_line(&open.suggested)))?;
    }
    say("Answer with `sereno clarify --answer N=TEXT`, or take all suggestions with `sereno clarify --suggested`.")
}

fn say_changes(plan: &PlanView, diff: Option<&str>) -> Result<()> {
    diff.map_or(Ok(()), |diff| say(format_args!("\nChanged since you approved it\n  {}", hanging(diff, 2))))?;
    if plan.affected.is_empty() { Ok(()) } else { say(format_args!("\nThe change affects {}.", tags(&plan.affected))) }
}

fn say_discovery(project: &Project, json: bool) -> Result<()> {
    let plan = project.plan()?;
    let found = documents(project)?.discovery.ok_or_else(|| unwritten(plan, "discovery"))?;
    if json {
        return print::json(&json!(found));
    }
    say(if found.web { "The planner was allowed to read the web." } else { "The planner did not read the web." })?;
    section("Findings", found.findings)?;
    section("Proposed as specs/constitution.md", found.constitution)?;
    section("Proposed as AGENTS.md", found.instructions)?;
    section("Real examples would help (`sereno example add`)", found.examples_wanted)
}

/// The plan's own features, without tasks, fixes and iterations.
fn listed(project: &Project) -> Result<Vec<&FeatureView>> {
    let features: Vec<_> = project.view.features.iter().filter(|feature| !feature.errand).collect();
    if features.is_empty() { Err(unwritten(project.plan()?, "plan")) } else { Ok(features) }
}

pub fn say_plan(project: &Project) -> Result<()> {
    let (plan, features) = (project.plan()?, listed(project)?);
    let (title, size) = (one_line(&plan.title), count(features.len(), "feature"));
    say(format_args!("{title}: {size}, on {} from {}", plan.branch, plan.base))?;
    for FeatureView { brief, status, criteria, may_simulate, .. } in features {
        let remark = match status {
            Status::Completed => " (completed)".to_owned(),
            _ if !brief.kind.starts_red() => format!(" ({}: no failing test comes first)", brief.kind.commit_type()),
            _ => String::new(),
        };
        say_feature(brief, &remark)?;
        criteria.iter().try_for_each(|criterion| row("must", criterion))?;
        row("may fake", may_simulate.as_deref().unwrap_or_default())?;
    }
    say_commands(&plan.commands)?;
    mark_shown(project, Gate::Plan, plan.plan_hash.as_deref())?;
    plan.estimate.iter().try_for_each(|estimate| say(format_args!("\n{}", forecast(estimate))))?;

    let uncovered = (!plan.uncovered.is_empty()).then(|| format!("No feature covers {}.", plan.uncovered.join(", ")));
    let too_big = |id: &FeatureId| format!("{} looks too big for one session: sereno split {}", tag(id), quoted(&id.0));
    let warnings = plan.warnings.iter().map(Failure::to_string).chain(plan.oversized.iter().map(too_big));
    section("Worth a look", uncovered.into_iter().chain(warnings))?;
    say_changes(plan, documents(project)?.plan_changes.as_deref())?;
    for problem in &plan.problems {
        note(format_args!("to mend before approving: {problem}"));
    }
    Ok(())
}

pub fn say_feature(brief: &Brief, remark: &str) -> Result<()> {
    say(format_args!("\n{} {}{remark}", tag(&brief.id), one_line(&brief.name)))?;
    row("does", if brief.description == brief.name { "" } else { &brief.description })?;
    row("covers", &brief.requirements.join(", "))?;
    row("needs", &tags(&brief.dependencies))?;
    row("check", &brief.verification)
}

pub fn say_commands(commands: &Commands) -> Result<()> {
    if *commands != Commands::default() {
        say("\nFor the whole project")?;
    }
    row("setup", commands.setup.as_deref().unwrap_or_default())?;
    commands.verify.iter().try_for_each(|command| row("verify", command))?;
    row("hosts", &commands.hosts.join(", "))?;
    row("tests", &commands.tests.join(", "))?;
    row("junit", commands.junit.as_deref().unwrap_or_default())?;
    for target in &commands.targets {
        row("target", &format!("{}\n{}", one_line(&target.name), target.command))?;
    }
    let Some(services) = &commands.services else { return Ok(()) };
    say("\nOutside the sandbox, with all your rights")?;
    row("services", services)
}

fn forecast(Estimate { features, seconds, cost, basis }: &Estimate) -> String {
    let minutes = seconds.div_ceil(60);
    let time =
        if minutes < 90 { count(minutes as usize, "minute") } else { format!("{:.1} hours", minutes as f32 / 60.0) };
    let cost = cost.map(|cost| format!(" ({cost})")).unwrap_or_default();
    let basis = match basis {
        0 => "a guess, until one has been built".to_owned(),
        built => format!("going by {} built", count(*built as usize, "feature")),
    };
    format!("{} to build in about {time}{cost}: {basis}.", count(*features as usize, "feature"))
}

fn row(label: &str, text: &str) -> Result<()> {
    if text.trim().is_empty() { Ok(()) } else { say(format_args!("    {label:<9}{}", hanging(text, 13))) }
}

/// Prints nothing when there is no item.
fn section(title: &str, items: impl IntoIterator<Item = String>) -> Result<()> {
    let body: String = items.into_iter().map(|item| format!("\n  {}", hanging(&item, 2))).collect();
    if body.is_empty() { Ok(()) } else { say(format_args!("\n{title}{body}")) }
}

pub fn brief_json(brief: &Brief) -> Value {
    let mut fields = json!(brief);
    (fields["id"], fields["dependencies"]) = (id_json(&brief.id), ids_json(&brief.dependencies));
    fields
}

pub fn spec_json(project: &Project) -> Result<Value> {
    let (plan, documents) = (project.plan()?, documents(project)?);
    mark_shown(project, Gate::Spec, documents.spec_hash.as_deref())?;
    Ok(json!({
        "text": documents.spec.ok_or_else(|| unwritten(plan, "spec"))?,
        "hash": documents.spec_hash,
        "file": plan.spec_file,
        "approved": plan.gate != Some(Gate::Spec),
        "requirements": documents.requirements,
        "marks": documents.spec_marks,
        "prd_marks": documents.prd_marks,
        "questions": plan.clarifications,
        "changes": documents.spec_changes,
        "affected": ids_json(&plan.affected),
    }))
}

pub fn plan_json(project: &Project) -> Result<Value> {
    let plan = project.plan()?;
    let feature = |feature: &FeatureView| {
        let mut fields = brief_json(&feature.brief);
        fields["status"] = json!(feature.status);
        fields["criteria"] = json!(feature.criteria);
        fields["may_simulate"] = json!(feature.may_simulate);
        fields
    };
    mark_shown(project, Gate::Plan, plan.plan_hash.as_deref())?;
    Ok(json!({
        "title": plan.title,
        "features": listed(project)?.into_iter().map(feature).collect::<Value>(),
        "hash": plan.plan_hash,
        "file": plan.plan_file,
        "approved": plan.gate.is_none(),
        "commands": plan.commands,
        "estimate": plan.estimate,
        "problems": plan.problems,
        "warnings": plan.warnings,
        "uncovered": plan.uncovered,
        "oversized": ids_json(&plan.oversized),
        "changes": documents(project)?.plan_changes,
        "affected": ids_json(&plan.affected),
    }))
}
