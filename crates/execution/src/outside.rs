//! Commands that the user has approved to run with no sandbox.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use sereno_protocol::{ErrorCode, OrFail, Result};
use tempfile::NamedTempFile;

use crate::system::{Group, lead_group, shell_code};
use crate::{Cancel, Exit, Listener, Program, Ran, Stream};

/// How often to poll the output files, since a file gives no signal when it grows.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `command` with exactly `env`. What it leaves running stays, unless it is cancelled or times out.
pub fn run_outside(
    command: &str,
    dir: &Path,
    env: &BTreeMap<String, String>,
    timeout: Duration,
    cancel: &Cancel,
    output: Listener,
) -> Result<Ran> {
    let argv = Program::shell(command, timeout).argv;
    let mut shell = Command::new(&argv[0]);
    shell.args(&argv[1..]).current_dir(dir).env_clear().envs(env).stdin(Stdio::null());
    lead_group(&mut shell);

    let started = Instant::now();
    let interruption = || match () {
        () if cancel.is_cancelled() => Some(Exit::Cancelled),
        () if started.elapsed() > timeout => Some(Exit::TimedOut),
        () => None,
    };
    let exit = follow(shell, interruption, output).or_fail(ErrorCode::Io, format!("run bash in {}", dir.display()))?;
    Ok(Ran { exit, exceeded: None, refused: Vec::new(), offline: false, took: started.elapsed() })
}

fn follow(mut shell: Command, interruption: impl Fn() -> Option<Exit>, output: Listener) -> io::Result<Exit> {
    if let Some(exit) = interruption() {
        return Ok(exit);
    }
    let (mut stdout, mut stderr) = (Spool::new()?, Spool::new()?);
    let mut child = shell.stdout(stdout.writer.try_clone()?).stderr(stderr.writer.try_clone()?).spawn()?;
    let group = Group::led_by(&child)?;
    let (exited, status) = mpsc::channel();
    thread::spawn(move || exited.send(child.wait()));
    let mut pass_on = || {
        stdout.pass_on(|bytes| output(Stream::Stdout, bytes))?;
        stderr.pass_on(|bytes| output(Stream::Stderr, bytes))
    };
    let exit = loop {
        if let Ok(status) = status.recv_timeout(POLL_INTERVAL) {
            break Exit::Code(shell_code(status?));
        }
        pass_on()?;
        if let Some(exit) = interruption() {
            group.kill()?;
            status.recv().map_err(io::Error::other)??;
            break exit;
        }
    };
    pass_on().map(|()| exit)
}

/// An unnamed file that collects output. With a pipe, closing it would kill a background service at its next write.
struct Spool {
    writer: File,
    reader: io::Take<File>,
    passed: u64,
}

impl Spool {
    fn new() -> io::Result<Self> {
        let file = NamedTempFile::new()?;
        Ok(Self { reader: file.reopen()?.take(0), writer: file.into_file(), passed: 0 })
    }

    fn pass_on(&mut self, mut output: impl FnMut(&[u8])) -> io::Result<()> {
        self.reader.set_limit(self.writer.metadata()?.len().saturating_sub(self.passed));
        let mut buffer = [0; 16 * 1024];
        while let count @ 1.. = self.reader.read(&mut buffer)? {
            self.passed += count as u64;
            output(&buffer[..count]);
        }
        Ok(())
    }
}
