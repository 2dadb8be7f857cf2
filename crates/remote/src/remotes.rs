//! The remotes that this executor has talked to, and the projects that use them.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sereno_project::{AppContext, save};
use sereno_protocol::{
    Command, ErrorCode, FileAction, MachineView, Method, OrFail, ProjectId, Reply, ReplyValue, Result, SessionId,
    TerminalId, TerminalUse,
};
use sereno_store::ProjectRecord;

use crate::ids::{Slot, project_of};
use crate::machine::{Launcher, Machine};
use crate::messages::RemoteError;
use crate::ports::Products;
use crate::project::RemoteProject;

/// In a project's folder: the name of the remote that it uses.
const IN_USE_FILE: &str = "remote";

/// Whether any project in this data folder uses a remote. It needs no executor.
pub fn is_any_remote_used(data_dir: &Path) -> bool {
    let mut projects = fs::read_dir(data_dir.join("projects")).into_iter().flatten().flatten();
    projects.any(|project| project.path().join(IN_USE_FILE).exists())
}

pub struct Remotes {
    app: Arc<AppContext>,
    launcher: Launcher,
    machines: Mutex<Vec<Arc<Machine>>>,
    projects: Mutex<BTreeMap<ProjectId, Arc<RemoteProject>>>,
    products: Products,
}

impl Remotes {
    pub fn new(app: &Arc<AppContext>, launcher: Launcher) -> Self {
        let (machines, projects, products) = Default::default();
        Self { app: Arc::clone(app), launcher, machines, projects, products }
    }

    /// The name of the remote that the project uses. It is read from the disk, so it holds before `resume` too.
    pub fn used_by(&self, id: ProjectId) -> Result<Option<String>> {
        let path = &self.app.project_dir(id).join(IN_USE_FILE);
        match fs::read_to_string(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).or_fail(ErrorCode::Io, FileAction::Read { path }),
        }
    }

    /// The project, if it uses a remote. It is shown and followed from the first call on, and anew if it has moved.
    pub fn resume(&self, record: &ProjectRecord) -> Result<Option<Arc<RemoteProject>>> {
        let Some(name) = self.used_by(record.id)? else { return Ok(None) };
        if let Some(known) = self.project(record.id).filter(|known| known.is_for(record)) {
            return Ok(Some(known));
        }
        let project = RemoteProject::load(&self.app, self.machine(&name)?, record)?;
        self.show(&project);
        Ok(Some(project))
    }

    /// Sends the repository to that remote. Nothing is different here until `switch`.
    pub fn prepare(&self, record: &ProjectRecord, name: &str) -> Result<Arc<RemoteProject>> {
        self.app.config()?.remote(name)?;
        let project = RemoteProject::load(&self.app, self.machine(name)?, record)?;
        project.send_repository().map(|()| project)
    }

    /// Has the project use what `prepare` gave, or no remote.
    pub fn switch(&self, id: ProjectId, to: Option<&Arc<RemoteProject>>) -> Result<()> {
        let path = &self.app.project_dir(id).join(IN_USE_FILE);
        match to {
            Some(project) => save(path, project.machine_name().as_bytes())?,
            None if path.exists() => fs::remove_file(path).or_fail(ErrorCode::Io, FileAction::Remove { path })?,
            None => {}
        }
        self.products.stopped(id);
        self.projects.lock().remove(&id).inspect(|earlier| earlier.stop());
        to.inspect(|project| self.show(project));
        Ok(())
    }

    fn show(&self, project: &Arc<RemoteProject>) {
        self.projects.lock().insert(project.id, Arc::clone(project)).inspect(|earlier| earlier.stop());
        project.start();
    }

    pub fn project(&self, id: ProjectId) -> Option<Arc<RemoteProject>> {
        self.projects.lock().get(&id).cloned()
    }

    pub fn has_projects(&self) -> bool {
        !self.projects.lock().is_empty()
    }

    /// The project whose `try` or `take-over` folder holds `path`.
    pub fn project_holding(&self, path: &Path) -> Option<Arc<RemoteProject>> {
        self.projects.lock().values().find(|project| path.starts_with(self.app.project_dir(project.id))).cloned()
    }

    pub fn roots_using(&self, name: &str) -> Vec<PathBuf> {
        let projects = self.projects.lock();
        projects.values().filter(|it| it.machine_name() == name).map(|project| project.root.clone()).collect()
    }

    /// None if it has never been tried.
    pub fn status(&self, name: &str) -> Option<MachineView> {
        self.machines.lock().iter().find(|machine| machine.name == name).map(|machine| machine.view())
    }

    /// For when its settings or its program have changed. It is connected again if a project uses it.
    pub fn disconnect(&self, name: &str) {
        self.machines.lock().iter().filter(|machine| machine.name == name).for_each(|machine| machine.disconnect());
    }

    /// Whether a product's ports are open here, which the executor's exit would close.
    pub fn forwards_ports(&self) -> bool {
        self.products.any()
    }

    /// Ends every link, and with it the commands that wait on one. Nothing stops on any remote.
    pub fn close(&self) {
        self.projects.lock().values().for_each(|project| project.stop());
        self.machines.lock().iter().for_each(|machine| machine.disconnect());
    }

    pub fn call<M: Method>(&self, name: &str, method: M) -> Result<M::Reply> {
        Ok(M::Reply::from_reply(self.on_machine(name, &method.into())?).ok_or(RemoteError::NotAsAsked { name })?)
    }

    pub fn on_machine(&self, name: &str, command: &Command) -> Result<Reply> {
        match command {
            // The browser would be sent back to this machine's loopback, from a page that the remote chose.
            Command::BeginMcpLogin { .. } => return Err(RemoteError::LoginIsThere { name }.into()),
            Command::Shutdown { if_idle: true } => return self.restart(name).map(|()| Reply::Done),
            _ if !command.is_about_machine() => return Err(RemoteError::NotForwarded.into()),
            _ => self.app.config()?.remote(name)?,
        };
        let key = command.changes_state().then(|| uuid::Uuid::new_v4().to_string());
        self.machine(name)?.send(key.as_deref(), command)
    }

    /// Fails while anything runs there.
    fn restart(&self, name: &str) -> Result<()> {
        self.app.config()?.remote(name)?;
        let machine = self.machine(name)?;
        machine.send(None, &Command::Shutdown { if_idle: true })?;
        // Its executor exits when the link closes. The next link starts another, which keeps any schedule.
        machine.disconnect();
        machine.send(None, &Command::Phone).map(drop)
    }

    /// Carries out a command that is about a remote's project, session or terminal. None for any other.
    pub fn forward(&self, key: Option<&str>, command: &Command) -> Option<Result<Reply>> {
        if self.machines.lock().is_empty() {
            return None;
        }
        let mut there = command.clone();
        let id = match &mut there {
            Command::Items { session: SessionId(id), .. }
            | Command::Output { session: SessionId(id), .. }
            | Command::Prompt { session: SessionId(id) }
            | Command::ReadTerminal { terminal: TerminalId(id), .. }
            | Command::Type { terminal: TerminalId(id), .. }
            | Command::Resize { terminal: TerminalId(id), .. }
            | Command::CloseTerminal { terminal: TerminalId(id) } => id,
            _ => return Some(self.forward_to_project(&*self.project(project_of(command)?)?, key, command)),
        };
        let machine = self.machines.lock().iter().find(|machine| machine.slot == Slot::of(*id)).cloned()?;
        *id = machine.slot.id_there(*id);
        let mut reply = machine.send(key, &there);
        match (command, &mut reply) {
            (Command::CloseTerminal { terminal }, _) => {
                self.products.ended(*terminal);
                machine.forget_terminal(*terminal);
            }
            (Command::ReadTerminal { terminal, .. }, Ok(Reply::TerminalPage(page))) => {
                if page.exit.is_some() {
                    self.products.ended(*terminal);
                }
                page.addresses = self.products.addresses(&machine, *terminal, &page.addresses);
            }
            _ => {}
        }
        Some(reply)
    }

    fn forward_to_project(&self, project: &RemoteProject, key: Option<&str>, command: &Command) -> Result<Reply> {
        if let Command::StopProduct { .. } = command {
            self.products.stopped(project.id);
        }
        let reply = project.handle(key, command)?;
        if let (Command::OpenTerminal { purpose: TerminalUse::Start { .. } }, Reply::Terminal(id)) = (command, &reply) {
            self.products.started(project.id, *id);
        }
        Ok(reply)
    }

    fn machine(&self, name: &str) -> Result<Arc<Machine>> {
        let mut machines = self.machines.lock();
        if let Some(known) = machines.iter().find(|machine| machine.name == name) {
            return Ok(Arc::clone(known));
        }
        let slot = Slot::after(machines.len()).ok_or(RemoteError::TooManyMachines)?;
        let machine = Arc::new(Machine::new(name, slot, &self.app, &self.launcher));
        machines.push(Arc::clone(&machine));
        Ok(machine)
    }
}
