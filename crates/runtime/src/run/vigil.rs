//! Watching over a run until it ends, whatever else it is busy with: the clock, the battery, the disk and sleep.

use std::time::{Duration, Instant};

use sereno_domain::{Alarm, Fact};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, Failure, StopReason, Time, Wait};

use super::close;
use crate::disposable::is_full;
use crate::inbox;
use crate::site::Site;
use crate::workshop::Workshop;

/// Timers stand still while the machine sleeps, so a run looks at the wall clock this often.
const GLANCE: Duration = Duration::from_millis(250);
/// How often it looks at the battery and the disk.
const ROUND: Duration = Duration::from_secs(5);
/// The wall clock gaining this much on the timers means that the machine slept.
const LEAP: Duration = Duration::from_secs(60);
const LOW_BATTERY_PERCENT: u8 = 10;
const LOW_BATTERY: &str = "The battery is low. The run goes on once the machine is plugged in";

pub fn keep(shop: &Workshop, over: &Cancel) {
    let (site, _awake) = (&*shop.site, sereno_host::keep_awake("A run is going"));
    let (mut wall, mut timer, mut next_round) = (Time::now(), Instant::now(), Instant::now());
    loop {
        let due = site.wait_for(Some(GLANCE), |state| {
            let alarm = state.next_alarm().filter(|(at, _)| *at <= Time::now()).map(|(_, alarm)| alarm);
            let is_over = over.is_cancelled();
            (is_over || alarm.is_some() || Instant::now() >= next_round).then_some((is_over, alarm))
        });
        if Time::now().since(wall) > timer.elapsed() + LEAP {
            site.record_regardless(Fact::Slept { from: wall });
        }
        (wall, timer) = (Time::now(), Instant::now());
        match due {
            (true, _) => return,
            (_, Some(Alarm::Deadline)) => close(site, StopReason::Deadline, None),
            (_, Some(Alarm::EndWait)) => site.record_regardless(Fact::RunWaits { wait: battery_wait(site) }),
            (_, Some(Alarm::Expire)) => inbox::expire(site),
            (_, None) => {
                next_round = timer + ROUND;
                make_round(shop);
            }
        }
    }
}

fn make_round(shop: &Workshop) {
    let site = &shop.site;
    let wait = site.read(|state| state.live_run().filter(|run| run.stop_reason.is_none()).map(|run| run.wait.clone()));
    match wait {
        None => {}
        Some(Some(wait)) => {
            let low = battery_wait(site);
            if wait.reason == LOW_BATTERY && low.is_none() || shop.team.is_relieved(wait.until) {
                site.record_regardless(Fact::RunWaits { wait: low });
            }
        }
        Some(None) if stop_if_full(site) => {}
        Some(None) => {
            if let Some(wait) = battery_wait(site) {
                site.record_regardless(Fact::RunWaits { wait: Some(wait) });
                site.interrupt();
            }
        }
    }
}

/// Nobody knows when the machine will be plugged in, so the wait is for as long as the run may last.
fn battery_wait(site: &Site) -> Option<Wait> {
    sereno_host::battery().filter(|battery| battery.discharging && battery.percent <= LOW_BATTERY_PERCENT)?;
    let until = site.read(|state| Some(state.live_run()?.limits.deadline)).filter(|until| *until > Time::now())?;
    Some(Wait { until, reason: LOW_BATTERY.to_owned() })
}

/// True if a disk is full. A run that is going then closes.
pub fn stop_if_full(site: &Site) -> bool {
    let Some(full) = disk_trouble(site) else { return false };
    if site.read(|state| state.live_run().is_some()) {
        close(site, StopReason::Interrupted, Some(full));
    }
    true
}

/// On a full disk everything fails, and no feature is to blame.
pub fn disk_trouble(site: &Site) -> Option<Failure> {
    let machine = &site.common.machine;
    let full = [&machine.data_dir, &site.root].into_iter().find(|at| is_full(at))?;
    let failure = Failure::new(ErrorCode::Io, format!("the disk that holds {} is full", full.display()));
    Some(failure.hint("free some space, then go on with `sereno run`"))
}
