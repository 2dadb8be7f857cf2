//! One feature's job, and what follows when it ends with an error.

use std::mem::{Discriminant, discriminant};
use std::path::Path;

use parking_lot::Mutex;
use sereno_domain::{FeatureEvent, LogEvent, Move, Project, Step};
use sereno_execution::Cancel;
use sereno_pipeline::LandingQueue;
use sereno_project::catch_panic;
use sereno_protocol::{Failure, FeatureId, Message, Time};
use sereno_sessions::Sessions;
use sereno_workspace::RunContext;

use super::diagnosis::{self, Diagnosis};
use crate::messages::RunMessage;

/// Tries at one step, when the repository and the machine are fine. Each try may cost a session.
const TRIES_WITH_OWN_FILES: usize = 2;
const TRIES: usize = 3;

/// The errors of one run's jobs that were not caused by the repository or the machine.
#[derive(Default)]
pub struct JobErrors {
    steps: Mutex<Vec<(FeatureId, Discriminant<Step>)>>,
    /// The features that this run skips because Sereno itself keeps failing on them. They are not blocked and have used
    /// no attempt, so the next run tries them again.
    left_out: Mutex<Vec<(FeatureId, Failure)>>,
}

impl JobErrors {
    /// Returns how often the feature has now failed at this step.
    fn count(&self, id: &FeatureId, step: &Step) -> usize {
        let mut steps = self.steps.lock();
        let failed = (id.clone(), discriminant(step));
        steps.push(failed.clone());
        steps.iter().filter(|earlier| **earlier == failed).count()
    }

    /// As `Project::next_move`, without the features that are left out.
    pub fn next_move(&self, state: &Project) -> Move {
        let features = self.left_out.lock();
        if features.is_empty() {
            return state.next_move();
        }
        let mut without = state.clone();
        for (id, _) in features.iter() {
            let event = FeatureEvent::Blocked { reason: Message::text("") };
            without.apply(Time::now(), &LogEvent::Feature { id: id.clone(), event });
        }
        without.next_move()
    }

    /// Why the first feature was left out, if any was.
    pub fn cause(&self) -> Option<Failure> {
        let (id, failure) = self.left_out.lock().first()?.clone();
        Some(Failure { message: RunMessage::FeatureLeftOut { id: &id, cause: &failure.message }.into(), ..failure })
    }
}

pub fn run_job(
    context: &RunContext,
    sessions: &Sessions,
    queue: &LandingQueue,
    id: &FeatureId,
    cancel: &Cancel,
    errors: &JobErrors,
) {
    let project = &context.project;
    let feature = |event| LogEvent::Feature { id: id.clone(), event };
    while let Err(failure) = catch_panic(|| sereno_pipeline::work_on(context, sessions, queue, id, cancel)) {
        match diagnosis::diagnose(context, &failure, cancel) {
            Err(_) => break,
            Ok(Diagnosis::Passed) => continue,
            Ok(Diagnosis::NothingWrong) => tracing::warn!(feature = %id, code = ?failure.code, "a job has failed"),
        }
        let Ok((_, feature_state)) = project.feature(id) else { break };
        let tries = errors.count(id, &feature_state.next);
        let failure = context.redact_failure(&failure);
        if tries >= TRIES_WITH_OWN_FILES && is_about_files(context, &failure) {
            let reason = RunMessage::FeatureFailed { cause: &failure.message }.into();
            project.record_or_only_apply(feature(FeatureEvent::Blocked { reason }));
            break;
        }
        if tries >= TRIES {
            errors.left_out.lock().push((id.clone(), failure));
            break;
        }
    }
    project.end_job(id);
    project.record_or_only_apply(feature(FeatureEvent::JobEnded));
}

/// Whether files in a job's worktree could not be stored or written. The tip's can be, so the feature is the cause.
fn is_about_files(context: &RunContext, failure: &Failure) -> bool {
    let worktrees = dunce::canonicalize(&context.project.dir).unwrap_or_else(|_| context.project.dir.clone());
    failure.place.as_ref().is_some_and(|place| Path::new(place).starts_with(worktrees))
}
