//! Linux and macOS.

use std::collections::{BTreeMap, HashSet};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process_group, setsid};
use sereno_protocol::{ErrorCode, OrFail, Result};

const TIMEOUT: Duration = Duration::from_secs(5);

/// `name` itself if it is a full path, or else the first of that name on the PATH.
pub fn find_program(env: &BTreeMap<String, String>, name: &str) -> Option<PathBuf> {
    let runs = |file: &PathBuf| {
        file.is_absolute() && file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    let path = env.get("PATH").map_or("", String::as_str);
    path.split(':').map(|folder| Path::new(folder).join(name)).find(runs)
}

/// The bytes that are free on the disk that holds `folder`.
pub fn free_space(folder: &Path) -> Result<u64> {
    let disk = rustix::fs::statvfs(folder).or_fail(ErrorCode::Io, "measure the free space")?;
    Ok(disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Adds the PATH of the user's login shell, which an app started from the desktop does not inherit.
pub(crate) fn complete(env: &mut BTreeMap<String, String>) -> Result<()> {
    let Some(shell) = env.get("SHELL") else { return Ok(()) };
    match login_path(shell, env) {
        Ok(login) => {
            let (current, mut seen) = (env.get("PATH").map_or("", String::as_str), HashSet::new());
            let entries = current.split(':').chain(login.trim_end_matches('\n').split(':'));
            let merged: Vec<_> = entries.filter(|entry| !entry.is_empty() && seen.insert(*entry)).collect();
            env.insert("PATH".to_owned(), merged.join(":"));
        }
        Err(cause) => tracing::warn!(shell, %cause, "could not read the login shell's PATH"),
    }
    Ok(())
}

/// The shell writes PATH to a file, since profiles print text and start programs that would keep a pipe open.
fn login_path(shell: &str, env: &BTreeMap<String, String>) -> io::Result<String> {
    let answer = tempfile::NamedTempFile::new()?;
    let mut command = Command::new(shell);
    // Interactive too, because nvm and others are set up in .bashrc or .zshrc.
    command.args(["-l", "-i", "-c", r#"/usr/bin/env printenv PATH >> "$SERENO_PATH_FILE""#]);
    command.env_clear().envs(env).env("SERENO_PATH_FILE", answer.path()).current_dir("/");
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: setsid is one system call, which is allowed between fork and exec.
    #[expect(unsafe_code, reason = "in our session, an interactive shell would take over the user's terminal")]
    unsafe {
        command.pre_exec(|| Ok(setsid().map(drop)?));
    }
    let mut child = command.spawn()?;
    let (group, (exited, exit)) = (Pid::from_child(&child), mpsc::channel());
    thread::spawn(move || exited.send(child.wait()));
    if exit.recv_timeout(TIMEOUT).is_err() {
        kill_process_group(group, Signal::KILL)?;
        return Err(io::ErrorKind::TimedOut.into());
    }
    fs::read_to_string(answer.path())
}
