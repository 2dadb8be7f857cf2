//! Steering a run: `pause`, `stop`, `retry`, `skip`, `tell` and `release`.

use sereno_protocol::{Command, Result, Status};

use crate::print::{quoted, say, tag};
use crate::project::Project;
use crate::run;

pub fn pause(project: &Project) -> Result<()> {
    project.client.send(Command::Pause { project: project.id })?;
    say("Paused. `sereno run` resumes.")
}

pub fn stop(project: &Project) -> Result<()> {
    project.client.send(Command::Stop { project: project.id })?;
    let nights = if project.view.summary.schedule.is_some() { " No more nights are scheduled." } else { "" };
    say(format_args!("Stopped. The work so far is kept.{nights}"))
}

pub fn retry(project: &Project, id: &str, note: Option<String>) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::Retry { project: project.id, feature: feature.clone(), note })?;
    say(format_args!("{} has fresh attempts.{}", tag(&feature), run_next(project)))
}

pub fn skip(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::Skip { project: project.id, feature: feature.clone() })?;
    say(format_args!("Skipped {}. Its work is kept for `sereno retry {}`.", tag(&feature), quoted(&feature.0)))
}

pub fn tell(project: &Project, id: &str, text: String) -> Result<()> {
    let feature = project.feature(id)?;
    project.client.send(Command::Tell { project: project.id, feature: feature.brief.id.clone(), text })?;
    let effect = match feature.status {
        Status::InProgress => "goes on from its work so far, with your message",
        _ => "has your message for its next agent",
    };
    say(format_args!("{} {effect}.", tag(&feature.brief.id)))
}

pub fn release(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::Release { project: project.id, feature: feature.clone() })?;
    say(format_args!("The features that need {} can go ahead.{}", tag(&feature), run_next(project)))
}

pub fn clear(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::Clear { project: project.id, feature: feature.clone() })?;
    say(format_args!("Nothing in {} counts as simulated or missing any more.", tag(&feature)))
}

fn run_next(project: &Project) -> &'static str {
    if run::is_going(&project.view) { "" } else { "\nNext: sereno run" }
}
