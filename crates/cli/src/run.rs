//! Starting and steering a run: `run`, `pause`, `stop`, `retry` and `release`.

use std::process::ExitCode;

use sereno_protocol::{Command, ErrorCode, ProjectView, Result, RunOptions, RunState, RunView, StopReason, Time};

use crate::args::running::RunArgs;
use crate::print::{self, count, note, say, tag};
use crate::project::Project;
use crate::{clock, progress, status};

const WORK_LEFT: u8 = 3;

pub fn run(project: &Project, args: &RunArgs) -> Result<ExitCode> {
    let options = options(args)?;
    let limits_asked = options != RunOptions { unattended: options.unattended, ..RunOptions::default() };
    if is_going(&project.view) {
        note(if limits_asked {
            "Joining the current run, which keeps its own limits."
        } else {
            "Joining the current run."
        });
    }
    let started = match project.after(Command::Run { project: project.id, options }) {
        Err(failure) if failure.code == ErrorCode::WrongState && project.plan().is_ok() => {
            print::failure(&failure);
            return Ok(ExitCode::from(WORK_LEFT));
        }
        started => started?,
    };
    let ended = wait(started, args.verbose)?;
    status::say_outcome(&ended)?;
    Ok(if went_through(&ended) { ExitCode::SUCCESS } else { ExitCode::from(WORK_LEFT) })
}

/// Shows a run's progress until it has stopped or is paused.
pub fn wait(project: Project, verbose: bool) -> Result<Project> {
    if let Some(run) = project.view.summary.run.as_ref().filter(|_| is_going(&project.view)) {
        note(format_args!("{}\nCtrl-C leaves it going; `sereno stop` stops it.", limits(run)));
    }
    progress::watch(project, verbose, |view| !is_going(view))
}

pub fn is_going(view: &ProjectView) -> bool {
    view.summary.run.as_ref().is_some_and(|run| matches!(run.state, RunState::Running | RunState::Waiting))
}

pub fn went_through(project: &Project) -> bool {
    let reason = project.view.summary.run.as_ref().and_then(|run| run.stop_reason);
    matches!(reason, Some(StopReason::Done | StopReason::MaxFeatures))
}

fn options(args: &RunArgs) -> Result<RunOptions> {
    let now = Time::now();
    let start_at = args.at.map(|at| clock::next(at, now)).transpose()?;
    let start = start_at.unwrap_or(now);
    let until = args.until.map(|until| clock::next(until, start)).transpose()?;
    Ok(RunOptions {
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
    let cap = match limits.max_features {
        _ if limits.guided => ", stopping after one feature for a look".to_owned(),
        Some(most) => format!(", at most {}", count(most as usize, "feature")),
        None => String::new(),
    };
    let confinement = if limits.sandboxed { "" } else { ", WITHOUT A SANDBOX" };
    let (jobs, until) = (count(limits.jobs as usize, "job"), clock::moment(limits.deadline));
    format!("Run {}: {jobs}, until {until} or {}{cap}{confinement}.", run.number, limits.budget)
}

pub fn pause(project: &Project) -> Result<()> {
    project.client.send(Command::Pause { project: project.id })?;
    say("Paused. `sereno run` resumes.")
}

pub fn stop(project: &Project) -> Result<()> {
    project.client.send(Command::Stop { project: project.id })?;
    say("Stopped. The work so far is kept.")
}

pub fn retry(project: &Project, id: &str, note: Option<String>) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::Retry { project: project.id, feature: feature.clone(), note })?;
    say(format_args!("{} has fresh attempts.{}", tag(&feature), run_next(project)))
}

pub fn release(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::Release { project: project.id, feature: feature.clone() })?;
    say(format_args!("The features that need {} can go ahead.{}", tag(&feature), run_next(project)))
}

fn run_next(project: &Project) -> &'static str {
    if is_going(&project.view) { "" } else { "\nNext: sereno run" }
}
