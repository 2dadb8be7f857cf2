//! The user's own examples. They are stored only in the log, so no agent can read them or fit its code to them.

use sereno_checks::{BranchChecker, record_after_landing, run_example};
use sereno_domain::{AttachedExample, Feedback, LogEvent, Removal};
use sereno_execution::Cancel;
use sereno_project::ProjectHandle;
use sereno_protocol::{EvidenceKind, Example, Result};
use sereno_workspace::RunContext;

use crate::commit_messages::{update_messages, update_messages_unless_busy};
use crate::messages::{BranchError, Summary};
use crate::moves::lock;
use crate::rewrite::drop_features;

pub fn add(project: &ProjectHandle, example: Example) -> Result<()> {
    let requirement = example.requirement.trim().trim_start_matches('#').to_owned();
    let known = project.with_plan(|plan| {
        let in_spec = plan.spec.iter().flat_map(|spec| &spec.requirements).map(|known| &known.id);
        let features = plan.shown().into_iter().flat_map(|draft| &draft.list.features);
        let mut names = in_spec.chain(features.flat_map(|feature| feature.requirements.iter().chain([&feature.id.0])));
        names.find(|name| name.eq_ignore_ascii_case(&requirement)).cloned()
    })?;
    let requirement = known.ok_or(BranchError::NoSuchRequirement { requirement: &requirement })?;
    if example.command.trim().is_empty() {
        return Err(BranchError::ExampleWithoutCommand.into());
    }
    change_examples(project, LogEvent::ExampleAdded { example: Example { requirement, ..example } })
}

pub fn remove(project: &ProjectHandle, id: u32) -> Result<()> {
    find(project, id)?.ok_or(BranchError::NoSuchExample { number: id })?;
    change_examples(project, LogEvent::ExampleRemoved { id })
}

fn change_examples(project: &ProjectHandle, event: LogEvent) -> Result<()> {
    project.record(event).map(|()| update_messages_unless_busy(project))
}

/// A failure sends the requirement's latest feature back while it has an attempt left. After that the
/// feature stays, and is not proven.
pub fn run(context: &RunContext, id: u32, cancel: &Cancel) -> Result<()> {
    let project = &lock(&context.project, cancel)?;
    let Some(AttachedExample { example, .. }) = find(project, id)? else { return Ok(()) };
    let (passed, outcome) = run_example(&BranchChecker::open(context, cancel)?.workspace, id, &example)?;
    let cap = project.read(|state| state.run.as_ref().map_or(0, |run| run.limits.attempts));
    let latest = project.with_plan(|plan| {
        let landed =
            plan.covering(&example.requirement).filter_map(|feature| Some((&feature.id, plan.landing(&feature.id)?)));
        let (id, landing) = landed.max_by_key(|(_, landing)| landing.at)?;
        Some((id.clone(), !landing.accepted && plan.feature_states[id].attempt() < cap))
    })?;
    if let Some((feature, may_go_back)) = latest {
        let requirement = &example.requirement;
        let summary = match passed {
            true => Summary::ExamplePassed { number: id, requirement },
            false => Summary::ExampleFailed { number: id, requirement },
        };
        record_after_landing(context, &feature, EvidenceKind::Example, passed, summary, &outcome)?;
        if !passed && may_go_back {
            let detail =
                "You cannot see the example. Look for what the requirement asks and the code does not do in general.";
            let removal = Removal::FailedExample {
                feedback: Feedback::new(Summary::SentBackByExample { requirement }).with(detail),
            };
            drop_features(project, Some(context), vec![(feature, removal)], cancel)?;
        }
    }
    project.record(LogEvent::ExampleRan { id, passed, session: outcome.session })?;
    // New messages change no tree, so `verify` need not run again for the next feature to start from its reports.
    let reports = context.reports_on(&context.tip()?);
    update_messages(project);
    let tip = context.tip()?;
    reports.into_iter().for_each(|reports| context.keep_reports(&tip, reports));
    Ok(())
}

fn find(project: &ProjectHandle, id: u32) -> Result<Option<AttachedExample>> {
    project.with_plan(|plan| plan.examples.iter().find(|attached| attached.id == id).cloned())
}
