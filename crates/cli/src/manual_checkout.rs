//! Checkouts of a feature for the user: `try`, `take-over` and `hand-back`.

use std::io::{self, IsTerminal};
use std::{env, process};

use serde_json::json;
use sereno_protocol::{Command, ErrorCode, OrFail, Result};

use crate::args::Output;
use crate::print::{self, note, quoted, say, tag};
use crate::project::{Project, ask};
use crate::review::note_removed_features;

pub fn try_out(project: &Project, id: &str, output: Output) -> Result<()> {
    let folder =
        ask!(project.client, Command::TryOut { project: project.id, feature: project.feature_id(id)? } => Text)?;
    if output.json || !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return say_folder(&folder, output);
    }
    note("This shell is outside the sandbox, and what you change here is not handed in. `exit` leaves it.");
    let shell = env::var_os("SHELL").unwrap_or("sh".into());
    process::Command::new(shell).current_dir(folder).status().map(drop).or_fail(ErrorCode::Io, "start your shell")
}

pub fn take_over(project: &Project, id: &str, output: Output) -> Result<()> {
    let feature = project.feature_id(id)?;
    let folder = ask!(project.client, Command::TakeOver { project: project.id, feature: feature.clone() } => Text)?;
    note_removed_features(project, Some(&feature))?;
    note(format_args!(
        "{} is yours. Edit its files, commit nothing, then: sereno hand-back {}",
        tag(&feature),
        quoted(&feature.0)
    ));
    say_folder(&folder, output)
}

fn say_folder(folder: &str, output: Output) -> Result<()> {
    if output.json { print::json(&json!({"folder": folder})) } else { say(folder) }
}

pub fn hand_back(project: &Project, id: &str) -> Result<()> {
    let feature = project.feature_id(id)?;
    project.client.send(Command::HandBack { project: project.id, feature: feature.clone() })?;
    say(format_args!("{} is handed back. `sereno run` checks and reviews it.", tag(&feature)))
}
