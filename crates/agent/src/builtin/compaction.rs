//! Keeps a conversation within its model's context. Providers bind reasoning and caches to an unchanged history, so
//! none is ever edited: a new conversation starts from the task and an account of the old one.

use std::ops::ControlFlow::{self, Break, Continue};

use sereno_model::{Answer, Conversation, Model};
use sereno_protocol::{ErrorCode, Failure};

use super::rut::Rut;
use super::session::{SYSTEM, Session};
use crate::{Ending, note};

const WRITE_NOTES: &str = "This conversation is about to be replaced by a new one, which gets your task again. Call \
                           no tool now. Write brief notes for yourself: what you found out, what is done, what failed \
                           and why, and what comes next.";

/// Beyond this, each request costs too much of a budget, whatever the model could hold.
const MOST_TOKENS: u64 = 100_000;
const MOST_RESULT_BYTES: u64 = 16_000;
/// A shorter conversation would hardly shrink.
const FEWEST_ANSWERS: u32 = 3;
const MAX_OVERFLOWS: u32 = 3;

pub struct Context {
    /// The tokens at which to compact.
    mark: u64,
    /// In the present conversation.
    answers: u32,
    overflows: u32,
    is_first: bool,
}

impl Context {
    pub fn of(model: &dyn Model) -> Self {
        let mark = model.window().map_or(MOST_TOKENS, |window| short_of(window).min(MOST_TOKENS));
        Self { mark, answers: 0, overflows: 0, is_first: true }
    }
}

fn short_of(tokens: u64) -> u64 {
    tokens / 4 * 3
}

impl Session<'_, '_> {
    pub(super) fn next_answer(&mut self) -> ControlFlow<Ending, Answer> {
        if self.context.answers >= FEWEST_ANSWERS && self.conversation.likely_tokens() > self.context.mark {
            self.conversation.tell(WRITE_NOTES);
            match self.ask()? {
                Some(answer) if !answer.text.trim().is_empty() => {
                    note(self.bench.witness, format!("the model's notes: {}", answer.text.trim()));
                    self.account.noted(answer.text.trim());
                    self.start_over();
                }
                Some(_) => self.start_over(),
                None => self.overflowed()?,
            }
        }
        loop {
            match self.ask()? {
                Some(answer) => {
                    self.context.answers += 1;
                    return Continue(answer);
                }
                None => self.overflowed()?,
            }
        }
    }

    fn overflowed(&mut self) -> ControlFlow<Ending> {
        let context = &mut self.context;
        if context.answers == 0 && context.is_first {
            let failure = Failure::new(ErrorCode::Settings, "the prompt alone does not fit in the model's context");
            return Break(Ending::Failed(failure.hint("choose a larger model, or raise the server's context size")));
        }
        if context.answers == 0 || context.overflows == MAX_OVERFLOWS {
            return Break(Ending::Limit { what: "the session ran out of context".into() });
        }
        context.overflows += 1;
        // It may have been a picture that was refused, which says nothing of the window.
        if !self.conversation.has_pictures() {
            context.mark = context.mark.min(short_of(self.conversation.likely_tokens()));
        }
        self.start_over();
        Continue(())
    }

    fn start_over(&mut self) {
        note(self.bench.witness, "the conversation is too long; starting a new one from the work so far");
        let account = self.account.tell((self.context.mark / 4).min(MOST_RESULT_BYTES) as usize);
        let (rules, running) = (self.instructions.in_force(), self.bench.running().concat());
        let prompt = format!("{}{rules}\n\n{account}\n{running}", self.prompt);
        self.conversation = Conversation::new(SYSTEM, self.tools.clone(), &self.bench.witness.redact(&prompt));
        // What the model has forgotten, it may read again.
        (self.rut, self.context.answers, self.context.is_first) = (Rut::default(), 0, false);
    }
}
