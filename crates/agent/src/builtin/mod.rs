//! The built-in agent: asks a model for turns and carries out its calls.

mod account;
mod bench;
mod clock;
mod tool;

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sereno_execution::sleep_until;
use sereno_model::{Answer, Conversation, Model, Reply, Trouble};
use sereno_protocol::{Activity, ErrorCode, Failure, Result, Time};

use crate::{Agent, Assignment, Ending, Witness, note, out_of_time, span};
use bench::Bench;
use tool::Request;

const SYSTEM: &str = include_str!("system.txt");
const NUDGE: &str = "Go on with your tools if work is left. Otherwise call `finish` with the result now.";
const CUT_SHORT: &str = "Your answer reached the output limit, so none of its calls ran. \
                         Go on in smaller steps, and write a long file in parts.";

const MAX_NUDGES: u32 = 2;
const MAX_UNUSABLE: u32 = 5;
const MAX_RESTARTS: u32 = 3;
const MAX_RETRIES: u32 = 6;
const MAX_FIRST_CONNECTS: u32 = 2;
/// A longer wait ends the session, so that the run can store and show it.
const SHORT_WAIT: Duration = Duration::from_secs(60);
const OUTAGE_WAIT: Duration = Duration::from_secs(5 * 60);

/// Keep one for a whole run: a server that it has once reached is waited for, and one that it never has is a failure.
pub struct BuiltinAgent {
    model: Box<dyn Model>,
    reached: AtomicBool,
}

impl BuiltinAgent {
    pub fn new(model: Box<dyn Model>) -> Self {
        Self { model, reached: AtomicBool::new(false) }
    }
}

impl Agent for BuiltinAgent {
    fn delivery(&self) -> &'static str {
        "Hand in your result by calling the `finish` tool, with the JSON object as its `result`. That ends your work."
    }

    fn work(&self, assignment: &Assignment, witness: &dyn Witness) -> Result<Ending> {
        let mut session = Session {
            agent: self,
            assignment,
            witness,
            bench: Bench::new(assignment, witness)?,
            conversation: Conversation::new(SYSTEM, tool::all(), &assignment.prompt),
            answers: 0,
            nudges: 0,
            unusable: 0,
            restarts: 0,
        };
        for _ in 0..assignment.turns {
            let step = match session.ask() {
                Continue(answer) => session.follow(answer)?,
                Break(ending) => Break(ending),
            };
            if let Break(ending) = step {
                return Ok(ending);
            }
        }
        let what = format!("the session used all of its {} turns", assignment.turns);
        Ok(if assignment.cancel.is_cancelled() { Ending::Cancelled } else { Ending::Limit { what } })
    }
}

struct Session<'a> {
    agent: &'a BuiltinAgent,
    assignment: &'a Assignment,
    witness: &'a dyn Witness,
    bench: Bench<'a>,
    conversation: Conversation,
    /// In the present conversation.
    answers: u32,
    /// Answers in a row with no call, and with no call that could be read.
    nudges: u32,
    unusable: u32,
    restarts: u32,
}

impl Session<'_> {
    /// Gets the next answer, through whatever trouble passes by itself.
    fn ask(&mut self) -> ControlFlow<Ending, Answer> {
        let (model, witness, cancel) = (&self.agent.model, self.witness, &self.assignment.cancel);
        let mut retries = 0;
        loop {
            self.check_limits()?;
            let asking = Instant::now();
            if !witness.afford(model.costs_at_most(&self.conversation)) {
                return Break(Ending::OutOfBudget);
            }
            self.bench.clock.give_back(asking);
            let (asking, mut spoke) = (Instant::now(), false);
            let turn = model.turn(&self.conversation, self.bench.clock.left(), cancel, &mut |text| {
                spoke |= !text.is_empty();
                witness.output(bench::for_terminal(text).as_bytes());
            });
            if spoke {
                witness.output(b"\r\n");
            }
            witness.spent(turn.cost);
            let reached =
                !matches!(turn.outcome, Err(Trouble::Unreachable(_) | Trouble::Cancelled | Trouble::OutOfTime));
            let ever_reached = self.agent.reached.fetch_or(reached, Ordering::Relaxed);
            let (reason, after) = match turn.outcome {
                Ok(answer) => return Continue(answer),
                Err(Trouble::Busy { reason, after }) => (reason, after),
                Err(Trouble::Unreachable(failure)) if ever_reached || retries + 1 < MAX_FIRST_CONNECTS => {
                    (failure.message, None)
                }
                Err(Trouble::Unreachable(failure) | Trouble::Rejected(failure)) => {
                    return Break(Ending::Failed(failure));
                }
                Err(Trouble::Refused(failure)) => return Break(Ending::Refused(failure)),
                Err(Trouble::OutOfTime) => return Break(out_of_time(self.assignment)),
                Err(Trouble::Cancelled) => return Break(Ending::Cancelled),
                Err(Trouble::Overflow) => {
                    self.start_over()?;
                    continue;
                }
            };
            self.wait(reason, after, retries)?;
            self.bench.clock.give_back(asking);
            retries += 1;
        }
    }

    fn wait(&self, reason: String, after: Option<Duration>, retries: u32) -> ControlFlow<Ending> {
        let delay = after.unwrap_or(Duration::from_secs(1 << retries));
        if delay > SHORT_WAIT || retries == MAX_RETRIES {
            let delay = after.filter(|after| *after > SHORT_WAIT).unwrap_or(OUTAGE_WAIT);
            return Break(Ending::Wait { until: Time::now().plus(delay), reason });
        }
        note(self.witness, format!("{reason}; trying again in {}", span(delay)));
        self.witness.waits();
        sleep_until(Time::now().plus(delay), &self.assignment.cancel);
        Continue(())
    }

    fn start_over(&mut self) -> ControlFlow<Ending> {
        if self.answers == 0 && self.restarts == 0 {
            let failure = Failure::new(ErrorCode::Settings, "the prompt alone does not fit in the model's context");
            return Break(Ending::Failed(failure.hint("choose a larger model, or raise the server's context size")));
        }
        if self.answers == 0 || self.restarts == MAX_RESTARTS {
            return Break(Ending::Limit { what: "the session ran out of context".into() });
        }
        note(self.witness, "the model's context is full; starting a new conversation from the work so far");
        self.conversation = Conversation::new(SYSTEM, tool::all(), &self.bench.account.after(&self.assignment.prompt));
        (self.answers, self.restarts) = (0, self.restarts + 1);
        Continue(())
    }

    fn follow(&mut self, answer: Answer) -> Result<ControlFlow<Ending>> {
        self.answers += 1;
        let text = answer.text.trim();
        if !text.is_empty() {
            self.bench.account.said(text);
            self.witness.activity(Activity::Said { text: text.into() });
        }
        if self.assignment.cancel.is_cancelled() {
            note(self.witness, "an answer arrived after the cancel and was not applied");
            return Ok(Break(Ending::Cancelled));
        }
        if answer.cut_short {
            note(self.witness, "the answer reached the output limit; none of its calls ran");
            self.conversation.record(answer, Vec::new());
            self.conversation.tell(CUT_SHORT);
            return Ok(self.count_unusable("each reached the output limit"));
        }
        if answer.calls.is_empty() {
            return Ok(self.nudge(answer));
        }
        self.nudges = 0;
        self.carry_out(answer)
    }

    fn carry_out(&mut self, answer: Answer) -> Result<ControlFlow<Ending>> {
        let (mut replies, mut result, mut faults) = (Vec::new(), None, Vec::new());
        for call in &answer.calls {
            match tool::request(call) {
                // The session ends with this turn, so no reply is sent. Its other calls still run first.
                Ok(Request::Finish(given)) => result = Some(given),
                Ok(Request::Task(task)) => {
                    if let Break(ending) = self.check_limits() {
                        return Ok(Break(ending));
                    }
                    replies.push(self.bench.carry_out(&call.tool, task)?);
                }
                Err(fault) => {
                    note(self.witness, format!("a call could not be read: {}", account::one_line(&fault)));
                    replies.push(Reply { ok: false, text: fault.clone() });
                    faults.push(fault);
                }
            }
        }
        if result.is_some() {
            if self.assignment.cancel.is_cancelled() {
                note(self.witness, "the result arrived after the cancel and was not applied");
                return Ok(Break(Ending::Cancelled));
            }
            return Ok(Break(Ending::Finished { result }));
        }
        let all_faulty = faults.len() == answer.calls.len();
        self.conversation.record(answer, replies);
        if let Some(fault) = faults.last().filter(|_| all_faulty) {
            return Ok(self.count_unusable(&account::one_line(fault)));
        }
        self.unusable = 0;
        Ok(Continue(()))
    }

    fn nudge(&mut self, answer: Answer) -> ControlFlow<Ending> {
        if self.nudges == MAX_NUDGES {
            note(self.witness, "the model stopped without handing in a result");
            return Break(Ending::Finished { result: None });
        }
        self.nudges += 1;
        self.conversation.record(answer, Vec::new());
        self.conversation.tell(NUDGE);
        Continue(())
    }

    fn count_unusable(&mut self, cause: &str) -> ControlFlow<Ending> {
        self.unusable += 1;
        if self.unusable < MAX_UNUSABLE {
            return Continue(());
        }
        let message = format!("the model gave {MAX_UNUSABLE} unusable answers in a row: {cause}");
        Break(Ending::Failed(Failure::new(ErrorCode::Agent, message).hint("choose a model that is good with tools")))
    }

    fn check_limits(&self) -> ControlFlow<Ending> {
        if self.assignment.cancel.is_cancelled() {
            return Break(Ending::Cancelled);
        }
        if self.bench.clock.left().is_zero() { Break(out_of_time(self.assignment)) } else { Continue(()) }
    }
}
