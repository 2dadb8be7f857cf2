//! `show`: the spec, the plan and the discovery, each with what deserves a look before approval.

use serde_json::{Value, json};
use sereno_plan::id_json;
use sereno_protocol::{
    Brief, Commands, Documents, ErrorCode, Estimate, Failure, FeatureId, FeatureView, Gate, Mark, Package, PlanView,
    Result, Status, method,
};

use super::next_step;
use crate::args::planning::Document;
use crate::messages::{Label, PlanText, localized};
use crate::print::{self, hanging, ids_json, note, one_line, quoted, say, tag, tags};
use crate::project::{Project, or_default_if_older};

pub fn show(project: &Project, document: Document, json: bool) -> Result<()> {
    project.plan()?;
    // Asking for the documents makes the executor load recent edits, which the view may lack.
    documents(project)?;
    let project = &project.refreshed()?;
    let plan = project.plan()?;
    if let Some(failure) = &plan.failure {
        print::warning(failure);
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
    project.client.call(method::Documents { project: project.id })
}

fn mark_shown(project: &Project, gate: Gate, hash: Option<&str>) -> Result<()> {
    let mark = |hash: &str| project.client.call(method::MarkShown { project: project.id, gate, hash: hash.to_owned() });
    hash.map_or(Ok(()), |hash| or_default_if_older(mark(hash)))
}

fn unwritten(plan: &PlanView, document: Document) -> Failure {
    let hint = match plan.gate {
        _ if plan.only_tasks => PlanText::TasksHaveNone,
        _ if document != Document::Plan && !plan.has_prd => PlanText::WasImported,
        _ if plan.drafting.is_some() => PlanText::PlannerAtWork,
        Some(Gate::Spec) if document == Document::Plan => PlanText::AfterSpec,
        _ => PlanText::Redraft,
    };
    let document = match document {
        Document::Spec => Gate::Spec.into(),
        Document::Plan => Gate::Plan.into(),
        Document::Discovery => Label::Discovery.into(),
    };
    Failure::new(ErrorCode::WrongState, PlanText::Unwritten { document }).hint(hint)
}

pub fn say_spec(project: &Project) -> Result<()> {
    let plan = project.plan()?;
    let documents = documents(project)?;
    say(documents.spec.as_ref().ok_or_else(|| unwritten(plan, Document::Spec))?.trim_end())?;
    mark_shown(project, Gate::Spec, documents.spec_hash.as_deref())?;
    note(PlanText::SpecLegend);
    let remarks = documents.spec_marks.iter().map(|mark| format!("{}: {}", lines(mark), localized(&mark.text)));
    section(PlanText::SpecMarks, remarks)?;
    let prd: Vec<_> = documents.prd.iter().flat_map(|text| text.lines()).collect();
    let opening = |mark: &Mark| prd.get(mark.first_line as usize - 1).map(|line| sereno_plan::headline(line));
    let left_out =
        documents.prd_marks.iter().map(|mark| format!("{}: {}", lines(mark), opening(mark).unwrap_or_default()));
    section(PlanText::PrdMarks, left_out)?;
    if let Some(found) = documents.discovery.filter(|_| plan.gate == Some(Gate::Spec)) {
        section(PlanText::ExamplesWanted, found.examples_wanted)?;
        say(format_args!("\n{}", PlanText::SeeDiscovery))?;
    }
    say_changes(plan, documents.spec_changes)?;
    if plan.clarifications.is_empty() { Ok(()) } else { say("").and_then(|()| say_questions(plan)) }
}

fn lines(&Mark { first_line: first, last_line: last, .. }: &Mark) -> PlanText<'static> {
    if first == last { PlanText::Line { line: first } } else { PlanText::Lines { first, last } }
}

pub fn say_questions(plan: &PlanView) -> Result<()> {
    say(PlanText::OpenQuestions)?;
    for (number, open) in (1..).zip(&plan.clarifications) {
        let suggested = PlanText::Suggested { answer: &one_line(&open.suggested) };
        say(format_args!("  {number}. {}\n     {suggested}", one_line(&open.question)))?;
    }
    say(PlanText::HowToAnswer)
}

fn say_changes(plan: &PlanView, diff: Option<String>) -> Result<()> {
    section(PlanText::ChangedSince, diff)?;
    if plan.affected.is_empty() {
        return Ok(());
    }
    say(format_args!("\n{}", PlanText::Affects { ids: &tags(&plan.affected) }))
}

fn say_discovery(project: &Project, json: bool) -> Result<()> {
    let plan = project.plan()?;
    let found = documents(project)?.discovery.ok_or_else(|| unwritten(plan, Document::Discovery))?;
    if json {
        return print::json(&json!(found));
    }
    say(if found.web { PlanText::ReadWeb } else { PlanText::DidNotReadWeb })?;
    section(PlanText::Findings, found.findings)?;
    section(PlanText::ProposedAs { file: "specs/constitution.md" }, found.constitution)?;
    section(PlanText::ProposedAs { file: "AGENTS.md" }, found.instructions)?;
    section(PlanText::ExamplesWanted, found.examples_wanted)
}

/// The plan's own features, without tasks, fixes and iterations.
fn listed(project: &Project) -> Result<Vec<&FeatureView>> {
    let features: Vec<_> = project.view.features.iter().filter(|feature| !feature.is_task).collect();
    if features.is_empty() { Err(unwritten(project.plan()?, Document::Plan)) } else { Ok(features) }
}

pub fn say_plan(project: &Project) -> Result<()> {
    let plan = project.plan()?;
    let features = listed(project)?;
    say(PlanText::Heading {
        title: &one_line(&plan.title),
        n: features.len(),
        branch: &plan.branch,
        base: &plan.base,
    })?;
    say_subfolder(&plan.subfolder)?;
    print::at_once(|| features.into_iter().try_for_each(say_card))?;
    say_commands(&plan.commands)?;
    let earlier = plan.earlier_checks.iter().map(|check| format!("{} {}", tag(&check.feature), check.command));
    section(PlanText::EarlierChecks, earlier)?;
    mark_shown(project, Gate::Plan, plan.plan_hash.as_deref())?;
    plan.estimate.iter().try_for_each(|estimate| say(format_args!("\n{}", forecast(estimate))))?;

    let uncovered =
        (!plan.uncovered.is_empty()).then(|| PlanText::Uncovered { requirements: &plan.uncovered }.to_string());
    let too_big = |id: &FeatureId| PlanText::Oversized { tag: &tag(id), id: &quoted(&id.0) }.to_string();
    let warnings = plan.warnings.iter().map(|warning| localized(&warning.in_full()));
    section(PlanText::WorthALook, uncovered.into_iter().chain(warnings).chain(plan.oversized.iter().map(too_big)))?;
    say_changes(plan, documents(project)?.plan_changes)?;
    for problem in &plan.problems {
        note(PlanText::Problem { problem: &problem.in_full() });
    }
    Ok(())
}

fn say_card(FeatureView { brief, status, criteria, may_simulate, .. }: &FeatureView) -> Result<()> {
    let remark = match status {
        Status::Completed => format!(" ({})", localized(&status.message())),
        _ if !brief.kind.starts_red() => format!(" ({})", PlanText::NoRed { kind: brief.kind.commit_type() }),
        _ => String::new(),
    };
    say_feature(brief, &remark)?;
    criteria.iter().try_for_each(|criterion| row(Label::Must, criterion))?;
    row(Label::MayFake, may_simulate.as_deref().unwrap_or_default())
}

pub fn say_feature(brief: &Brief, remark: &str) -> Result<()> {
    say(format_args!("\n{} {}{remark}", tag(&brief.id), one_line(&brief.name)))?;
    row(Label::Does, if brief.description == brief.name { "" } else { &brief.description })?;
    row(Label::Covers, &brief.requirements.join(", "))?;
    row(Label::Needs, &tags(&brief.dependencies))?;
    row(Label::Check, &brief.verification)
}

pub fn say_subfolder(folder: &str) -> Result<()> {
    if folder.is_empty() { Ok(()) } else { say(PlanText::BegunIn { folder: &one_line(folder) }) }
}

pub fn say_commands(commands: &Commands) -> Result<()> {
    if commands.without_packages() != Commands::default() {
        say(format_args!("\n{}", PlanText::WholeProject))?;
    }
    say_sandboxed(commands)?;
    for Package { folder, commands } in &commands.packages {
        say(format_args!("\n{}", PlanText::InPackage { folder: &one_line(folder) }))?;
        say_sandboxed(commands)?;
    }
    let Some(services) = commands.flattened().services else { return Ok(()) };
    say(format_args!("\n{}", PlanText::OutsideSandbox))?;
    row("services", &services)
}

fn say_sandboxed(commands: &Commands) -> Result<()> {
    row("setup", commands.setup.as_deref().unwrap_or_default())?;
    commands.verify.iter().try_for_each(|command| row("verify", command))?;
    row("start", commands.start.as_deref().unwrap_or_default())?;
    row("hosts", &commands.hosts.join(", "))?;
    row("tests", &commands.tests.join(", "))?;
    row("junit", commands.junit.as_deref().unwrap_or_default())?;
    for target in &commands.targets {
        row("target", &format!("{}\n{}", one_line(&target.name), target.command))?;
    }
    row(Label::Needs, &commands.depends_on.join(", "))
}

fn forecast(&Estimate { features: n, seconds, cost, basis }: &Estimate) -> String {
    let time = &mut match seconds.div_ceil(60) {
        minutes @ ..90 => PlanText::Minutes { n: minutes }.to_string(),
        minutes => PlanText::Hours { hours: &format!("{:.1}", minutes as f32 / 60.0) }.to_string(),
    };
    time.extend(cost.map(|cost| format!(" ({})", localized(&cost.message()))));
    if basis == 0 { PlanText::ForecastGuess { n, time } } else { PlanText::Forecast { n, time, basis } }.to_string()
}

fn row(label: impl std::fmt::Display, text: &str) -> Result<()> {
    if text.trim().is_empty() { Ok(()) } else { say(format_args!("    {label:<9}{}", hanging(text, 13))) }
}

/// Prints nothing when there is no item.
fn section(title: PlanText, items: impl IntoIterator<Item = String>) -> Result<()> {
    let body: String = items.into_iter().map(|item| format!("\n  {}", hanging(&item, 2))).collect();
    if body.is_empty() { Ok(()) } else { say(format_args!("\n{title}{body}")) }
}

pub fn brief_json(brief: &Brief) -> Value {
    let mut fields = json!(brief);
    (fields["id"], fields["dependencies"]) = (id_json(&brief.id), ids_json(&brief.dependencies));
    fields
}

pub fn spec_json(project: &Project) -> Result<Value> {
    let plan = project.plan()?;
    let documents = documents(project)?;
    mark_shown(project, Gate::Spec, documents.spec_hash.as_deref())?;
    Ok(json!({
        "text": documents.spec.ok_or_else(|| unwritten(plan, Document::Spec))?,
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
        "subfolder": plan.subfolder,
        "commands": plan.commands,
        "earlier_checks": plan.earlier_checks,
        "estimate": plan.estimate,
        "problems": plan.problems,
        "warnings": plan.warnings,
        "uncovered": plan.uncovered,
        "oversized": ids_json(&plan.oversized),
        "changes": documents(project)?.plan_changes,
        "affected": ids_json(&plan.affected),
    }))
}
