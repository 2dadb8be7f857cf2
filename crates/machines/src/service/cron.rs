//! An `@reboot` line in the user's crontab, for a machine without systemd. On macOS too, where launchd starts a user's
//! agents only once they log in at its screen.

use std::path::Path;

use sereno_host::{Machine, find_program, shell_quote};
use sereno_protocol::Result;

use crate::messages::MachineError;
use crate::program::{run, try_run};

/// Ends our line. To the shell it is a comment.
const MARK: &str = " # Added by Sereno";

pub(super) fn is_available(machine: &Machine) -> bool {
    find_program(&machine.env, "crontab").is_some()
}

pub(super) fn is_enabled(machine: &Machine) -> bool {
    read(machine).is_ok_and(|table| table.lines().any(|line| line.starts_with('@') && line.ends_with(MARK)))
}

pub(super) fn enable(machine: &Machine, binary: &Path, variables: &[String]) -> Result<()> {
    let words = variables.iter().cloned().chain([binary.to_string_lossy().into_owned()]);
    // To cron, a bare `%` ends the command.
    let words: Vec<_> = words.map(|word| shell_quote(&word).replace('%', r"'\%'")).collect();
    replace(machine, &format!("@reboot env {} serve --service >/dev/null 2>&1{MARK}\n", words.join(" ")))
}

pub(super) fn disable(machine: &Machine) -> Result<()> {
    replace(machine, "")
}

fn replace(machine: &Machine, ours: &str) -> Result<()> {
    let theirs: String = read(machine)?.lines().filter(|it| !it.ends_with(MARK)).flat_map(|it| [it, "\n"]).collect();
    run(machine, "crontab", &["-"], &(theirs + ours)).map(drop)
}

/// `crontab -l` has one exit status for having no table and for failing to read it, and a table that could not be read
/// must not be overwritten.
fn read(machine: &Machine) -> Result<String> {
    match try_run(machine, "crontab", &["-l"], "")? {
        Ok(table) => Ok(table),
        Err(said) if said.contains("no crontab for") || said.contains("No such file") => Ok(String::new()),
        Err(cause) => Err(MachineError::ProgramFailed { program: "crontab", cause: &cause }.into()),
    }
}
