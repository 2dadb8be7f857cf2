//! Manual checkouts, in which the user tries a feature out, or takes it over and hands it back.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use sereno_domain::{FeatureEvent, Locks, LogEvent, Owner, Removal, Work};
use sereno_execution::{Program, Sandbox};
use sereno_project::refs::keep_work;
use sereno_project::{ProjectHandle, digest, save};
use sereno_protocol::{CommitId, ErrorCode, Failure, FeatureId, OrFail, Result, TreeId, TreeIsh};
use sereno_repo::Worktree;
use sereno_sessions::save_waiting_work;
use sereno_workspace::{
    RunContext, Workspace, WorkspaceKind, keep_submodule_edits, pruning, set_aside_submodule_edits,
};

use crate::messages::{RunError, RunMessage};
use crate::steering;

const LONGEST_TRY: Duration = Duration::from_hours(24);
/// A marker beside a taken-over folder until its checkout completes, so that a stale folder is not mistaken for it.
const INCOMPLETE_MARKER: &str = "not-laid";

pub fn try_out(project: &ProjectHandle, id: &FeatureId) -> Result<PathBuf> {
    let context = RunContext::open(project)?;
    save_waiting_work(project, None, Some(id))?;
    let (_, feature_state) = project.feature(id)?;
    let (head, tree) = match (feature_state.landing, feature_state.work) {
        (Some(landing), _) => (landing.commit.clone(), context.repo.tree_of(&landing.commit)?),
        (None, Some(work)) => (work.base, work.tree),
        (None, None) => return Err(RunError::NoWork { id }.into()),
    };
    check_out(&context, "try", id, &head, &tree)
}

pub fn shell(project: &ProjectHandle, id: &FeatureId) -> Result<(Sandbox, Program)> {
    let folder = try_out(project, id)?;
    let context = RunContext::open(project)?;
    // It is the user's own shell, with their editor and their browser.
    let sandbox = Sandbox { tree: folder, unconfined: true, ..workspace(&context, "try", id)?.sandbox() };
    let shell = context.machine.env.get("SHELL").map_or("bash", String::as_str);
    let program = Program { argv: vec![shell.to_owned()], terminal: true, ..Program::shell("", LONGEST_TRY) };
    Ok((sandbox, program))
}

/// The project's `start` in that checkout, in the sandbox. Its `services` are started first.
pub fn product(project: &ProjectHandle, id: &FeatureId) -> Result<(Sandbox, Program)> {
    let context = RunContext::open(project)?;
    let start = context.commands.start.as_ref().ok_or(RunError::NoStart)?;
    try_out(project, id)?;
    sereno_checks::start_services(&context, &project.app.closing)?;
    let mut sandbox = workspace(&context, "try", id)?.sandbox();
    sandbox.network.hosts.extend(project.read(|state| state.permissions.hosts()));
    let mut program = Program { terminal: true, ..Program::shell(start, LONGEST_TRY) };
    // Development servers that open a browser by themselves would do so in the sandbox.
    program.env.insert("BROWSER".to_owned(), "none".to_owned());
    Ok((sandbox, program))
}

pub fn take_over(project: &ProjectHandle, id: &FeatureId) -> Result<PathBuf> {
    let context = RunContext::open(project)?;
    let (_, feature_state) = project.feature(id)?;
    let place = place(&context, "hands", id);
    let path = Worktree::path_in(&place);
    let not_laid = place.join(INCOMPLETE_MARKER);
    if feature_state.manual_checkout.is_some()
        && !not_laid.exists()
        && path.read_dir().is_ok_and(|files| files.count() > 1)
    {
        return Ok(path);
    }
    save(&not_laid, b"")?;
    take_from_agents(project, id, path.display().to_string())?;
    save_waiting_work(project, None, Some(id))?;
    if project.feature(id)?.1.work.is_none() {
        let base = context.tip()?;
        project.advance(id, FeatureEvent::WorkStarted { tree: context.repo.tree_of(&base)?, base })?;
    }
    let work = taken_over_work(project, id)?;
    let checked_out = check_out(&context, "hands", id, &work.base, &work.tree)?;
    fs::remove_file(not_laid).or_fail(ErrorCode::Io, RunMessage::PrepareCheckout { path: &checked_out })?;
    Ok(checked_out)
}

/// Returns once the feature is marked as taken over, is off the work branch, and its job has ended.
fn take_from_agents(project: &ProjectHandle, id: &FeatureId, folder: String) -> Result<()> {
    loop {
        if project.feature(id)?.1.landing.is_some() {
            match sereno_branches::withdraw(project, id, Removal::TakenOver { folder: folder.clone() }) {
                // The run dropped it from the branch first.
                Err(failure) if failure.code == ErrorCode::WrongState && !has_landed(project, id) => continue,
                withdrawn => withdrawn?,
            };
            break;
        }
        match steering::status_if_unfinished(project, id) {
            Err(_) if has_landed(project, id) => continue,
            open => open?,
        };
        // A landing is refused once this is recorded, and this is refused once a landing has begun.
        let mut is_taken = false;
        project.decide(|state| {
            let is_landing = state.intent.iter().flat_map(sereno_branches::landing_in).any(|landing| landing == id);
            is_taken = !is_landing && state.plan.as_ref().is_some_and(|plan| plan.landing(id).is_none());
            let event = FeatureEvent::TakenOver { folder: folder.clone() };
            Ok(is_taken.then(|| LogEvent::Feature { id: id.clone(), event }))
        })?;
        if is_taken {
            break;
        }
        drop(sereno_branches::lock(project, &project.app.closing)?);
    }
    project.cancel_job(id);
    project.wait_for(None, |state| {
        state.plan.as_ref()?.feature_states.get(id).is_none_or(|feature_state| !feature_state.active).then_some(())
    });
    Ok(())
}

fn has_landed(project: &ProjectHandle, id: &FeatureId) -> bool {
    project.with_plan(|plan| plan.landing(id).is_some()).unwrap_or(false)
}

/// The user overrides test locks: their test changes are kept, and must be seen red like a tester's.
pub fn hand_back(project: &ProjectHandle, id: &FeatureId) -> Result<()> {
    let context = RunContext::open(project)?;
    let work = taken_over_work(project, id)?;
    // A folder that was never checked out, or that the user has deleted, holds no version of the work.
    let place = place(&context, "hands", id);
    let is_checked_out = !place.join(INCOMPLETE_MARKER).exists() && Worktree::path_in(&place).is_dir();
    let tree = if is_checked_out {
        let workspace = workspace(&context, "hands", id)?;
        set_aside_submodule_edits(&context, &workspace.worktree, id)?;
        workspace.snapshot()?
    } else {
        work.tree.clone()
    };
    if tree != work.tree {
        keep_edits(&context, "hands", id, &tree)?;
    }
    let changed = context.test_changes(&work.tree, &tree)?;
    let locked = context.with_tests(&work.locks.tree, &tree, &changed)?;
    [&locked, &tree].into_iter().try_for_each(|tree| keep_work(project, &context.repo, id, tree))?;
    let locks = Locks { files: context.test_changes(&work.base, &locked)?, tree: locked, ..work.locks };
    project.advance(id, FeatureEvent::HandedBack { locks: (!changed.is_empty()).then_some(locks), tree })
}

fn taken_over_work(project: &ProjectHandle, id: &FeatureId) -> Result<Work> {
    let (_, feature_state) = project.feature(id)?;
    feature_state.manual_checkout.and(feature_state.work).ok_or_else(|| Failure::from(RunError::NotTakenOver { id }))
}

/// First saves the user's edits in the folder under a ref. A failing `setup` is no error: the user will see it there.
fn check_out(
    context: &RunContext,
    purpose: &str,
    id: &FeatureId,
    head: &CommitId,
    tree: &dyn TreeIsh,
) -> Result<PathBuf> {
    let workspace = workspace(context, purpose, id)?;
    keep_submodule_edits(context, &workspace.worktree)?;
    if !workspace.worktree.changed()?.is_empty() {
        keep_edits(context, purpose, id, &workspace.snapshot()?)?;
    }
    pruning::folders::track_checkout(&place(context, purpose, id), || workspace.prepare(head, tree).map(drop))?;
    workspace.sandbox().link_siblings();
    Ok(workspace.worktree.path().to_owned())
}

/// These refs hold the user's own edits, and are never pruned.
fn keep_edits(context: &RunContext, purpose: &str, id: &FeatureId, tree: &TreeId) -> Result<()> {
    context.repo.keep(&format!("{purpose}/{}/{id}", context.origin.number), tree)
}

fn workspace<'a>(context: &'a RunContext, purpose: &str, id: &FeatureId) -> Result<Workspace<'a>> {
    let place = place(context, purpose, id);
    Worktree::preserve_history(&place)?;
    Workspace::at(context, place, WorkspaceKind::Work, Owner::Project, &context.project.app.closing)
}

fn place(context: &RunContext, purpose: &str, id: &FeatureId) -> PathBuf {
    let name = format!("{}-{}-{}", context.origin.number, sereno_plan::slug(&id.0), &digest(id.0.as_bytes())[..4]);
    context.project.dir.join(purpose).join(name)
}
