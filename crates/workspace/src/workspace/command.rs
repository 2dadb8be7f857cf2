//! Commands that the executor runs itself, and their outcomes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use sereno_domain::{LogEvent, Owner, RunWait};
use sereno_ecosystems::{Absent, Instrumented, RESULTS_FILE, Report};
use sereno_execution::{Exceeded, Excerpt, Exit, Network, Program, Stream, read_untrusted_file};
use sereno_project::cancelled;
use sereno_protocol::{
    Access, CommandRun, Counts, ErrorCode, Failure, FileAction, Message, OrFail, Result, SessionId, Time, path_from,
    split_folder,
};

use super::Workspace;
use super::reports::MOST_REPORT_BYTES;
use crate::messages::RunMessage;
use crate::questions::ask_for_hosts;
use crate::record::Record;

/// How much of each end of the output is searched for a runner's report.
const READ_BYTES: usize = 4 << 20;
const MOST_NAMED: usize = 5;
const OUTAGE_WAIT: Duration = Duration::from_mins(2);
/// How much of each end of the output goes into a prompt.
const SHOWN_BYTES: (usize, usize) = (3_000, 9_000);

#[derive(Clone)]
pub struct Invocation<'a> {
    command: &'a str,
    /// Stands for the command in the record, when it is a script of Sereno's own.
    pub title: &'a str,
    pub input: Option<&'a str>,
    pub env: BTreeMap<String, String>,
    pub read: Vec<PathBuf>,
    /// For a git hook or a `setup`. The next checkout replaces the worktree's `.git`.
    pub writes_git: bool,
    /// It may run tests, so their runner is asked to name them.
    tests: bool,
    mutant: Option<MutantRun<'a>>,
}

/// How tests are run on code that is broken on purpose.
#[derive(Clone, Copy)]
pub struct MutantRun<'a> {
    /// With no hosts, no granted ports and no granted folders to write in.
    pub is_isolated: bool,
    pub timeout: Duration,
    /// A feature's mutants share one.
    pub record: &'a Record<'a>,
}

impl<'a> Invocation<'a> {
    pub fn plain(command: &'a str) -> Self {
        Self {
            command,
            title: command,
            input: None,
            env: BTreeMap::new(),
            read: Vec::new(),
            writes_git: false,
            tests: false,
            mutant: None,
        }
    }

    /// It may change git's settings or install hooks, as `git submodule sync` and `pre-commit install` do.
    pub(super) fn setup(command: &'a str) -> Self {
        Self { writes_git: true, ..Self::plain(command) }
    }

    pub fn check(command: &'a str) -> Self {
        Self { tests: true, ..Self::plain(command) }
    }

    pub fn of_mutant(command: &'a str, run: MutantRun<'a>) -> Self {
        Self { mutant: Some(run), ..Self::check(command) }
    }
}

pub struct Outcome {
    pub command: String,
    /// None if it timed out.
    pub exit: Option<i32>,
    /// Both streams as plain text, with secrets removed.
    pub text: String,
    pub stdout: String,
    /// The middle of the output or a JUnit file could not be read, and some tests' names are lost with it.
    pub cut: bool,
    pub report: Option<Report>,
    pub refused: Vec<String>,
    /// The output names a refused host or shows a proxy error. Silently refused telemetry does not count.
    pub shows_refusal: bool,
    /// What it may have failed for want of. Agents are not told, since that would reveal which files the user has.
    pub missing: Vec<Access>,
    /// `RunContext::environment` when it started.
    pub environment: String,
    offline: bool,
    exceeded: Option<Exceeded>,
    pub session: SessionId,
    pub took: Duration,
}

impl Outcome {
    pub fn passed(&self) -> bool {
        self.exit == Some(0)
    }

    pub fn absent(&self) -> Option<Absent> {
        sereno_ecosystems::absent(split_folder(&self.command).1, self.exit?, &self.text)
    }

    /// Whether it was ended from outside. Its failure then says nothing about what it checks.
    pub fn was_ended(&self) -> bool {
        let has_failed_test = self.report.as_ref().is_some_and(Report::has_failed_test);
        let was_killed = |code| code != 0 && sereno_ecosystems::was_killed(code, &self.text, has_failed_test);
        self.exceeded.is_some() || self.exit.is_none_or(was_killed)
    }

    /// A one-line summary, such as `` `npm test` exited with 1 (2 failed, 4 passed) ``.
    pub fn sentence(&self) -> Message {
        let command = &sereno_plan::one_line(&self.command);
        let run = Message::from(match self.exit {
            _ if let Some(exceeded) = self.exceeded => RunMessage::Exceeded { command, limit: exceeded.message() },
            Some(0) => RunMessage::Passed { command },
            Some(code) => RunMessage::Exited { command, code },
            None => RunMessage::TimedOut { command, seconds: self.took.as_secs() },
        });
        match self.report.as_ref().map(|report| report.counts) {
            Some(Counts { failed: 0, passed, .. }) => RunMessage::AllPassed { run, passed }.into(),
            Some(Counts { failed, passed, .. }) => RunMessage::SomeFailed { run, failed, passed }.into(),
            None => run,
        }
    }

    /// The ends of the output, for a prompt or an error.
    pub fn shown(&self) -> String {
        let mut excerpt = Excerpt::new(SHOWN_BYTES.0, SHOWN_BYTES.1);
        excerpt.push(self.text.as_bytes());
        excerpt.text()
    }

    pub fn failure(&self, what: impl Into<Message>) -> Failure {
        let lines: Vec<_> = self.text.trim_end().lines().collect();
        let mut tail = Excerpt::new(0, 2_000);
        tail.push(lines[lines.len().saturating_sub(20)..].join("\n").as_bytes());
        let failed = RunMessage::Failed { what: what.into(), run: self.sentence() }.message();
        let output = Some(tail.text()).filter(|text| !text.is_empty()).map(Message::text);
        // The end of a long run's output often shows only tests that passed.
        let names = self.report.as_ref().map(Report::failed_names).filter(|names| !names.is_empty());
        let tests = names.map(|names| RunMessage::FailedTests { tests: Message::list(names, MOST_NAMED) }.message());
        Failure::new(ErrorCode::CheckFailed, Message::lines([failed].into_iter().chain(tests).chain(output)))
    }

    pub fn as_run(&self) -> CommandRun {
        CommandRun {
            command: self.command.clone(),
            exit: self.exit,
            counts: self.report.as_ref().map(|report| report.counts),
            millis: self.took.as_millis().try_into().unwrap_or(u32::MAX),
        }
    }
}

impl Workspace<'_> {
    pub fn check(&self, command: &str) -> Result<Outcome> {
        self.run(Invocation::check(command))
    }

    /// Runs a check that has passed before, and once more if it fails. True if only the second run passed.
    pub fn recheck(&self, command: &str) -> Result<(Outcome, bool)> {
        let first = self.check(command)?;
        if first.passed() || first.exit.is_none() || first.exceeded.is_some() {
            return Ok((first, false));
        }
        let second = self.check(command)?;
        let flaky = second.passed();
        Ok((second, flaky))
    }

    /// Runs it again if it failed without a host that the user has allowed meanwhile.
    pub fn run(&self, invocation: Invocation) -> Result<Outcome> {
        let allowed = || self.context.project.read(|state| state.permissions.hosts());
        let before = allowed();
        let outcome = self.run_once(invocation.clone())?;
        let came_late = allowed().iter().any(|host| outcome.refused.contains(host) && !before.contains(host));
        if came_late && !outcome.passed() { self.run(invocation) } else { Ok(outcome) }
    }

    fn run_once(&self, invocation: Invocation) -> Result<Outcome> {
        let scratch = self.scratch()?;
        let environment = self.context.environment();
        let mut sandbox = self.sandbox();
        sandbox.read.extend(invocation.read);
        sandbox.writes_git = invocation.writes_git;
        let why =
            RunMessage::TriedToConnect { command: &self.context.redact(&sereno_plan::one_line(invocation.title)) };
        // What a mutant tries to reach is no reason to ask the user.
        sandbox.network.other_hosts = invocation.mutant.is_none().then(|| self.other_hosts(why));
        if invocation.mutant.is_some_and(|mutant| mutant.is_isolated) {
            sandbox.network = Network::default();
            sandbox.read.append(&mut sandbox.write);
        } else if invocation.mutant.is_some() {
            sandbox.network.hosts.extend(self.context.project.read(|state| state.permissions.hosts()));
        }
        sandbox.write.push(scratch.path().to_owned());
        let earlier = if invocation.tests { self.reports_in_tree(invocation.command, "") } else { Vec::new() };
        let Instrumented { command, env, files, .. } = if invocation.tests {
            self.take_junit()?;
            sereno_ecosystems::instrument(invocation.command, &scratch.path().to_string_lossy(), &|path| {
                self.left_text(&path_from(split_folder(invocation.command).0, path))
            })
        } else {
            Instrumented::plain(invocation.command)
        };
        for (name, text) in &files {
            let path = &scratch.path().join(name);
            std::fs::write(path, text).or_fail(ErrorCode::Io, FileAction::Write { path })?;
        }
        // Separate pipes lose line order, and Cargo prints a test program's name to stderr and its results to stdout.
        let command = if invocation.tests { format!("exec 2>&1; {command}") } else { command };
        let timeout = invocation.mutant.map_or(self.context.config.limits.check, |mutant| mutant.timeout);
        let mut program = Program::shell(&command, timeout);
        program.env.extend(env.into_iter().chain(invocation.env).chain([("CI".to_owned(), "1".to_owned())]));
        program.stdin = invocation.input.map(String::from);

        let own_record;
        let record = match invocation.mutant {
            Some(mutant) => mutant.record,
            None => {
                own_record = Record::of_command(self.context, &self.owner, invocation.title)?;
                &own_record
            }
        };
        let mut both = Excerpt::new(READ_BYTES, READ_BYTES);
        let mut stdout = Excerpt::new(1 << 20, 0);
        let turn = invocation.tests.then(|| self.context.wait_for_loopback());
        let mut ran = sandbox.run(&program, &self.cancel, &mut |stream, bytes| {
            record.output(bytes);
            both.push(bytes);
            if matches!(stream, Stream::Stdout) {
                stdout.push(bytes);
            }
        })?;
        drop(turn);
        // A command that filled the disk broke its own transcript, but the space is free again, so ignore that error.
        if ran.exceeded.is_none() {
            record.check_stored()?;
        }
        let exit = match ran.exit {
            Exit::Code(code) => Some(code),
            Exit::TimedOut => None,
            Exit::Cancelled => return Err(cancelled()),
        };
        let mut text = self.context.redact(&both.text()).replace(&format!("{}/", self.worktree.path().display()), "");
        let junit = if invocation.tests { self.take_junit()? } else { Vec::new() };
        let mut reports =
            if invocation.tests { self.take_reports(invocation.command, &text, &earlier)? } else { Vec::new() };
        reports.extend(self.take_scratch_reports(scratch.path())?);
        let cut = both.is_cut() || junit.contains(&None) || reports.iter().any(Option::is_none);
        let reports: Vec<_> = reports.into_iter().flatten().collect();
        let recorded = read_untrusted_file(scratch.path(), RESULTS_FILE, MOST_REPORT_BYTES).ok().flatten();
        let recorded = recorded.map(|bytes| self.context.redact(&String::from_utf8_lossy(&bytes)));
        let result_files: Vec<_> = junit.into_iter().flatten().chain(recorded).collect();
        let mut report = if invocation.tests { Report::read_with(&text, &result_files, &reports) } else { None };
        if exit == Some(0) {
            report = report.map(Report::of_passed_check);
        }
        report.iter_mut().for_each(|report| report.partial |= cut || exit.is_none());
        let cut = cut || report.as_ref().is_some_and(|report| report.partial && exit.is_some());
        ran.refused.retain(|host| sereno_ecosystems::refusal_counts(host, (exit != Some(0)).then_some(&text)));
        let shows_refusal = !ran.refused.is_empty() && sereno_ecosystems::shows_refusal(&text, &ran.refused);
        if exit != Some(0) && !ran.refused.is_empty() {
            text += &format!("\nThe sandbox refused to connect to {}.\n", ran.refused.join(", "));
        }
        let may_lack_access = exit != Some(0) && invocation.mutant.is_none();
        let missing = if may_lack_access { self.missing_access(&sandbox, invocation.title, &text) } else { Vec::new() };
        Ok(Outcome {
            command: invocation.title.to_owned(),
            exit,
            text,
            stdout: stdout.text(),
            cut,
            report,
            refused: ran.refused,
            shows_refusal,
            missing,
            environment,
            offline: ran.offline,
            exceeded: ran.exceeded,
            session: record.id(),
            took: ran.took,
        })
    }

    /// A command that failed because a host was refused says nothing about the work. Asks the user about such hosts,
    /// and ends the step if they have not answered yet. If the network is down, the run waits.
    pub fn wait_if_refused(&self, outcome: &Outcome) -> Result<()> {
        let why = RunMessage::AfterRefusal { run: outcome.sentence() };
        if !outcome.passed() && ask_for_hosts(self.context, &self.owner, &outcome.refused, why, true)? {
            let failure = outcome.failure(RunMessage::HostNeeded);
            return Err(match self.owner {
                Owner::Feature(_) => cancelled(),
                _ => failure.hint(RunMessage::AllowHost),
            });
        }
        self.wait_if_offline(outcome)
    }

    /// Fails if the command's output blames a host that the user has denied.
    pub fn require_hosts(&self, outcome: &Outcome) -> Result<()> {
        let denied = self.context.project.read(|state| state.permissions.denied_hosts.clone());
        match outcome.refused.iter().find(|host| outcome.shows_refusal && denied.contains(host)) {
            Some(host) => Err(outcome.failure(RunMessage::HostDenied { host }).hint(RunMessage::AskAgain { host })),
            None => Ok(()),
        }
    }

    pub fn wait_if_offline(&self, outcome: &Outcome) -> Result<()> {
        if !outcome.passed() && outcome.offline && self.owner.feature().is_some() {
            let reason = RunMessage::NetworkDown { run: outcome.sentence() };
            self.context
                .project
                .record(LogEvent::RunWaits { wait: Some(RunWait::new(Time::now().plus(OUTAGE_WAIT), reason)) })?;
            return Err(cancelled());
        }
        Ok(())
    }

    pub(super) fn left_text(&self, path: &str) -> Option<String> {
        String::from_utf8(read_untrusted_file(self.worktree.path(), path, 1 << 20).ok()??).ok()
    }
}
