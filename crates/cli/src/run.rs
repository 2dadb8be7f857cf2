//! Starting a run and waiting for it. `task` and `loop` share all but the start.

use std::path::Path;
use std::process::ExitCode;

use sereno_host::Config;
use sereno_protocol::{
    Command, ErrorCode, ProjectView, Result, RoleSetting, RunOptions, RunState, RunView, Scope, StopReason, Time,
};
use sereno_report::count;

use crate::args::running::RunArgs;
use crate::print::{self, note, one_line};
use crate::project::{Project, ask};
use crate::{clock, progress, status};

pub const WORK_LEFT: u8 = 3;

pub fn run(project: &Project, args: &RunArgs, only: &[String], json: bool) -> Result<ExitCode> {
    let only = only.iter().map(|typed| project.feature_id(typed)).collect::<Result<_>>()?;
    let options = RunOptions { only, ..options(args)? };
    let limits_asked = options != RunOptions { unattended: options.unattended, ..RunOptions::default() };
    if let Some(run) = project.view.summary.run.as_ref().filter(|run| run.state != RunState::Idle) {
        let verb = if run.state == RunState::Paused { "Resuming" } else { "Joining" };
        note(format_args!("{verb} the current run{}.", if limits_asked { ", which keeps its own limits" } else { "" }));
    }
    let ended = match project.after(Command::Run { project: project.id, options }) {
        Err(failure) if failure.code == ErrorCode::WrongState && project.plan().is_ok() => {
            print::failure(&failure);
            return Ok(ExitCode::from(WORK_LEFT));
        }
        Err(failure) => return Err(failure),
        Ok(started) => wait(started, args.verbose)?,
    };
    if json { status::status(&ended, true) } else { status::say_outcome(&ended) }?;
    Ok(if succeeded(&ended) { ExitCode::SUCCESS } else { ExitCode::from(WORK_LEFT) })
}

/// Prints a run's limits and billing, and shows its progress until it has stopped or is paused.
pub fn wait(project: Project, verbose: bool) -> Result<Project> {
    if let Some(run) = project.view.summary.run.as_ref().filter(|_| is_going(&project.view)) {
        note(limits(run));
        // The run continues with the settings that it has, even if the file cannot be read now.
        terms(&project, run).unwrap_or_else(|failure| vec![failure.to_string()]).iter().for_each(note);
        note("Ctrl-C leaves it going; `sereno stop` stops it.");
    }
    progress::watch(project, verbose, |view| !is_going(view))
}

pub fn is_going(view: &ProjectView) -> bool {
    view.summary.run.as_ref().is_some_and(|run| matches!(run.state, RunState::Running | RunState::Waiting))
}

pub fn succeeded(project: &Project) -> bool {
    let reason = project.view.summary.run.as_ref().and_then(|run| run.stop_reason);
    matches!(reason, Some(StopReason::Done | StopReason::MaxFeatures))
}

pub fn options(args: &RunArgs) -> Result<RunOptions> {
    let now = Time::now();
    let start_at = args.at.map(|at| clock::next(at, now)).transpose()?;
    let start = start_at.unwrap_or(now);
    let until = args.until.map(|until| clock::next(until, start)).transpose()?;
    Ok(RunOptions {
        only: Vec::new(),
        jobs: args.jobs,
        max_features: args.max_features,
        start_at,
        deadline: until.into_iter().chain(args.span.map(|span| start.plus(span))).min(),
        budget: args.budget,
        unattended: args.unattended,
        supervised: args.supervised,
        mend: args.mend,
        nightly: args.nightly,
    })
}

fn limits(run: &RunView) -> String {
    let limits = &run.limits;
    let cap = limits.max_features.map(|most| format!(", at most {}", count(most as usize, "feature")));
    let confinement = if limits.sandboxed { "" } else { ", WITHOUT A SANDBOX" };
    format!(
        "Run {}: {}, until {} or {}{}; {} and {} a feature{confinement}.",
        run.number,
        count(limits.jobs as usize, "job"),
        clock::moment(limits.deadline),
        limits.budget,
        cap.unwrap_or_default(),
        limits.feature_budget,
        count(limits.attempts as usize, "attempt"),
    )
}

/// What the user should know before leaving the run unattended.
fn terms(project: &Project, run: &RunView) -> Result<Vec<String>> {
    let (summary, mut lines) = (&project.view.summary, Vec::new());
    if run.limits.guided {
        lines.push("This first run stops after one feature for you to look; --unattended waives that.".to_owned());
    }
    lines.extend(summary.schedule.as_ref().map(status::schedule_line));
    if summary.demo {
        return Ok(lines);
    }
    let estimate = summary.plan.as_ref().and_then(|plan| plan.estimate.as_ref());
    lines.extend(estimate.filter(|_| run.limits.scope == Scope::Plan).map(status::estimate_line));
    let settings = ask!(project.client, Command::Settings => Settings)?;
    let works = |duty: &RoleSetting| !matches!(duty, RoleSetting::Default | RoleSetting::Planner);
    for agent in settings.agents.iter().filter(|agent| agent.duties.iter().any(works)) {
        lines.push(one_line(&format!("Agent {}. Billed: {}. {}", agent.name, agent.billing, agent.cap)));
    }
    let (spent, cap) = (settings.spent_this_month, settings.limits.monthly_budget);
    lines.push(format!("All projects have spent {spent} of this month's {cap}."));
    for port in Config::load(Path::new(&settings.file))?.grants_for(Path::new(&summary.root)).ports {
        lines.push(format!(
            "Port {port} is granted: agents can change that service's data, and one job runs at a time."
        ));
    }
    Ok(lines)
}
