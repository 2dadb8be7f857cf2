//! `serve`: this process as the executor.

use std::time::Duration;

use sereno_host::Machine;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};
use sereno_runtime::Executor;
use sereno_server::Served;

use crate::project::{binary, endpoint};

/// `detached` is how a client starts it: in a session of its own, which no closing terminal reaches.
pub fn serve(detached: bool, linger: Duration) -> Result<()> {
    let (endpoint, binary) = (&endpoint()?, binary()?);
    if detached {
        rustix::process::setsid().or_fail(ErrorCode::Io, "leave the terminal's session")?;
    }
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN).init();
    match sereno_server::serve(endpoint, linger, || Executor::open(Machine::detect()?, binary))? {
        Served::ByAnother if !detached => {
            let message = format!("an executor already serves {}", endpoint.folder().display());
            Err(Failure::new(ErrorCode::WrongState, message).hint("end it first with `sereno shutdown`"))
        }
        Served::ByAnother | Served::Left => Ok(()),
    }
}
