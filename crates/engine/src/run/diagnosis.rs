//! Finds out whether the repository or the machine caused an error, by trying the operations that every feature needs
//! without any feature's work. If so, the run waits for the problem to clear.

use std::path::Path;
use std::time::{Duration, Instant};

use sereno_domain::{LogEvent, Owner, RunWait, WaitReason};
use sereno_execution::{Cancel, sleep_until};
use sereno_project::{cancelled, catch_panic};
use sereno_protocol::{ErrorCode, Failure, Message, Result, StopReason, Time};
use sereno_workspace::{RunContext, Workspace, WorkspaceKind};

use super::{close, require_not_checked_out, watchdog};
use crate::messages::RunMessage;

/// After this long the run stops, which notifies the user.
const LONGEST_WAIT: Duration = Duration::from_mins(15);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
const TRIAL_FILE: &str = "sereno-trial";

/// The result of investigating an error, when the run can go on.
pub enum Diagnosis {
    /// The repository or the machine was at fault, and is no longer.
    Passed,
    /// Nothing is wrong with either.
    NothingWrong,
}

/// Waits while the repository or the machine is at fault for `failure`. Where waiting does not help, it closes the
/// run with the cause. Fails with `cancelled` if the work is not to be tried again.
pub fn diagnose(context: &RunContext, failure: &Failure, cancel: &Cancel) -> Result<Diagnosis> {
    use ErrorCode::{BadInput, Git, Io, NoSandbox, NotARepository, NotFound, Stale, Store, WrongState};

    let project = &context.project;
    let stop = |cause: Failure| {
        close(project, StopReason::Interrupted, Some(context.redact_failure(&cause)));
        Err(cancelled())
    };
    if failure.code == ErrorCode::Cancelled || watchdog::stop_if_full(project) {
        return Err(cancelled());
    }
    if !matches!(failure.code, Git | Io | BadInput | NotFound | Stale | Store | WrongState | NoSandbox | NotARepository)
    {
        return stop(failure.clone());
    }
    let began = Instant::now();
    let mut pause = FIRST_PAUSE;
    let mut shown = None;
    let found = loop {
        let cause = match catch_panic(|| find_cause(context, failure, cancel)) {
            Ok(()) => break Ok(if shown.is_some() { Diagnosis::Passed } else { Diagnosis::NothingWrong }),
            Err(cause) => cause,
        };
        if cause.code == ErrorCode::Cancelled || watchdog::stop_if_full(project) {
            break Err(cancelled());
        }
        let is_closing = project.read(|state| state.live_run().is_none_or(|run| run.stop_reason.is_some()));
        if is_closing || began.elapsed() > LONGEST_WAIT || !matches!(cause.code, Git | Io | NotARepository) {
            break stop(cause);
        }
        let reason = wait_reason(&context.redact_failure(&cause));
        // The wait is extended before it ends, so the report shows one wait, and a crash leaves only a short one.
        let wait = RunWait::new(Time::now().plus(pause + LONGEST_PAUSE), reason);
        show_wait(context, shown.replace(wait.reason.clone()).as_ref(), Some(wait));
        if !sleep_until(Time::now().plus(pause), cancel) {
            break Err(cancelled());
        }
        pause = (pause * 2).min(LONGEST_PAUSE);
    };
    if shown.is_some() {
        show_wait(context, shown.as_ref(), None);
    }
    found
}

fn wait_reason(cause: &Failure) -> Message {
    match lock_file(cause) {
        Some(lock) => RunMessage::GitLocked { path: lock }.into(),
        None => RunMessage::MachineProblem { cause: &cause.message }.into(),
    }
}

/// Leaves alone a wait that has another cause, such as a rate limit.
fn show_wait(context: &RunContext, shown: Option<&WaitReason>, wait: Option<RunWait>) {
    let decided = context.project.decide(|state| {
        let current = state.live_run().and_then(|run| run.wait.as_ref());
        let is_own = current.map_or(wait.is_some(), |current| Some(&current.reason) == shown);
        Ok(is_own.then_some(LogEvent::RunWaits { wait }))
    });
    if let Err(failure) = decided {
        tracing::warn!(%failure, "a wait was not recorded");
    }
}

fn lock_file(failure: &Failure) -> Option<&Path> {
    let place = Path::new(failure.place.as_ref().filter(|_| failure.code == ErrorCode::Git)?);
    place.extension().is_some_and(|ending| ending == "lock").then_some(place)
}

/// Fails with the problem that would block every feature, if there is one.
fn find_cause(context: &RunContext, failure: &Failure, cancel: &Cancel) -> Result<()> {
    if lock_file(failure).is_some_and(Path::exists) {
        return Err(failure.clone());
    }
    let repo = context.project.repo()?;
    let tip = context.tip()?;
    let slot = context.project.slot();
    require_not_checked_out(context)?;
    if failure.code == ErrorCode::NoSandbox {
        sereno_execution::probe()?;
    }
    let workspace = Workspace::open(context, &slot, WorkspaceKind::Check, Owner::Project, cancel)?;
    workspace.check_out(&tip, &tip)?;
    // New content, since git would not write an object that it has.
    workspace.worktree.put_file(TRIAL_FILE, Time::now().0.to_string().as_bytes())?;
    let tree = workspace.worktree.snapshot_of([TRIAL_FILE].into_iter())?;
    repo.commit(&tree, Some(&tip), "Trial")?;
    workspace.check_out(&tip, &tip)
}
