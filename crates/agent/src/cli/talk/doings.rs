//! What a dialect can do in a session: write to the CLI, and tell or ask the witness.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sereno_protocol::{Action, Activity, Cost, Time};

use super::Talk;
use crate::cli::trouble::Trouble;
use crate::{Ending, Permit, note};

const SUMMARY_CHARS: usize = 120;

impl Talk<'_> {
    pub fn send(&self, message: &Value) {
        // A program that has gone is noticed when its output ends.
        self.keyboard.iter().for_each(|keyboard| _ = keyboard.send(format!("{message}\n")));
    }

    /// A JSON-RPC request, which has its method for an id.
    pub fn request(&self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}));
    }

    /// Answers a JSON-RPC request. None says that we do not have its method.
    pub fn answer(&self, request: &Value, result: Option<Value>) {
        self.send(&match result {
            Some(result) => json!({"jsonrpc": "2.0", "id": request["id"], "result": result}),
            None => {
                json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "Method not found"}})
            }
        });
    }

    /// More of the message that the agent is writing.
    pub fn says(&mut self, text: &str) {
        self.message.push_str(text);
        self.witness.output(text.as_bytes());
    }

    /// The message is whole, and was not its last.
    pub fn flush(&mut self) {
        let text = std::mem::take(&mut self.message).trim().to_owned();
        if !text.is_empty() {
            self.witness.output(b"\n");
            self.witness.activity(Activity::Said { text });
        }
    }

    /// Does nothing for a call that is already running.
    pub fn calls(&mut self, id: &str, tool: &str, subject: &str) {
        if self.running.insert(id.to_owned()) {
            self.flush();
            self.witness.output(format!("> {tool} {subject}\n").as_bytes());
            self.witness.activity(Activity::Called { tool: tool.to_owned(), subject: subject.to_owned() });
        }
    }

    pub fn returns(&mut self, id: &str, ok: bool, output: &str) {
        if self.running.remove(id) {
            self.witness.output(format!("{}\n", output.trim_end()).as_bytes());
            // Cut only once it is redacted, or half a secret would pass.
            let line = self.witness.redact(output.trim().lines().next().unwrap_or(if ok { "done" } else { "failed" }));
            self.witness.activity(Activity::Returned { ok, summary: line.chars().take(SUMMARY_CHARS).collect() });
        }
    }

    pub fn permit(&mut self, action: Action) -> Permit {
        if self.stopping.is_some() || self.assignment.cancel.is_cancelled() {
            self.hindered = true;
            return Permit::No { reason: "the session is ending".to_owned() };
        }
        let asked = Instant::now();
        let permit = self.witness.permit(action);
        self.deadline += asked.elapsed();
        if let Permit::No { reason } | Permit::Instead { why: reason, .. } = &permit {
            note(self.witness, format!("not allowed as it was asked: {reason}"));
        }
        permit
    }

    /// For a dialect that can say only yes or no. The error is what to tell the agent.
    pub fn allow(&mut self, action: Action) -> Result<(), String> {
        match self.permit(action) {
            Permit::Go => Ok(()),
            Permit::Instead { action: Action::Run { command }, why } => {
                Err(format!("Refused: {why}. Run this instead: {command}"))
            }
            Permit::No { reason } | Permit::Instead { why: reason, .. } => Err(format!("Refused: {reason}")),
        }
    }

    /// Reports a cost, and cuts the turn short unless `next` can be afforded too.
    pub fn spend(&mut self, cost: Cost, next: Cost) {
        self.witness.spent(cost);
        self.owing = self.owing && self.witness.afford(next);
        if !self.owing {
            self.stop(Ending::OutOfBudget);
        }
    }

    /// The CLI waits for its provider by itself, which uses none of the session's time.
    pub fn waits(&mut self, delay: Duration, why: &str) {
        self.deadline += delay;
        self.witness.waits();
        note(self.witness, format!("{} is trying again: {why}", self.agent.name));
    }

    pub fn stop(&mut self, why: Ending) {
        self.stopping.get_or_insert(why);
    }

    pub fn trouble(&self, status: Option<u64>, text: &str, resets: Option<Time>) -> Ending {
        let resets = resets.or_else(|| self.relay?.retry_at());
        Trouble { status, text: &self.witness.redact(text), resets }.ending(self.agent)
    }

    /// The work tree as the CLI sees it.
    pub fn tree(&self) -> PathBuf {
        let tree = &self.assignment.sandbox.tree;
        tree.canonicalize().unwrap_or_else(|_| tree.clone())
    }

    /// Relative to the work tree, if it is inside.
    pub fn path(&self, path: impl AsRef<Path>) -> String {
        path.as_ref().strip_prefix(self.tree()).unwrap_or(path.as_ref()).display().to_string()
    }
}
