//! The session methods that adapters call: to write to the CLI, report activity and ask for permission.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sereno_protocol::{Action, Activity, Cost, Message};

use super::CliSession;
use crate::messages::{CallError, CallSummary, Note};
use crate::{Ending, Permit, note};

const SUMMARY_CHARS: usize = 120;

impl CliSession<'_> {
    pub fn send(&self, message: &Value) {
        // A failed write is ignored: the program's exit is detected when its output closes.
        self.stdin.iter().for_each(|stdin| _ = stdin.send(format!("{message}\n")));
    }

    /// Sends a JSON-RPC request. Its id is the method's name, so the response says what it answers.
    pub fn request(&self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}));
    }

    /// Responds to a JSON-RPC request. None sends "Method not found".
    pub fn respond(&self, request: &Value, result: Option<Value>) {
        self.send(&match result {
            Some(result) => json!({"jsonrpc": "2.0", "id": request["id"], "result": result}),
            None => {
                json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "Method not found"}})
            }
        });
    }

    /// Appends to the message that the agent is writing.
    pub fn append_text(&mut self, text: &str) {
        self.message.push_str(text);
        self.host.output(text.as_bytes());
    }

    /// Logs the buffered message as complete, and starts a new one.
    pub fn flush(&mut self) {
        let text = std::mem::take(&mut self.message).trim().to_owned();
        if !text.is_empty() {
            self.host.output(b"\n");
            self.host.activity(Activity::Said { text });
        }
    }

    /// Does nothing for a call that is already running.
    pub fn tool_started(&mut self, id: &str, tool: &str, subject: &str) {
        if self.running.insert(id.to_owned()) {
            self.flush();
            self.host.output(format!("> {tool} {subject}\n").as_bytes());
            self.host.activity(Activity::Called { tool: tool.to_owned(), subject: subject.to_owned() });
        }
    }

    pub fn tool_finished(&mut self, id: &str, ok: bool, output: &Message) {
        if self.running.remove(id) {
            self.host.output(format!("{}\n", output.english().trim_end()).as_bytes());
            // Redact before truncating, or half a secret could get through.
            let first_line = |text: &str| self.host.redact(text.trim().lines().next().unwrap_or_default());
            let summary = match output.english().trim() {
                "" if ok => CallSummary::Done.into(),
                "" => CallSummary::CallFailed.into(),
                _ => output.map_text(&|text| format!("{:.SUMMARY_CHARS$}", first_line(text))),
            };
            self.host.activity(Activity::Returned { ok, summary });
        }
    }

    pub fn permit(&mut self, action: Action) -> Permit {
        if self.stopping.is_some() || self.assignment.cancel.is_cancelled() {
            self.denied_while_stopping = true;
            return Permit::Deny { reason: CallError::SessionEnding.into() };
        }
        let asked = Instant::now();
        let permit = self.host.permit(action);
        self.deadline += asked.elapsed();
        if let Permit::Deny { reason } | Permit::Amend { why: reason, .. } = &permit {
            note(self.host, Note::NotAllowed { reason });
        }
        permit
    }

    /// For a protocol that can only allow or deny, and cannot amend. The error is the text for the agent.
    pub fn allow(&mut self, action: Action) -> Result<(), Message> {
        match self.permit(action) {
            Permit::Allow => Ok(()),
            Permit::Amend { action: Action::Run { command }, why } => {
                Err(CallError::RunInstead { reason: why, command }.into())
            }
            Permit::Deny { reason } | Permit::Amend { why: reason, .. } => Err(CallError::Refused { reason }.into()),
        }
    }

    /// Reports `cost`, and stops the turn unless `next` can be reserved from the budget.
    pub fn spend(&mut self, cost: Cost, next: Cost) {
        self.host.record_cost(cost);
        self.budget_reserved = self.budget_reserved && self.host.reserve_budget(next);
        if !self.budget_reserved {
            self.stop(Ending::OutOfBudget);
        }
    }

    /// The CLI is waiting to retry a request. The delay does not count against the session's timeout.
    pub fn on_retry(&mut self, delay: Duration, cause: &str) {
        self.deadline += delay;
        self.host.on_provider_wait();
        note(self.host, Note::CliRetrying { name: &self.agent.name, cause });
    }

    pub fn stop(&mut self, why: Ending) {
        self.stopping.get_or_insert(why);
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
