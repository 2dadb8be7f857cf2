//! Starting the executor when this machine boots, and deciding which runs then go on.

mod cron;
mod systemd;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sereno_host::Machine;
use sereno_protocol::{
    ErrorCode, FileAction, Health, OrFail, Probe, ProbeSubject, ProjectId, ProjectView, Result, RunView, StopReason,
    Time,
};

use crate::messages::{Finding, MachineError};
use crate::probe::probe;

/// What a service needs of the user's environment to find the same folders and the same login shell.
const VARIABLES: [&str; 4] = ["SERENO_HOME", "SHELL", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
/// A run that keeps killing its executor is left for the user.
const MAX_RESUMES: usize = 5;
const RESUME_WINDOW: Duration = Duration::from_secs(600);

pub struct Service<'a>(pub &'a Machine);

/// `service.json`, which exists while the service is on.
#[derive(Serialize, Deserialize)]
struct Record {
    manager: Manager,
    /// A run that ended before this was stopped on purpose, or before there was a service.
    resumes_after: Time,
    resumed: Vec<Time>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Manager {
    Systemd,
    Cron,
}

impl Service<'_> {
    pub fn enable(&self, binary: &Path) -> Result<()> {
        let machine = self.0;
        let set = VARIABLES.iter().filter_map(|name| Some(format!("{name}={}", machine.env.get(*name)?)));
        let variables: Vec<_> = set.collect();
        let manager = if systemd::prepare(machine) {
            systemd::enable(machine, binary, &variables).map(|()| Manager::Systemd)
        } else if cron::is_available(machine) {
            cron::enable(machine, binary, &variables).map(|()| Manager::Cron)
        } else {
            Err(MachineError::CannotStartAtBoot.into())
        }?;
        self.save(&Record { manager, resumes_after: Time::now(), resumed: Vec::new() })?;
        // The service waits behind this executor, in case that ends with the user's login.
        if manager == Manager::Systemd { systemd::start(machine) } else { Ok(()) }
    }

    pub fn disable(&self) -> Result<()> {
        match self.record().map(|record| record.manager) {
            Some(Manager::Systemd) => systemd::disable(self.0)?,
            Some(Manager::Cron) => cron::disable(self.0)?,
            None => return Ok(()),
        }
        fs::remove_file(self.file()).or_fail(ErrorCode::Io, FileAction::Remove { path: &self.file() })
    }

    /// When the executor last left on purpose, or the service was turned on. None if it is off. This needs no
    /// `Machine`, which takes a login shell to make.
    pub fn last_shutdown(data_dir: &Path) -> Option<Time> {
        record_in(data_dir).map(|record| record.resumes_after)
    }

    /// Has systemd start the executor, if that is the manager. One that a login starts may end with that login.
    pub fn start(&self) -> bool {
        self.record().is_some_and(|record| record.manager == Manager::Systemd) && systemd::start(self.0).is_ok()
    }

    /// Notes that the executor was told to leave, so that the runs which this ended stay ended.
    pub fn note_shutdown(&self) -> Result<()> {
        self.record().map_or(Ok(()), |record| self.save(&Record { resumes_after: Time::now(), ..record }))
    }

    /// The projects whose run a reboot or a crash cut short. Counts as resuming them.
    pub fn runs_to_resume(&self, projects: &[ProjectView], now: Time) -> Result<Vec<ProjectId>> {
        let Some(mut record) = self.record() else { return Ok(Vec::new()) };
        // A run that was paused, or that filled the disk, has a failure.
        let was_cut_short = |run: &RunView| {
            let is_interrupted = run.stop_reason == Some(StopReason::Interrupted) && run.failure.is_none();
            is_interrupted && run.ended > Some(record.resumes_after) && now < run.limits.deadline
        };
        let summaries = projects.iter().map(|project| &project.summary);
        let ids: Vec<_> = summaries.filter(|it| it.run.as_ref().is_some_and(was_cut_short)).map(|it| it.id).collect();
        record.resumed.retain(|then| then.plus(RESUME_WINDOW) > now);
        if ids.is_empty() || record.resumed.len() >= MAX_RESUMES {
            return Ok(Vec::new());
        }
        record.resumed.push(now);
        self.save(&record).map(|()| ids)
    }

    /// Asks the manager itself, since the user may have changed it. Also says whether `enable` would help.
    pub(crate) fn examine(&self) -> (Probe, bool) {
        let machine = self.0;
        let good = |finding| (probe(ProbeSubject::Reboot, Health::Good, finding), false);
        let lacking = |finding, can_enable| (probe(ProbeSubject::Reboot, Health::Warning, finding), can_enable);
        match self.record().map(|record| record.manager) {
            Some(Manager::Systemd) if systemd::is_enabled(machine) => {
                if systemd::lingers(machine) {
                    good(Finding::StartsWithSystemd)
                } else {
                    lacking(Finding::NoLingering, true)
                }
            }
            Some(Manager::Cron) if cron::is_enabled(machine) => good(Finding::StartsWithCron),
            _ if systemd::is_available(machine) || cron::is_available(machine) => lacking(Finding::NoService, true),
            _ => lacking(Finding::NoServiceManager, false),
        }
    }

    fn record(&self) -> Option<Record> {
        record_in(&self.0.data_dir)
    }

    /// In one step, since the machine may go down at any moment.
    fn save(&self, record: &Record) -> Result<()> {
        let write = || -> std::io::Result<()> {
            let mut new = tempfile::NamedTempFile::new_in(&self.0.data_dir)?;
            new.write_all(&serde_json::to_vec(record)?)?;
            new.as_file().sync_all()?;
            Ok(new.persist(self.file()).map(drop)?)
        };
        write().or_fail(ErrorCode::Io, FileAction::Write { path: &self.file() })
    }

    fn file(&self) -> PathBuf {
        file_in(&self.0.data_dir)
    }
}

fn record_in(data_dir: &Path) -> Option<Record> {
    serde_json::from_slice(&fs::read(file_in(data_dir)).ok()?).ok()
}

fn file_in(data_dir: &Path) -> PathBuf {
    data_dir.join("service.json")
}
