//! Runs tests on mutants, and keeps count of what that has cost.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use sereno_ecosystems::Report;
use sereno_workspace::{FileContents, Invocation, MutantRun, Record};

use super::choice::FileMutant;
use crate::feature::prelude::*;

/// A mutant that takes this many times as long as the unmutated tests, and `SLACK` more, counts as never ending.
const SLOWDOWN: u32 = 3;
/// For a busy machine, and for a build that the unmutated code found in a cache.
const SLACK: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Caught,
    Survived,
    /// It did not compile, or the command failed for a reason that says nothing of the tests.
    Void,
}

pub struct Trials<'a> {
    run: &'a CheckRun<'a>,
    sources: &'a BTreeMap<String, String>,
    is_isolated: bool,
    pub record: Record<'a>,
    /// How long each command took on the unmutated code. None if it failed.
    unmutated: BTreeMap<String, Option<Duration>>,
    /// How many commands have run.
    pub runs: u32,
    pub started: Instant,
    /// A command has failed on the unmutated code, or was ended. The tree or the machine's load may be the cause.
    pub is_doubtful: bool,
}

impl<'a> Trials<'a> {
    pub fn new(run: &'a CheckRun<'a>, sources: &'a BTreeMap<String, String>, is_isolated: bool) -> Result<Self> {
        let record = Record::of_command(run.context, &run.workspace.owner, "mutants")?;
        let (unmutated, started) = (BTreeMap::new(), Instant::now());
        Ok(Self { run, sources, is_isolated, record, unmutated, runs: 0, started, is_doubtful: false })
    }

    /// How long `command` takes on the unmutated code, with no more access than a mutant has. None if it fails so.
    pub fn unmutated(&mut self, command: &str) -> Result<Option<Duration>> {
        if let Some(known) = self.unmutated.get(command) {
            return Ok(*known);
        }
        // Writing the files again makes a compiler build them, as it will for each mutant.
        let files = self.sources.iter().map(|(path, source)| (path.clone(), source.clone().into_bytes())).collect();
        let outcome = self.run_on("unmutated", files, command, self.run.context.config.limits.check)?;
        let least = if command == self.run.feature.verification { self.run.verification_took } else { Duration::ZERO };
        let took = outcome.passed().then_some(outcome.took.max(least));
        self.is_doubtful |= took.is_none();
        self.unmutated.insert(command.to_owned(), took);
        Ok(took)
    }

    /// With the verification, and then with the held-out tests.
    pub fn try_own_tests(&mut self, mutant: &FileMutant) -> Result<Fate> {
        let run = self.run;
        for command in [&run.feature.verification].into_iter().chain(run.work.locks.held_out.iter().map(|it| &it.check))
        {
            match self.try_with(command, mutant)? {
                Some(outcome) if has_failed_test(&outcome) => return Ok(Fate::Caught),
                Some(outcome) if outcome.passed() => {}
                // It crashed before the runner could report.
                Some(outcome) if !Report::shows_compile_error(&outcome.text) => return Ok(Fate::Caught),
                _ => return Ok(Fate::Void),
            }
        }
        Ok(Fate::Survived)
    }

    /// With the `verify` steps that run tests. Only a failed test counts, since a step may also run a linter.
    pub fn try_project_tests(&mut self, mutant: &FileMutant) -> Result<Fate> {
        let run = self.run;
        let mut fate = Fate::Survived;
        for step in run.test_steps().filter(|step| **step != run.feature.verification) {
            match self.try_with(step, mutant)? {
                Some(outcome) if has_failed_test(&outcome) => return Ok(Fate::Caught),
                Some(outcome) if outcome.passed() => {}
                _ => fate = Fate::Void,
            }
        }
        Ok(fate)
    }

    /// None if `command` fails on the unmutated code too.
    fn try_with(&mut self, command: &str, mutant: &FileMutant) -> Result<Option<Outcome>> {
        let Some(usual) = self.unmutated(command)? else { return Ok(None) };
        let FileMutant { path, mutant: inner } = mutant;
        let source = &self.sources[path];
        let mutated = inner.apply(source);
        let title =
            format!("{path}:{}: {:?}: {}{}", inner.line, inner.kind, inner.original, new_lines(source, &mutated));
        let files = FileContents::from([(path.clone(), mutated.into_bytes())]);
        let timeout = (usual * SLOWDOWN + SLACK).min(self.run.context.config.limits.check);
        let outcome = self.run_on(&title, files, command, timeout)?;
        self.is_doubtful |= outcome.was_ended();
        Ok(Some(outcome))
    }

    fn run_on(&mut self, title: &str, mut files: FileContents, command: &str, timeout: Duration) -> Result<Outcome> {
        if command != self.run.feature.verification {
            files = self.run.held_out.clone().into_iter().chain(files).collect();
        }
        self.run.check_out_with(self.run.tree, &files)?;
        self.record.output(format!("\r\n=== {}\r\n$ {command}\r\n", title.trim_end()).as_bytes());
        self.runs += 1;
        let settings = MutantRun { is_isolated: self.is_isolated, timeout, record: &self.record };
        self.run.workspace.run(Invocation::of_mutant(command, settings))
    }
}

/// The lines that a mutant changed, each after a line break.
fn new_lines(source: &str, mutated: &str) -> String {
    let old: HashSet<_> = source.lines().collect();
    mutated.lines().filter(|line| !old.contains(line)).map(|line| format!("\r\n+ {}", line.trim())).collect()
}

/// A run that never ends, or that passes a limit of the sandbox, is noticed too.
fn has_failed_test(outcome: &Outcome) -> bool {
    outcome.was_ended() || outcome.report.as_ref().is_some_and(Report::counts_a_failed_test)
}
