//! Checkouts of a feature for the user: `try`, `take-over` and `hand-back`.

use std::io::{self, IsTerminal};
use std::{env, process};

use serde_json::json;
use sereno_protocol::{ErrorCode, OrFail, Result, method};

use crate::args::Output;
use crate::messages::{Doing, ReviewText};
use crate::print::{self, note, quoted, say, tag};
use crate::project::Project;
use crate::review::note_displaced;

pub fn try_out(project: &Project, id: &str, output: Output) -> Result<()> {
    let folder = project.client.call(method::TryOut { project: project.id, feature: project.feature_id(id)? })?;
    if output.json || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return say_folder(&folder, output);
    }
    note(ReviewText::UnconfinedShell);
    let shell = env::var_os("SHELL").unwrap_or("sh".into());
    process::Command::new(shell).current_dir(folder).status().map(drop).or_fail(ErrorCode::Io, Doing::StartShell)
}

pub fn take_over(project: &Project, id: &str, output: Output) -> Result<()> {
    let feature = project.feature_id(id)?;
    let folder = project.client.call(method::TakeOver { project: project.id, feature: feature.clone() })?;
    note_displaced(project)?;
    note(ReviewText::TakenOver { tag: &tag(&feature), id: &quoted(&feature.0) });
    say_folder(&folder, output)
}

fn say_folder(folder: &str, output: Output) -> Result<()> {
    if output.json { print::json(&json!({"folder": folder})) } else { say(folder) }
}

pub fn hand_back(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.call(method::HandBack { project: project.id, feature: feature.clone() })?;
    say(ReviewText::HandedBack { tag: &tag(&feature) })
}
