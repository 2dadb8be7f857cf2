//! The morning: `report`, `diff`, `accept`, `reject`, `rewind` and `undo`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use sereno_protocol::{Command, ErrorCode, OrFail, Result, Shown};

use crate::print::{harmless, note, one_line, say, tag, tags};
use crate::project::{Project, ask};

pub fn report(project: &Project, save: bool, whole: bool) -> Result<()> {
    let report = ask!(project.client, Command::Report { project: project.id, whole } => Text)?;
    if !save {
        return say(report.trim_end());
    }
    let path =
        Path::new(&project.view.summary.root).join(if whole { "HARNESS_REPORT.md" } else { "overnight_report.md" });
    // Made anew, so that a link of that name in the repository cannot point the write elsewhere.
    match fs::remove_file(&path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        _ => File::create_new(&path).and_then(|mut file| file.write_all(harmless(&report).as_bytes())),
    }
    .or_fail(ErrorCode::Io, format_args!("write {}", path.display()))?;
    say(format_args!("Wrote {}", path.display()))
}

pub fn diff(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    let diff = ask!(project.client, Command::Diff { project: project.id, feature: feature.clone(), since_last_look: false } => Diff)?;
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

pub fn accept(project: &Project, ids: &[String]) -> Result<()> {
    let features =
        ids.iter().map(|id| Ok(Shown { id: project.feature_id(id)?, commit: None })).collect::<Result<_>>()?;
    let brought = ask!(project.client, Command::Accept { project: project.id, features } => Features)?;
    if brought.is_empty() {
        return say("There is nothing new to accept.");
    }
    say(format_args!("Accepted {} onto {}.", tags(&brought), project.plan()?.base))
}

pub fn reject(project: &Project, id: &str, note: Option<String>) -> Result<()> {
    take_off(
        project,
        Command::Reject { project: project.id, feature: project.feature_id(id)?, note, comments: Vec::new() },
    )
}

pub fn rewind(project: &Project, before: &str) -> Result<()> {
    take_off(project, Command::Rewind { project: project.id, before: project.feature_id(before)? })
}

fn take_off(project: &Project, command: Command) -> Result<()> {
    let taken = ask!(project.client, command => Features)?;
    say(format_args!(
        "Took {} off {}. `sereno run` builds anew; `sereno undo` takes this back.",
        tags(&taken),
        project.plan()?.branch
    ))
}

pub fn undo(project: &Project) -> Result<()> {
    let back = ask!(project.client, Command::Undo { project: project.id } => Features)?;
    say(format_args!("Put {} back on {}.", tags(&back), project.plan()?.branch))
}
