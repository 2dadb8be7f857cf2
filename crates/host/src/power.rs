//! The battery, and keeping the machine from sleeping.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;
use std::time::Duration;

use sereno_protocol::{ErrorCode, OrFail, Result};
use starship_battery::{Manager, State};

use crate::messages::{Doing, HostError};

const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Battery {
    pub percent: u8,
    pub discharging: bool,
}

/// None on a machine with no battery. With several, the highest charge is reported.
pub fn battery() -> Option<Battery> {
    let all: Vec<_> = Manager::new().ok()?.batteries().ok()?.flatten().collect();
    let charge = all.iter().map(|one| one.state_of_charge().value).reduce(f32::max)?;
    let discharging = all.iter().any(|one| one.state() == State::Discharging);
    Some(Battery { percent: (charge * 100.0).round() as u8, discharging })
}

/// The machine does not sleep for being idle until this is dropped. Closing a lid still puts it to sleep.
pub struct Awake {
    outcome: Receiver<Result<()>>,
    _release: Sender<()>,
}

/// Returns at once. The system bus can block a caller for ever, so a thread requests and holds the sleep lock.
pub fn keep_awake(reason: &'static str) -> Awake {
    let (report, outcome) = channel();
    let (_release, dropped) = channel();
    thread::spawn(move || {
        let lock = keepawake::Builder::default().idle(true).sleep(true).reason(reason).app_name("Sereno").create();
        let granted = lock.as_ref().map(drop).map_err(ToString::to_string);
        if report.send(granted.or_fail(ErrorCode::Io, Doing::KeepAwake)).is_ok() {
            dropped.recv().ok();
        }
    });
    Awake { outcome, _release }
}

impl Awake {
    /// Waits a few seconds to see whether the system grants the sleep lock, then releases it.
    pub fn confirm(self) -> Result<()> {
        self.outcome.recv_timeout(TIMEOUT).unwrap_or_else(|_| Err(HostError::PowerSilent.into()))
    }
}
