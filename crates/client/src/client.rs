//! Connects to an executor of a compatible version, and sends it commands.

use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sereno_protocol::{Command, ErrorCode, FOLLOW, Failure, Hello, OrFail, Reply, Request, Response, Result};

use crate::launch::ExecutorProcess;
use crate::{Endpoint, Follower, JsonLines};

/// Recovery comes before the socket opens, and can take long in a large repository.
const START_TIMEOUT: Duration = Duration::from_secs(180);
const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
/// Limits resending, in case a command crashes the executor every time.
const MAX_ATTEMPTS: u32 = 3;

/// Each call has a connection of its own, so a slow command holds up no other.
#[derive(Clone)]
pub struct Client {
    endpoint: Endpoint,
    binary: Option<PathBuf>,
    /// An outdated executor is replaced only once, since `binary` may be just as old.
    replaced: Arc<AtomicBool>,
}

impl Client {
    /// `binary` is the `sereno` program, which is started when no executor runs.
    pub fn new(endpoint: Endpoint, binary: PathBuf) -> Self {
        Self { endpoint, binary: Some(binary), replaced: Arc::default() }
    }

    /// A client that fails with `unreachable` where this one would start or replace an executor.
    pub fn without_starting(&self) -> Self {
        Self { binary: None, ..self.clone() }
    }

    /// If the connection breaks before the reply, sends the command again under the same key.
    pub fn send(&self, command: Command) -> Result<Reply> {
        if let Command::Shutdown { if_idle } = command {
            if let Some((socket, _)) = self.handshake()? {
                shut_down(socket, if_idle)?;
            }
            return Ok(Reply::Done);
        }
        let request = request(command);
        let mut attempts = 0;
        loop {
            let (mut socket, _) = self.connect()?;
            attempts += 1;
            match socket.write(&request).and_then(|()| socket.read()) {
                Ok(response) => return reply(response),
                Err(cause) if is_disconnect(&cause) && attempts < MAX_ATTEMPTS => {}
                Err(cause) => return Err(self.lost(&cause)),
            }
        }
    }

    /// Takes a snapshot and subscribes to what follows it.
    pub fn follow(&self) -> Result<Follower> {
        let (mut socket, hello) = self.connect()?;
        if !hello.has(FOLLOW) {
            return Err(version_error(&hello));
        }
        match socket.write(&Request::Follow).and_then(|()| socket.read()).map_err(|cause| self.lost(&cause))? {
            Response::Snapshot(snapshot) => Ok(Follower::new(self.without_starting(), socket, snapshot)),
            other => Err(reply(other).err().unwrap_or_else(unexpected_message)),
        }
    }

    /// Whether the last executor shut down cleanly, which removes its socket, and none has started since.
    pub fn was_shut_down(&self) -> bool {
        self.endpoint.socket().symlink_metadata().is_err()
    }

    pub(crate) fn lost(&self, cause: &io::Error) -> Failure {
        if cause.kind() == ErrorKind::InvalidInput {
            Failure::new(ErrorCode::BadInput, cause.to_string())
        } else if self.was_shut_down() {
            Failure::new(ErrorCode::Unreachable, "the executor was shut down")
                .hint("it starts again with your next command")
        } else {
            Failure::new(ErrorCode::Unreachable, format!("lost the executor: {cause}"))
                .hint(format!("finished work is kept; {} may say why", self.endpoint.log().display()))
        }
    }

    fn connect(&self) -> Result<(JsonLines, Hello)> {
        let ours = Hello::of_this_release(std::process::id());
        loop {
            let (socket, theirs) = match self.handshake()? {
                Some(connected) => connected,
                None => self.start()?,
            };
            let is_outdated = version(&theirs) < version(&ours);
            if self.binary.is_some() && is_outdated && !self.replaced.swap(true, Ordering::Relaxed) {
                match shut_down(socket, true) {
                    Err(failure) if failure.code != ErrorCode::WrongState => return Err(failure),
                    _ => continue,
                }
            }
            if theirs.protocol == ours.protocol {
                return Ok((socket, theirs));
            }
            self.replaced.store(false, Ordering::Relaxed);
            return Err(version_error(&theirs));
        }
    }

    /// None when no executor is running, or when it is shutting down.
    fn handshake(&self) -> Result<Option<(JsonLines, Hello)>> {
        let Some(stream) = self.endpoint.connect()? else { return Ok(None) };
        let mut socket = JsonLines::new(stream);
        let mut exchange = || {
            socket.stream().set_read_timeout(Some(HELLO_TIMEOUT))?;
            socket.write(&Hello::of_this_release(std::process::id()))?;
            let hello = socket.read()?;
            socket.stream().set_read_timeout(None).map(|()| hello)
        };
        match exchange() {
            Ok(hello) => Ok(Some((socket, hello))),
            Err(cause) if is_disconnect(&cause) => Ok(None),
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => Err(self.timed_out()),
            Err(cause) => Err(cause).or_fail(ErrorCode::Unreachable, "greet the executor"),
        }
    }

    fn start(&self) -> Result<(JsonLines, Hello)> {
        let Some(binary) = &self.binary else {
            return Err(self.lost(&io::Error::other("it is not running")));
        };
        let began = Instant::now();
        let mut launch = ExecutorProcess::spawn(binary, &self.endpoint)?;
        while began.elapsed() < START_TIMEOUT {
            let alive = launch.is_alive()?;
            if let Some(connected) = self.handshake()? {
                return Ok(connected);
            }
            if !alive {
                launch = ExecutorProcess::spawn(binary, &self.endpoint)?;
            }
        }
        Err(self.timed_out())
    }

    fn timed_out(&self) -> Failure {
        Failure::new(ErrorCode::Unreachable, "the executor does not answer").hint(format!(
            "see {}; if `sereno serve` is suspended in a terminal, resume it",
            self.endpoint.log().display()
        ))
    }
}

/// Asks the executor to shut down, and waits for the connection to close, which happens when its process exits.
fn shut_down(mut socket: JsonLines, if_idle: bool) -> Result<()> {
    let mut next = socket.write(&request(Command::Shutdown { if_idle })).and_then(|()| socket.read());
    loop {
        match next {
            Ok(response) => reply(response)?,
            Err(cause) if is_disconnect(&cause) => return Ok(()),
            Err(cause) => return Err(cause).or_fail(ErrorCode::Unreachable, "shut the executor down"),
        };
        next = socket.read();
    }
}

fn request(command: Command) -> Request {
    Request::Command {
        key: command.changes_state().then(|| uuid::Uuid::new_v4().to_string()),
        command: Box::new(command),
    }
}

fn reply(response: Response) -> Result<Reply> {
    match response {
        Response::Reply(reply) => Ok(reply),
        Response::Failure(failure) => Err(failure),
        Response::Snapshot(_) | Response::Event(_) => Err(unexpected_message()),
    }
}

fn is_disconnect(cause: &io::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    matches!(cause.kind(), UnexpectedEof | BrokenPipe | ConnectionReset | ConnectionAborted)
}

/// Orders by protocol, then by the numbers of the release.
fn version(hello: &Hello) -> (u32, Vec<u32>) {
    (hello.protocol, hello.release.split(['.', '-']).map_while(|part| part.parse().ok()).collect())
}

fn version_error(theirs: &Hello) -> Failure {
    let ours = Hello::of_this_release(0);
    let message = format!(
        "the running executor is Sereno {} (protocol {}), which this Sereno {} (protocol {}) cannot work with",
        theirs.release, theirs.protocol, ours.release, ours.protocol
    );
    Failure::new(ErrorCode::Version, message).hint(if version(theirs) < version(&ours) {
        "wait for its run to end, or end it with `sereno shutdown`"
    } else {
        "use the newer Sereno, or end that executor with `sereno shutdown`"
    })
}

pub(crate) fn unexpected_message() -> Failure {
    Failure::new(ErrorCode::Version, "the executor sent a message out of turn")
        .hint("run `sereno shutdown` and try again")
}
