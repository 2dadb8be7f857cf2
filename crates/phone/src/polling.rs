//! Long polling for what the user sends.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sereno_protocol::{Failure, Time};

use crate::api::{ApiError, LONGEST_POLL};
use crate::bot::{Bot, Direction};
use crate::conversation;
use crate::draft::Draft;
use crate::messages::PhoneError;

/// How long a conflict is remembered. Two executors take turns, so most polls of each succeed.
const CONFLICT_MEMORY: Duration = Duration::from_mins(5);

/// Returns once the bot is stopped, or its pairing code has expired unused. Calls `on_paired` when the code is used.
pub(crate) fn poll(bot: &Arc<Bot>, on_paired: impl Fn()) {
    let mut offset = None;
    let mut failures = 0;
    let mut conflicts = Conflicts::default();
    while bot.is_listening() {
        let wait = bot.open_code().map_or(LONGEST_POLL, |code| code.expires.since(Time::now()).min(LONGEST_POLL));
        let polled = bot.api().and_then(|api| api.updates(offset, wait));
        if bot.is_stopped() {
            return;
        }
        match polled {
            Ok(updates) => {
                failures = 0;
                bot.set_problem(Direction::Receiving, conflicts.problem());
                // An offset is sent only to confirm a batch. Kept longer, it could be above the ids that begin anew.
                offset = updates.iter().map(|update| update.update_id + 1).max();
                for update in updates {
                    let was_paired = bot.user_id().is_some();
                    conversation::receive(bot, update);
                    if !was_paired && bot.user_id().is_some() {
                        on_paired();
                    }
                }
            }
            Err(ApiError::Conflict) => conflicts.wait_after_another(bot),
            Err(error) => {
                failures += 1;
                bot.back_off(Direction::Receiving, error, failures);
            }
        }
    }
}

#[derive(Default)]
struct Conflicts {
    last: Option<Instant>,
    count: u32,
    has_told_user: bool,
}

impl Conflicts {
    fn recent(&self) -> u32 {
        if self.last.is_some_and(|last| last.elapsed() < CONFLICT_MEMORY) { self.count } else { 0 }
    }

    /// A single one may be the last poll of the pairing or the executor before this one.
    fn problem(&self) -> Option<Failure> {
        (self.recent() > 1).then(|| PhoneError::Conflict.into())
    }

    fn wait_after_another(&mut self, bot: &Bot) {
        self.count = self.recent() + 1;
        self.last = Some(Instant::now());
        let Some(problem) = self.problem() else { return bot.pause(bot.timing.first_pause) };
        if bot.user_id().is_some() && !std::mem::replace(&mut self.has_told_user, true) {
            let mut draft = Draft::new(bot.language());
            draft.failure(&problem);
            bot.post([draft]);
        }
        bot.set_problem(Direction::Receiving, Some(problem));
        bot.pause(bot.timing.longest_pause);
    }
}
