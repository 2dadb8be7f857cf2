//! `report`.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use serde_json::json;
use sereno_protocol::{ErrorCode, FileAction, Interface, OrFail, Result, method};

use crate::describe;
use crate::messages::{LANGUAGE, ReviewText};
use crate::print::{self, escape_controls, say};
use crate::project::Project;

pub fn report(project: &Project, save: bool, whole: bool) -> Result<()> {
    let interface = Interface::CommandLine;
    let report = project.client.call(method::Report { project: project.id, whole, language: *LANGUAGE, interface })?;
    if !save {
        return say(report.trim_end());
    }
    let path =
        Path::new(&project.view.summary.root).join(if whole { "HARNESS_REPORT.md" } else { "overnight_report.md" });
    // Removed and recreated, so that a link of that name in the repository cannot redirect the write.
    match fs::remove_file(&path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(cause),
        _ => File::create_new(&path).and_then(|mut file| file.write_all(escape_controls(&report).as_bytes())),
    }
    .or_fail(ErrorCode::Io, FileAction::Write { path: &path })?;
    say(ReviewText::Wrote { path: &path })
}

pub fn as_json(project: &Project) -> Result<()> {
    let mut all = json!(project.client.call(method::History { project: project.id })?);
    all["features"] = project.view.features.iter().map(describe::feature_json).collect();
    print::json(&all)
}
