//! Opens the store, and folds each project's log into its state.

use std::collections::BTreeMap;
use std::path::Path;

use sereno_domain::{LogEvent, Project};
use sereno_project::{ReplayedLog, Spending};
use sereno_protocol::{ErrorCode, ProjectId, Result, Time};
use sereno_store::{ProjectRecord, Reader, Store};

pub type Summary = BTreeMap<ProjectId, ReplayedLog>;

/// A database that cannot be read whole is set aside, and a new one takes its place.
pub fn open_store(dir: &Path, reader: Reader) -> Result<(Store, Summary)> {
    let whole = || Store::open(dir).map(|store| (store, Summary::new()));
    match Store::resume(dir, reader).and_then(|resumed| resumed.map_or_else(whole, Ok)) {
        Err(failure) if failure.code == ErrorCode::Damaged => {
            let aside = Store::set_aside(dir, Time::now())?;
            tracing::error!(%failure, aside = %aside.display(), "the store is damaged, and is rebuilt from git");
            whole()
        }
        opened => opened,
    }
}

/// Fails with `Damaged` if an event cannot be read.
pub fn fold(store: &Store, project: &ProjectRecord) -> Result<ReplayedLog> {
    let mut replayed =
        ReplayedLog { state: Project::default(), last_used: Time::now(), spent: earlier_spending(project) };
    store.replay(project.id, |at, event: LogEvent| {
        replayed.spent.note(at, &event);
        replayed.state.apply(at, &event);
        replayed.last_used = at;
    })?;
    Ok(replayed)
}

/// All that a project has spent, as far as its log can be read.
pub fn spending(store: &Store, project: &ProjectRecord) -> Result<Spending> {
    let mut spent = earlier_spending(project);
    store.replay_readable(project.id, |at, event: LogEvent| spent.note(at, &event)).map(|()| spent)
}

/// Replaces a project's log with the given events. Its earlier spending still counts.
pub fn replace_log(store: &Store, project: &mut ProjectRecord, events: &[LogEvent]) -> Result<()> {
    project.earlier_spending = serde_json::to_string(&spending(store, project)?).ok();
    store.replace_log(project, Time::now(), events)
}

fn earlier_spending(project: &ProjectRecord) -> Spending {
    project.earlier_spending.as_deref().and_then(|stored| serde_json::from_str(stored).ok()).unwrap_or_default()
}
