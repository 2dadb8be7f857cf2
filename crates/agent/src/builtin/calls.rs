//! One call from its record to its reply, and the jobs that go to a sub-agent.

use std::path::Path;

use sereno_model::Reply;
use sereno_protocol::{Activity, Result};

use super::account::one_line;
use super::bench::{Done, Outcome, Undone};
use super::commands::Wait;
use super::instructions;
use super::pages::start_of;
use super::session::Session;
use super::tool::{self, Task};
use crate::Ending;

const DELEGATED: &str = "Another engineer hands you this small job. Do no more than it asks, then call `finish` with \
                         {\"report\": \"what you found or changed, briefly\"}.";

impl Session<'_, '_> {
    pub(super) fn carry_out(&mut self, tool: &str, mut task: Task) -> Result<Reply> {
        let (witness, mut touched) = (self.bench.witness, Vec::new());
        if let Task::Read { path, .. } | Task::Write { path, .. } | Task::Edit { path, .. } = &mut task {
            *path = self.bench.relative(path);
            touched.push(path.clone());
        }
        let subject = task.subject();
        witness.activity(Activity::Called { tool: tool.into(), subject: subject.clone() });
        if !matches!(task, Task::Run { .. }) {
            self.bench.show(&format!("{tool} {subject}"));
        }
        let Done { summary, mut reply, changed } = match self.attempt(task) {
            Ok(done) => done,
            Err(Undone::Call(cause)) => {
                let cause = witness.redact(&cause);
                self.bench.show(&one_line(&cause));
                Done::new(false, one_line(&cause), format!("Error: {}", start_of(&cause)))
            }
            Err(Undone::Machine(failure)) => {
                witness.activity(Activity::Returned { ok: false, summary: one_line(&failure.message) });
                return Err(failure);
            }
        };
        // Names of files and of hosts can hold a secret too.
        reply.text = witness.redact(&reply.text);
        self.account.called(format!("{tool} {}: {summary}", one_line(&subject)), &reply.text);
        for path in touched.iter().chain(&changed).filter(|_| reply.ok) {
            reply.text += &self.instructions.reach(&self.bench.files, path, |text| witness.redact(text));
        }
        self.account.changed(changed);
        witness.activity(Activity::Returned { ok: reply.ok, summary });
        Ok(reply)
    }

    fn attempt(&mut self, task: Task) -> Outcome {
        let bench = &mut *self.bench;
        match task {
            Task::Read { path, offset, limit } => bench.read(&path, offset, limit),
            Task::Search { pattern, glob } => bench.search(pattern.as_deref(), glob.as_deref()),
            Task::Write { path, content } => bench.change(|files| files.write(&path, &content)),
            Task::Edit { path, old, new } => bench.change(|files| files.replace(&path, &old, &new)),
            Task::Patch { diff } => bench.change(|files| files.patch(&diff)),
            Task::Run { command, timeout_seconds, background: Some(true), wait_for } => {
                bench.run_in_background(command, &Wait::new(timeout_seconds, wait_for))
            }
            Task::Run { command, timeout_seconds, .. } => bench.run(command, timeout_seconds),
            Task::Process { id, timeout_seconds, wait_for, stop } => {
                bench.look_at(id, &Wait::new(timeout_seconds, wait_for), stop == Some(true))
            }
            Task::Foreign(name, input) => bench.call_server(&name, input),
            Task::Delegate { task } => self.delegate(&task),
        }
    }

    /// A sub-agent that meets a limit of the session just stops, since its caller meets the same one next.
    fn delegate(&mut self, task: &str) -> Outcome {
        let (agent, witness) = (self.agent, self.bench.witness);
        let model = agent.small_model.as_deref().unwrap_or(self.model);
        let rules = instructions::of(&self.bench.files, Path::new(""), |text| witness.redact(text));
        let prompt = format!("{DELEGATED}\n\n{task}{}", rules.unwrap_or_default());
        let mut helper = Session::new(agent, model, self.bench, prompt, tool::own(false));
        helper.is_delegate = true;
        let ending = helper.work().map_err(Undone::Machine)?;
        let changed = helper.account.into_changed();
        let report = match ending {
            Ending::Finished { result: Some(result) } => {
                Ok(result["report"].as_str().map_or(result.to_string(), Into::into))
            }
            Ending::Finished { result: None } => Err("it gave no report".into()),
            Ending::Limit { what: cause } | Ending::Wait { reason: cause, .. } => Err(cause),
            Ending::Failed(failure) | Ending::Refused(failure) => Err(failure.message),
            Ending::OutOfBudget => Err("the budget is spent".into()),
            Ending::Cancelled => Err("it was cancelled".into()),
        };
        let ok = report.is_ok();
        let report = witness.redact(&report.unwrap_or_else(|cause| format!("The sub-agent did not finish: {cause}.")));
        let edited =
            if changed.is_empty() { String::new() } else { format!("\n[Sereno: it edited {}]", changed.join(", ")) };
        Ok(Done { changed, ..Done::new(ok, one_line(&report), format!("{}{edited}", start_of(&report))) })
    }
}
