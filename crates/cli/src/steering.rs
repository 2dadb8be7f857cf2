//! Steering a run: `pause`, `stop`, `retry`, `skip`, `tell` and `release`.

use sereno_protocol::{Result, Status, method};

use crate::messages::RunText;
use crate::print::{quoted, say, say_next, tag};
use crate::project::Project;

pub fn pause(project: &Project) -> Result<()> {
    project.client.call(method::Pause { project: project.id })?;
    say(RunText::Paused)
}

pub fn stop(project: &Project) -> Result<()> {
    project.client.call(method::Stop { project: project.id })?;
    say(if project.view.summary.schedule.is_some() { RunText::StoppedNightly } else { RunText::Stopped })
}

pub fn retry(project: &Project, id: &str, note: Option<String>) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.call(method::Retry { project: project.id, feature: feature.clone(), note })?;
    say(RunText::Retried { tag: &tag(&feature) })?;
    suggest_run(project)
}

pub fn skip(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.call(method::Skip { project: project.id, feature: feature.clone() })?;
    say(RunText::Skipped { tag: &tag(&feature), id: &quoted(&feature.0) })
}

pub fn tell(project: &Project, id: &str, text: String) -> Result<()> {
    let feature = project.feature(id)?;
    project.client.call(method::Tell { project: project.id, feature: feature.brief.id.clone(), text })?;
    let tag = &tag(&feature.brief.id);
    say(if feature.status == Status::InProgress { RunText::ToldNow { tag } } else { RunText::ToldLater { tag } })
}

pub fn release(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.call(method::Release { project: project.id, feature: feature.clone() })?;
    say(RunText::Released { tag: &tag(&feature) })?;
    suggest_run(project)
}

pub fn clear(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.call(method::Clear { project: project.id, feature: feature.clone() })?;
    say(RunText::Cleared { tag: &tag(&feature) })
}

fn suggest_run(project: &Project) -> Result<()> {
    if project.view.is_running() { Ok(()) } else { say_next("sereno run") }
}
