//! Projects whose plans run on another machine, and this executor as the one that runs them for another.

use std::path::Path;
use std::sync::Arc;

use sereno_machines::Prompts;
use sereno_project::{AppContext, ProjectHandle};
use sereno_protocol::{
    Command, Health, Probe, ProbeSubject, ProjectId, ProjectView, RemoteUse, Reply, Result, WhichProject,
};
use sereno_remote::{Host, Launch, RemoteProject, Remotes, require_own_checkout, set_aside};
use sereno_repo::Repo;

use super::{Executor, ExecutorError};

pub(super) fn remotes(app: &Arc<AppContext>, prompts: &Prompts) -> Remotes {
    let (own, prompts) = (Arc::clone(app), prompts.clone());
    let launch = move |name: &str| {
        let (command, attempt) = prompts.command(name, &own.config()?.remote(name)?.sereno_command_line(&["proxy"]));
        let attempt = Arc::new(attempt);
        let asking = Arc::clone(&attempt);
        Ok(Launch {
            command,
            is_asking: Box::new(move || asking.is_asking()),
            refusal: Box::new(move || attempt.refusal()),
        })
    };
    Remotes::new(app, Arc::new(launch))
}

impl Executor {
    /// Each machine keeps its own plan for the project, so switching loses nothing and switching back resumes.
    pub(super) fn use_remote(&self, path: &Path, name: Option<&str>) -> Result<RemoteUse> {
        let remotes = &self.0.remotes;
        let repo = Repo::discover(&self.full_path(path)?, &self.0.app.machine.env)?;
        let record = self.project_of(&self.0.loading.lock(), &repo)?;
        let set_aside = match remotes.resume(&record)? {
            Some(same) if Some(same.machine_name()) == name => {
                return Ok(RemoteUse { project: same.open()?, set_aside: None });
            }
            Some(other) => other.prepare_to_leave()?,
            None if name.is_none() => None,
            None => {
                require_no_work(&*self.find(repo.root(), false)?)?;
                set_aside(&self.show(record.id)?)
            }
        };
        let next = name.map(|name| remotes.prepare(&record, name)).transpose()?;

        let loading = self.0.loading.lock();
        if next.is_some() {
            // Sending the repository may have taken minutes.
            self.loaded(record.id).map_or(Ok(()), |project| require_no_work(&project))?;
            self.0.terminals.stop_product(record.id);
            self.unload(&loading, record.id)?;
        }
        remotes.switch(record.id, next.as_ref())?;
        let project = match next {
            Some(next) => next.view()?,
            None => self.show(self.load(&loading, record, None)?.id)?,
        };
        Ok(RemoteUse { project, set_aside })
    }

    pub(super) fn on_machine(&self, name: &str, command: Command) -> Result<Reply> {
        self.0.remotes.on_machine(name, &command)
    }

    /// Carries out a command that is about a remote's project. None for any other.
    pub(super) fn forward(&self, key: Option<&str>, command: &Command) -> Result<Option<Reply>> {
        match command {
            Command::Open { path, create } if self.0.remotes.has_projects() => {
                let project = self.remote_project_at(path.as_ref(), *create)?;
                return project.map(|project| project.open().map(Reply::Project)).transpose();
            }
            Command::Accept { project, .. } | Command::Publish { project } => {
                self.loaded(*project).map_or(Ok(()), |project| require_own_checkout(&project))?;
            }
            // Forgetting says that the work stays in the repository, so it must all be there.
            Command::Forget { project: WhichProject::Id { id }, dry_run: false } => {
                self.0.remotes.project(*id).map(|project| project.prepare_to_leave()).transpose()?;
            }
            _ => {}
        }
        let Some(mut reply) = self.0.remotes.forward(key, command).transpose()? else { return Ok(None) };
        if let (Command::Doctor { project }, Reply::Preflight(probes)) = (command, &mut reply) {
            self.warn_if_behind_upstream(*project, probes)?;
        }
        self.complete_preflight(command, reply).map(Some)
    }

    /// A mirror has no upstream, so only this machine can tell.
    fn warn_if_behind_upstream(&self, id: ProjectId, probes: &mut Vec<Probe>) -> Result<()> {
        let Some(ProjectView { summary, .. }) = self.0.app.feed.project(id) else { return Ok(()) };
        let repo = Repo::discover(summary.root.as_ref(), &self.0.app.machine.env)?;
        let base = summary.plan.map_or_else(|| repo.current_branch(), |plan| Ok(plan.base))?;
        if let Some(summary) = sereno_engine::behind_upstream(&repo, &base)? {
            let subject = ProbeSubject::Git;
            probes.retain(|probe| probe.subject != subject || probe.health != Health::Good);
            probes.push(Probe { subject, health: Health::Warning, fix: summary.hint(), summary, session: None });
        }
        Ok(())
    }

    fn remote_project_at(&self, path: &Path, create: bool) -> Result<Option<Arc<RemoteProject>>> {
        let path = self.full_path(path)?;
        if let Some(holder) = self.0.remotes.project_holding(&path) {
            return Ok(Some(holder));
        }
        if self.0.projects.lock().values().any(|project| path.starts_with(&project.dir)) {
            return Ok(None);
        }
        let env = &self.0.app.machine.env;
        let repo = if create { Repo::create(&path, env) } else { Repo::discover(&path, env) }?;
        let loading = self.0.loading.lock();
        self.0.remotes.resume(&self.project_of(&loading, &repo)?)
    }
}

fn require_no_work(project: &ProjectHandle) -> Result<()> {
    project.require_idle()?;
    if project.read(|state| state.schedule.is_some()) { Err(ExecutorError::Scheduled.into()) } else { Ok(()) }
}

impl Host for Executor {
    fn app(&self) -> &Arc<AppContext> {
        &self.0.app
    }

    fn open(&self, root: &Path) -> Result<Arc<ProjectHandle>> {
        self.find(root, false)
    }

    fn handle(&self, key: Option<&str>, command: Command) -> Result<Reply> {
        Self::handle(self, key, command, None)
    }

    fn once(&self, key: &str, act: &dyn Fn() -> Result<Reply>) -> Result<Reply> {
        self.only_once(key, act)
    }
}
