//! One session with a CLI: lines of JSON both ways, and its clocks.

mod doings;

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use sereno_execution::{Cancel, Excerpt, Exit, Keyboard, Program, Sandbox, Stream};
use sereno_protocol::{Cost, ErrorCode, Failure, Result};

use super::relay::Relay;
use super::{CliAgent, result};
use crate::ending::{QUOTED_OUTPUT, quote_output};
use crate::{Assignment, Ending, Witness, span};

const TICK: Duration = Duration::from_millis(50);
/// For a CLI that has been interrupted, or has no more input, to report its cost and save its login.
const GRACE: Duration = Duration::from_secs(3);
const LONGEST_LINE: usize = 64 << 20;
const REMINDERS: u32 = 2;
const REMINDER: &str = "Your last message held no result that could be read. If work is left, go on with it. Then end \
    with the result that was described to you, as one JSON object in a ```json code block.";

pub(super) trait Dialect {
    /// Says what leads up to the assignment's prompt, and that prompt.
    fn begin(&mut self, talk: &mut Talk);
    fn hear(&mut self, message: &Value, talk: &mut Talk) -> Option<TurnEnd>;
    /// Starts a further turn.
    fn prompt(&mut self, text: &str, talk: &mut Talk);
    /// False if no turn is under way.
    fn interrupt(&mut self, talk: &mut Talk) -> bool;
    /// What has been used and not yet reported, at the session's end.
    fn unreported(&self, talk: &Talk) -> Cost;
}

pub(super) enum TurnEnd {
    Answered,
    Broken(Ending),
}

pub(super) struct Talk<'a> {
    pub agent: &'a CliAgent,
    pub assignment: &'a Assignment,
    pub witness: &'a dyn Witness,
    relay: Option<&'a Relay>,
    keyboard: Option<Keyboard>,
    /// The message that the agent is writing, or has just written.
    message: String,
    running: BTreeSet<String>,
    /// Reasons for refusals that its dialect has no way to give at once.
    pub untold: Vec<String>,
    reminders: u32,
    deadline: Instant,
    /// None until it has spoken.
    last_heard: Option<Instant>,
    /// Why the turn is being cut short.
    stopping: Option<Ending>,
    /// It was kept from a step for that reason, so no result of its own can stand.
    hindered: bool,
    /// The witness has afforded a cost and not yet been told it.
    owing: bool,
    errors: Excerpt,
}

impl<'a> Talk<'a> {
    pub fn hold(
        agent: &'a CliAgent,
        assignment: &'a Assignment,
        witness: &'a dyn Witness,
        relay: Option<&'a Relay>,
        mut dialect: Box<dyn Dialect>,
        sandbox: &Sandbox,
        program: &Program,
    ) -> Result<Ending> {
        if !witness.afford(Cost::default()) {
            return Ok(Ending::OutOfBudget);
        }
        let ((keyboard, input), kill, (send, chunks)) = (Keyboard::plug(), &Cancel::new(), sync_channel(64));
        let mut talk = Self {
            agent,
            assignment,
            witness,
            relay,
            keyboard: Some(keyboard),
            message: String::new(),
            running: BTreeSet::new(),
            untold: Vec::new(),
            reminders: 0,
            deadline: Instant::now() + assignment.timeout,
            last_heard: None,
            stopping: None,
            hindered: false,
            owing: true,
            errors: Excerpt::new(0, QUOTED_OUTPUT),
        };
        let (ending, ran) = thread::scope(|scope| {
            let running = scope.spawn(move || {
                sandbox.converse(program, Some(input), kill, &mut |stream, bytes| {
                    drop(send.send((stream, bytes.to_vec())))
                })
            });
            let ending = {
                let (_kill, chunks) = (kill.clone().drop_guard(), chunks);
                dialect.begin(&mut talk);
                let ending = talk.listen(&mut *dialect, &chunks);
                talk.keyboard = None;
                let until = Instant::now() + GRACE;
                while Instant::now() < until && chunks.recv_timeout(TICK) != Err(RecvTimeoutError::Disconnected) {}
                ending
            };
            (ending, running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        talk.flush();
        let rest = dialect.unreported(&talk);
        if talk.owing || rest != Cost::default() {
            witness.spent(rest);
        }
        let ran = ran?;
        if !ran.refused.is_empty() {
            witness.refused(&ran.refused);
        }
        if assignment.cancel.is_cancelled() {
            return Ok(Ending::Cancelled);
        }
        Ok(ending
            .or(talk.stopping.take())
            .or(ran.exceeded.map(Ending::over_limit))
            .unwrap_or_else(|| talk.left_early(ran.exit)))
    }

    /// None if the program has gone, or is given up on.
    fn listen(&mut self, dialect: &mut dyn Dialect, chunks: &Receiver<(Stream, Vec<u8>)>) -> Option<Ending> {
        let (began, mut line, mut give_up) = (Instant::now(), Vec::new(), None);
        loop {
            match chunks.recv_timeout(TICK) {
                Ok((Stream::Stdout, bytes)) => {
                    for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
                        line.extend_from_slice(piece);
                        if (piece.ends_with(b"\n") || line.len() > LONGEST_LINE)
                            && let Some(ending) = self.take_in(&std::mem::take(&mut line), dialect)
                        {
                            return Some(ending);
                        }
                    }
                }
                Ok((Stream::Stderr, bytes)) => self.stray(&bytes),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            self.look_at_the_clocks(began);
            match give_up {
                None if self.stopping.is_none() => {}
                None if dialect.interrupt(self) => give_up = Some(Instant::now() + GRACE),
                Some(at) if Instant::now() < at => {}
                _ => return None,
            }
        }
    }

    fn look_at_the_clocks(&mut self, began: Instant) {
        let name = &self.agent.name;
        if self.assignment.cancel.is_cancelled() {
            self.stop(Ending::Cancelled);
        } else if Instant::now() > self.deadline {
            self.stop(Ending::out_of_time(self.assignment));
        } else if self.running.is_empty() && self.last_heard.unwrap_or(began).elapsed() > self.agent.idle {
            let reason = format!("{name} said nothing for {}", span(self.agent.idle));
            // Some wait out a provider's limit in silence.
            self.stop(match self.last_heard {
                Some(_) => Ending::wait(None, reason),
                None => {
                    Ending::Failed(Failure::new(ErrorCode::Agent, reason).hint("check its `command` in config.toml"))
                }
            });
        }
    }

    fn take_in(&mut self, line: &[u8], dialect: &mut dyn Dialect) -> Option<Ending> {
        let Ok(message @ Value::Object(_)) = serde_json::from_slice(line) else {
            self.stray(line);
            return None;
        };
        let end = dialect.hear(&message, self);
        self.last_heard = Some(Instant::now());
        if let TurnEnd::Broken(ending) = end? {
            return self.stopping.take().or(Some(ending));
        }
        let (result, prose) = result::split(&self.message);
        // What it says when reminded is its result alone, so its final message is the one before.
        if !prose.is_empty() || self.reminders > 0 {
            self.message = prose;
        }
        self.flush();
        self.running.clear();
        if self.stopping.is_some() && (self.hindered || result.is_none()) {
            return self.stopping.take();
        }
        if result.is_some() || (self.untold.is_empty() && self.reminders == REMINDERS) {
            return Some(Ending::Finished { result });
        }
        self.reminders += u32::from(self.untold.is_empty());
        let text = self.untold.drain(..).chain([REMINDER.to_owned()]).collect::<Vec<_>>().join("\n");
        dialect.prompt(&text, self);
        None
    }

    fn stray(&mut self, bytes: &[u8]) {
        self.errors.push(bytes);
        self.witness.output(bytes);
    }

    fn left_early(&self, exit: Exit) -> Ending {
        let how =
            if let Exit::Code(status) = exit { format!("exited with status {status}") } else { "fell silent".into() };
        let (name, end) = (&self.agent.name, quote_output(&self.errors.text()));
        let hint = "update it, or check its `command` in config.toml; files that it needs go under `read` in [sandbox]";
        Ending::Failed(Failure::new(ErrorCode::Agent, format!("{name} {how} before it had finished; {end}")).hint(hint))
    }
}

pub(super) fn diff(path: &str, old: &str, new: &str) -> String {
    similar::TextDiff::from_lines(old, new)
        .unified_diff()
        .header(&format!("a/{path}"), &format!("b/{path}"))
        .to_string()
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
