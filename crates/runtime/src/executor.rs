//! The executor's front door: each command of the protocol, sent to the part that carries it out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use parking_lot::{Condvar, Mutex};
use sereno_host::{Keys, Machine};
use sereno_protocol::{Command, ErrorCode, Failure, Numbered, ProjectId, Reply, Result, Snapshot, StopReason, Time};
use sereno_repo::Repo;
use sereno_store::Store;

use crate::feed::Feed;
use crate::site::{Common, Site, contain};
use crate::{branch, demo, inbox, planning, prompts, reading, recovery, run, settings};

#[derive(Clone)]
pub struct Executor(Arc<Inner>);

struct Inner {
    common: Arc<Common>,
    sites: Mutex<BTreeMap<ProjectId, Arc<Site>>>,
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
        let store = Store::open(&machine.data_dir)?;
        if let Err(failure) = prompts::publish_defaults(&machine) {
            tracing::warn!(%failure, "the default prompts were not written out");
        }
        let common = Arc::new(Common { machine, binary, store, keys: Keys::new(), feed: Feed::start() });
        let executor = Self(Arc::new(Inner {
            common,
            sites: Mutex::default(),
            desk: Mutex::default(),
            desk_changed: Condvar::new(),
        }));
        for (id, root) in executor.0.common.store.projects()? {
            if let Err(failure) = executor.load(id, root.into()) {
                tracing::error!(%failure, project = %id, "a project could not be loaded");
            }
        }
        Ok(executor)
    }

    pub fn follow(&self) -> (Snapshot, Receiver<Numbered>) {
        self.0.common.feed.follow()
    }

    pub fn is_busy(&self) -> bool {
        self.0.sites.lock().values().any(|site| site.is_busy())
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
            None => self
                .carry_out(command)
                .and_then(|reply| common.store.remember(key, &reply, Time::now()).map(|()| reply)),
        });
        desk.lock().in_hand.remove(key);
        desk_changed.notify_all();
        reply
    }

    fn shut_down(&self, if_idle: bool) -> Result<Reply> {
        let mut desk = self.0.desk.lock();
        if if_idle && (self.is_busy() || !desk.in_hand.is_empty()) {
            return Err(Failure::new(ErrorCode::WrongState, "the executor is at work"));
        }
        desk.closed = true;
        self.0.desk_changed.wait_while(&mut desk, |desk| !desk.in_hand.is_empty());
        drop(desk);
        let sites: Vec<_> = self.0.sites.lock().values().cloned().collect();
        sites.iter().for_each(|site| run::stop(site, StopReason::Interrupted));
        Ok(Reply::Done)
    }

    fn carry_out(&self, command: Command) -> Result<Reply> {
        let common = &self.0.common;
        let site = |id| self.site(id);
        let done = |result: Result<()>| result.map(|()| Reply::Done);
        let then_project = |id, result: Result<()>| result.and_then(|()| self.show(id));
        let then_settings = |result: Result<()>| result.and_then(|()| settings::view(common)).map(Reply::Settings);
        match command {
            Command::Snapshot => Ok(Reply::Snapshot(common.feed.snapshot())),
            Command::Open { path, create } => self.show(self.find(Path::new(&path), create)?.id),
            Command::Demo => {
                let site = self.find(&demo::fresh_folder(common), true)?;
                then_project(site.id, demo::start(&site))
            }
            Command::Inspect { source } => planning::inspect(&source).map(Reply::Inspection),
            Command::NewPlan { project, source } => then_project(project, planning::start(&site(project)?, &source)),
            Command::Redraft { project, note } => done(planning::redraft(&site(project)?, note)),
            Command::Documents { project } => reading::documents(&*site(project)?).map(Reply::Documents),
            Command::SaveSpec { project, text, hash } => {
                let site = site(project)?;
                planning::save_spec(&site, &text, &hash)?;
                reading::documents(&site).map(Reply::Documents)
            }
            Command::SavePlan { project, edit, hash } => {
                then_project(project, planning::save_plan(&*site(project)?, edit, &hash))
            }
            Command::Approve { project, gate, hash } => {
                then_project(project, planning::approve(&site(project)?, gate, hash.as_deref()))
            }
            Command::AddExample { project, example } => done(run::examples::add(&*site(project)?, example)),
            Command::RemoveExample { project, id } => done(run::examples::remove(&*site(project)?, id)),
            Command::Run { project, options } => then_project(project, run::start(&site(project)?, &options)),
            Command::Pause { project } => done(run::pause(&*site(project)?)),
            Command::Stop { project } => done(site(project).map(|site| run::stop(&site, StopReason::Stopped))),
            Command::Retry { project, feature, note } => done(inbox::retry(&*site(project)?, &feature, note)),
            Command::Release { project, feature } => done(inbox::release(&*site(project)?, &feature)),
            Command::Answer { project, question, answer, only } => {
                done(inbox::answer(&*site(project)?, question, answer, only))
            }
            Command::Revoke { project, grant } => done(inbox::revoke(&*site(project)?, grant)),
            Command::Feature { project, feature } => reading::feature(&*site(project)?, &feature).map(Reply::Feature),
            Command::Diff { project, feature } => reading::diff(&*site(project)?, &feature).map(Reply::Diff),
            Command::Items { session, from } => common.store.items(session, from).map(Reply::Items),
            Command::Output { session, from } => common.store.output(session, from).map(Reply::Output),
            Command::Prompt { session } => common.store.prompt(session).map(Reply::Text),
            Command::Report { project } => reading::report(&*site(project)?).map(Reply::Text),
            Command::Accept { project, features } => branch::accept(&site(project)?, &features).map(Reply::Features),
            Command::Reject { project, feature, note } => {
                branch::reject(&site(project)?, &feature, note).map(Reply::Features)
            }
            Command::Rewind { project, before } => branch::rewind(&site(project)?, &before).map(Reply::Features),
            Command::Undo { project } => branch::undo(&*site(project)?).map(Reply::Features),
            Command::Settings => then_settings(Ok(())),
            Command::SetUpAgent { agent } => {
                then_settings(sereno_host::set_up_agent(&common.machine.config_file(), &agent))
            }
            Command::SetKey { name, key, in_memory: true } => then_settings(common.keys.hold(&name, &key.0)),
            Command::SetKey { name, key, in_memory: false } => then_settings(common.keys.set(&name, &key.0)),
            Command::RemoveKey { name } => then_settings(common.keys.remove(&name)),
            Command::WaiveSandbox { waived } => {
                then_settings(sereno_host::waive_sandbox(&common.machine.config_file(), waived))
            }
            Command::Shutdown { if_idle } => self.shut_down(if_idle),
        }
    }

    fn find(&self, path: &Path, create: bool) -> Result<Arc<Site>> {
        let Common { machine, store, .. } = &*self.0.common;
        let path = path.strip_prefix("~").map_or(path.to_owned(), |rest| machine.home.join(rest));
        if path.is_relative() {
            let message = format!("\"{}\" is not a full path", path.display());
            return Err(Failure::new(ErrorCode::BadInput, message).hint("start it with / or ~/"));
        }
        let repo = if create { Repo::create(&path, &machine.env) } else { Repo::discover(&path, &machine.env) }?;
        let root = repo.root().to_str().ok_or_else(|| {
            Failure::new(ErrorCode::BadInput, format!("the path {} is not UTF-8", repo.root().display()))
        })?;
        self.load(store.project(root)?, root.into())
    }

    fn load(&self, id: ProjectId, root: PathBuf) -> Result<Arc<Site>> {
        let mut sites = self.0.sites.lock();
        if let Some(site) = sites.get(&id) {
            return Ok(Arc::clone(site));
        }
        let site = Site::load(&self.0.common, id, root)?;
        recovery::recover(&site)?;
        planning::drafts::watch(&site);
        sites.insert(id, Arc::clone(&site));
        Ok(site)
    }

    fn site(&self, id: ProjectId) -> Result<Arc<Site>> {
        self.0.sites.lock().get(&id).cloned().ok_or_else(|| unknown(id))
    }

    fn show(&self, id: ProjectId) -> Result<Reply> {
        self.0.common.feed.project(id).map(|view| Reply::Project(Box::new(view))).ok_or_else(|| unknown(id))
    }
}

fn unknown(id: ProjectId) -> Failure {
    Failure::new(ErrorCode::NotFound, format!("project {id} is not open")).hint("open its folder again")
}
