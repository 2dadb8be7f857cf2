//! Starting an executor that outlives its client.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use sereno_protocol::{ErrorCode, Failure, OrFail, Result};

use crate::{Endpoint, system};

/// A longer log is emptied before the next start.
const MAX_LOG_BYTES: u64 = 1 << 20;

pub(crate) struct ExecutorProcess {
    exit: Receiver<std::io::Result<ExitStatus>>,
    log: PathBuf,
    /// Where this process's part of the log begins.
    log_offset: u64,
}

impl ExecutorProcess {
    pub(crate) fn spawn(binary: &Path, endpoint: &Endpoint) -> Result<Self> {
        endpoint.create_folder()?;
        let log = endpoint.log();
        let open_log = || {
            let file = system::append_private(&log)?;
            if file.metadata()?.len() > MAX_LOG_BYTES {
                File::create(&log)?;
            }
            file.metadata().map(|found| (found.len(), file))
        };
        let (log_offset, stderr) = open_log().or_fail(ErrorCode::Io, format_args!("open {}", log.display()))?;

        let mut command = Command::new(binary);
        command
            .args(["serve", "--detached"])
            .current_dir("/")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(stderr);
        system::detach(&mut command);
        if endpoint.from_env {
            command.env("SERENO_HOME", endpoint.folder());
        }
        let mut child = command
            .spawn()
            .or_fail(ErrorCode::Unreachable, format_args!("start the executor, {}", binary.display()))
            .map_err(|failure| failure.hint("install the `sereno` program beside the app or on your PATH"))?;

        // The thread also reaps the executor if it exits long after the receiver is dropped.
        let (exited, exit) = mpsc::channel();
        thread::spawn(move || exited.send(child.wait()));
        Ok(Self { exit, log, log_offset })
    }

    /// Waits briefly, and returns whether the process still runs. It exits successfully if another executor started
    /// first.
    pub(crate) fn is_alive(&self) -> Result<bool> {
        let Ok(status) = self.exit.recv_timeout(Duration::from_millis(10)) else { return Ok(true) };
        let status = status.or_fail(ErrorCode::Unreachable, "wait for the executor")?;
        if status.success() {
            return Ok(false);
        }
        let log = fs::read(&self.log)
            .or_fail(ErrorCode::Unreachable, format_args!("read why the executor ended ({status})"))?;
        let said = String::from_utf8_lossy(log.get(self.log_offset as usize..).unwrap_or_default());
        let said = format!("\n{}", said.trim());
        let cause = said.rsplit("\nerror: ").next().unwrap_or_default().trim();
        let (cause, hint) = match cause.rsplit_once("\nhint: ") {
            Some((cause, hint)) => (cause.to_owned(), hint.to_owned()),
            None => (
                if cause.is_empty() { status.to_string() } else { cause.to_owned() },
                format!("see {}", self.log.display()),
            ),
        };
        Err(Failure::new(ErrorCode::Unreachable, format!("the executor could not start: {cause}")).hint(hint))
    }
}
