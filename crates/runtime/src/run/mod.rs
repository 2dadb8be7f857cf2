//! A run: starting and stopping it, and making the moves that the domain names until it says stop.

mod baseline;
pub mod examples;
mod limits;
pub mod sweep;

use std::sync::Arc;
use std::thread::{self, Scope};
use std::time::Duration;

use sereno_domain::{Advance, Alarm, Fact, Move};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, Failure, FeatureId, Gate, Result, Role, RunOptions, StopReason, Time, Wait};

use crate::site::{Site, contain};
use crate::workshop::Workshop;
use crate::{inbox, pipeline, planning};

const ROLES: [Role; 4] = [Role::Tester, Role::Implementer, Role::Reviewer, Role::Security];
/// Timers stand still while the machine sleeps, so a run looks at the wall clock this often.
const GLANCE: Duration = Duration::from_millis(250);

/// Starts a run, resumes a paused or interrupted one, or leaves a running one be.
pub fn start(site: &Arc<Site>, options: &RunOptions) -> Result<()> {
    let _gates = site.gates.lock();
    if let Some(run) = site.read(|state| state.live_run().cloned()) {
        let resumed = run.paused && run.stop_reason.is_none();
        return if resumed { site.record(Fact::RunResumed { limits: run.limits }) } else { Ok(()) };
    }
    planning::drafts::take_in_edits(site)?;
    if let Some(gate) = site.with_plan(|plan| plan.gate().or(plan.drafting.then_some(Gate::Plan)))? {
        let document = planning::name(gate);
        return Err(Failure::new(ErrorCode::WrongState, format!("the {document} is not approved yet"))
            .hint(format!("read it with `sereno show {document}`, then `sereno approve {document}`")));
    }
    let shop = Workshop::open(site, &ROLES)?;
    if shop.repo.is_checked_out(&shop.origin.branch)? {
        let message =
            format!("the work branch {} is checked out, and a run would change your files", shop.origin.branch);
        return Err(
            Failure::new(ErrorCode::Conflict, message).hint(format!("go back with `git switch {}`", shop.origin.base))
        );
    }
    site.record(limits::opening(&shop, options)?)?;
    if let Some(until) = options.start_at {
        site.record_regardless(Fact::RunWaits {
            wait: Some(Wait { until, reason: "The run starts later".to_owned() }),
        });
    }
    let mend = options.mend;
    site.launch(move |site, stop| {
        thread::scope(|scope| {
            scope.spawn(|| keep_time(site));
            let (reason, trouble) = thread::scope(|jobs| make_moves(&shop, jobs, stop, mend));
            site.record_regardless(Fact::RunEnded { reason, trouble });
        });
    });
    Ok(())
}

pub fn pause(site: &Site) -> Result<()> {
    site.decide(|state| match state.live_run() {
        Some(_) => Ok(Some(Fact::RunPaused)),
        None => Err(Failure::new(ErrorCode::WrongState, "no run is going")),
    })?;
    site.interrupt();
    Ok(())
}

/// Stops the run or the planner, and returns once its work is put away.
pub fn stop(site: &Site, reason: StopReason) {
    let _gates = site.gates.lock();
    if site.read(|state| state.live_run().is_some()) {
        site.record_regardless(Fact::RunClosing { reason, trouble: None });
    }
    site.stop_task();
}

fn make_moves<'a>(
    shop: &'a Workshop,
    jobs: &'a Scope<'a, '_>,
    stop: &Cancel,
    mend: bool,
) -> (StopReason, Option<Failure>) {
    let (site, mut prepared, mut sweeps) = (&shop.site, false, true);
    loop {
        let (next, closed) = site.wait_for(None, |state| {
            let closed = state.run.as_ref().and_then(|run| Some((run.stop_reason?, run.trouble.clone())));
            Some((state.next_move(), closed)).filter(|(next, _)| *next != Move::Rest)
        });
        let stint = site.stint();
        let made = contain(|| match (next.clone(), &closed) {
            (Move::Stop(_) | Move::Start(_) | Move::RunExample(_) | Move::Sweep, None) if !prepared => {
                baseline::prepare(shop, mend, &stint).map(|()| prepared = true)
            }
            (Move::Start(id), _) => {
                site.advance(&id, Advance::Taken)?;
                jobs.spawn(move || run_job(shop, &id, &stint));
                Ok(())
            }
            (Move::RunExample(id), _) => examples::run(shop, id, &stint),
            (Move::Sweep, _) if sweeps && !stop.is_cancelled() => sweep::sweep(shop, &stint),
            _ => Ok(()),
        });
        match (made, next, closed) {
            (Ok(()), Move::Stop(_), Some(closed)) => return closed,
            (Ok(()), Move::Sweep, Some(closed)) if !sweeps || stop.is_cancelled() => return closed,
            (Ok(()), Move::Stop(reason), None) if site.read(|state| state.next_move()) == Move::Stop(reason) => {
                return (reason, None);
            }
            (Err(failure), ..) if failure.code != ErrorCode::Cancelled => {
                sweeps = false;
                let reason =
                    if failure.code == ErrorCode::CheckFailed { StopReason::Baseline } else { StopReason::Interrupted };
                close(site, reason, Some(failure));
            }
            _ => {}
        }
    }
}

fn run_job(shop: &Workshop, id: &FeatureId, cancel: &Cancel) {
    let feature = |advance| Fact::Feature { id: id.clone(), advance };
    match contain(|| pipeline::work_on(shop, id, cancel)) {
        Ok(()) | Err(Failure { code: ErrorCode::Cancelled, .. }) => {}
        // What an agent left in its tree can upset git, and must not end the night for the others.
        Err(failure @ Failure { code: ErrorCode::Git | ErrorCode::BadInput | ErrorCode::NotFound, .. }) => {
            let reason = shop.redact(&format!("Sereno could not go on with it: {failure}"));
            shop.site.record_regardless(feature(Advance::Blocked { reason }));
        }
        Err(failure) => close(&shop.site, StopReason::Interrupted, Some(failure)),
    }
    shop.site.record_regardless(feature(Advance::Left));
}

fn close(site: &Site, reason: StopReason, trouble: Option<Failure>) {
    site.record_regardless(Fact::RunClosing { reason, trouble });
    site.interrupt();
}

/// Sounds the run's alarms until it ends, whatever else it is busy with.
fn keep_time(site: &Site) {
    loop {
        let due = site.wait_for(Some(GLANCE), |state| match state.live_run() {
            Some(_) => state.next_alarm().filter(|(at, _)| *at <= Time::now()).map(|(_, alarm)| Some(alarm)),
            None => Some(None),
        });
        match due {
            None => return,
            Some(Alarm::Deadline) => close(site, StopReason::Deadline, None),
            Some(Alarm::EndWait) => site.record_regardless(Fact::RunWaits { wait: None }),
            Some(Alarm::Expire) => inbox::expire(site),
        }
    }
}
