//! One feature, from its tests to its commit. Each step ends in one recorded event, and the domain says which step
//! follows, so a job can be stopped after any step and resumed by another run. `sereno-checks` judges the work.

mod batch;
mod briefing;
mod commit;
mod criteria;
mod foundation;
mod held_out;
mod implementer;
mod iteration;
mod job;
mod land;
mod landing_queue;
mod locks;
mod merge;
mod messages;
mod more_tests;
mod resume;
mod reviewer;
mod session;
mod tester;

use sereno_domain::{FeatureEvent, FeatureState, Step, Work};
use sereno_execution::Cancel;
use sereno_project::cancelled;
use sereno_protocol::{FeatureId, Result};
use sereno_sessions::Sessions;
use sereno_workspace::RunContext;

use job::Job;
pub use landing_queue::LandingQueue;

/// Works on a feature until it lands or is blocked. Fails with `cancelled` if it is stopped first.
pub fn work_on(
    context: &RunContext,
    sessions: &Sessions,
    queue: &LandingQueue,
    id: &FeatureId,
    cancel: &Cancel,
) -> Result<()> {
    let slot = context.project.slot();
    let mut job = Job::open(context, sessions, &slot, id, cancel)?;
    // Do not rebase a feature that the user has just taken over.
    if job.state()?.blocked.is_none() {
        job.rebase_on_work_branch()?;
    }
    loop {
        // Read it again: a task can gain a verification, and an iteration that changes nothing is dropped.
        let Some(feature) = context.project.with_plan(|plan| plan.feature(id).cloned())? else { return Ok(()) };
        job.feature = feature;
        let state = job.state()?;
        if state.landing.is_some() || state.blocked.is_some() {
            return Ok(());
        }
        if cancel.is_cancelled() || context.project.read(|project| job.must_stop(project)) {
            return Err(cancelled());
        }
        match (state.exhausted(job.feature.kind, job.attempts), &state.work) {
            (Some(reason), _) => job.advance(FeatureEvent::Blocked { reason })?,
            (None, None) => job.begin()?,
            (None, Some(work)) => take_step(&job, queue, &state, work)?,
        }
    }
}

fn take_step(job: &Job, queue: &LandingQueue, state: &FeatureState, work: &Work) -> Result<()> {
    match &state.next {
        Step::Begin => job.begin(),
        Step::Test(tester_job) => job.test(state, work, tester_job),
        Step::Red => job.advance(job.checker(work).see_red()?),
        Step::Build => job.build(state, work),
        Step::Check => job.check(state, work),
        Step::Review(role) => job.review(state, work, *role),
        Step::Land => job.wait_for_turn(work).and_then(|()| job.land(queue, state, work)),
    }
}
