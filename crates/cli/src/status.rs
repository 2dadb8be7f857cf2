//! `status`, and the outcome of a run with the steps that can follow.

use serde_json::{Value, json};
use sereno_protocol::{FeatureView, Result, RunState, RunView, Status, UserAction, messages, method};

use crate::messages::{NextStep, QaText, StatusText, localized};
use crate::print::{self, hanging, one_line, quoted, say, say_next, tag};
use crate::project::Project;
use crate::{clock, describe};

messages! {
    #[catalogue = "remote-cli"]
    enum MachineText<'a> {
        RunsOn { name: &'a str },
    }
}

pub fn status(project: &Project, json: bool) -> Result<()> {
    if json {
        return print::json(&as_json(project)?);
    }
    if let Some(machine) = &project.view.summary.machine {
        say(localized(&MachineText::RunsOn { name: &machine.name }.into()))?;
    }
    let Some(plan) = &project.view.summary.plan else {
        return say(StatusText::NoPlan { name: &one_line(&project.view.summary.name) });
    };
    say(StatusText::Heading { title: &one_line(&plan.title), branch: &plan.branch, base: &plan.base })?;
    let features = &project.view.features;
    let width = features.iter().map(|feature| tag(&feature.brief.id).chars().count()).max().unwrap_or(0);
    print::at_once(|| {
        features.iter().try_for_each(|feature| {
            let id = tag(&feature.brief.id);
            let name = one_line(&feature.brief.name);
            say(format_args!("  {id:<width$}  {name}: {}", hanging(&describe::status(feature), width + 6)))
        })
    })?;
    if let Some(failure) = &plan.failure {
        say(format_args!("\n{}", localized(&failure.in_full())))?;
    }
    say("")?;
    if plan.qa.rounds > 0 {
        say(QaText::Ended { working: plan.qa.working, failing: plan.qa.failing })?;
    }
    describe::open_questions(&project.view).iter().try_for_each(say)?;
    plan.estimate.iter().map(describe::estimate).try_for_each(say)?;
    say_outcome(project)
}

fn as_json(project: &Project) -> Result<Value> {
    let summary = &project.view.summary;
    let plan = summary.plan.as_ref();
    let run = summary.run.as_ref();
    let pid = project.client.call(method::Snapshot {})?.executor_pid;
    Ok(json!({
        "branch": plan.map(|plan| &plan.branch),
        "base": plan.map(|plan| &plan.base),
        "gate": plan.and_then(|plan| plan.gate),
        "drafting": plan.is_some_and(|plan| plan.drafting.is_some()),
        "trouble": plan.and_then(|plan| plan.failure.as_ref()),
        "executor": {"pid": pid},
        "machine": summary.machine.as_ref().map(|machine| &machine.name),
        "run": {
            "state": run.map_or(RunState::Idle, |run| run.state),
            "stop_reason": run.and_then(|run| run.stop_reason),
            "cost_usd": run.map_or(0.0, |run| run.cost.usd.0),
            "cost_partly_unknown": run.is_some_and(|run| run.cost.partly_unknown),
            "number": run.map(|run| run.number),
            "sandboxed": run.map(|run| run.limits.sandboxed),
            "wait": run.and_then(|run| run.wait.as_ref()),
            "limits": run.map(|run| &run.limits),
            "trouble": run.and_then(|run| run.failure.as_ref()),
        },
        "features": project.view.features.iter().map(describe::feature_json).collect::<Vec<_>>(),
        "questions": summary.questions,
        "qa": plan.map(|plan| &plan.qa),
        "schedule": summary.schedule,
        "estimate": plan.and_then(|plan| plan.estimate.as_ref()),
    }))
}

/// The run's state or why it ended, and what the user can do now.
pub fn say_outcome(project: &Project) -> Result<()> {
    if let Some(run) = &project.view.summary.run {
        say(run_line(run))?;
        run.failure.iter().try_for_each(|failure| say(localized(&failure.in_full())))?;
    }
    project.view.summary.schedule.iter().map(describe::schedule).try_for_each(say)?;
    next_steps(project)?.iter().try_for_each(|step| say_next(step))
}

fn run_line(run: &RunView) -> String {
    let state = match (run.state, &run.wait) {
        (RunState::Idle, _) => localized(&run.headline),
        (RunState::Paused, _) => StatusText::RunPaused.to_string(),
        (_, Some(wait)) => {
            let reason = one_line(&localized(&wait.reason));
            StatusText::RunWaits { until: &clock::countdown(wait.until), reason: reason.trim_end_matches('.') }
                .to_string()
        }
        (_, None) => {
            let until = &clock::countdown(run.limits.deadline);
            StatusText::Running { since: &clock::moment(run.started), until }.to_string()
        }
    };
    let landed = match run.limits.sandboxed {
        true => StatusText::Landed { run: run.number, n: run.landed.len(), cost: run.cost },
        false => StatusText::LandedUnconfined { run: run.number, n: run.landed.len(), cost: run.cost },
    };
    format!("{state}. {landed}")
}

fn next_steps(project: &Project) -> Result<Vec<String>> {
    let plan = project.plan()?;
    let view = &project.view;
    let mut steps = Vec::new();
    let mut step = |command: &str, why: NextStep| steps.push(format!("sereno {command:<15} {why}"));
    if !view.summary.questions.is_empty() {
        step("answer", NextStep::Answer { n: view.summary.questions.len() });
    }
    match plan.gate {
        Some(gate) if plan.drafting.is_some() => step(&format!("show {gate}"), NextStep::ShowLater),
        Some(_) if plan.failure.is_some() => step("redraft", NextStep::Redraft),
        Some(gate) => {
            step(&format!("show {gate}"), NextStep::Show);
            step(&format!("approve {gate}"), NextStep::Approve);
        }
        None => {}
    }
    for feature in &view.features {
        let id = &quoted(&feature.brief.id.0);
        match feature.needs_user {
            Some(UserAction::Decide) => step(&format!("answer --feature {id} TEXT"), NextStep::Decide { id }),
            Some(UserAction::HandBack) => step(&format!("hand-back {id}"), NextStep::HandBack),
            Some(UserAction::Retry) => step(&format!("retry {id}"), NextStep::Retry { id }),
            Some(UserAction::Release) => step(&format!("release {id}"), NextStep::Release),
            Some(UserAction::Answer) | None => {}
        }
    }
    let unaccepted = view.features.iter().filter(|feature| feature.awaits_review).count();
    if unaccepted > 0 {
        step("report", NextStep::Report);
        step("accept", NextStep::Accept { n: unaccepted, base: &plan.base });
    }
    let is_open = |feature: &FeatureView| {
        matches!(feature.status, Status::Pending | Status::InProgress) && feature.waits_for.is_empty()
    };
    if plan.gate.is_none() && !view.is_running() && view.features.iter().any(is_open) {
        step("run", NextStep::Run);
    }
    Ok(steps)
}
