//! The repository's pre-commit hook has looked at the change, and passes. A hook that cannot run blocks no feature.

use std::collections::BTreeMap;
use std::path::Path;

use sereno_ecosystems::is_source;
use sereno_protocol::{EvidenceKind, TreeId};
use sereno_repo::TreeEdit;
use sereno_workspace::ask_for_hosts;

use super::conflicts::has_new_markers;
use super::prelude::*;
use crate::checker::FeatureChecker;
use crate::hooks::{Formatted, Hook, sign_of_not_looking, sign_of_sandbox};

/// The hook runs before every check, since it may change the tree. None if an earlier check will refuse the work.
pub fn format(checker: &FeatureChecker, hook: &Hook, tree: &TreeId, may_change: bool) -> Result<Option<Formatted>> {
    if checker.workspace.prepare(&checker.work.base, tree)?.is_some() {
        return Ok(None);
    }
    // A formatter could disguise the markers of a conflict.
    for path in &checker.work.conflicts {
        if has_new_markers(checker, tree, path)? {
            return Ok(None);
        }
    }
    checker.format_work(hook, tree, may_change).map(Some)
}

pub fn check(run: &mut CheckRun) -> Checked {
    let Some(hook) = run.hook else { return not_applicable(NotApplicable::NoHook) };
    let Formatted { outcome, locked, .. } = match run.formatted {
        Some(formatted) => formatted,
        None => &run.format_work(hook, run.tree, false)?,
    };
    if !outcome.passed() {
        if let Some(why) = why_it_cannot_pass(run, hook, outcome)? {
            ask_for_hosts(run.context, &run.workspace.owner, &outcome.refused, why.clone(), false)?;
            return not_shown_after(run, outcome, why);
        }
        let refusal = match locked.as_slice() {
            [] => Refusal::new(CheckMessage::HookFailed),
            files => Refusal::new(CheckMessage::HookFailedOnLocked { files: listed(files) }).for_ruling_if(true),
        };
        return refuse(refusal.showing(outcome));
    }
    if let Some(line) = sign_of_not_looking(outcome) {
        return not_shown_after(run, outcome, NotShown::HookDidNotLook { output: &line }.into());
    }
    if !run.held_out.is_empty() {
        run.check_out_with(run.tree, run.held_out)?;
        let hidden = hook.run(run.workspace)?.outcome;
        if !hidden.passed() {
            let refusal = Refusal::new(CheckMessage::FailsWithHeldOut { command: &hidden.command }).hiding(&hidden);
            return refuse(Refusal { case: Some(format!("{}\n\n{}", refusal.summary, hidden.shown())), ..refusal });
        }
    }
    if !locked.is_empty() {
        run.flag(FlagKind::Hook, FlagMessage::HookChangedLocked { files: listed(locked) });
    }
    match run.context.changed_paths(&run.candidate.tree, run.tree)?.as_slice() {
        [] => run.pass_after(outcome, CheckMessage::HookPassed),
        files => run.pass_after(outcome, CheckMessage::HookPassedAndChanged { files: listed(files) }),
    }
}

fn not_shown_after(run: &CheckRun, outcome: &Outcome, why: Message) -> Checked {
    run.record_run(EvidenceKind::Hook, false, why.clone(), run.tree, outcome)?;
    not_shown(why)
}

/// None if the change may be why the hook has `failed`.
fn why_it_cannot_pass(run: &CheckRun, hook: &Hook, failed: &Outcome) -> Result<Option<Message>> {
    if failed.was_ended() {
        return Ok(Some(NotShown::HookEnded { run: failed.sentence() }.into()));
    }
    let trial = run_on_committed_files(run, hook)?;
    if trial.passed() {
        return Ok(None);
    }
    // Both runs must show it, or the trial may only have met a fault in an older file.
    if let Some(line) = sign_of_sandbox(failed).filter(|_| sign_of_sandbox(&trial).is_some()) {
        return Ok(Some(NotShown::HookCannotRun { output: &line }.into()));
    }
    // It may refuse the older files for a reason of their own, so the implementer gets one chance to satisfy it.
    let had_chance = run.state.evidence.iter().any(|seen| seen.kind == EvidenceKind::Hook && !seen.held);
    run.workspace.check_out(&run.work.base, &run.work.base)?;
    let is_hopeless = had_chance || run.is_last_attempt || !hook.run(run.workspace)?.outcome.passed();
    Ok(is_hopeless.then(|| NotShown::HookCannotPass.into()))
}

/// Runs the hook without the change. Most hooks do nothing unless a file of their kind is staged, so for each kind that
/// the change has, this stages a file that is already committed, or else an empty one.
fn run_on_committed_files(run: &CheckRun, hook: &Hook) -> Result<Outcome> {
    let repo = &run.context.repo;
    let base = repo.tree_of(&run.work.base)?;
    let kind = |path: &str| Some(Path::new(path).extension()?.to_string_lossy().into_owned());
    let mut untouched = repo.paths(&base)?;
    untouched.retain(|path| !run.diff.iter().any(|file| file.path == *path));
    let mut samples = BTreeMap::new();
    let mut empty = Vec::new();
    for changed in run.diff.iter().map(|file| &file.path) {
        let Some(extension) = kind(changed) else { continue };
        let folder = Path::new(changed).parent().unwrap_or(Path::new(""));
        samples.entry((folder, extension.clone())).or_insert_with(|| {
            let is_alike = |path: &&String| Path::new(path).parent() == Some(folder) && kind(path) == kind(changed);
            let sample = untouched.iter().find(is_alike).cloned();
            if sample.is_none() && is_source(changed) {
                let path = folder.join(format!("sample.{extension}")).to_string_lossy().replace('\\', "/");
                empty.push(TreeEdit::Write { path, bytes: Vec::new() });
            }
            sample
        });
    }
    let without_samples = run.context.without(&base, &samples.into_values().flatten().collect::<Vec<_>>())?;
    let head = repo.commit(&without_samples, Some(&run.work.base), "Trial")?;
    run.workspace.check_out(&head, &repo.edit(&base, &empty)?)?;
    Ok(hook.run(run.workspace)?.outcome)
}
