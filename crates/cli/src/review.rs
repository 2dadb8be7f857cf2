//! The third gate: `diff`, `accept`, `reject`, `rewind`, `undo` and `push`.

use serde_json::json;
use sereno_protocol::{CommitId, ErrorCode, FeatureId, Method, Result, RunState, Shown, method};

use crate::args::Output;
use crate::args::review::RejectArgs;
use crate::messages::{CliError, ReviewText};
use crate::print::{self, ids_json, note, one_line, say, tag, tags};
use crate::project::Project;

pub fn diff(project: &Project, id: &str, since_last_look: bool, output: Output) -> Result<()> {
    let feature = project.feature_id(id)?;
    let diff = project.client.call(method::Diff { project: project.id, feature: feature.clone(), since_last_look })?;
    if output.json {
        return print::json(&json!(diff));
    }
    if diff.files.is_empty() {
        note(ReviewText::NoChange { tag: &tag(&feature) });
    }
    diff.files.iter().try_for_each(|file| match &file.patch {
        Some(patch) => say(patch.strip_suffix('\n').unwrap_or(patch)),
        None if file.binary => say(ReviewText::Binary { path: &one_line(&file.path) }),
        None => say(ReviewText::TooLarge {
            path: &one_line(&file.path),
            added: file.size.added,
            removed: file.size.removed,
        }),
    })
}

pub fn accept(project: &Project, ids: &[String], stash: bool, output: Output) -> Result<()> {
    let features = ids.iter().map(|typed| shown(project, typed)).collect::<Result<_>>()?;
    let brought = project.client.call(method::Accept { project: project.id, features, only_listed: false, stash })?;
    if brought.is_empty() {
        return moved(&brought, ReviewText::NothingNew, output);
    }
    note_displaced(project)?;
    moved(&brought, ReviewText::Accepted { ids: &tags(&brought), base: &project.plan()?.base }, output)
}

pub fn note_displaced(project: &Project) -> Result<()> {
    let displaced = match project.refreshed() {
        // The link to a remote has dropped since, which must not make the command look as if it had failed.
        Err(failure) if failure.code == ErrorCode::Unreachable => return Ok(()),
        refreshed => refreshed?.view.summary.displaced,
    };
    if !displaced.is_empty() {
        note(ReviewText::Displaced { ids: &tags(&displaced) });
    }
    Ok(())
}

fn shown(project: &Project, typed: &str) -> Result<Shown> {
    let Some((id, short)) = typed.rsplit_once('@').filter(|_| project.feature(typed).is_err()) else {
        return Ok(Shown { id: project.feature_id(typed)?, commit: None });
    };
    let feature = project.feature(id)?;
    let whole = feature.commit.clone().filter(|commit| !short.is_empty() && commit.0.starts_with(short));
    Ok(Shown { id: feature.brief.id.clone(), commit: whole.or(Some(CommitId(short.to_owned()))) })
}

pub fn reject(project: &Project, args: RejectArgs) -> Result<()> {
    let feature = project.feature_id(&args.id)?;
    let dependants = project.detail(&feature)?.dependants;
    if args.dry_run {
        let all = [vec![feature], dependants].concat();
        return moved(&all, ReviewText::WouldRemove { ids: &tags(&all), branch: &project.plan()?.branch }, args.output);
    }
    if !dependants.is_empty() {
        note(ReviewText::WouldDisplace { ids: &tags(&dependants) });
        if print::confirm(ReviewText::GoOn)? == Some(false) {
            return Err(CliError::NotRejected.into());
        }
    }
    remove_features(
        project,
        method::Reject { project: project.id, feature, note: args.note, comments: args.comment },
        args.output,
    )
}

pub fn rewind(project: &Project, before: &str, output: Output) -> Result<()> {
    remove_features(project, method::Rewind { project: project.id, before: project.feature_id(before)? }, output)
}

fn remove_features(project: &Project, method: impl Method<Reply = Vec<FeatureId>>, output: Output) -> Result<()> {
    let removed = project.client.call(method)?;
    let (ids, branch) = (&tags(&removed), &project.plan()?.branch);
    let text = match project.view.run_state() {
        RunState::Idle => ReviewText::Removed { ids, branch },
        _ => ReviewText::RemovedDuringRun { ids, branch },
    };
    moved(&removed, text, output)
}

pub fn undo(project: &Project, output: Output) -> Result<()> {
    let back = project.client.call(method::Undo { project: project.id })?;
    moved(&back, ReviewText::PutBack { ids: &tags(&back), branch: &project.plan()?.branch }, output)
}

pub fn push(project: &Project, output: Output) -> Result<()> {
    let published = project.client.call(method::Publish { project: project.id })?;
    if output.json {
        return print::json(&json!(published));
    }
    say(ReviewText::Pushed { branch: &published.branch, remote: &published.remote })?;
    published.pull_request.map_or_else(|| say(ReviewText::NoPullRequest), say)
}

fn moved(features: &[FeatureId], sentence: ReviewText, output: Output) -> Result<()> {
    if output.json { print::json(&json!({"features": ids_json(features)})) } else { say(sentence) }
}
