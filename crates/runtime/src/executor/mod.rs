//! The executor: its projects, its start and its end, and the desk at which commands arrive.

mod forget;
mod locate;
mod routes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use sereno_execution::Cancel;
use sereno_host::{Keys, Machine, private_folder};
use sereno_protocol::{Command, ErrorCode, Failure, Numbered, ProjectId, Reply, Result, Snapshot, StopReason, Time};
use sereno_store::{ProjectRecord, Reader};

use crate::common::Common;
use crate::feed::Feed;
use crate::recovery::opening::{Folded, Summary, open_store, spending};
use crate::site::{Site, contain};
use crate::webhooks::Webhooks;
use crate::{doctor, prompts, pruning, recovery, run};

/// Time for a command that only reads, or a thread that is ending, to let go of a project.
const UNLOAD_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Executor(Arc<Inner>);

struct Inner {
    common: Arc<Common>,
    reader: Reader,
    sites: Mutex<BTreeMap<ProjectId, Arc<Site>>>,
    /// Held while projects are told apart, loaded, moved or forgotten. Taken before any other lock.
    loading: Mutex<()>,
    desk: Mutex<Desk>,
    desk_changed: Condvar,
}

#[derive(Default)]
struct Desk {
    /// The keys of the changing commands that are being carried out.
    in_hand: BTreeSet<String>,
    closed: bool,
}

impl Executor {
    /// Loads every project and puts right whatever a crash left half done. Resumes no run.
    pub fn open(machine: Machine, binary: PathBuf) -> Result<Self> {
        tracing::info!(release = env!("CARGO_PKG_VERSION"), pid = std::process::id(), "the executor starts");
        private_folder(&machine.data_dir.join("projects"))?;
        let reader = Reader::at(&binary);
        let (store, mut summary) = open_store(&machine.data_dir, reader)?;
        if let Err(failure) = prompts::publish_defaults(&machine) {
            tracing::warn!(%failure, "the default prompts were not written out");
        }
        let common = Arc::new_cyclic(|common| Common {
            machine,
            binary,
            store,
            keys: Keys::new(),
            feed: Feed::start(),
            ledger: Default::default(),
            webhooks: Webhooks::new(common.clone()),
            terminals: Default::default(),
            watched: Default::default(),
            closing: Cancel::new(),
        });
        recovery::rebuild::restore_projects(&common)?;
        let executor = Self(Arc::new(Inner {
            common,
            reader,
            sites: Mutex::default(),
            loading: Mutex::default(),
            desk: Mutex::default(),
            desk_changed: Condvar::new(),
        }));
        let common = &executor.0.common;
        for mut project in common.store.projects()? {
            let loaded = if project.forgotten {
                forget::clear_away(common, &project)
            } else {
                locate::identify_old_project(common, &mut project)
                    .and_then(|()| executor.load(project.clone(), summary.remove(&project.id)).map(drop))
            };
            if let Err(failure) = &loaded {
                tracing::error!(%failure, project = %project.id, "a project could not be loaded");
            }
            if project.forgotten || loaded.is_err() {
                executor.count_spending(project.id)?;
            }
        }
        common.watched.begin(&executor.sites());
        pruning::in_background(&executor.0.common);
        Ok(executor)
    }

    pub fn follow(&self) -> (Snapshot, Receiver<Numbered>) {
        self.0.common.feed.follow()
    }

    /// Whether something runs, or is scheduled to.
    pub fn is_busy(&self) -> bool {
        self.0.sites.lock().values().any(|site| site.is_busy() || site.read(|state| state.schedule.is_some()))
    }

    /// A changing command that has succeeded under `key` gets that reply again and is not repeated.
    pub fn handle(&self, key: Option<&str>, command: Command) -> Result<Reply> {
        if let Command::Shutdown { if_idle } = command {
            return self.shut_down(if_idle);
        }
        if !command.changes_state() {
            return self.carry_out(command);
        }
        let key =
            key.ok_or_else(|| Failure::new(ErrorCode::BadInput, "a command that changes something needs a key"))?;
        let Inner { common, desk, desk_changed, .. } = &*self.0;
        {
            let mut desk = desk.lock();
            desk_changed.wait_while(&mut desk, |desk| desk.in_hand.contains(key));
            if desk.closed {
                return Err(Failure::new(ErrorCode::Unreachable, "the executor is shutting down").hint("try again"));
            }
            desk.in_hand.insert(key.to_owned());
        }
        let reply = contain(|| match common.store.reply(key)? {
            Some(earlier) => Ok(earlier),
            // Opening twice does no harm, and each command of the CLI begins with it.
            None if matches!(command, Command::Open { .. }) => self.carry_out(command),
            None => self.carry_out(command).and_then(|reply| self.remember(key, &reply).map(|()| reply)),
        });
        desk.lock().in_hand.remove(key);
        desk_changed.notify_all();
        reply
    }

    fn remember(&self, key: &str, reply: &Reply) -> Result<()> {
        let store = &self.0.common.store;
        match reply {
            Reply::Preflight(probes) => {
                store.remember(key, &Reply::Preflight(doctor::without_output(probes)), Time::now())
            }
            _ => store.remember(key, reply, Time::now()),
        }
    }

    fn shut_down(&self, if_idle: bool) -> Result<Reply> {
        let mut desk = self.0.desk.lock();
        if if_idle && (self.0.sites.lock().values().any(|site| site.is_busy()) || !desk.in_hand.is_empty()) {
            return Err(Failure::new(ErrorCode::WrongState, "the executor is at work"));
        }
        desk.closed = true;
        self.0.common.closing.cancel();
        self.0.desk_changed.wait_while(&mut desk, |desk| !desk.in_hand.is_empty());
        drop(desk);
        let sites = self.sites();
        sites.iter().for_each(|site| run::stop(site, StopReason::Interrupted));
        self.0.common.webhooks.flush();
        let sum_up = || sites.iter().map(|site| (site.id, site.folded())).collect::<Summary>();
        if let Err(failure) = self.0.common.store.leave_summary(self.0.reader, sum_up) {
            tracing::warn!(%failure, "the next start will read the whole log");
        }
        tracing::info!("the executor leaves");
        Ok(Reply::Done)
    }

    fn sites(&self) -> Vec<Arc<Site>> {
        self.0.sites.lock().values().cloned().collect()
    }

    /// The projects that the user has not had forgotten, loaded or not.
    fn records(&self) -> Result<Vec<ProjectRecord>> {
        Ok(self.0.common.store.projects()?.into_iter().filter(|project| !project.forgotten).collect())
    }

    /// For a project that is not loaded.
    fn count_spending(&self, id: ProjectId) -> Result<()> {
        let Common { store, ledger, .. } = &*self.0.common;
        for project in store.projects()?.iter().filter(|project| project.id == id) {
            let spent = spending(store, project)?;
            ledger.with_spending(id, |known| *known = spent);
        }
        Ok(())
    }

    /// The caller holds `loading`, unless the executor is yet to take commands.
    fn load(&self, mut project: ProjectRecord, folded: Option<Folded>) -> Result<Arc<Site>> {
        if let Some(site) = self.0.sites.lock().get(&project.id) {
            return Ok(Arc::clone(site));
        }
        let common = &self.0.common;
        // A fact that makes the fold panic must keep no other project from loading.
        let folded = folded.map_or_else(|| contain(|| recovery::rebuild::fold_or_rebuild(common, &mut project)), Ok)?;
        let site = Site::load(common, &project, folded);
        recovery::recover(&site)?;
        site.read(|state| recovery::rebuild::keep_essentials(&site, state))?;
        pruning::retire_worktrees(&site)?;
        run::nightly::watch(&site);
        self.0.sites.lock().insert(project.id, Arc::clone(&site));
        Ok(site)
    }

    /// Takes a project out of memory, unless a command is still at work on it. The caller holds `loading`.
    fn unload(&self, id: ProjectId) -> Result<()> {
        let Some(site) = self.0.sites.lock().remove(&id) else { return Ok(()) };
        let schedule = site.swap_schedule(None);
        let began = Instant::now();
        while Arc::strong_count(&site) > 1 && began.elapsed() < UNLOAD_WAIT {
            std::thread::sleep(Duration::from_millis(10));
        }
        let Some(site) = Arc::try_unwrap(site).err().filter(|site| !site.is_abandoned()) else {
            self.0.common.watched.remove(id);
            return Ok(());
        };
        site.swap_schedule(schedule);
        run::nightly::watch(&site);
        self.0.sites.lock().insert(id, site);
        Err(Failure::new(ErrorCode::WrongState, "another command is at work on this project")
            .hint("try again once it has finished"))
    }

    fn site(&self, id: ProjectId) -> Result<Arc<Site>> {
        let site = self.0.sites.lock().get(&id).cloned().ok_or_else(|| unknown(id))?;
        self.0.common.watched.touch(&site);
        Ok(site)
    }

    fn show(&self, id: ProjectId) -> Result<Reply> {
        self.0.common.feed.project(id).map(|view| Reply::Project(Box::new(view))).ok_or_else(|| unknown(id))
    }
}

fn unknown(id: ProjectId) -> Failure {
    Failure::new(ErrorCode::NotFound, format!("project {id} is not open")).hint("open its folder again")
}
