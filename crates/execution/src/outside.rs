//! Commands that the user has approved to run with no sandbox.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use sereno_protocol::{ErrorCode, OrFail, Result};
use tempfile::NamedTempFile;

use crate::messages::Doing;
use crate::program::read_chunks;
use crate::system::{shell_code, spawn_group};
use crate::{Cancel, Exit, Listener, Program, Ran, Stream};

/// How often to check the shell and its output files, since a file gives no signal when it grows.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs `command` with exactly `env`. What it leaves running stays, unless it is cancelled or times out.
pub fn run_outside(
    command: &str,
    dir: &Path,
    env: &BTreeMap<String, String>,
    timeout: Duration,
    cancel: &Cancel,
    output: Listener,
) -> Result<Ran> {
    let mut shell = Program::shell(command, timeout).command();
    shell.current_dir(dir).envs(env).stdin(Stdio::null());

    let started = Instant::now();
    let interruption = || match () {
        () if cancel.is_cancelled() => Some(Exit::Cancelled),
        () if started.elapsed() > timeout => Some(Exit::TimedOut),
        () => None,
    };
    let exit = run_spooled(shell, interruption, output).or_fail(ErrorCode::Io, Doing::RunBash { folder: dir })?;
    Ok(Ran { exit, exceeded: None, refused: Vec::new(), offline: false, took: started.elapsed() })
}

fn run_spooled(mut shell: Command, interruption: impl Fn() -> Option<Exit>, output: Listener) -> io::Result<Exit> {
    if let Some(exit) = interruption() {
        return Ok(exit);
    }
    // Output goes to unnamed files. With a pipe, closing it would kill a background service at its next write.
    let (stdout, stdout_writer) = spool()?;
    let (stderr, stderr_writer) = spool()?;
    shell.stdout(stdout_writer).stderr(stderr_writer);
    let mut group = spawn_group(shell)?;
    let mut forward = || forward_new(&stdout, Stream::Stdout, output).and(forward_new(&stderr, Stream::Stderr, output));
    let exit = loop {
        thread::sleep(POLL_INTERVAL);
        // Only the shell is waited for. On Windows, waiting for the group would wait for the services too.
        if let Some(status) = group.inner_mut().try_wait()? {
            break Exit::Code(shell_code(status));
        }
        forward()?;
        if let Some(exit) = interruption() {
            group.start_kill().unwrap_or_else(|cause| tracing::debug!(%cause, "no process was left to kill"));
            group.inner_mut().wait()?;
            break exit;
        }
    };
    forward().map(|()| exit)
}

/// The reading and the writing end of a new file.
fn spool() -> io::Result<(File, File)> {
    let file = NamedTempFile::new()?;
    Ok((file.reopen()?, file.into_file()))
}

/// Stops at the file's present end, since a writer may never pause.
fn forward_new(mut spool: &File, stream: Stream, output: Listener) -> io::Result<()> {
    let unread = spool.metadata()?.len().saturating_sub(spool.stream_position()?);
    read_chunks(spool.take(unread), |bytes| {
        output(stream, bytes);
        Ok(())
    })
}
