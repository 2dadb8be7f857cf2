//! Carries out a model's calls on the work tree, each with a permit.

use std::path::Path;
use std::time::{Duration, Instant};

use sereno_execution::{Edit, Excerpt, Exit, Files, Program};
use sereno_model::Reply;
use sereno_protocol::{Action, Activity, Failure, Result};

use super::account::{Account, one_line};
use super::clock::Clock;
use super::tool::{Task, USUAL_SECONDS};
use crate::{Assignment, Permit, Witness, note, span};

/// What one call may add to the conversation.
const MAX_LINES: usize = 2000;
const MAX_BYTES: usize = 48_000;
const MAX_HITS: usize = 100;
const MAX_PATHS: usize = 500;
const OUTPUT_HEAD: usize = 4000;
const OUTPUT_TAIL: usize = 12_000;

pub struct Bench<'a> {
    assignment: &'a Assignment,
    witness: &'a dyn Witness,
    files: Files,
    pub clock: Clock,
    pub account: Account,
}

struct Done {
    ok: bool,
    summary: String,
    text: String,
}

enum Undone {
    /// For the model to put right.
    Call(String),
    Machine(Failure),
}

impl From<Failure> for Undone {
    fn from(failure: Failure) -> Self {
        Self::Call(failure.to_string())
    }
}

type Outcome<T = Done> = Result<T, Undone>;

impl<'a> Bench<'a> {
    pub fn new(assignment: &'a Assignment, witness: &'a dyn Witness) -> Result<Self> {
        let files = Files::open(&assignment.sandbox.tree)?;
        Ok(Self { assignment, witness, files, clock: Clock::start(assignment.timeout), account: Account::default() })
    }

    pub fn carry_out(&mut self, tool: &str, mut task: Task) -> Result<Reply> {
        if let Task::Read { path, .. } | Task::Write { path, .. } | Task::Edit { path, .. } = &mut task
            && let Ok(inside) = Path::new(path).strip_prefix(&self.assignment.sandbox.tree)
        {
            *path = inside.display().to_string();
        }
        let subject = task.subject();
        self.witness.activity(Activity::Called { tool: tool.into(), subject: subject.clone() });
        if !matches!(task, Task::Run { .. }) {
            self.show(&format!("{tool} {subject}"));
        }
        let Done { ok, summary, text } = match self.attempt(task) {
            Ok(done) => done,
            Err(Undone::Call(cause)) => {
                self.show(&one_line(&cause));
                Done { ok: false, summary: one_line(&cause), text: format!("Error: {}", start_of(&cause)) }
            }
            Err(Undone::Machine(failure)) => {
                self.witness.activity(Activity::Returned { ok: false, summary: one_line(&failure.message) });
                return Err(failure);
            }
        };
        self.account.called(tool, &subject, &summary);
        self.witness.activity(Activity::Returned { ok, summary });
        Ok(Reply { ok, text })
    }

    fn attempt(&mut self, task: Task) -> Outcome {
        match task {
            Task::Read { path, offset, limit } => {
                self.permit_as_it_is(Action::Read { path: path.clone() })?;
                page(&self.files.read(&path)?, offset.unwrap_or(1), limit.filter(|limit| *limit > 0))
            }
            Task::Search { pattern, glob } => {
                self.permit_as_it_is(Action::Read { path: ".".into() })?;
                let [pattern, glob] = [&pattern, &glob].map(|text| text.as_deref().filter(|text| !text.is_empty()));
                let Some(pattern) = pattern else { return Ok(listing(self.files.list(glob)?, MAX_PATHS, "file")) };
                let hits = self.files.search(pattern, glob, MAX_HITS + 1)?;
                let lines = hits.iter().map(|hit| format!("{}:{}: {}", hit.path, hit.line, hit.text));
                Ok(listing(lines.collect(), MAX_HITS, "line"))
            }
            Task::Write { path, content } => self.change(self.files.write(&path, &content)?),
            Task::Edit { path, old, new } => self.change(self.files.replace(&path, &old, &new)?),
            Task::Patch { diff } => self.change(self.files.patch(&diff)?),
            Task::Run { command, timeout_seconds } => {
                let limit = timeout_seconds.filter(|seconds| *seconds > 0).unwrap_or(USUAL_SECONDS);
                self.run(command, Duration::from_secs(limit))
            }
        }
    }

    fn change(&mut self, edit: Edit) -> Outcome {
        let (paths, size) = (edit.paths(), edit.size());
        self.permit_as_it_is(Action::Edit { paths: paths.clone(), diff: edit.diff() })?;
        self.files.apply(edit)?;
        let summary = format!("+{} -{}", size.added, size.removed);
        let text = format!("Saved {} ({summary}).", paths.join(", "));
        self.account.changed(paths);
        Ok(Done { ok: true, summary, text })
    }

    fn run(&mut self, asked: String, limit: Duration) -> Outcome {
        let mut remarks = Vec::new();
        let command = match self.permit(Action::Run { command: asked.clone() })? {
            None => asked,
            Some((Action::Run { command }, why)) => {
                let remark = format!("ran `{command}` instead: {why}");
                note(self.witness, &remark);
                remarks.push(remark);
                command
            }
            Some((_, why)) => return Err(denied(&why)),
        };
        self.show(&format!("$ {command}"));
        let mut sandbox = self.assignment.sandbox.clone();
        sandbox.network.hosts.extend(self.witness.granted_hosts());
        let program = Program { terminal: true, ..Program::shell(&command, limit.min(self.clock.left())) };
        let mut output = Excerpt::new(OUTPUT_HEAD, OUTPUT_TAIL);
        let ran = sandbox.run(&program, &self.assignment.cancel, &mut |_, bytes| {
            output.push(bytes);
            self.witness.output(bytes);
        });
        let ran = ran.map_err(Undone::Machine)?;
        if !ran.refused.is_empty() {
            self.witness.refused(&ran.refused);
            let hosts = ran.refused.join(", ");
            remarks
                .push(format!("the sandbox refused these hosts: {hosts}. Only the user can allow them, and is told"));
        }
        let summary = match ran.exit {
            Exit::Code(status) => format!("exit {status}"),
            Exit::TimedOut => format!("stopped after {}", span(program.timeout)),
            Exit::Cancelled => "cancelled".into(),
        };
        let remarks: String = remarks.iter().map(|remark| format!("[Sereno: {remark}]\n")).collect();
        Ok(Done { ok: ran.exit == Exit::Code(0), text: format!("{summary}\n{remarks}{}", output.text()), summary })
    }

    /// Gives the action to take instead, if any, and why.
    fn permit(&mut self, action: Action) -> Outcome<Option<(Action, String)>> {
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
    fn permit_as_it_is(&mut self, action: Action) -> Outcome<()> {
        self.permit(action)?.map_or(Ok(()), |(_, why)| Err(denied(&why)))
    }

    fn show(&self, line: &str) {
        self.witness.output(format!("\x1b[0;1m{}\x1b[0m\r\n", for_terminal(line)).as_bytes());
    }
}

fn denied(reason: &str) -> Undone {
    Undone::Call(format!("denied: {reason}"))
}

/// A model's text, with nothing in it that a terminal would obey.
pub fn for_terminal(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "").replace('\n', "\r\n")
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_BYTES)]
}

fn page(file: &str, offset: usize, limit: Option<usize>) -> Outcome {
    let (total, skipped) = (file.lines().count(), offset.saturating_sub(1));
    if total == 0 {
        return Ok(Done { ok: true, summary: counted(0, "line"), text: "[The file is empty.]".into() });
    }
    if skipped >= total {
        return Err(Undone::Call(format!("the file has only {}", counted(total, "line"))));
    }
    let (mut text, mut shown) = (String::new(), 0);
    for line in file.split_inclusive('\n').skip(skipped).take(limit.unwrap_or(MAX_LINES).min(MAX_LINES)) {
        if shown > 0 && text.len() + line.len() > MAX_BYTES {
            break;
        }
        text.push_str(start_of(line));
        if line.len() > MAX_BYTES {
            text.push_str("\n[The rest of this line is left out.]\n");
        }
        shown += 1;
    }
    let last = skipped + shown;
    if last < total {
        text.push_str(&format!("[Lines {} to {last} of {total}. Go on with offset {}.]", skipped + 1, last + 1));
    }
    Ok(Done { ok: true, summary: counted(shown, "line"), text })
}

fn listing(mut lines: Vec<String>, most: usize, noun: &str) -> Done {
    let mut summary = counted(lines.len().min(most), noun);
    if lines.is_empty() {
        lines.push("[Nothing was found.]".into());
    } else if lines.len() > most {
        lines.truncate(most);
        lines.push("[There is more. Narrow the search.]".into());
        summary = format!("over {summary}");
    }
    Done { ok: true, summary, text: lines.join("\n") }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
