//! Opens the store, with the state of each project that is known without reading its whole log.

use std::collections::BTreeMap;
use std::path::Path;

use sereno_domain::{LogEvent, Project};
use sereno_project::replay::{fold, spending};
use sereno_project::{ReplayedLog, catch_panic};
use sereno_protocol::{ErrorCode, ProjectId, Result, Time};
use sereno_store::{ProjectRecord, Reader, Store};

pub type Summary = BTreeMap<ProjectId, ReplayedLog>;

/// A database that cannot be read whole is set aside, and a new one takes its place.
pub fn open_store(dir: &Path, reader: Reader) -> Result<(Store, Summary)> {
    let whole = || Store::open(dir).map(|store| (store, Summary::new()));
    let after_crash = || catch_panic(|| from_checkpoints(dir, reader)).ok().flatten();
    let opened = Store::resume(dir, reader).and_then(|resumed| resumed.or_else(after_crash).map_or_else(whole, Ok));
    let (store, summary) = match opened {
        Err(failure) if failure.code == ErrorCode::Damaged => {
            let aside = Store::set_aside(dir, Time::now())?;
            tracing::error!(%failure, aside = %aside.display(), "the store is damaged, and is rebuilt from git");
            whole()
        }
        opened => opened,
    }?;
    Ok((store.read_by(reader), summary))
}

/// After any failure here, the whole store is checked and read, which tells what is wrong.
fn from_checkpoints(dir: &Path, reader: Reader) -> Result<Option<(Store, Summary)>> {
    let Some(store) = Store::open_unchecked(dir)?.map(|store| store.read_by(reader)) else { return Ok(None) };
    let projects = store.projects()?.into_iter();
    let mut summary = projects.map(|project| Ok((project.id, fold(&store, &project)?))).collect::<Result<Summary>>()?;
    // An empty log may have been lost, which loading its project finds out.
    summary.retain(|_, folded| folded.state != Project::default());
    Ok(Some((store, summary)))
}

/// Replaces a project's log with the given events. Its earlier spending still counts.
pub fn replace_log(store: &Store, project: &mut ProjectRecord, events: &[LogEvent]) -> Result<()> {
    project.earlier_spending = serde_json::to_string(&spending(store, project)?).ok();
    store.replace_log(project, Time::now(), events)
}
