//! `status`, and the wording for the state of a feature or a run.

use std::time::Duration;

use serde_json::{Value, json};
use sereno_plan::id_json;
use sereno_protocol::{
    Command, Estimate, FeatureView, Result, RunState, RunView, Schedule, Scope, Stage, Status, StopReason,
};
use sereno_report::{count, flag_words};

use crate::print::{self, hanging, ids_json, one_line, quoted, say, tag, tags};
use crate::project::{Project, ask};
use crate::{clock, questions, run};

pub fn status(project: &Project, json: bool) -> Result<()> {
    if json {
        return print::json(&as_json(project)?);
    }
    let Some(plan) = &project.view.summary.plan else {
        return say(format_args!("{} has no plan.\nNext: sereno new FILE", one_line(&project.view.summary.name)));
    };
    say(format_args!("{}, on {} from {}", one_line(&plan.title), plan.branch, plan.base))?;
    let features = &project.view.features;
    let width = features.iter().map(|feature| tag(&feature.brief.id).chars().count()).max().unwrap_or(0);
    for feature in features {
        let (id, name) = (tag(&feature.brief.id), one_line(&feature.brief.name));
        say(format_args!("  {id:<width$}  {name}: {}", hanging(&standing(feature), width + 6)))?;
    }
    if let Some(trouble) = &plan.trouble {
        say(format_args!("\n{trouble}"))?;
    }
    say("")?;
    questions::open(&project.view).iter().try_for_each(say)?;
    plan.estimate.iter().map(estimate_line).try_for_each(say)?;
    say_outcome(project)
}

pub fn estimate_line(estimate: &Estimate) -> String {
    let time = clock::length(Duration::from_secs(estimate.seconds.into()));
    let basis = match estimate.cost {
        Some(cost) => format!(" ({cost}), going by the {} built here", count(estimate.basis as usize, "feature")),
        None => ", a guess until one is built".to_owned(),
    };
    format!("{} left: about {time} of work{basis}.", count(estimate.features as usize, "feature"))
}

pub fn schedule_line(schedule: &Schedule) -> String {
    format!("While work is left, the next night starts {}.", clock::countdown(schedule.start))
}

fn as_json(project: &Project) -> Result<Value> {
    let summary = &project.view.summary;
    let (plan, run) = (summary.plan.as_ref(), summary.run.as_ref());
    let pid = ask!(project.client, Command::Snapshot => Snapshot)?.executor_pid;
    Ok(json!({
        "branch": plan.map(|plan| &plan.branch),
        "base": plan.map(|plan| &plan.base),
        "gate": plan.and_then(|plan| plan.gate),
        "drafting": plan.is_some_and(|plan| plan.drafting.is_some()),
        "trouble": plan.and_then(|plan| plan.trouble.as_ref()),
        "executor": {"pid": pid},
        "run": {
            "state": run.map_or(RunState::Idle, |run| run.state),
            "stop_reason": run.and_then(|run| run.stop_reason),
            "cost_usd": run.map_or(0.0, |run| run.cost.usd.0),
            "cost_partly_unknown": run.is_some_and(|run| run.cost.partly_unknown),
            "number": run.map(|run| run.number),
            "sandboxed": run.map(|run| run.limits.sandboxed),
            "wait": run.and_then(|run| run.wait.as_ref()),
            "limits": run.map(|run| &run.limits),
            "trouble": run.and_then(|run| run.trouble.as_ref()),
        },
        "features": project.view.features.iter().map(feature_json).collect::<Vec<_>>(),
        "questions": summary.questions,
        "schedule": summary.schedule,
        "estimate": plan.and_then(|plan| plan.estimate.as_ref()),
    }))
}

pub fn feature_json(feature: &FeatureView) -> Value {
    json!({
        "id": id_json(&feature.brief.id),
        "name": feature.brief.name,
        "status": feature.status,
        "proven": feature.proven,
        "commit": feature.commit,
        "reason": feature.reason,
        "question": feature.inquiry,
        "stage": feature.stage,
        "attempt": feature.attempt,
        "waits_for": ids_json(&feature.waits_for),
        "flags": feature.flags,
        "accepted": feature.accepted,
        "holds_dependants": feature.holds_dependants,
        "cost_usd": feature.cost.usd,
    })
}

pub fn doing(stage: Stage) -> &'static str {
    match stage {
        Stage::Test => "writing tests",
        Stage::Red => "seeing the tests fail",
        Stage::Build => "building",
        Stage::Check => "checking",
        Stage::Review => "in review",
        Stage::Land => "landing",
    }
}

pub fn standing(feature: &FeatureView) -> String {
    match feature.status {
        Status::Pending if feature.waits_for.is_empty() => "pending".to_owned(),
        Status::Pending => format!("pending, waits for {}", tags(&feature.waits_for)),
        Status::InProgress => feature.stage.map_or("in progress", doing).to_owned(),
        Status::Blocked => {
            format!("blocked: {}", feature.reason.as_ref().map_or("", sereno_protocol::Message::english))
        }
        Status::Completed => {
            let Some(commit) = &feature.commit else { return "completed before this plan".to_owned() };
            let mut flags: Vec<_> =
                feature.flags.iter().map(|flag| flag_words(flag.kind, feature.brief.kind).to_string()).collect();
            flags.dedup();
            format!(
                "{} as {}, {}{}",
                if feature.accepted { "accepted" } else { "completed" },
                commit.short(),
                if feature.proven { "proven" } else { "not proven" },
                if flags.is_empty() { String::new() } else { format!(" ({})", flags.join(", ")) },
            )
        }
    }
}

/// The run's state or why it ended, and what the user can do now.
pub fn say_outcome(project: &Project) -> Result<()> {
    if let Some(run) = &project.view.summary.run {
        let reopened = project.view.features.iter().any(|feature| feature.status != Status::Completed);
        let stop_reason = run
            .stop_reason
            .filter(|reason| !(reopened && *reason == StopReason::Done && run.limits.scope == Scope::Plan));
        say(run_line(&RunView { stop_reason, ..run.clone() }))?;
        run.trouble.iter().try_for_each(say)?;
    }
    project.view.summary.schedule.iter().map(schedule_line).try_for_each(say)?;
    next_steps(project)?.iter().try_for_each(|(command, why)| say(format_args!("Next: {command:<22} {why}")))
}

fn run_line(run: &RunView) -> String {
    let state = match (run.state, &run.wait) {
        (RunState::Idle, _) => run.stop_reason.map_or("The run has ended", StopReason::sentence).to_owned(),
        (RunState::Paused, _) => "The run is paused".to_owned(),
        (_, Some(wait)) => {
            format!(
                "Waiting until {}: {}",
                clock::countdown(wait.until),
                one_line(wait.reason.english()).trim_end_matches('.')
            )
        }
        (_, None) => {
            format!("Running since {}, until {}", clock::moment(run.started), clock::countdown(run.limits.deadline))
        }
    };
    let confinement = if run.limits.sandboxed { "" } else { ", without a sandbox" };
    format!("{state}. Run {} landed {} ({}{confinement}).", run.number, count(run.landed.len(), "feature"), run.cost)
}

fn next_steps(project: &Project) -> Result<Vec<(String, String)>> {
    let (plan, view) = (project.plan()?, &project.view);
    let mut steps = Vec::new();
    let mut step = |command: &str, why: &str| steps.push((format!("sereno {command}"), why.to_owned()));
    if !view.summary.questions.is_empty() {
        step("answer", &format!("see {}", count(view.summary.questions.len(), "open question")));
    }
    match plan.gate {
        Some(gate) if plan.drafting.is_some() => step(&format!("show {gate}"), "once the planner has written it"),
        Some(_) if plan.trouble.is_some() => step("redraft", "have the planner try again"),
        Some(gate) => {
            step(&format!("show {gate}"), "read it");
            step(&format!("approve {gate}"), "pass the gate");
        }
        None => {}
    }
    for feature in &view.features {
        let id = quoted(&feature.brief.id.0);
        if feature.inquiry.is_some() {
            step(&format!("answer --feature {id} TEXT"), &format!("or `sereno retry {id}` to have it try again"));
        } else if feature.in_hand.is_some() {
            step(&format!("hand-back {id}"), "have your work on it checked");
        } else if feature.status == Status::Blocked {
            step(&format!("retry {id}"), &format!("`sereno log {id}` shows why it is blocked"));
        } else if feature.holds_dependants {
            step(&format!("release {id}"), "build on its simulated work, or reject it");
        }
    }
    let unaccepted = view.features.iter().filter(|feature| feature.commit.is_some() && !feature.accepted).count();
    if unaccepted > 0 {
        step("report", "then `sereno diff ID` and `sereno log ID` for a closer look");
        step("accept", &format!("bring {} to {}", count(unaccepted, "feature"), plan.base));
    }
    let is_open = |feature: &FeatureView| {
        matches!(feature.status, Status::Pending | Status::InProgress) && feature.waits_for.is_empty()
    };
    if plan.gate.is_none() && !run::is_going(view) && view.features.iter().any(is_open) {
        step("run", "build what is left");
    }
    Ok(steps)
}
