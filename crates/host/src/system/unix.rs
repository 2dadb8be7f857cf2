//! Linux and macOS.

use std::collections::{BTreeMap, HashSet};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use process_wrap::std::{CommandWrap, ProcessSession};
use sereno_protocol::Result;

const TIMEOUT: Duration = Duration::from_secs(5);
/// The executor waits for the shell before it starts, so this is short.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Adds the PATH of the user's login shell, which an app started from the desktop does not inherit.
pub(crate) fn complete_env(env: &mut BTreeMap<String, String>) -> Result<()> {
    let Some(shell) = env.get("SHELL") else { return Ok(()) };
    match login_path(shell, env) {
        Ok(login) => {
            let current = env.get("PATH").map_or("", String::as_str);
            let mut seen = HashSet::new();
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
    // In our session, an interactive shell would take over the user's terminal.
    let mut session = CommandWrap::from(command).wrap(ProcessSession).spawn()?;
    let started = Instant::now();
    while session.inner_mut().try_wait()?.is_none() {
        if started.elapsed() > TIMEOUT {
            session.start_kill()?;
            thread::spawn(move || session.wait());
            return Err(io::ErrorKind::TimedOut.into());
        }
        thread::sleep(POLL_INTERVAL);
    }
    fs::read_to_string(answer.path())
}
