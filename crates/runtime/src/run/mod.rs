//! A run: starting and stopping it, and making the moves that the domain names until it says stop.

pub mod baseline;
pub mod examples;
mod jobs;
mod limits;
pub mod nightly;
pub mod services;
pub mod sweep;
mod trouble;
pub mod vigil;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use sereno_domain::{Advance, Fact, Move, Run};
use sereno_execution::Cancel;
use sereno_protocol::{ErrorCode, Failure, Gate, Result, Role, RunOptions, Scope, StopReason, Time, Wait};

use self::jobs::{JobErrors, run_job};
use self::trouble::Finding;
use crate::site::{Site, contain};
use crate::workshop::Workshop;
use crate::{disposable, planning, pruning, reading, recovery};

pub const ROLES: [Role; 4] = [Role::Tester, Role::Implementer, Role::Reviewer, Role::Security];
/// How often `stop` looks again while another command holds `site.gates`.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Starts a run, resumes a paused or interrupted one, or leaves a running one be.
pub fn start(site: &Arc<Site>, options: &RunOptions) -> Result<()> {
    let _gates = site.gates.lock();
    if let Some(run) = site.read(|state| state.live_run().cloned()) {
        let resumed = run.paused && run.stop_reason.is_none();
        return if resumed { site.record(Fact::RunResumed { limits: run.limits }) } else { Ok(()) };
    }
    if !options.only.is_empty() {
        options.only.iter().try_for_each(|id| reading::find(site, id).map(drop))?;
        if !site.with_plan(|plan| options.only.iter().all(|id| plan.is_errand(id)))? {
            require_approval(site, &Scope::Plan)?;
        }
        return start_within(site, options, &Scope::Only { features: options.only.clone() });
    }
    let start = options.start_at.unwrap_or_else(Time::now);
    let earlier = site.read(|state| state.run.clone()).filter(|run| run.can_resume(start));
    let scope = earlier.as_ref().map(|run| run.limits.scope.clone()).unwrap_or_default();
    begin(site, options, &scope, |shop| limits::opening(shop, options, &scope, earlier))
}

/// Starts a new run of `scope` alone. The caller holds `site.gates`, and has seen that the project is idle.
pub fn start_within(site: &Arc<Site>, options: &RunOptions, scope: &Scope) -> Result<()> {
    begin(site, options, scope, |shop| limits::opening(shop, options, scope, None))
}

/// The answer is kept whatever comes of this, so a run that cannot go on is no error.
pub fn resume_after_answer(site: &Arc<Site>) -> Result<()> {
    let _gates = site.gates.lock();
    let Some(run) = site.read(|state| state.run.clone()).filter(|run| run.awaits_answer(Time::now())) else {
        return Ok(());
    };
    // It may still be closing.
    site.wait_for(None, |state| state.live_run().is_none().then_some(()));
    begin(site, &RunOptions::default(), &run.limits.scope, |_| Ok(Fact::RunResumed { limits: run.limits.clone() }))
        .or_else(|failure| {
            tracing::info!(%failure, "the run did not go on after an answer");
            Ok(())
        })
}

/// The caller holds `site.gates`.
fn begin(
    site: &Arc<Site>,
    options: &RunOptions,
    scope: &Scope,
    opening: impl FnOnce(&Workshop) -> Result<Fact>,
) -> Result<()> {
    require_approval(site, scope)?;
    disposable::free_space(site);
    vigil::disk_trouble(site).map_or(Ok(()), Err)?;
    recovery::rescue_work(site);
    let shop = Workshop::open(site, &ROLES)?;
    let opening = opening(&shop)?;
    require_not_checked_out(&shop)?;
    if matches!(opening, Fact::RunStarted { .. }) {
        mark_start(&shop)?;
    }
    site.record(opening)?;
    tracing::info!(project = %site.id, sandboxed = shop.sandboxed, "a run begins");
    if let Some(until) = options.start_at {
        site.record_regardless(Fact::RunWaits {
            wait: Some(Wait { until, reason: "The run starts later".to_owned() }),
        });
    }
    nightly::schedule_next(site);
    pruning::in_background(&site.common);
    site.launch(move |site, stop| {
        let _settings = site.common.webhooks.keep_settings(&shop.config);
        let (over, errors) = (Cancel::new(), JobErrors::default());
        thread::scope(|scope| {
            scope.spawn(|| vigil::keep(&shop, &over));
            let (reason, trouble) = thread::scope(|jobs| make_moves(&shop, jobs, &errors, stop));
            over.cancel();
            disposable::free_space(site);
            tracing::info!(project = %site.id, ?reason, trouble = ?trouble.as_ref().map(|it| it.code), "a run ends");
            site.record_regardless(Fact::RunEnded { reason, trouble });
        });
    });
    Ok(())
}

fn require_not_checked_out(shop: &Workshop) -> Result<()> {
    if !shop.repo.is_checked_out(&shop.origin.branch)? {
        return Ok(());
    }
    let message = format!("the work branch {} is checked out, and a run would change your files", shop.origin.branch);
    Err(Failure::new(ErrorCode::Conflict, message).hint(format!("go back with `git switch {}`", shop.origin.base)))
}

/// An errand works from what was last approved, whatever stands at a gate.
fn require_approval(site: &Site, scope: &Scope) -> Result<()> {
    let of_plan = *scope == Scope::Plan;
    if of_plan {
        planning::drafts::take_in_edits(site)?;
    }
    let Some(gate) = site.with_plan(|plan| plan.gate().filter(|_| of_plan).or(plan.drafting.then_some(Gate::Plan)))?
    else {
        return Ok(());
    };
    Err(Failure::new(ErrorCode::WrongState, format!("the {gate} is not approved yet"))
        .hint(format!("read it with `sereno show {gate}`, then `sereno approve {gate}`")))
}

/// Points `sereno-backup/NAME` at the work branch as it is. Where it pointed before stays reachable.
fn mark_start(shop: &Workshop) -> Result<()> {
    let backup = shop.origin.branch.replacen("sereno/", "sereno-backup/", 1);
    let (from, to) = (shop.repo.tip(&backup)?, shop.tip()?);
    if from.as_ref() == Some(&to) { Ok(()) } else { shop.repo.move_branch(&backup, from.as_ref(), &to) }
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
    loop {
        // Their holder may be waiting behind an `accept`, for minutes. It may also be about to start a run.
        let gates = site.gates.try_lock_for(POLL_INTERVAL);
        if reason == StopReason::Stopped && site.read(|state| state.schedule.is_some()) {
            site.record_regardless(Fact::Scheduled { schedule: None });
        }
        if site.read(|state| state.live_run().is_some()) {
            site.record_regardless(Fact::RunClosing { reason, trouble: None });
        }
        site.stop_task();
        if gates.is_some() || !site.is_busy() {
            return;
        }
    }
}

fn make_moves<'a>(
    shop: &'a Workshop,
    jobs: &'a thread::Scope<'a, '_>,
    errors: &'a JobErrors,
    stop: &Cancel,
) -> (StopReason, Option<Failure>) {
    let (site, mut prepared, mut sweeps, mut has_retried) = (&shop.site, false, true, false);
    loop {
        let (next, closed) = site.wait_for(None, |state| {
            let closed = state.run.as_ref().and_then(|run| Some((run.stop_reason?, run.trouble.clone())));
            Some((errors.next_move(state), closed)).filter(|(next, _)| *next != Move::Rest)
        });
        let stint = site.stint();
        let made = contain(|| match (next.clone(), &closed) {
            (Move::Stop(_) | Move::Start(_) | Move::Iterate | Move::RunExample(_) | Move::Sweep, None) if !prepared => {
                baseline::prepare(shop, &stint).map(|()| prepared = true)
            }
            (Move::Start(id), _) => {
                let cancel = stint.child_token();
                site.jobs.lock().insert(id.clone(), cancel.clone());
                site.advance(&id, Advance::Taken)?;
                jobs.spawn(move || run_job(shop, &id, &cancel, errors));
                Ok(())
            }
            (Move::Iterate, _) => site.record(Fact::Iterated),
            (Move::RunExample(id), _) => examples::run(shop, id, &stint),
            (Move::Sweep, _) if sweeps && !stop.is_cancelled() => sweep::sweep(shop, &stint),
            _ => Ok(()),
        });
        match (made, next, closed) {
            (Ok(()), Move::Stop(_), Some(closed)) => return closed,
            (Ok(()), Move::Sweep, Some(closed)) if !sweeps || stop.is_cancelled() => return closed,
            (Ok(()), Move::Stop(reason), None) => conclude(site, reason, errors),
            (Ok(()), ..) => has_retried = false,
            (Err(_), ..) if vigil::stop_if_full(site) => sweeps = false,
            (Err(Failure { code: ErrorCode::Cancelled, .. }), ..) => {}
            (Err(failure @ Failure { code: ErrorCode::CheckFailed, .. }), ..) => {
                sweeps = false;
                close(site, StopReason::Baseline, Some(failure));
            }
            (Err(failure), _, closed) => match trouble::look_into(shop, &failure, &stint) {
                Ok(Finding::Passed) => {}
                Ok(Finding::NothingWrong) if !std::mem::replace(&mut has_retried, true) => {}
                Ok(Finding::NothingWrong) => {
                    sweeps = false;
                    close(site, StopReason::Interrupted, Some(trouble::redacted(shop, failure)));
                }
                Err(_) => sweeps &= closed.is_none(),
            },
        }
    }
}

/// Closes the run only if `reason` still stands, so that an answer which comes just now is not passed over.
fn conclude(site: &Site, reason: StopReason, errors: &JobErrors) {
    let closed = site.decide(|state| {
        let in_a_row = reason == StopReason::Blocked && state.run.as_ref().is_some_and(Run::keeps_blocking);
        let trouble = in_a_row.then(|| {
            Failure::new(
                ErrorCode::WrongState,
                format!("{} features in a row were blocked", Run::MOST_BLOCKED_IN_A_ROW),
            )
            .hint("look for a cause that they share with `sereno log ID`; `sereno run` goes on with the others")
        });
        let closing = match errors.cause().filter(|_| reason == StopReason::Blocked) {
            Some(cause) => Fact::RunClosing { reason: StopReason::Interrupted, trouble: Some(cause) },
            None => Fact::RunClosing { reason, trouble },
        };
        Ok((errors.next_move(state) == Move::Stop(reason)).then_some(closing))
    });
    if closed.is_err() {
        close(site, reason, None);
    }
}

fn close(site: &Site, reason: StopReason, trouble: Option<Failure>) {
    site.record_regardless(Fact::RunClosing { reason, trouble });
    site.interrupt();
}
