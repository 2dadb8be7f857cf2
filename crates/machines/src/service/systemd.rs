//! A service of the user's own systemd. With lingering, that starts at boot and outlives every login.

use std::fs;
use std::path::{Path, PathBuf};

use sereno_host::Machine;
use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::program::run;

const UNIT: &str = "sereno.service";

/// Whether the user's systemd answers, and may linger.
pub(super) fn prepare(machine: &Machine) -> bool {
    is_available(machine) && (lingers(machine) || run(machine, "loginctl", &["enable-linger"], "").is_ok())
}

pub(super) fn is_available(machine: &Machine) -> bool {
    systemctl(machine, &["show", "--property=Version"]).is_ok()
}

pub(super) fn lingers(machine: &Machine) -> bool {
    let user = machine.env.get("USER").map_or("", String::as_str);
    let shown = run(machine, "loginctl", &["show-user", user, "--property=Linger"], "");
    shown.is_ok_and(|shown| shown.trim() == "Linger=yes")
}

pub(super) fn is_enabled(machine: &Machine) -> bool {
    systemctl(machine, &["is-enabled", UNIT]).is_ok()
}

pub(super) fn enable(machine: &Machine, binary: &Path, variables: &[String]) -> Result<()> {
    let file = unit_file(machine);
    let written =
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, unit(binary, variables)));
    written.or_fail(ErrorCode::Io, FileAction::Write { path: &file })?;
    systemctl(machine, &["daemon-reload"])?;
    systemctl(machine, &["enable", UNIT])
}

/// A running executor goes on. Lingering stays, since other services may rely on it.
pub(super) fn disable(machine: &Machine) -> Result<()> {
    let file = unit_file(machine);
    if !file.exists() {
        return Ok(());
    }
    systemctl(machine, &["disable", UNIT])?;
    fs::remove_file(&file).or_fail(ErrorCode::Io, FileAction::Remove { path: &file })
}

pub(super) fn start(machine: &Machine) -> Result<()> {
    systemctl(machine, &["start", UNIT])
}

/// `KillMode=mixed` lets the executor stop its own agents, and save their work. `OOMPolicy=continue` keeps a test
/// that runs out of memory from ending the service.
fn unit(binary: &Path, variables: &[String]) -> String {
    let environment: String = variables.iter().map(|variable| format!("Environment={}\n", quote(variable))).collect();
    let program = quote(&binary.to_string_lossy());
    format!(
        "[Unit]\nDescription=Sereno\n\n[Service]\n{environment}ExecStart={program} serve --service\n\
         Restart=on-failure\nRestartSec=5\nKillMode=mixed\nOOMPolicy=continue\n\n[Install]\nWantedBy=default.target\n"
    )
}

fn quote(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%").replace('\n', r"\n"))
}

fn unit_file(machine: &Machine) -> PathBuf {
    let config = machine.env.get("XDG_CONFIG_HOME").map_or_else(|| machine.home.join(".config"), PathBuf::from);
    config.join("systemd/user").join(UNIT)
}

fn systemctl(machine: &Machine, args: &[&str]) -> Result<()> {
    run(machine, "systemctl", &[&["--user"], args].concat(), "").map(drop)
}
