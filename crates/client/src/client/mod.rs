//! Connects to an executor of a compatible version, and sends it commands.

mod follower;

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use sereno_protocol::{
    ClientEnv, Command, ErrorCode, FOLLOW, Failure, Hello, LINK, MESSAGES, Method, OrFail, Reply, ReplyValue, Request,
    Response, Result, message_of, method,
};

pub use follower::{Follower, Update};

use crate::messages::{ClientError, ClientMessage, Doing};
use crate::{Connection, JsonLines, Transport};

type Lines = JsonLines<Box<dyn Connection>>;

/// Recovery comes before the executor listens, and can take long in a large repository.
const START_TIMEOUT: Duration = Duration::from_secs(180);
const HELLO_TIMEOUT: Duration = Duration::from_secs(30);
/// Limits resending, in case a command crashes the executor every time.
const MAX_ATTEMPTS: u32 = 3;

/// Each call has a connection of its own, so a slow command holds up no other.
#[derive(Clone)]
pub struct Client {
    transport: Arc<dyn Transport>,
    may_start: bool,
    env: Option<ClientEnv>,
    /// The remote that gets the commands about a machine's set-up.
    machine: Option<String>,
    /// An outdated executor is replaced only once, since the one that is started may be just as old.
    replaced: Arc<AtomicBool>,
}

impl Client {
    /// A client that starts an executor when none runs.
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self { transport: Arc::new(transport), may_start: true, env: None, machine: None, replaced: Arc::default() }
    }

    /// A client whose runs, checks and other work use the toolchain and the variables of this process.
    pub fn with_own_env(self) -> Self {
        Self { env: Some(ClientEnv::new(std::env::vars_os())), ..self }
    }

    /// A client that fails with `unreachable` where this one would start or replace an executor.
    pub fn without_starting(&self) -> Self {
        Self { may_start: false, ..self.clone() }
    }

    /// A client whose commands about settings, keys and agents go to that remote, or with no name to this machine.
    pub fn on_machine(self, machine: Option<String>) -> Self {
        Self { machine, ..self }
    }

    pub fn machine(&self) -> Option<&str> {
        self.machine.as_deref()
    }

    /// Starts an executor, or replaces an outdated one, as sending a command would.
    pub fn start_executor(&self) -> Result<()> {
        self.connect().map(drop)
    }

    pub fn call<M: Method>(&self, method: M) -> Result<M::Reply> {
        M::Reply::from_reply(self.send(method.into())?).ok_or_else(unexpected_message)
    }

    /// If the connection breaks before the reply, sends the command again under the same key.
    pub fn send(&self, command: Command) -> Result<Reply> {
        if let Command::Shutdown { if_idle } = command {
            if let Some((lines, _)) = self.handshake()? {
                shut_down(lines, if_idle)?;
            }
            return Ok(Reply::Done);
        }
        if let Some(machine) = self.machine.clone().filter(|_| command.is_about_machine()) {
            return self.call(method::OnMachine { machine, command: Box::new(command) }).map(|reply| *reply);
        }
        let request = request(command, self.env.as_ref());
        let mut attempts = 0;
        loop {
            let (mut lines, _) = self.connect()?;
            attempts += 1;
            match lines.write(&request).and_then(|()| lines.read()) {
                Ok(response) => return reply(response),
                Err(cause) if is_disconnect(&cause) && attempts < MAX_ATTEMPTS => {}
                Err(cause) => return Err(self.lost(&cause)),
            }
        }
    }

    /// Takes a snapshot and subscribes to what follows it.
    pub fn follow(&self) -> Result<Follower> {
        let (mut lines, hello) = self.connect()?;
        if !hello.has(FOLLOW) {
            return Err(version_error(&hello));
        }
        match lines.write(&Request::Follow).and_then(|()| lines.read()).map_err(|cause| self.lost(&cause))? {
            Response::Snapshot(snapshot) => Ok(Follower::new(self.without_starting(), lines, snapshot)),
            other => Err(reply(other).err().unwrap_or_else(unexpected_message)),
        }
    }

    /// Whether the last executor shut down cleanly, and none has started since.
    pub fn was_shut_down(&self) -> bool {
        self.transport.was_shut_down()
    }

    fn lost(&self, cause: &io::Error) -> Failure {
        if cause.kind() == ErrorKind::InvalidInput {
            Failure::new(ErrorCode::BadInput, message_of(cause))
        } else if self.was_shut_down() {
            ClientError::WasShutDown.into()
        } else {
            ClientError::Lost { cause: message_of(cause), log: self.transport.log() }.into()
        }
    }

    fn connect(&self) -> Result<(Lines, Hello)> {
        let ours = Hello::of_this_release(std::process::id());
        let mut is_busy = false;
        loop {
            let (lines, theirs) = match self.handshake()? {
                Some(connected) => connected,
                None => self.start()?,
            };
            let is_outdated = version(&theirs) < version(&ours);
            if self.may_start && is_outdated && !is_busy && !self.replaced.load(Ordering::Relaxed) {
                match shut_down(lines, true) {
                    Ok(()) => self.replaced.store(true, Ordering::Relaxed),
                    // The next call asks again, or an open app would keep the older executor for good.
                    Err(failure) if failure.code == ErrorCode::WrongState => is_busy = true,
                    Err(failure) => return Err(failure),
                }
                continue;
            }
            if theirs.protocol == ours.protocol {
                return Ok((lines, theirs));
            }
            self.replaced.store(false, Ordering::Relaxed);
            return Err(version_error(&theirs));
        }
    }

    /// None when no executor is running, or when it is shutting down.
    fn handshake(&self) -> Result<Option<(Lines, Hello)>> {
        let Some(stream) = self.transport.connect()? else { return Ok(None) };
        let mut lines = JsonLines::new(stream);
        let mut exchange = || {
            lines.stream().set_timeout(Some(HELLO_TIMEOUT))?;
            lines.write(&Hello::of_this_release(std::process::id()))?;
            let hello = lines.read()?;
            lines.stream().set_timeout(None).map(|()| hello)
        };
        match exchange() {
            Ok(hello) => Ok(Some((lines, hello))),
            Err(cause) if is_disconnect(&cause) => Ok(None),
            Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => Err(self.timed_out()),
            Err(cause) => Err(cause).or_fail(ErrorCode::Unreachable, Doing::Greet),
        }
    }

    fn start(&self) -> Result<(Lines, Hello)> {
        if !self.may_start {
            return Err(self.lost(&ClientMessage::NotRunning.into_io_error(ErrorKind::Other)));
        }
        let began = Instant::now();
        let mut connected = None;
        self.transport.start(&mut || {
            connected = self.handshake()?;
            Ok(connected.is_some() || began.elapsed() > START_TIMEOUT)
        })?;
        connected.ok_or_else(|| self.timed_out())
    }

    fn timed_out(&self) -> Failure {
        ClientError::NoAnswer { log: self.transport.log() }.into()
    }
}

/// Asks the executor to shut down, and waits for the connection to close, which happens when its process exits.
fn shut_down(mut lines: Lines, if_idle: bool) -> Result<()> {
    let mut next = lines.write(&request(Command::Shutdown { if_idle }, None)).and_then(|()| lines.read());
    loop {
        match next {
            Ok(response) => reply(response)?,
            Err(cause) if is_disconnect(&cause) => return Ok(()),
            Err(cause) => return Err(cause).or_fail(ErrorCode::Unreachable, Doing::ShutDown),
        };
        next = lines.read();
    }
}

fn request(command: Command, env: Option<&ClientEnv>) -> Request {
    Request::Command {
        key: command.changes_state().then(|| uuid::Uuid::new_v4().to_string()),
        env: command.env_use().and(env).cloned(),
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

/// Orders by protocol, then by the numbers of the release. A build made since 0.1.0 may still have that number, and
/// differs from it by a capability.
fn version(hello: &Hello) -> (u32, Vec<u32>, [bool; 2]) {
    let release = hello.release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    (hello.protocol, release, [MESSAGES, LINK].map(|name| hello.has(name)))
}

fn version_error(theirs: &Hello) -> Failure {
    let ours = Hello::of_this_release(0);
    let message = ClientMessage::OtherVersion {
        theirs: &theirs.release,
        their_protocol: theirs.protocol,
        ours: &ours.release,
        our_protocol: ours.protocol,
    };
    let hint = if version(theirs) < version(&ours) { ClientMessage::WaitForOlder } else { ClientMessage::UseNewer };
    Failure::new(ErrorCode::Version, message).hint(hint)
}

fn unexpected_message() -> Failure {
    ClientError::Unexpected.into()
}
