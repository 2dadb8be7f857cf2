//! Each `verify` step passes on the tree that would land, the plan's files included, and runs every test that it ran.

use sereno_domain::{LogEvent, Verified};
use sereno_project::plan_files::{
    CLAUDE_FILE, COMMANDS_FILE, CONSTITUTION_FILE, INSTRUCTIONS_FILE, LIST_FILE, PROGRESS_FILE,
};
use sereno_protocol::TreeId;
use sereno_workspace::{FileContents, leave_out_ignored};

use super::prelude::*;

/// The steps that passed, and the one after them that did not, with its fault.
type Steps = (Vec<Outcome>, Option<(Outcome, Message)>);

pub fn check(run: &mut CheckRun) -> Checked {
    let completed = run.completed_now();
    let tree = run.with_plan_files(run.tree, completed)?;
    if run.diff.iter().any(|file| file.path.ends_with(".gitignore")) {
        leave_out_ignored(&run.context.project, &run.context.repo, &run.work.base, &tree)?;
    }
    let mut steps = run.steps;
    let all = &run.context.commands.verify[..];
    let (pass, (mut passed, mut fault)) = loop {
        // Another job may leave files out at any time, so this is computed before the checkout.
        let pass = run.pass_of_verify(&tree)?;
        let ran = run_steps(run, steps, &tree, run.held_out)?;
        match &ran.1 {
            Some((failed, _)) if steps != all && needs_other_packages(run, failed)? => steps = all,
            Some((failed, _))
                if !failed.passed()
                    && (run.pass_of_verify(&tree)? != pass || run.leave_out_refused(&tree, failed)?) => {}
            _ => break (pass, ran),
        }
    };
    if let Some((hidden, _)) = fault.take_if(|_| !run.held_out.is_empty()) {
        // That output may quote held-out tests. Only what fails without them can be shown.
        (passed, fault) = run_steps(run, steps, &tree, &FileContents::new())?;
        if fault.is_none() {
            let refusal = Refusal::new(CheckMessage::FailsWithHeldOut { command: &hidden.command }).hiding(&hidden);
            return refuse(Refusal { case: Some(format!("{}\n\n{}", refusal.summary, hidden.shown())), ..refusal });
        }
    }
    for outcome in &passed {
        run.pass_after(outcome, outcome.sentence())?;
    }
    if let Some((outcome, why)) = fault {
        return refuse(Refusal::new(why).showing(&outcome));
    }
    if let Some(missed) = run.missed_by_verify(&passed)? {
        return refuse(Refusal::new(CheckMessage::NewTestsNeverRun { missed }).for_ruling_if(true));
    }
    // The other packages are as they were.
    let mut reports = run.before.verify.clone();
    reports.extend(passed.into_iter().map(|outcome| (outcome.command, outcome.report)));
    run.verify_reports = Some(reports);
    let verified = Verified { pass, completed };
    run.context.project.record(LogEvent::Verified { id: run.feature.id.clone(), verified })?;
    if all.is_empty() { not_applicable(NotApplicable::NoVerify) } else { Ok(CheckResult::Passed) }
}

/// Whether the step may need what the steps of another package build: without them it fails on the base too.
fn needs_other_packages(run: &CheckRun, failed: &Outcome) -> Result<bool> {
    let mut earlier = run.context.commands.verify.iter().take_while(|step| **step != failed.command);
    if failed.passed() || earlier.all(|step| run.steps.contains(step)) {
        return Ok(false);
    }
    run.workspace.check_out(&run.work.base, &run.work.base)?;
    Ok(!run.workspace.passes_after_earlier_steps(&failed.command)?)
}

fn run_steps(run: &mut CheckRun, steps: &[String], tree: &TreeId, files: &FileContents) -> Result<Steps> {
    if !steps.is_empty() {
        run.check_out_with(tree, files)?;
    }
    let mut passed = Vec::new();
    for step in steps {
        let outcome = run.run_with_retry(step)?;
        let fault = if outcome.passed() {
            run.lost_tests(run.before.verify.get(step).and_then(Option::as_ref), &outcome, files)?
        } else {
            Some(CheckMessage::ProjectChecksFailed { run: outcome.sentence() }.into())
        };
        match fault {
            Some(why) => return Ok((passed, Some((outcome, why)))),
            None => passed.push(outcome),
        }
    }
    Ok((passed, None))
}

impl CheckRun<'_> {
    /// Whether a command has failed on `tree` only because of Sereno's own files, which are then left out.
    pub fn leave_out_refused(&self, tree: &TreeId, failed: &Outcome) -> Result<bool> {
        self.workspace.leave_out_refused((&self.work.base, tree), failed, &|head, tree| {
            self.workspace.check_out(head, tree)?;
            self.workspace.put_files(self.held_out)?;
            self.workspace.passes_after_earlier_steps(&failed.command)
        })
    }

    /// Whether a command's output names one of Sereno's own files, as when a linter rejects it.
    pub fn names_own_file(&self, outcome: &Outcome) -> bool {
        let names = [LIST_FILE, PROGRESS_FILE, CONSTITUTION_FILE, INSTRUCTIONS_FILE, CLAUDE_FILE, COMMANDS_FILE];
        names.into_iter().chain([self.context.origin.folder.as_str()]).any(|name| outcome.text.contains(name))
    }
}
