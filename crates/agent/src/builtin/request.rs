//! Requests a response from the model, with a budget check before each request, and retries.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use sereno_execution::sleep_until;
use sereno_model::{ModelError, ModelResponse};
use sereno_protocol::{Message, Time};

use super::runner::{self, ToolRunner};
use super::session::Session;
use crate::ending::MAX_RETRY_DELAY;
use crate::messages::Note;
use crate::{Ending, format_duration, note};

const MAX_RETRIES: u32 = 6;
const MAX_FIRST_CONNECTS: u32 = 2;

impl Session<'_, '_> {
    /// Gets the next response, retrying transient errors. None if the conversation must be compacted first.
    pub(super) fn request_response(&mut self) -> ControlFlow<Ending, Option<ModelResponse>> {
        let ToolRunner { agent, assignment, host, .. } = *self.runner;
        let mut retries = 0;
        loop {
            self.check_limits()?;
            if self.runner.turns_left == 0 {
                return Break(Ending::out_of_turns(assignment));
            }
            let started = Instant::now();
            if !host.reserve_budget(self.model.max_cost(&self.conversation)) {
                return Break(Ending::OutOfBudget);
            }
            self.runner.exclude_time(started);
            let started = Instant::now();
            let mut printed = false;
            let turn = self.model.turn(&self.conversation, self.runner.time_left(), &assignment.cancel, &mut |text| {
                printed |= !text.is_empty();
                host.output(runner::for_terminal(text).as_bytes());
            });
            if printed {
                host.output(b"\r\n");
            }
            host.record_cost(turn.cost);
            let reached = !matches!(
                turn.outcome,
                Err(ModelError::Unreachable(_) | ModelError::Cancelled | ModelError::OutOfTime)
            );
            let ever_reached = agent.reached.fetch_or(reached, Ordering::Relaxed);
            let (reason, after) = match turn.outcome {
                Ok(response) => {
                    self.runner.turns_left -= 1;
                    return Continue(Some(response));
                }
                Err(ModelError::Busy { reason, after }) => (reason, after),
                Err(ModelError::Unreachable(failure)) if ever_reached || retries + 1 < MAX_FIRST_CONNECTS => {
                    (failure.message, None)
                }
                // Providers limit the size and number of images, and each words that error differently.
                Err(ModelError::Rejected(_)) if self.conversation.has_images() => return Continue(None),
                Err(ModelError::Unreachable(failure) | ModelError::Rejected(failure)) => {
                    return Break(Ending::Failed(failure));
                }
                Err(ModelError::Refused(failure)) => return Break(Ending::Refused(failure)),
                Err(ModelError::OutOfTime) => return Break(Ending::out_of_time(assignment)),
                Err(ModelError::Cancelled) => return Break(Ending::Cancelled),
                Err(ModelError::Overflow) => return Continue(None),
            };
            self.wait(reason, after, retries)?;
            self.runner.exclude_time(started);
            retries += 1;
        }
    }

    fn wait(&self, reason: Message, after: Option<Duration>, retries: u32) -> ControlFlow<Ending> {
        let delay = after.unwrap_or(Duration::from_secs(1 << retries));
        if delay > MAX_RETRY_DELAY || retries == MAX_RETRIES {
            let until = after.filter(|after| *after > MAX_RETRY_DELAY).map(|after| Time::now().plus(after));
            return Break(Ending::wait(until, reason));
        }
        note(self.runner.host, Note::Retrying { reason: &reason, delay: format_duration(delay) });
        self.runner.host.on_provider_wait();
        sleep_until(Time::now().plus(delay), &self.runner.assignment.cancel);
        Continue(())
    }
}
