//! The `run` and `process` tools.

use std::time::Duration;

use sereno_execution::{Excerpt, Exit, Program};
use sereno_protocol::Action;

use super::account::one_line;
use super::bench::{Bench, Done, Outcome, Undone, denied, for_terminal};
use super::processes::Process;
use super::shelf::KEPT_BYTES;
use super::tool::USUAL_SECONDS;
use crate::{note, span};

const OUTPUT_HEAD: usize = 4000;
const OUTPUT_TAIL: usize = 12_000;
const MAX_RUNNING: usize = 8;

/// How long a call stays with a background process.
pub struct Wait {
    time: Duration,
    sign: Option<String>,
}

impl Wait {
    pub fn new(seconds: Option<u64>, sign: Option<String>) -> Self {
        let sign = sign.filter(|sign| !sign.is_empty());
        // A second is enough to see most commands fail.
        Self { time: Duration::from_secs(seconds.unwrap_or(if sign.is_some() { 60 } else { 1 })), sign }
    }
}

impl Bench<'_> {
    pub fn run(&mut self, asked: String, seconds: Option<u64>) -> Outcome {
        let (command, remark) = self.permit_command(asked)?;
        let limit = Duration::from_secs(seconds.filter(|seconds| *seconds > 0).unwrap_or(USUAL_SECONDS));
        let program = Program { terminal: true, ..Program::shell(&command, limit.min(self.clock.left())) };
        let mut output = Excerpt::new(KEPT_BYTES, KEPT_BYTES);
        let exit = self.room.converse(&program, None, &self.assignment.cancel, &mut |_, bytes| {
            output.push(bytes);
            self.witness.output(bytes);
        });
        let exit = exit.map_err(Undone::Machine)?;
        let summary =
            if exit == Some(Exit::TimedOut) { format!("stopped after {}", span(program.timeout)) } else { told(exit) };
        self.report(exit == Some(Exit::Code(0)), summary, &remark, &output.text())
    }

    pub fn run_in_background(&mut self, asked: String, wait: &Wait) -> Outcome {
        if self.running().len() >= MAX_RUNNING {
            return Err(Undone::Call(format!("{MAX_RUNNING} processes are running already; stop one first")));
        }
        let (command, remark) = self.permit_command(asked)?;
        // On a terminal, programs print each line at once.
        let program = Program { terminal: true, ..Program::shell(&command, Duration::MAX) };
        let process = Process::start(&self.room, program, None, &self.assignment.cancel, |_, _| false);
        self.processes.push((command, process));
        let mut done = self.look_at(self.processes.len(), wait, false)?;
        done.reply.text += &remark;
        Ok(done)
    }

    /// Needs no permit, since it only reads from or ends what had one.
    pub fn look_at(&mut self, id: usize, wait: &Wait, stop: bool) -> Outcome {
        let found = self.processes.get_mut(id.wrapping_sub(1));
        let (_, process) = found.ok_or_else(|| Undone::Call(format!("there is no process {id}")))?;
        self.room.admit(self.witness.granted_hosts());
        match stop {
            true => process.stop(),
            false => process.wait(wait.time.min(self.clock.left()), wait.sign.as_deref()),
        }
        let (ended, output) = (process.ended().transpose().map_err(Undone::Machine)?, process.take_output());
        self.witness.output(for_terminal(&output).as_bytes());
        let state = match ended {
            None => "running".into(),
            Some(Some(Exit::Cancelled)) => "stopped".into(),
            Some(exit) => told(exit),
        };
        let ok = matches!(ended, None | Some(Some(Exit::Code(0) | Exit::Cancelled)));
        self.report(ok, format!("process {id}: {state}"), "", &output)
    }

    /// A line for each background process that still runs.
    pub fn running(&mut self) -> Vec<String> {
        let line = |(id, (command, process)): (u32, &mut (String, Process))| {
            process.ended().is_none().then(|| format!("\n- process {id} is still running: {}", one_line(command)))
        };
        (1..).zip(&mut self.processes).filter_map(line).collect()
    }

    /// The command to run, and a line for the model if that is not the one that it asked for.
    fn permit_command(&mut self, asked: String) -> Outcome<(String, String)> {
        let (command, remark) = match self.permit(Action::Run { command: asked.clone() })? {
            None => (asked, String::new()),
            Some((Action::Run { command }, why)) => {
                let remark = format!("ran `{command}` instead: {why}");
                note(self.witness, &remark);
                (command, format!("[Sereno: {remark}]\n"))
            }
            Some((_, why)) => return Err(denied(&why)),
        };
        self.show(&format!("$ {command}"));
        self.room.admit(self.witness.granted_hosts());
        Ok((command, remark))
    }

    fn report(&self, ok: bool, summary: String, remark: &str, output: &str) -> Outcome {
        let output = self.shelf.fit(self.witness.redact(output), OUTPUT_HEAD, OUTPUT_TAIL).map_err(Undone::Machine)?;
        let text = format!("{summary}\n{remark}{}{output}", self.report_refusals());
        Ok(Done::new(ok, summary, text))
    }
}

fn told(exit: Option<Exit>) -> String {
    match exit {
        Some(Exit::Code(status)) => format!("exit {status}"),
        Some(Exit::TimedOut | Exit::Cancelled) => "cancelled".into(),
        None => "interrupted, outcome unknown: the sandbox ended, with all that ran in it".into(),
    }
}
