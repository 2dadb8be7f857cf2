//! The `run` and `process` tools.

use std::time::Duration;

use sereno_execution::{Excerpt, Exit, Program};
use sereno_protocol::Action;

use super::processes::BackgroundProcess;
use super::runner::{CallResult, ToolError, ToolOutput, ToolRunner, denied, for_terminal};
use super::spill::KEPT_BYTES;
use super::summary::one_line;
use super::tool::USUAL_SECONDS;
use crate::{format_duration, note};

const OUTPUT_HEAD: usize = 4000;
const OUTPUT_TAIL: usize = 12_000;
const MAX_RUNNING: usize = 8;

/// How long a call waits for a background process, and the output that ends the wait early.
pub struct ProcessWait {
    time: Duration,
    wait_for: Option<String>,
}

impl ProcessWait {
    pub fn new(seconds: Option<u64>, wait_for: Option<String>) -> Self {
        let wait_for = wait_for.filter(|wait_for| !wait_for.is_empty());
        // A second is enough to see most commands fail.
        Self { time: Duration::from_secs(seconds.unwrap_or(if wait_for.is_some() { 60 } else { 1 })), wait_for }
    }
}

impl ToolRunner<'_> {
    pub fn run(&mut self, asked: String, seconds: Option<u64>) -> CallResult {
        let (command, remark) = self.permit_command(asked)?;
        let limit = Duration::from_secs(seconds.filter(|seconds| *seconds > 0).unwrap_or(USUAL_SECONDS));
        let program = Program { terminal: true, ..Program::shell(&command, limit.min(self.timer.left())) };
        let mut output = Excerpt::new(KEPT_BYTES, KEPT_BYTES);
        let exit = self.room.run_interactive(&program, None, &self.assignment.cancel, &mut |_, bytes| {
            output.push(bytes);
            self.host.output(bytes);
        });
        let exit = exit.map_err(ToolError::Fatal)?;
        let summary = match exit {
            Some(Exit::TimedOut) => format!("stopped after {}", format_duration(program.timeout)),
            _ => describe_exit(exit),
        };
        self.report(exit == Some(Exit::Code(0)), summary, &remark, &output.text())
    }

    pub fn run_in_background(&mut self, asked: String, wait: &ProcessWait) -> CallResult {
        if self.running().len() >= MAX_RUNNING {
            return Err(ToolError::ForModel(format!("{MAX_RUNNING} processes are running already; stop one first")));
        }
        let (command, remark) = self.permit_command(asked)?;
        // On a terminal, programs print each line at once.
        let program = Program { terminal: true, ..Program::shell(&command, Duration::MAX) };
        let process = BackgroundProcess::start(&self.room, program, None, &self.assignment.cancel, |_, _| false);
        self.processes.push((command, process));
        let mut output = self.poll_process(self.processes.len(), wait, false)?;
        output.reply.text += &remark;
        Ok(output)
    }

    /// Needs no permission: it only reads from or stops a process that was already allowed.
    pub fn poll_process(&mut self, id: usize, wait: &ProcessWait, stop: bool) -> CallResult {
        let found = self.processes.get_mut(id.wrapping_sub(1));
        let (_, process) = found.ok_or_else(|| ToolError::ForModel(format!("there is no process {id}")))?;
        self.room.admit(self.host.granted_hosts());
        match stop {
            true => process.stop(),
            false => process.wait(wait.time.min(self.timer.left()), wait.wait_for.as_deref()),
        }
        let (ended, output) = (process.ended().transpose().map_err(ToolError::Fatal)?, process.take_output());
        self.host.output(for_terminal(&output).as_bytes());
        let state = match ended {
            None => "running".into(),
            Some(Some(Exit::Cancelled)) => "stopped".into(),
            Some(exit) => describe_exit(exit),
        };
        let ok = matches!(ended, None | Some(Some(Exit::Code(0) | Exit::Cancelled)));
        self.report(ok, format!("process {id}: {state}"), "", &output)
    }

    /// A line for each background process that still runs.
    pub fn running(&mut self) -> Vec<String> {
        let line = |(id, (command, process)): (u32, &mut (String, BackgroundProcess))| {
            process.ended().is_none().then(|| format!("\n- process {id} is still running: {}", one_line(command)))
        };
        (1..).zip(&mut self.processes).filter_map(line).collect()
    }

    /// The command to run, and a line for the model if that is not the one that it asked for.
    fn permit_command(&mut self, asked: String) -> CallResult<(String, String)> {
        let (command, remark) = match self.permit(Action::Run { command: asked.clone() })? {
            None => (asked, String::new()),
            Some((Action::Run { command }, why)) => {
                let remark = format!("ran `{command}` instead: {why}");
                note(self.host, &remark);
                (command, format!("[Sereno: {remark}]\n"))
            }
            Some((_, why)) => return Err(denied(&why)),
        };
        self.show(&format!("$ {command}"));
        self.room.admit(self.host.granted_hosts());
        Ok((command, remark))
    }

    fn report(&self, ok: bool, summary: String, remark: &str, output: &str) -> CallResult {
        let output = self.spill.fit(self.host.redact(output), OUTPUT_HEAD, OUTPUT_TAIL).map_err(ToolError::Fatal)?;
        let text = format!("{summary}\n{remark}{}{output}", self.report_blocked_hosts());
        Ok(ToolOutput::new(ok, summary, text))
    }
}

fn describe_exit(exit: Option<Exit>) -> String {
    match exit {
        Some(Exit::Code(status)) => format!("exit {status}"),
        Some(Exit::TimedOut | Exit::Cancelled) => "cancelled".into(),
        None => "interrupted, outcome unknown: the sandbox ended, with all that ran in it".into(),
    }
}
