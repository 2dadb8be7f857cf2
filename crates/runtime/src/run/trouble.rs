//! Whose fault an error is. Trouble with the repository or the machine is found by trying, with no feature's work,
//! what every feature needs. The run then waits for it to pass.

use std::path::Path;
use std::time::{Duration, Instant};

use sereno_domain::{Fact, Owner};
use sereno_execution::{Cancel, sleep_until};
use sereno_protocol::{ErrorCode, Failure, Result, StopReason, Time, Wait};

use super::{close, require_not_checked_out, vigil};
use crate::bench::{Bench, Side};
use crate::site::{cancelled, contain};
use crate::workshop::Workshop;

/// After this long the user is needed, and is told by the end of the run.
const LONGEST_WAIT: Duration = Duration::from_mins(15);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const TRIAL_FILE: &str = "sereno-trial";

/// What there is to say once an error has been looked into, and the run can go on.
pub enum Finding {
    /// The repository or the machine was at fault, and is no longer.
    Passed,
    /// Nothing is wrong with either.
    NothingWrong,
}

/// Waits while the repository or the machine is at fault for `failure`. Where waiting does not help, it closes the
/// run with the cause. Fails with `cancelled` if the work is not to be tried again.
pub fn look_into(shop: &Workshop, failure: &Failure, cancel: &Cancel) -> Result<Finding> {
    use ErrorCode::{BadInput, Git, Io, NoSandbox, NotARepository, NotFound, Stale, Store, WrongState};

    let site = &shop.site;
    let stop = |cause: Failure| {
        close(site, StopReason::Interrupted, Some(redacted(shop, cause)));
        Err(cancelled())
    };
    if failure.code == ErrorCode::Cancelled || vigil::stop_if_full(site) {
        return Err(cancelled());
    }
    if !matches!(failure.code, Git | Io | BadInput | NotFound | Stale | Store | WrongState | NoSandbox | NotARepository)
    {
        return stop(failure.clone());
    }
    let (began, mut pause, mut shown) = (Instant::now(), FIRST_PAUSE, None);
    let found = loop {
        let cause = match contain(|| find_cause(shop, failure, cancel)) {
            Ok(()) => break Ok(if shown.is_some() { Finding::Passed } else { Finding::NothingWrong }),
            Err(cause) => cause,
        };
        if cause.code == ErrorCode::Cancelled || vigil::stop_if_full(site) {
            break Err(cancelled());
        }
        let is_closing = site.read(|state| state.live_run().is_none_or(|run| run.stop_reason.is_some()));
        if is_closing || began.elapsed() > LONGEST_WAIT || !matches!(cause.code, Git | Io | NotARepository) {
            break stop(cause);
        }
        let reason = shop.redact(&wait_reason(&cause));
        // It is renewed before it ends, so the report shows one wait, and a crash leaves only a short one.
        show_wait(
            shop,
            shown.as_ref(),
            Some(Wait { until: Time::now().plus(pause + LONGEST_PAUSE), reason: reason.clone() }),
        );
        shown = Some(reason);
        if !sleep_until(Time::now().plus(pause), cancel) {
            break Err(cancelled());
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    };
    if shown.is_some() {
        show_wait(shop, shown.as_ref(), None);
    }
    found
}

pub fn redacted(shop: &Workshop, failure: Failure) -> Failure {
    Failure { message: shop.redact(&failure.message), ..failure }
}

fn wait_reason(cause: &Failure) -> String {
    match lock_file(cause) {
        Some(lock) => format!("Git is locked by {}. If no git is running, delete that file", lock.display()),
        None => format!("Trouble with the repository or the machine: {}", cause.message),
    }
}

/// Leaves alone a wait that has another cause, such as a rate limit.
fn show_wait(shop: &Workshop, shown: Option<&String>, wait: Option<Wait>) {
    let decided = shop.site.decide(|state| {
        let current = state.live_run().and_then(|run| run.wait.as_ref());
        let is_own = current.map_or(wait.is_some(), |current| Some(&current.reason) == shown);
        Ok(is_own.then_some(Fact::RunWaits { wait }))
    });
    if let Err(failure) = decided {
        tracing::warn!(%failure, "a wait was not recorded");
    }
}

fn lock_file(failure: &Failure) -> Option<&Path> {
    let place = Path::new(failure.place.as_ref().filter(|_| failure.code == ErrorCode::Git)?);
    place.extension().is_some_and(|ending| ending == "lock").then_some(place)
}

/// Fails with what stands in the way of every feature, if anything does.
fn find_cause(shop: &Workshop, failure: &Failure, cancel: &Cancel) -> Result<()> {
    if lock_file(failure).is_some_and(Path::exists) {
        return Err(failure.clone());
    }
    let (repo, tip, slot) = (shop.site.repo()?, shop.tip()?, shop.site.slot());
    require_not_checked_out(shop)?;
    if failure.code == ErrorCode::NoSandbox {
        sereno_execution::probe()?;
    }
    let bench = Bench::open(shop, &slot, Side::Check, Owner::Project, cancel)?;
    bench.lay(&tip, &tip)?;
    // New content, since git would not write an object that it has.
    bench.worktree.put_file(TRIAL_FILE, Time::now().0.to_string().as_bytes())?;
    let tree = bench.worktree.snapshot_of([TRIAL_FILE].into_iter())?;
    repo.commit(&tree, Some(&tip), "Trial")?;
    bench.lay(&tip, &tip)
}
