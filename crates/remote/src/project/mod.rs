//! A project of this machine whose plans run on a remote.
//!
//! | In `projects/N/remotes/NAME/` | Holds |
//! |---|---|
//! | `record.json` | What this machine must remember, and cannot take the remote's word for |
//! | `view.json` | The last view that was received |
//! | `drafts/` | The copies of the draft files that the user edits |
//! | `try/`, `hands/` | The checkouts of `try` and `take-over` |

mod approvals;
mod checkouts;
mod chores;
mod commands;
mod delivery;
mod drafts;
mod own_files;
mod receiving;
mod record;
mod sending;
mod views;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use sereno_project::{AppContext, Identity};
use sereno_protocol::{ErrorCode, Failure, ProjectId, ProjectView, Result, SetAside};
use sereno_repo::Repo;
use sereno_store::ProjectRecord;

use self::chores::Chores;
use self::drafts::DraftsVersion;
use self::record::Record;
pub use self::record::left_on_remotes;
use self::sending::{Depth, Sent};
use self::views::Views;
use crate::calls::{Answer, Call, MirrorCall};
use crate::exchange::Exchange;
use crate::machine::{Connection, Machine};
use crate::messages::{RemoteError, RemoteMessage};

/// Its locks are taken in the order of their fields.
pub struct RemoteProject {
    pub id: ProjectId,
    pub(crate) root: PathBuf,
    identity: Option<Identity>,
    dir: PathBuf,
    app: Arc<AppContext>,
    machine: Arc<Machine>,
    /// Held for the whole of an accept, a push, or a change to a checkout.
    delivering: Mutex<()>,
    sent: Mutex<Sent>,
    /// The version of the drafts that the copies here are of.
    drafts: Mutex<Option<DraftsVersion>>,
    views: Mutex<Views>,
    record: Mutex<Record>,
    chores: Chores,
    /// How much has been fetched that no command asked for.
    fetched_unasked: AtomicU64,
}

impl RemoteProject {
    pub(crate) fn load(app: &Arc<AppContext>, machine: Arc<Machine>, project: &ProjectRecord) -> Result<Arc<Self>> {
        let dir = app.project_dir(project.id).join("remotes").join(&machine.name);
        Ok(Arc::new(Self {
            id: project.id,
            root: project.root.clone().into(),
            identity: Identity::decode(project.identity.as_deref()),
            app: Arc::clone(app),
            machine,
            delivering: Mutex::default(),
            sent: Mutex::default(),
            drafts: Mutex::default(),
            views: Mutex::new(Views::load(&dir)),
            record: Mutex::new(Record::load(&dir, project.root.as_ref())?),
            chores: Chores::default(),
            fetched_unasked: AtomicU64::default(),
            dir,
        }))
    }

    pub fn machine_name(&self) -> &str {
        &self.machine.name
    }

    pub(crate) fn is_for(&self, project: &ProjectRecord) -> bool {
        self.root == Path::new(&project.root) && self.identity == Identity::decode(project.identity.as_deref())
    }

    pub(crate) fn send_repository(&self) -> Result<()> {
        self.machine.with_link(|connection| self.sync(connection, Depth::Thorough))?;
        self.save_view()
    }

    /// The project as it is now. On a link that is known to be alive, that takes no round trip.
    pub fn open(&self) -> Result<ProjectView> {
        let opened = self.machine.with_link(|connection| {
            // Stopping a run must be possible whatever is wrong with the checkout. Work that needs it says so.
            if let Err(failure) = self.sync(connection, Depth::UnlessBusy) {
                tracing::info!(%failure, "the mirror is not up to date");
            }
            if self.is_current(connection) { Ok(()) } else { self.ask(connection, MirrorCall::View) }
        });
        self.publish();
        opened.map(|()| self.wait_for_work_branch()).and_then(|()| self.view())
    }

    /// Fails during a run. Brings the work branch and the drafts here, if the remote can be reached.
    pub fn prepare_to_leave(&self) -> Result<Option<SetAside>> {
        if self.open().is_ok() {
            self.require_idle()?;
            self.machine.with_link(|connection| {
                self.sync_drafts(connection).and_then(|()| self.fetch_work_branch(connection, true))
            })?;
        }
        Ok(self.view().ok().as_ref().and_then(set_aside))
    }

    /// By the last view that was received.
    pub fn require_idle(&self) -> Result<()> {
        let is_busy = |view: ProjectView| {
            let is_drafting = view.summary.plan.as_ref().is_some_and(|plan| plan.drafting.is_some());
            view.is_running() || view.summary.schedule.is_some() || is_drafting
        };
        match self.view().is_ok_and(|view| view.summary.machine.as_ref().is_some_and(|it| it.online) && is_busy(view)) {
            true => Err(RemoteError::RunIsGoing { name: self.machine_name() }.into()),
            false => Ok(()),
        }
    }

    fn repo(&self) -> Result<Repo> {
        self.app.repo_at(&self.root, self.identity.as_ref())
    }

    fn begin(&self, connection: &Connection, call: MirrorCall) -> Result<Exchange> {
        let mirror = self.record.lock().mirror.clone();
        connection.begin(&Call::Mirror { mirror, call: Box::new(call), seen: self.last_seen_over(connection) })
    }

    fn answer<T: DeserializeOwned>(&self, connection: &Connection, exchange: &mut Exchange) -> Result<T> {
        let Answer { result, update } = exchange.read()?;
        update.map_or(Ok(()), |update| self.take_update(connection, exchange, update, exchange.last_length))?;
        result.map_err(|failure| self.reworded(failure))
    }

    fn ask<T: DeserializeOwned>(&self, connection: &Connection, call: MirrorCall) -> Result<T> {
        self.answer(connection, &mut self.begin(connection, call)?)
    }

    /// A failure that is about a machine says which one.
    fn reworded(&self, failure: Failure) -> Failure {
        use ErrorCode::*;
        let place = failure.place.as_deref().map(|place| self.place_here(place));
        let message = match failure.code {
            Settings | Key | KeychainAbsent | KeychainLocked | NoSandbox | Git | Store | Damaged | Io | Unreachable => {
                RemoteMessage::On { name: self.machine_name(), message: failure.message }.into()
            }
            _ => failure.message,
        };
        Failure { message, place, ..failure }
    }
}

/// What stays behind when the project leaves the machine that this view is of.
pub fn set_aside(view: &ProjectView) -> Option<SetAside> {
    let plan = view.summary.plan.as_ref()?;
    let unaccepted = view.features.iter().filter(|feature| feature.awaits_review);
    Some(SetAside {
        machine: view.summary.machine.as_ref().map(|machine| machine.name.clone()),
        title: plan.title.clone(),
        branch: plan.branch.clone(),
        plan_file: plan.plan_file.clone(),
        unaccepted: unaccepted.map(|feature| feature.brief.id.clone()).collect(),
    })
}
