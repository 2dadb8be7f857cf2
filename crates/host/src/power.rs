//! The battery, and keeping the machine from sleeping.

use sereno_protocol::{ErrorCode, OrFail, Result};
use starship_battery::{Manager, State};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Battery {
    pub percent: u8,
    pub discharging: bool,
}

/// None on a machine that has none. Several count as one.
pub fn battery() -> Option<Battery> {
    let all: Vec<_> = Manager::new().ok()?.batteries().ok()?.flatten().collect();
    let charge = all.iter().map(|one| one.state_of_charge().value).reduce(f32::max)?;
    let discharging = all.iter().any(|one| one.state() == State::Discharging);
    Some(Battery { percent: (charge * 100.0).round() as u8, discharging })
}

/// The machine does not sleep for being idle until this is dropped. Closing a lid still puts it to sleep.
pub struct Awake {
    _held: keepawake::KeepAwake,
}

pub fn keep_awake(reason: &str) -> Result<Awake> {
    let held = keepawake::Builder::default().idle(true).sleep(true).reason(reason).app_name("Sereno").create();
    held.map(|held| Awake { _held: held }).or_fail(ErrorCode::Io, "keep the machine awake")
}
