//! The PATH of the user's login shell, which an app started from the desktop does not inherit.

use std::collections::BTreeMap;

pub(crate) fn extend_path(env: &mut BTreeMap<String, String>) {
    #[cfg(unix)]
    if let Some(shell) = env.get("SHELL") {
        match ask(shell, env) {
            Ok(login) => {
                let current = env.get("PATH").map_or("", String::as_str);
                let mut seen = std::collections::HashSet::new();
                let entries = current.split(':').chain(login.trim_end_matches('\n').split(':'));
                let merged: Vec<_> = entries.filter(|entry| !entry.is_empty() && seen.insert(*entry)).collect();
                env.insert("PATH".to_owned(), merged.join(":"));
            }
            Err(cause) => tracing::warn!(shell, %cause, "could not read the login shell's PATH"),
        }
    }
}

/// The answer goes to a file, since profiles print things and start programs that keep a pipe open.
#[cfg(unix)]
fn ask(shell: &str, env: &BTreeMap<String, String>) -> std::io::Result<String> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process_group, setsid};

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
    let deadline = Instant::now() + Duration::from_secs(5);
    while child.try_wait()?.is_none() {
        if Instant::now() > deadline {
            kill_process_group(Pid::from_child(&child), Signal::KILL)?;
            child.wait()?;
            return Err(std::io::ErrorKind::TimedOut.into());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    std::fs::read_to_string(answer.path())
}
