//! Carries out a model's calls, each with a permit. A session and its sub-agents share one bench.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};
use sereno_execution::{Edit, Files, Room};
use sereno_model::{Reply, Tool};
use sereno_protocol::{Action, Failure, Result};

use super::account::one_line;
use super::clock::Clock;
use super::mcp::Connection;
use super::pages::{MAX_BYTES, listing, page};
use super::processes::Process;
use super::shelf::Shelf;
use super::tool::{self, USUAL_SECONDS};
use crate::{Assignment, Permit, Witness, note};

const MAX_HITS: usize = 100;
const MAX_PATHS: usize = 500;
/// A server may install itself first.
const SERVER_START: Duration = Duration::from_secs(120);

pub struct Bench<'a> {
    pub assignment: &'a Assignment,
    pub witness: &'a dyn Witness,
    pub files: Files,
    pub clock: Clock,
    pub turns_left: u32,
    pub shelf: Shelf,
    pub room: Arc<Room>,
    /// Those in the background, each with its command. The first has the id 1.
    pub processes: Vec<(String, Process)>,
    servers: Vec<Connection>,
    /// For each name that the model knows, the server's place and the server's own name.
    routes: Vec<(String, usize, String)>,
}

/// Its texts are free of secrets.
pub struct Done {
    pub summary: String,
    pub reply: Reply,
    /// The files that it changed.
    pub changed: Vec<String>,
}

impl Done {
    pub fn new(ok: bool, summary: String, text: String) -> Self {
        Self { summary, reply: Reply { ok, text, pictures: Vec::new() }, changed: Vec::new() }
    }
}

pub enum Undone {
    /// For the model to put right.
    Call(String),
    Machine(Failure),
}

impl From<Failure> for Undone {
    fn from(failure: Failure) -> Self {
        Self::Call(failure.to_string())
    }
}

pub type Outcome<T = Done> = Result<T, Undone>;

impl<'a> Bench<'a> {
    pub fn new(assignment: &'a Assignment, witness: &'a dyn Witness) -> Result<Self> {
        let (shelf, mut sandbox) = (Shelf::new(&assignment.scratch)?, assignment.sandbox.clone());
        sandbox.read.push(shelf.folder.clone());
        Ok(Self {
            assignment,
            witness,
            files: Files::open(&sandbox.tree)?,
            clock: Clock::start(assignment.timeout),
            turns_left: assignment.turns,
            shelf,
            room: Arc::new(Room::new(sandbox)),
            processes: Vec::new(),
            servers: Vec::new(),
            routes: Vec::new(),
        })
    }

    /// Adds the servers' tools to `tools`. Returns what the model must be told of those that did not start.
    pub fn start_servers(&mut self, tools: &mut Vec<Tool>) -> String {
        let mut absent = String::new();
        for server in &self.assignment.tools {
            let (time, cancel) = (SERVER_START.min(self.clock.left()), &self.assignment.cancel);
            match Connection::open(server, &self.room, time, cancel, |text| self.witness.redact(text)) {
                Ok(mut connection) => {
                    for tool in connection.tools.drain(..) {
                        let name = tool::foreign_name(&server.name, &tool.name, tools);
                        self.routes.push((name.clone(), self.servers.len(), tool.name));
                        tools.push(Tool { name, description: tool.description, input: tool.input });
                    }
                    self.servers.push(connection);
                }
                Err(cause) => {
                    note(self.witness, format!("the tool server {} did not start: {cause}", server.name));
                    absent += &format!("\n\n[Sereno: `{}` did not start. Work without it, and say so.]", server.name);
                }
            }
        }
        self.report_refusals();
        absent
    }

    /// As the tools and policy take it.
    pub fn relative(&self, path: &str) -> String {
        Path::new(path)
            .strip_prefix(&self.assignment.sandbox.tree)
            .map_or(path.into(), |path| path.display().to_string())
    }

    pub fn read(&mut self, path: &str, offset: Option<usize>, limit: Option<usize>) -> Outcome {
        let text = match self.shelf.read(path) {
            Some(kept) => kept?,
            None => {
                self.permit_as_it_is(Action::Read { path: path.into() })?;
                self.files.read(path)?
            }
        };
        page(&self.witness.redact(&text), offset.unwrap_or(1), limit.filter(|limit| *limit > 0))
    }

    pub fn search(&mut self, pattern: Option<&str>, glob: Option<&str>) -> Outcome {
        self.permit_as_it_is(Action::Read { path: ".".into() })?;
        let [pattern, glob] = [pattern, glob].map(|text| text.filter(|text| !text.is_empty()));
        let Some(pattern) = pattern else { return Ok(listing(self.files.list(glob)?, MAX_PATHS, "file")) };
        let hits = self.files.search(pattern, glob, MAX_HITS + 1, |line| self.witness.redact(line))?;
        let lines = hits.iter().map(|hit| format!("{}:{}: {}", hit.path, hit.line, hit.text));
        Ok(listing(lines.collect(), MAX_HITS, "line"))
    }

    pub fn change(&mut self, prepare: impl FnOnce(&Files) -> Result<Edit>) -> Outcome {
        let edit = prepare(&self.files)?;
        let (changed, size) = (edit.paths(), edit.size());
        self.permit_as_it_is(Action::Edit { paths: changed.clone(), diff: edit.diff() })?;
        self.files.apply(edit)?;
        let summary = format!("+{} -{}", size.added, size.removed);
        let text = format!("Saved {} ({summary}).", changed.join(", "));
        Ok(Done { changed, ..Done::new(true, summary, text) })
    }

    pub fn call_server(&mut self, name: &str, input: Map<String, Value>) -> Outcome {
        let route = self.routes.iter().find(|(known, ..)| known == name).cloned();
        let (_, server, tool) = route.ok_or_else(|| Undone::Call(format!("no server has the tool {name}")))?;
        let (name, asked) = (self.servers[server].name.clone(), Value::Object(input.clone()).to_string());
        self.permit_as_it_is(Action::Tool { server: name, tool: tool.clone(), input: asked })?;
        self.room.admit(self.witness.granted_hosts());
        let time = Duration::from_secs(USUAL_SECONDS).min(self.clock.left());
        let mut reply = self.servers[server].call(&tool, input, time, |text| self.witness.redact(text));
        let text = self.witness.redact(&reply.text);
        let summary = one_line(&text);
        let text = self.shelf.fit(text, MAX_BYTES / 2, MAX_BYTES / 8).map_err(Undone::Machine)?;
        reply.text = self.report_refusals() + &text;
        Ok(Done { summary, reply, changed: Vec::new() })
    }

    /// Returns a line for the model, if there were any.
    pub fn report_refusals(&self) -> String {
        let hosts = self.room.refused();
        if hosts.is_empty() {
            return String::new();
        }
        self.witness.refused(&hosts);
        let hosts = hosts.join(", ");
        format!("[Sereno: the sandbox refused these hosts: {hosts}. Only the user can allow them, and is told]\n")
    }

    /// Gives the action to take instead, if any, and why.
    pub fn permit(&mut self, action: Action) -> Outcome<Option<(Action, String)>> {
        let asking = Instant::now();
        let permit = self.witness.permit(action);
        self.clock.give_back(asking);
        match permit {
            _ if self.assignment.cancel.is_cancelled() => Err(Undone::Call("cancelled".into())),
            Permit::Go => Ok(None),
            Permit::Instead { action, why } => Ok(Some((action, why))),
            Permit::No { reason } => Err(denied(&reason)),
        }
    }

    /// Only a command can be amended.
    pub fn permit_as_it_is(&mut self, action: Action) -> Outcome<()> {
        self.permit(action)?.map_or(Ok(()), |(_, why)| Err(denied(&why)))
    }

    pub fn show(&self, line: &str) {
        self.witness.output(format!("\x1b[0;1m{}\x1b[0m\r\n", for_terminal(line)).as_bytes());
    }
}

pub fn denied(reason: &str) -> Undone {
    Undone::Call(format!("denied: {reason}"))
}

/// A model's text, with nothing in it that a terminal would obey.
pub fn for_terminal(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "").replace('\n', "\r\n")
}
