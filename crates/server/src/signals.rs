//! Handles termination signals.

use sereno_protocol::{ErrorCode, OrFail, Result};

use crate::messages::Doing;

#[cfg(unix)]
pub(crate) fn on_termination(notify: impl Fn() + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP]);
    let mut signals = signals.or_fail(ErrorCode::Io, Doing::HandleSignals)?;
    std::thread::spawn(move || signals.forever().for_each(|_| notify()));
    Ok(())
}

/// Ctrl-C and Ctrl-Break. Closing the console or logging off ends the process as a crash would.
#[cfg(windows)]
pub(crate) fn on_termination(notify: impl Fn() + Send + 'static) -> Result<()> {
    ctrlc::set_handler(notify).or_fail(ErrorCode::Io, Doing::HandleSignals)
}
