//! Runs a model's tool calls, asking permission for each. A session and its sub-agents share one runner.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use sereno_execution::{Edit, Files, SharedSandbox};
use sereno_model::{Tool, ToolResult};
use sereno_protocol::{Action, ErrorCode, Failure, Message, Result};

use super::mcp::McpClient;
use super::pages::{MAX_BYTES, lines, listing, page};
use super::processes::BackgroundProcess;
use super::spill::SpillFiles;
use super::summary::one_line;
use super::timer::Timer;
use super::tool::{self, DEFAULT_TIMEOUT_SECONDS};
use crate::messages::{CallError, CallSummary, Note};
use crate::{Assignment, Permit, SessionHost, note};

const MAX_HITS: usize = 100;
const MAX_PATHS: usize = 500;
/// A server may install itself first.
const SERVER_START_TIMEOUT: Duration = Duration::from_secs(120);

pub struct ToolRunner<'a> {
    pub assignment: &'a Assignment,
    pub host: &'a dyn SessionHost,
    pub files: Files,
    pub timer: Timer,
    pub turns_left: u32,
    pub spill: SpillFiles,
    pub sandbox: Arc<SharedSandbox>,
    /// Background processes, each with its command. A process's id is its index plus 1.
    pub processes: Vec<(String, BackgroundProcess)>,
    servers: Vec<McpClient>,
    /// For each MCP tool: the name shown to the model, the index in `servers`, and the server's name for it.
    routes: Vec<(String, usize, String)>,
}

/// Secrets are already redacted from its text.
pub struct ToolOutput {
    pub summary: Message,
    pub reply: ToolResult,
    /// The files that it changed.
    pub changed: Vec<String>,
}

impl ToolOutput {
    pub fn new(ok: bool, summary: Message, text: String) -> Self {
        Self { summary, reply: ToolResult { ok, text, images: Vec::new() }, changed: Vec::new() }
    }
}

pub enum ToolError {
    /// Goes back to the model, which can correct its call.
    ForModel(Failure),
    Fatal(Failure),
}

impl From<Failure> for ToolError {
    fn from(failure: Failure) -> Self {
        Self::ForModel(failure)
    }
}

impl From<CallError<'_>> for ToolError {
    fn from(error: CallError) -> Self {
        Self::ForModel(Failure::new(ErrorCode::BadInput, error))
    }
}

pub type CallResult<T = ToolOutput> = Result<T, ToolError>;

impl<'a> ToolRunner<'a> {
    pub fn new(assignment: &'a Assignment, host: &'a dyn SessionHost) -> Result<Self> {
        let spill = SpillFiles::new(&assignment.scratch)?;
        let mut sandbox = assignment.sandbox.clone();
        sandbox.read.push(spill.folder.clone());
        Ok(Self {
            assignment,
            host,
            files: Files::open(&sandbox.tree)?,
            timer: Timer::start(assignment.timeout),
            turns_left: assignment.turns,
            spill,
            sandbox: Arc::new(SharedSandbox::new(sandbox)),
            processes: Vec::new(),
            servers: Vec::new(),
            routes: Vec::new(),
        })
    }

    /// Adds the servers' tools to `tools`. Returns what the model must be told of those that did not start.
    pub fn start_servers(&mut self, tools: &mut Vec<Tool>) -> String {
        let mut notices = String::new();
        for server in &self.assignment.tools {
            let time = SERVER_START_TIMEOUT.min(self.timer.left());
            let cancel = &self.assignment.cancel;
            match McpClient::open(server, &self.sandbox, time, cancel, |text| self.host.redact(text)) {
                Ok(mut connection) => {
                    for tool in connection.tools.drain(..) {
                        let name = tool::mcp_tool_name(&server.name, &tool.name, tools);
                        self.routes.push((name.clone(), self.servers.len(), tool.name));
                        tools.push(Tool { name, description: tool.description, input: tool.input });
                    }
                    self.servers.push(connection);
                }
                Err(cause) => {
                    note(self.host, Note::ServerFailed { name: &server.name, cause });
                    notices += &format!("\n\n[Sereno: `{}` did not start. Work without it, and say so.]", server.name);
                }
            }
        }
        self.report_blocked_hosts();
        notices
    }

    /// Makes `path` relative to the work tree, as the tools and policy expect.
    pub fn relative(&self, path: &str) -> String {
        Path::new(path)
            .strip_prefix(&self.assignment.sandbox.tree)
            .map_or(path.into(), |path| path.display().to_string())
    }

    pub fn read(&mut self, path: &str, offset: Option<usize>, limit: Option<usize>) -> CallResult {
        let text = match self.spill.read(path) {
            Some(kept) => kept?,
            None => {
                self.permit_unamended(Action::Read { path: path.into() })?;
                self.files.read(path)?
            }
        };
        page(&self.host.redact(&text), offset.unwrap_or(1), limit.filter(|limit| *limit > 0))
    }

    pub fn search(&mut self, pattern: Option<&str>, glob: Option<&str>) -> CallResult {
        self.permit_unamended(Action::Read { path: ".".into() })?;
        let [pattern, glob] = [pattern, glob].map(|text| text.filter(|text| !text.is_empty()));
        let Some(pattern) = pattern else {
            return Ok(listing(self.files.list(glob)?, MAX_PATHS, |count| CallSummary::Files { count }));
        };
        let hits = self.files.search(pattern, glob, MAX_HITS + 1, |line| self.host.redact(line))?;
        let entries = hits.iter().map(|hit| format!("{}:{}: {}", hit.path, hit.line, hit.text));
        Ok(listing(entries.collect(), MAX_HITS, lines))
    }

    pub fn change(&mut self, prepare: impl FnOnce(&Files) -> Result<Edit>) -> CallResult {
        let edit = prepare(&self.files)?;
        let changed = edit.paths();
        let size = edit.size();
        self.permit_unamended(Action::Edit { paths: changed.clone(), diff: edit.diff() })?;
        self.files.apply(edit)?;
        let summary = format!("+{} -{}", size.added, size.removed);
        let text = format!("Saved {} ({summary}).", changed.join(", "));
        Ok(ToolOutput { changed, ..ToolOutput::new(true, Message::text(summary), text) })
    }

    pub fn call_server(&mut self, name: &str, input: Map<String, Value>) -> CallResult {
        let route = self.routes.iter().find(|(known, ..)| known == name).cloned();
        let (_, server, tool) = route.ok_or(CallError::UnknownServerTool { tool: name })?;
        let name = self.servers[server].name.clone();
        let asked = Value::Object(input.clone()).to_string();
        self.permit_unamended(Action::Tool { server: name, tool: tool.clone(), input: asked })?;
        self.sandbox.allow_hosts(self.host.granted_hosts());
        let time = Duration::from_secs(DEFAULT_TIMEOUT_SECONDS).min(self.timer.left());
        let mut reply = self.servers[server].call(&tool, input, time, |text| self.host.redact(text));
        let text = self.host.redact(&reply.text);
        let summary = Message::text(one_line(&text));
        let text = self.spill.fit(text, MAX_BYTES / 2, MAX_BYTES / 8).map_err(ToolError::Fatal)?;
        reply.text = self.report_blocked_hosts() + &text;
        Ok(ToolOutput { summary, reply, changed: Vec::new() })
    }

    /// Reports newly blocked hosts, and returns a line about them for the model, or an empty string.
    pub fn report_blocked_hosts(&self) -> String {
        let hosts = self.sandbox.take_refused();
        if hosts.is_empty() {
            return String::new();
        }
        self.host.on_blocked_hosts(&hosts);
        let hosts = hosts.join(", ");
        format!("[Sereno: the sandbox refused these hosts: {hosts}. Only the user can allow them, and is told]\n")
    }

    /// Asks for permission. If policy amends the action, returns the replacement and the reason.
    pub fn permit(&mut self, action: Action) -> CallResult<Option<(Action, Message)>> {
        let started = Instant::now();
        let permit = self.host.permit(action);
        self.timer.exclude_since(started);
        match permit {
            _ if self.assignment.cancel.is_cancelled() => {
                Err(Failure::new(ErrorCode::Cancelled, CallSummary::Cancelled).into())
            }
            Permit::Allow => Ok(None),
            Permit::Amend { action, why } => Ok(Some((action, why))),
            Permit::Deny { reason } => Err(CallError::Denied { reason }.into()),
        }
    }

    /// Treats an amendment as a denial, since only a command can be amended.
    pub fn permit_unamended(&mut self, action: Action) -> CallResult<()> {
        self.permit(action)?.map_or(Ok(()), |(_, reason)| Err(CallError::Denied { reason }.into()))
    }

    pub fn show(&self, line: &str) {
        self.host.output(format!("\x1b[0;1m{}\x1b[0m\r\n", for_terminal(line)).as_bytes());
    }
}

/// Strips control characters from a model's text, so that it cannot send escape sequences to the terminal.
pub fn for_terminal(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "").replace('\n', "\r\n")
}
