//! `serve` and `diagnose`: this process as the executor, and its log.

use std::path::Path;
use std::time::Duration;

use sereno_executor::{Executor, LOG_FOLDER};
use sereno_host::{Keys, Machine, private_folder};
use sereno_protocol::{ErrorCode, OrFail, Result, method};
use sereno_server::ServeOutcome;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::messages::{CliError, Doing};
use crate::print::{self, say};
use crate::project::{binary, client, endpoint};
use crate::service::{self, StartedBy};

const LOGGED_DAYS: usize = 7;

/// Clients start it `detached`: in a session of its own, so that closing a terminal does not end it.
pub fn serve(detached: bool, is_service: bool, linger: Duration) -> Result<()> {
    sereno_host::keep_one_heap();
    let started_by = match (detached, is_service) {
        (true, _) => StartedBy::Client,
        (_, true) => StartedBy::Service,
        _ => StartedBy::User,
    };
    let served = run_executor(started_by, linger);
    if let (Err(failure), true) = (&served, detached) {
        // This goes to `executor.log`, whose last line the client reads to say why the start failed.
        print::failure(failure);
        print::note(serde_json::json!(failure));
        std::process::exit(1);
    }
    served
}

fn run_executor(started_by: StartedBy, linger: Duration) -> Result<()> {
    let endpoint = &endpoint()?;
    let binary = binary()?;
    #[cfg(unix)]
    if started_by == StartedBy::Client {
        rustix::process::setsid().or_fail(ErrorCode::Io, Doing::LeaveSession)?;
    }
    endpoint.create_folder()?;
    start_log(&endpoint.folder().join(LOG_FOLDER))?;
    match service::serve(endpoint, linger, started_by, |machine| Executor::open(machine, binary))? {
        ServeOutcome::AlreadyRunning if started_by == StartedBy::User => {
            Err(CliError::AlreadyServed { folder: endpoint.folder() }.into())
        }
        ServeOutcome::AlreadyRunning | ServeOutcome::Stopped => Ok(()),
    }
}

/// Falls back to a local report, since one is needed most when the executor does not start.
pub fn diagnose() -> Result<()> {
    let alone =
        |failure| -> Result<_> { Ok(sereno_executor::diagnose(&Machine::detect()?, &Keys::default(), Some(&failure))) };
    say(client()?.call(method::Diagnose {}).or_else(alone)?)
}

/// One file a day. Libraries log addresses and headers, so only Sereno's own lines are kept.
fn start_log(folder: &Path) -> Result<()> {
    private_folder(folder)?;
    let daily = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(LOGGED_DAYS);
    let files = daily.filename_suffix("log").build(folder).or_fail(ErrorCode::Io, Doing::OpenLog)?;
    let own = Targets::new().with_target("sereno", tracing::Level::INFO);
    tracing_subscriber::registry().with(tracing_subscriber::fmt::layer().with_writer(files)).with(own).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}
