//! The transport to an executor on this machine, which it starts if need be and which outlives its client.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use sereno_protocol::{ErrorCode, Failure, FileAction, Message, OrFail, Result};

use crate::messages::{ClientMessage, Doing};
use crate::{Connection, Endpoint, Stream, Transport, system};

/// A longer log is emptied before the next start.
const MAX_LOG_BYTES: u64 = 1 << 20;

pub struct LocalSocket {
    pub endpoint: Endpoint,
    /// The `sereno` program.
    pub binary: PathBuf,
}

impl Transport for LocalSocket {
    fn connect(&self) -> Result<Option<Box<dyn Connection>>> {
        Ok(self.endpoint.connect()?.map(|stream| Box::new(stream) as _))
    }

    fn start(&self, is_ready: &mut dyn FnMut() -> Result<bool>) -> Result<()> {
        let mut process = ExecutorProcess::spawn(&self.binary, &self.endpoint)?;
        loop {
            let is_alive = process.is_alive()?;
            if is_ready()? {
                return Ok(());
            }
            if !is_alive {
                process = ExecutorProcess::spawn(&self.binary, &self.endpoint)?;
            }
        }
    }

    /// A clean shutdown removes the socket.
    fn was_shut_down(&self) -> bool {
        self.endpoint.socket().symlink_metadata().is_err()
    }

    fn log(&self) -> String {
        self.endpoint.log().display().to_string()
    }
}

impl Connection for Stream {
    fn set_timeout(&self, timeout: Option<Duration>) -> std::io::Result<()> {
        self.set_read_timeout(timeout)
    }
}

struct ExecutorProcess {
    exit: Receiver<std::io::Result<ExitStatus>>,
    log: PathBuf,
    /// Where this process's part of the log begins.
    log_offset: u64,
}

impl ExecutorProcess {
    fn spawn(binary: &Path, endpoint: &Endpoint) -> Result<Self> {
        endpoint.create_folder()?;
        let log = endpoint.log();
        let open_log = || {
            let file = system::append_private(&log)?;
            if file.metadata()?.len() > MAX_LOG_BYTES {
                File::create(&log)?;
            }
            file.metadata().map(|found| (found.len(), file))
        };
        let (log_offset, stderr) = open_log().or_fail(ErrorCode::Io, FileAction::Open { path: &log })?;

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
            .or_fail(ErrorCode::Unreachable, Doing::Start { binary })
            .map_err(|failure| failure.hint(ClientMessage::Install))?;

        // The thread also reaps the executor if it exits long after the receiver is dropped.
        let (exited, exit) = mpsc::channel();
        thread::spawn(move || exited.send(child.wait()));
        Ok(Self { exit, log, log_offset })
    }

    /// Waits briefly, and returns whether the process still runs. It exits successfully if another executor started
    /// first.
    fn is_alive(&self) -> Result<bool> {
        let Ok(status) = self.exit.recv_timeout(Duration::from_millis(10)) else { return Ok(true) };
        let status = status.or_fail(ErrorCode::Unreachable, Doing::Wait)?;
        if status.success() {
            return Ok(false);
        }
        let log = fs::read(&self.log).or_fail(ErrorCode::Unreachable, Doing::ReadLog { status: status.to_string() })?;
        let said = String::from_utf8_lossy(log.get(self.log_offset as usize..).unwrap_or_default());
        // An executor that fails writes its `Failure` as a last line of JSON. One that crashes does not.
        let (cause, hint) = match said.lines().next_back().map(serde_json::from_str::<Failure>) {
            Some(Ok(mut failure)) => {
                let hint = failure.hint.take();
                (failure.in_full(), hint)
            }
            _ if said.trim().is_empty() => (Message::text(status.to_string()), None),
            _ => (Message::text(said.trim()), None),
        };
        let hint = hint.unwrap_or_else(|| ClientMessage::SeeLog { log: &self.log }.into());
        Err(Failure::new(ErrorCode::Unreachable, ClientMessage::CouldNotStart { cause }).hint(hint))
    }
}
