//! The user's other machines, and this one's readiness to be one.

use std::sync::Arc;

use sereno_engine::doctor;
use sereno_host::RemoteConfig;
use sereno_machines::{Prompts, Service};
use sereno_project::{AppContext, ProjectHandle};
use sereno_protocol::{
    Command, ErrorCode, Event, Failure, Health, Method, Probe, ProbeSubject, RebootCheck, RemoteAddress, RemoteCheck,
    RemoteEntry, Reply, ReplyValue, Result, errors, method,
};
use sereno_repo::Repo;

use super::Executor;
use crate::settings;

errors! {
    #[catalogue = "machines"]
    enum RemoteError<'a> {
        InUse { name: &'a str, projects: &'a [String] } = WrongState,
        UnexpectedReply { name: &'a str } = Version,
    }
}

impl Executor {
    pub(super) fn remote_entries(&self) -> Result<Vec<RemoteEntry>> {
        let entry = |(name, RemoteConfig { ssh, command, .. })| {
            let address =
                ssh.map_or(RemoteAddress::Command { words: command }, |destination| RemoteAddress::Ssh { destination });
            RemoteEntry { name, address }
        };
        Ok(self.0.app.config()?.remotes.into_iter().map(entry).collect())
    }

    pub(super) fn add_remote(&self, name: &str, address: RemoteAddress) -> Result<()> {
        let remote = match address {
            RemoteAddress::Ssh { destination } => RemoteConfig { ssh: Some(destination), ..RemoteConfig::default() },
            RemoteAddress::Command { words } => RemoteConfig { command: words, ..RemoteConfig::default() },
        };
        remote.check(name).map_err(|problem| Failure::new(ErrorCode::BadInput, problem))?;
        let known = self.0.app.config()?.remotes.remove(name);
        // Adding it again keeps the path at which `sereno` was installed.
        if known.is_some_and(|known| RemoteConfig { program: None, ..known } == remote) {
            return Ok(());
        }
        self.save_remote(name, &remote)
    }

    pub(super) fn remove_remote(&self, name: &str) -> Result<()> {
        let app = &self.0.app;
        app.config()?.remote(name)?;
        let summaries = app.feed.snapshot().projects.into_iter().map(|project| project.summary);
        let using = summaries.filter(|it| it.machine.as_ref().is_some_and(|machine| machine.name == name));
        let projects = &using.map(|summary| summary.root).collect::<Vec<_>>();
        if !projects.is_empty() {
            return Err(RemoteError::InUse { name, projects }.into());
        }
        sereno_host::remove_remote(&app.machine.config_file(), name).map(|()| self.0.remotes.disconnect(name))
    }

    pub(super) fn check_remote(&self, name: &str) -> Result<RemoteCheck> {
        let survey = sereno_machines::survey(&self.0.prompts, name, self.0.app.config()?.remote(name)?)?;
        let mut check =
            RemoteCheck { probes: survey.probes(), can_install: survey.can_install(), ..Default::default() };
        if !survey.has_proxy() {
            return Ok(check);
        }
        let examined = self.call_remote(name, method::ExamineMachine {});
        match examined.and_then(|probes| Ok((probes, self.call_remote(name, method::ExamineReboot {})?))) {
            Ok((probes, reboot)) => {
                check.probes.extend(probes.into_iter().chain(reboot.probes));
                check.has_executor = true;
                check.can_enable_service = reboot.can_enable_service;
            }
            Err(failure) => check.probes.push(sereno_machines::unreachable_executor(failure)),
        }
        Ok(check)
    }

    pub(super) fn install_on_remote(&self, name: &str) -> Result<()> {
        let app = &self.0.app;
        let remote = app.config()?.remote(name)?.clone();
        let program = sereno_machines::install(&self.0.prompts, name, &remote, &app.binary)?;
        self.save_remote(name, &RemoteConfig { program: Some(program), ..remote })
    }

    /// Adds to a remote's preflight what only this machine can see.
    pub(super) fn complete_preflight(&self, command: &Command, mut reply: Reply) -> Result<Reply> {
        if let (Command::Doctor { project }, Reply::Preflight(probes)) = (command, &mut reply)
            && let Some(view) = self.0.app.feed.project(*project)
        {
            probes.push(doctor::uncommitted(&Repo::discover(view.summary.root.as_ref(), &self.0.app.machine.env)?)?);
        }
        Ok(reply)
    }

    fn save_remote(&self, name: &str, remote: &RemoteConfig) -> Result<()> {
        sereno_host::set_remote(&self.0.app.machine.config_file(), name, remote)
            .map(|()| self.0.remotes.disconnect(name))
    }

    fn call_remote<M: Method>(&self, name: &str, method: M) -> Result<M::Reply> {
        Ok(M::Reply::from_reply(self.on_machine(name, method.into())?).ok_or(RemoteError::UnexpectedReply { name })?)
    }
}

pub(super) fn prompts(app: &AppContext) -> Prompts {
    let feed = Arc::clone(&app.feed);
    Prompts::new(Arc::clone(&app.machine), app.binary.clone(), move |prompts| {
        feed.publish(Event::SshPrompts { prompts })
    })
}

pub(super) fn examine_reboot(app: &AppContext) -> Result<RebootCheck> {
    Ok(sereno_machines::examine_reboot(&app.machine, &app.keys, &settings::view(app)?.agents))
}

pub(super) fn set_service(app: &AppContext, on: bool) -> Result<RebootCheck> {
    let service = Service(&app.machine);
    if on { service.enable(&app.binary) } else { service.disable() }?;
    examine_reboot(app)
}

/// The preflight. For a project that another machine has sent, it also says what a reboot would do.
pub(super) fn examine_project(project: &ProjectHandle) -> Result<Vec<Probe>> {
    let mut probes = doctor::examine(project)?;
    if sereno_remote::is_mirror(project) {
        // The user's checkout is elsewhere, and where keys are kept is said below.
        probes.retain(|probe| {
            probe.subject != ProbeSubject::Uncommitted
                && (probe.subject, probe.health) != (ProbeSubject::Keychain, Health::Good)
        });
        probes.extend(examine_reboot(&project.app)?.probes);
    }
    Ok(probes)
}
