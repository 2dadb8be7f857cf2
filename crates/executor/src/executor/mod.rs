//! The executor: its projects, its startup and shutdown, and the entry point for commands.

mod forget;
mod locate;
mod machines;
mod phone;
mod postponed;
mod remote;
mod repair;
mod routes;
mod store_upkeep;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use sereno_branches::notice_moved_branches;
use sereno_engine::recovery::opening::{Summary, open_store};
use sereno_engine::{doctor, recovery, run};
use sereno_host::{Machine, private_folder};
use sereno_machines::Prompts;
use sereno_phone::Phone;
use sereno_planning::{Proposing, Watched};
use sereno_project::replay::{fold, spending};
use sereno_project::{AppContext, ProjectHandle, ReplayedLog, catch_panic};
use sereno_protocol::{
    ClientEnv, Command, Failure, Numbered, ProjectId, ProjectView, Reply, Result, Snapshot, StopReason, Time, errors,
};
use sereno_remote::Remotes;
use sereno_store::{ProjectRecord, Reader};
use sereno_workspace::pruning;

use self::postponed::Postponed;
use crate::terminals::Terminals;

/// How long to wait for a read-only command, or a thread that is ending, to release a project.
const UNLOAD_WAIT: Duration = Duration::from_secs(5);

errors! {
    #[catalogue = "executor"]
    enum ExecutorError {
        KeyNeeded = BadInput,
        ShuttingDown = Unreachable,
        Busy = WrongState,
        ProjectBusy = WrongState,
        NotOpen { id: ProjectId } = NotFound,
        NoRework = WrongState,
        Scheduled = WrongState,
    }
}

#[derive(Clone)]
pub struct Executor(Arc<Inner>);

struct Inner {
    app: Arc<AppContext>,
    reader: Reader,
    prompts: Prompts,
    /// A project that uses a remote is among these, and is not loaded.
    remotes: Remotes,
    phone: Phone,
    terminals: Arc<Terminals>,
    watched: Watched,
    proposing: Proposing,
    postponed: Postponed,
    projects: Mutex<BTreeMap<ProjectId, Arc<ProjectHandle>>>,
    /// Held while projects are identified, loaded, moved or forgotten. Taken before any other lock.
    loading: Mutex<()>,
    queue: Mutex<CommandQueue>,
    queue_changed: Condvar,
}

type LoadingGuard<'a> = MutexGuard<'a, ()>;

#[derive(Default)]
struct CommandQueue {
    /// The keys of the state-changing commands in progress.
    running: BTreeSet<String>,
    closed: bool,
    /// Shutting down has come to its end.
    stopped: bool,
}

impl Executor {
    /// Loads every project and runs crash recovery. Resumes no run.
    pub fn open(machine: Machine, binary: PathBuf) -> Result<Self> {
        tracing::info!(release = env!("CARGO_PKG_VERSION"), pid = std::process::id(), "the executor starts");
        private_folder(&machine.data_dir.join("projects"))?;
        let reader = Reader::at(&binary);
        let (store, mut summary) = open_store(&machine.data_dir, reader)?;
        if let Err(failure) = sereno_sessions::publish_defaults(&machine) {
            tracing::warn!(%failure, "the default prompts were not written out");
        }
        let app = Arc::new(AppContext::new(machine, binary, store));
        recovery::rebuild::restore_projects(&app)?;
        let prompts = machines::prompts(&app);
        let executor = Self(Arc::new(Inner {
            phone: phone::new(&app),
            remotes: remote::remotes(&app, &prompts),
            prompts,
            app,
            reader,
            terminals: Arc::default(),
            watched: Watched::default(),
            proposing: Proposing::default(),
            postponed: Postponed::among(&summary),
            projects: Mutex::default(),
            loading: Mutex::default(),
            queue: Mutex::default(),
            queue_changed: Condvar::new(),
        }));
        let app = &executor.0.app;
        for mut project in app.store.projects()? {
            let loaded = if project.forgotten {
                forget::clear_away(app, &project)
            } else if let Some(resumed) = executor.0.remotes.resume(&project).transpose() {
                executor.count_spending(project.id).and(resumed.map(drop))
            } else {
                locate::identify_old_project(app, &mut project).and_then(|()| {
                    executor.load(&executor.0.loading.lock(), project.clone(), summary.remove(&project.id)).map(drop)
                })
            };
            if let Err(failure) = &loaded {
                tracing::error!(%failure, project = %project.id, "a project could not be loaded");
            }
            if project.forgotten || loaded.is_err() {
                executor.count_spending(project.id)?;
            }
        }
        executor.0.watched.begin(&executor.projects());
        executor.recover_postponed_in_background();
        pruning::in_background(&executor.0.app);
        executor.0.phone.start(executor.phone_scope());
        Ok(executor)
    }

    pub fn follow(&self) -> (Snapshot, Receiver<Numbered>) {
        self.projects().iter().for_each(|project| notice_moved_branches(project));
        self.0.app.feed.follow()
    }

    /// Whether something runs or is scheduled to, or a phone has to be able to reach it.
    pub fn is_busy(&self) -> bool {
        if self.0.phone.keeps_executor() {
            return true;
        }
        self.0.remotes.forwards_ports()
            || self
                .0
                .projects
                .lock()
                .values()
                .any(|project| project.is_busy() || project.read(|state| state.schedule.is_some()))
    }

    /// A state-changing command that has already succeeded under `key` is not repeated, and gets the same reply.
    pub fn handle(&self, key: Option<&str>, command: Command, env: Option<ClientEnv>) -> Result<Reply> {
        env.iter().for_each(|env| self.0.prompts.use_agent_of(env));
        // `Shutdown` waits for the commands in the queue, so it is never one of them.
        if !command.changes_state() || matches!(command, Command::Shutdown { .. }) {
            return self.dispatch_with_env(None, command, env);
        }
        let key = &match &command {
            Command::Propose { project, id: Some(id), .. } => format!("propose {project} {id}"),
            _ => key.ok_or(ExecutorError::KeyNeeded)?.to_owned(),
        };
        // Its reply is not stored: opening twice is harmless, and every CLI command begins with it.
        if matches!(command, Command::Open { .. }) {
            return self.in_queue(key, || self.dispatch_with_env(None, command, None));
        }
        self.only_once(key, || self.dispatch_with_env(Some(key), command, env))
    }

    fn only_once(&self, key: &str, act: impl FnOnce() -> Result<Reply>) -> Result<Reply> {
        self.in_queue(key, || match self.0.app.store.reply(key)? {
            Some(earlier) => Ok(earlier),
            None => act().and_then(|reply| self.remember(key, &reply).map(|()| reply)),
        })
    }

    /// Waits for any other command under the same key, and makes shutting down wait for this one.
    fn in_queue<T>(&self, key: &str, act: impl FnOnce() -> Result<T>) -> Result<T> {
        let Inner { queue, queue_changed, .. } = &*self.0;
        {
            let mut queue = queue.lock();
            queue_changed.wait_while(&mut queue, |queue| queue.running.contains(key));
            if queue.closed {
                return Err(ExecutorError::ShuttingDown.into());
            }
            queue.running.insert(key.to_owned());
        }
        let reply = catch_panic(act);
        queue.lock().running.remove(key);
        queue_changed.notify_all();
        reply
    }

    fn remember(&self, key: &str, reply: &Reply) -> Result<()> {
        let store = &self.0.app.store;
        match reply {
            Reply::Preflight(probes) => {
                store.remember(key, &Reply::Preflight(doctor::without_output(probes)), Time::now())
            }
            _ => store.remember(key, reply, Time::now()),
        }
    }

    fn shut_down(&self, if_idle: bool) -> Result<()> {
        let mut queue = self.0.queue.lock();
        let is_busy = || self.0.projects.lock().values().any(|it| it.is_busy()) || self.0.terminals.runs_a_product();
        if if_idle && (is_busy() || !queue.running.is_empty()) {
            return Err(ExecutorError::Busy.into());
        }
        queue.closed = true;
        self.0.phone.stop();
        self.0.app.closing.cancel();
        self.0.prompts.close();
        self.0.remotes.close();
        self.0.queue_changed.wait_while(&mut queue, |queue| !queue.running.is_empty());
        drop(queue);
        self.0.postponed.cancel();
        let projects = self.projects();
        projects.iter().for_each(|project| run::stop(project, StopReason::Interrupted));
        self.0.app.webhooks.flush();
        let summarize = || projects.iter().map(|project| (project.id, project.folded())).collect::<Summary>();
        if let Err(failure) = self.0.app.store.save_summary(self.0.reader, summarize) {
            tracing::warn!(%failure, "the next start will read the whole log");
        }
        tracing::info!("the executor leaves");
        self.0.queue.lock().stopped = true;
        Ok(())
    }

    /// Whether `Shutdown` has stopped all work, so that only the process is left to end.
    pub fn has_shut_down(&self) -> bool {
        self.0.queue.lock().stopped
    }

    fn snapshot(&self) -> Snapshot {
        self.projects().iter().for_each(|project| notice_moved_branches(project));
        self.0.app.feed.snapshot()
    }

    fn projects(&self) -> Vec<Arc<ProjectHandle>> {
        self.0.projects.lock().values().cloned().collect()
    }

    /// All projects that are not forgotten, loaded or not.
    fn records(&self) -> Result<Vec<ProjectRecord>> {
        Ok(self.0.app.store.projects()?.into_iter().filter(|project| !project.forgotten).collect())
    }

    /// Adds to the ledger the spending of a project that is not loaded.
    fn count_spending(&self, id: ProjectId) -> Result<()> {
        let AppContext { store, ledger, .. } = &*self.0.app;
        for project in store.projects()?.iter().filter(|project| project.id == id) {
            let folded = catch_panic(|| fold(store, project));
            let spent = folded.map(|log| log.spent).or_else(|_| spending(store, project))?;
            ledger.with_spending(id, |known| *known = spent);
        }
        Ok(())
    }

    fn load(
        &self,
        _: &LoadingGuard,
        mut project: ProjectRecord,
        folded: Option<ReplayedLog>,
    ) -> Result<Arc<ProjectHandle>> {
        if let Some(project) = self.0.projects.lock().get(&project.id) {
            return Ok(Arc::clone(project));
        }
        if self.0.remotes.used_by(project.id)?.is_some() {
            return Err(unknown(project.id));
        }
        let app = &self.0.app;
        // An event that makes the fold panic must not stop other projects from loading.
        let folded =
            folded.map_or_else(|| catch_panic(|| recovery::rebuild::fold_or_rebuild(app, &mut project)), Ok)?;
        let project = ProjectHandle::load(app, &project, folded);
        if !self.0.postponed.includes(project.id) {
            recovery::recover(&project)?;
        }
        project.read(|state| project.save_backup(state))?;
        pruning::retire_worktrees(&project)?;
        run::nightly::watch(&project);
        self.0.projects.lock().insert(project.id, Arc::clone(&project));
        Ok(project)
    }

    /// Takes a project out of memory, unless a command is still at work on it.
    fn unload(&self, _: &LoadingGuard, id: ProjectId) -> Result<()> {
        let Some(project) = self.0.projects.lock().remove(&id) else { return Ok(()) };
        let schedule = project.swap_schedule(None);
        let began = Instant::now();
        while Arc::strong_count(&project) > 1 && began.elapsed() < UNLOAD_WAIT {
            std::thread::sleep(Duration::from_millis(10));
        }
        let Some(project) = Arc::try_unwrap(project).err().filter(|project| !project.is_abandoned()) else {
            self.0.watched.remove(id);
            return Ok(());
        };
        project.swap_schedule(schedule);
        run::nightly::watch(&project);
        self.0.projects.lock().insert(id, project);
        Err(ExecutorError::ProjectBusy.into())
    }

    fn dispatch_with_env(&self, key: Option<&str>, command: Command, env: Option<ClientEnv>) -> Result<Reply> {
        // The client's variables stay on this machine.
        if let Some(reply) = self.forward(key, &command).transpose() {
            return reply;
        }
        if let Some(((id, env_use), env)) = command.env_use().zip(env) {
            self.loaded(id)?.use_client_env(env, env_use)?;
        }
        self.dispatch(command)
    }

    fn loaded(&self, id: ProjectId) -> Result<Arc<ProjectHandle>> {
        let project = self.0.projects.lock().get(&id).cloned().ok_or_else(|| unknown(id))?;
        self.0.postponed.recover(&project);
        Ok(project)
    }

    fn project(&self, id: ProjectId) -> Result<Arc<ProjectHandle>> {
        let project = self.loaded(id)?;
        self.0.watched.touch(&project);
        notice_moved_branches(&project);
        Ok(project)
    }

    fn show(&self, id: ProjectId) -> Result<ProjectView> {
        // The command may have started a plan, whose files are to be watched.
        self.project(id)?;
        self.0.app.feed.project(id).ok_or_else(|| unknown(id))
    }
}

fn unknown(id: ProjectId) -> Failure {
    ExecutorError::NotOpen { id }.into()
}
