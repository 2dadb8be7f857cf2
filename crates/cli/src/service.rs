//! The executor on a machine that starts it at boot: who gets to serve, and which runs go on.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use sereno_client::Endpoint;
use sereno_executor::Executor;
use sereno_host::Machine;
use sereno_machines::Service;
use sereno_protocol::{Command, Result, RunOptions, Time};
use sereno_server::{LOCK_FILE, ServeOutcome};

const START_POLLS: u32 = 200;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub enum StartedBy {
    User,
    Client,
    Service,
}

/// As `sereno_server::serve`, with what the service adds if it is on.
pub fn serve(
    endpoint: &Endpoint,
    linger: Duration,
    started_by: StartedBy,
    open: impl FnOnce(Machine) -> Result<Executor>,
) -> Result<ServeOutcome> {
    let last_shutdown = Service::last_shutdown(endpoint.folder());
    if started_by == StartedBy::Service {
        wait_for_other_executor(endpoint);
        if Service::last_shutdown(endpoint.folder()) != last_shutdown {
            return Ok(ServeOutcome::Stopped);
        }
    }
    if started_by == StartedBy::Client && last_shutdown.is_some() && Service(&Machine::detect()?).start() {
        // If the service fails, this process serves after all.
        (0..START_POLLS)
            .take_while(|_| matches!(endpoint.connect(), Ok(None)))
            .for_each(|_| thread::sleep(POLL_INTERVAL));
    }
    let was_signalled = Arc::new(AtomicBool::new(false));
    let mut served = None;
    let outcome = sereno_server::serve(endpoint, linger, || {
        // These are what a reboot and a logout send. The server handles them too.
        #[cfg(unix)]
        for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP] {
            _ = signal_hook::flag::register(signal, Arc::clone(&was_signalled));
        }
        let machine = served.insert(Machine::detect()?);
        let executor = open(machine.clone())?;
        resume_runs(&executor, machine);
        Ok(executor)
    })?;
    let told_to_leave = served.filter(|_| !was_signalled.load(Ordering::Relaxed));
    told_to_leave.map_or(Ok(()), |machine| Service(&machine).note_shutdown()).map(|()| outcome)
}

fn wait_for_other_executor(endpoint: &Endpoint) {
    _ = File::open(endpoint.folder().join(LOCK_FILE)).and_then(|file| file.lock());
}

/// Before any client is served, so that none sees the run as ended.
fn resume_runs(executor: &Executor, machine: &Machine) {
    if Service::last_shutdown(&machine.data_dir).is_none() {
        return;
    }
    let now = Time::now();
    let mut projects = executor.follow().0.projects;
    projects.retain(|project| project.summary.machine.is_none());
    let resumed = Service(machine).runs_to_resume(&projects, now).map(|ids| {
        for project in ids {
            let command = Command::Run { project, options: RunOptions::default() };
            match executor.handle(Some(&format!("resume {project} {}", now.0)), command, None) {
                Ok(_) => tracing::info!(%project, "a run that was cut short goes on"),
                Err(failure) => tracing::warn!(%project, %failure, "a run that was cut short could not go on"),
            }
        }
    });
    resumed.unwrap_or_else(|failure| tracing::warn!(%failure, "no run was resumed"));
}

/// For a machine that another one uses.
pub fn allow_encrypted_keys() -> Result<()> {
    sereno_host::allow_encrypted_keys(crate::project::endpoint()?.folder())
}
