//! The third gate: `diff`, `accept`, `reject`, `rewind`, `undo` and `push`.

use serde_json::json;
use sereno_protocol::{Command, CommitId, ErrorCode, Failure, FeatureId, Result, Shown};

use crate::args::Output;
use crate::args::review::RejectArgs;
use crate::print::{self, ids_json, note, one_line, say, tag, tags};
use crate::project::{Project, ask};

pub fn diff(project: &Project, id: &str, since_last_look: bool, output: Output) -> Result<()> {
    let feature = project.feature_id(id)?;
    let diff =
        ask!(project.client, Command::Diff { project: project.id, feature: feature.clone(), since_last_look } => Diff)?;
    if output.json {
        return print::json(&json!(diff));
    }
    if diff.files.is_empty() {
        note(format_args!("{} has changed no file.", tag(&feature)));
    }
    diff.files.iter().try_for_each(|file| match &file.patch {
        Some(patch) => say(patch.strip_suffix('\n').unwrap_or(patch)),
        None if file.binary => say(format_args!("{}: binary, not shown", one_line(&file.path))),
        None => say(format_args!(
            "{}: +{} -{}, too large to show",
            one_line(&file.path),
            file.size.added,
            file.size.removed
        )),
    })
}

pub fn accept(project: &Project, ids: &[String], output: Output) -> Result<()> {
    let features = ids.iter().map(|typed| shown(project, typed)).collect::<Result<_>>()?;
    let brought =
        ask!(project.client, Command::Accept { project: project.id, features, only_listed: false } => Features)?;
    note_removed_features(project, None)?;
    let sentence = match brought.as_slice() {
        [] => "There is nothing new to accept.".to_owned(),
        _ => format!("Accepted {} onto {}.", tags(&brought), project.plan()?.base),
    };
    moved(&brought, &sentence, output)
}

/// Names the features that have left the work branch since `before`, except `asked`, which the user removed.
pub fn note_removed_features(before: &Project, asked: Option<&FeatureId>) -> Result<()> {
    let now = before.refreshed()?.view.features;
    let was_landed = |id: &FeatureId| before.feature(&id.0).is_ok_and(|feature| feature.commit.is_some());
    let unlanded = now.into_iter().filter(|feature| feature.commit.is_none()).map(|feature| feature.brief.id);
    let left: Vec<_> = unlanded.filter(|id| was_landed(id) && Some(id) != asked).collect();
    if !left.is_empty() {
        note(format_args!("{} left the work branch, to come back with a later run.", tags(&left)));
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
        return moved(&all, &format!("This would take {} off {}.", tags(&all), project.plan()?.branch), args.output);
    }
    if !dependants.is_empty() {
        note(format_args!("{} would go with it, to be checked again once it is back.", tags(&dependants)));
        if print::confirm("Go on?")? == Some(false) {
            return Err(Failure::new(ErrorCode::Cancelled, "nothing was rejected"));
        }
    }
    remove_features(
        project,
        Command::Reject { project: project.id, feature, note: args.note, comments: args.comment },
        args.output,
    )
}

pub fn rewind(project: &Project, before: &str, output: Output) -> Result<()> {
    remove_features(project, Command::Rewind { project: project.id, before: project.feature_id(before)? }, output)
}

fn remove_features(project: &Project, command: Command, output: Output) -> Result<()> {
    let (taken, branch) = (ask!(project.client, command => Features)?, &project.plan()?.branch);
    let sentence =
        format!("Took {} off {branch}. `sereno run` goes on from here; `sereno undo` takes this back.", tags(&taken));
    moved(&taken, &sentence, output)
}

pub fn undo(project: &Project, output: Output) -> Result<()> {
    let back = ask!(project.client, Command::Undo { project: project.id } => Features)?;
    moved(&back, &format!("Put {} back on {}.", tags(&back), project.plan()?.branch), output)
}

pub fn push(project: &Project, output: Output) -> Result<()> {
    let published = ask!(project.client, Command::Publish { project: project.id } => Published)?;
    if output.json {
        return print::json(&json!(published));
    }
    say(format_args!("Pushed {} to {}.", published.branch, published.remote))?;
    say(published
        .pull_request
        .unwrap_or("`gh` opened no pull request. Open one yourself, with `sereno report` as its text.".to_owned()))
}

fn moved(features: &[FeatureId], sentence: &str, output: Output) -> Result<()> {
    if output.json { print::json(&json!({"features": ids_json(features)})) } else { say(sentence) }
}
