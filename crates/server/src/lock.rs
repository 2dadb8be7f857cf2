//! Ensures that only one executor uses a data folder.

use std::fs::{File, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

use sereno_client::Endpoint;
use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::messages::{Doing, ServerError};

/// In the data folder.
pub const LOCK_FILE: &str = "executor.lock";
/// How long another executor may take to finish starting or shutting down.
const LOCK_TIMEOUT: Duration = Duration::from_secs(120);

/// Locks the folder until this process ends, or returns false if another executor serves it. The system releases the
/// lock however the process ends, and the file closes on exec, so no child keeps it.
pub(crate) fn acquire(endpoint: &Endpoint) -> Result<bool> {
    endpoint.create_folder()?;
    let path = endpoint.folder().join(LOCK_FILE);
    let doing = Doing::Lock { path: &path };
    let file =
        File::options().create(true).write(true).truncate(false).open(&path).or_fail(ErrorCode::Io, doing.message())?;
    let began = Instant::now();
    while began.elapsed() < LOCK_TIMEOUT {
        match file.try_lock() {
            Ok(()) => {
                std::mem::forget(file);
                return Ok(true);
            }
            Err(TryLockError::WouldBlock) if endpoint.connect()?.is_some() => return Ok(false),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(cause)) => return Err(cause).or_fail(ErrorCode::Io, doing),
        }
    }
    Err(ServerError::Locked { path: &path }.into())
}
