//! Serves one client, from its `Hello` until it disconnects.

use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use parking_lot::RwLock;
use sereno_client::{JsonLines, Stream};
use sereno_executor::Executor;
use sereno_protocol::{
    ClientEnv, Command, FOLLOW, Failure, Hello, MESSAGES, PROTOCOL_VERSION, Reply, Request, Response, Result,
    message_of, with_english_strings,
};

use crate::messages::ServerError;

/// A follower that was this many events behind may have lost some. Far below what the executor queues.
const BACKLOG: usize = 32;

pub(crate) enum ServerEvent {
    ClientConnected(Stream),
    ClientDisconnected,
    /// A project changed, as it does when its run ends.
    ProjectChanged,
    Signalled,
    /// The check that follows a crash has failed.
    StoreDamaged,
    /// A client's `Shutdown` has stopped all work.
    ShutdownRequested,
}

#[derive(Clone)]
pub(crate) struct ClientHandler {
    pub(crate) executor: Executor,
    /// Read-locked by every command that is under way.
    commands: Arc<RwLock<()>>,
    notify: Sender<ServerEvent>,
}

impl ClientHandler {
    pub(crate) fn new(executor: Executor, notify: Sender<ServerEvent>) -> Self {
        Self { executor, commands: Arc::default(), notify }
    }

    /// Waits for the commands that are under way. No other starts afterwards, only to be cut short by the exit.
    pub(crate) fn finish_commands(&self, timeout: Duration) {
        std::mem::forget(self.commands.try_write_for(timeout));
    }

    pub(crate) fn serve(self, stream: Stream) {
        let mut socket = JsonLines::new(stream);
        let event = match self.handle_requests(&mut socket) {
            Ok(event) => event,
            Err(cause) if matches!(cause.kind(), ErrorKind::InvalidData | ErrorKind::InvalidInput) => {
                // The client may have gone too, and then there is nobody to tell.
                respond(&mut socket, false, Response::Failure(unreadable(&cause))).ok();
                ServerEvent::ClientDisconnected
            }
            Err(_) => ServerEvent::ClientDisconnected,
        };
        if matches!(event, ServerEvent::ShutdownRequested) {
            // Keep it open: the client treats the connection's close as the exit of the process.
            std::mem::forget(socket);
        }
        // The receiver is gone once the executor is shutting down.
        self.notify.send(event).ok();
    }

    fn handle_requests(&self, socket: &mut JsonLines) -> io::Result<ServerEvent> {
        let theirs: Hello = socket.read()?;
        socket.write(&Hello::of_this_release(std::process::id()))?;
        let coded = theirs.has(MESSAGES);
        loop {
            let request = match socket.read() {
                Err(cause) if cause.kind() == ErrorKind::InvalidData => Err(unreadable(&cause)),
                read => check_compatible(read?, &theirs),
            };
            match request {
                Err(failure) => respond(socket, coded, Response::Failure(failure))?,
                Ok(Request::Follow) => return self.follow(socket, coded).map(|()| ServerEvent::ClientDisconnected),
                Ok(Request::Link) => return self.link(socket),
                Ok(Request::Command { key, command, env }) => {
                    let is_shutdown = matches!(*command, Command::Shutdown { .. });
                    let _running = self.commands.read();
                    let reply = self.handle(key.as_deref(), *command, env);
                    let shut_down = is_shutdown && reply.is_ok();
                    let written = respond(socket, coded, reply.map_or_else(Response::Failure, Response::Reply));
                    if shut_down {
                        return Ok(ServerEvent::ShutdownRequested);
                    }
                    written?;
                }
            }
        }
    }

    fn handle(&self, key: Option<&str>, command: Command, env: Option<ClientEnv>) -> Result<Reply> {
        // Catch a panic: it would break the connection, and the client would send the same command again.
        catch_unwind(AssertUnwindSafe(|| self.executor.handle(key, command, env)))
            .unwrap_or_else(|_| Err(ServerError::Fault.into()))
    }

    /// Returns when the other machine disconnects. It sends no frame before the reply, so none is left in `socket`.
    fn link(&self, socket: &mut JsonLines) -> io::Result<ServerEvent> {
        socket.write(&Response::Reply(Reply::Done))?;
        let clone = || socket.stream().try_clone();
        let (reader, writer, own) = (clone()?, clone()?, clone()?);
        sereno_executor::serve_link(self.executor.clone(), reader, writer, move || _ = own.shutdown(Shutdown::Both));
        // To restart this executor, the other machine sends `Shutdown` and then hangs up.
        Ok(if self.executor.has_shut_down() { ServerEvent::ShutdownRequested } else { ServerEvent::ClientDisconnected })
    }

    /// Returns when the client disconnects. The writer thread notices that at its next event.
    fn follow(&self, socket: &JsonLines, coded: bool) -> io::Result<()> {
        let executor = self.executor.clone();
        let mut writer = JsonLines::new(socket.stream().try_clone()?);
        thread::Builder::new().name("follower".to_owned()).spawn(move || {
            if let Err(cause) = send_events(&executor, &mut writer, coded)
                && cause.kind() != ErrorKind::BrokenPipe
            {
                tracing::warn!("could not send events: {cause}");
            }
            writer.stream().shutdown(Shutdown::Both)
        })?;
        io::copy(&mut socket.stream(), &mut io::sink()).map(drop)
    }
}

fn send_events(executor: &Executor, socket: &mut JsonLines, coded: bool) -> io::Result<()> {
    let (snapshot, mut events) = executor.follow();
    respond(socket, coded, Response::Snapshot(snapshot))?;
    while let Ok(first) = events.recv() {
        let mut sent = 0;
        let mut last = first.seq;
        for numbered in std::iter::once(first).chain(events.try_iter()) {
            (sent, last) = (sent + 1, numbered.seq);
            respond(socket, coded, Response::Event(numbered))?;
        }
        if sent < BACKLOG {
            continue;
        }
        // If the newest events were dropped, no later one would reveal the gap, and the client could miss a run's end.
        let (snapshot, fresh) = executor.follow();
        for numbered in std::mem::replace(&mut events, fresh).try_iter().take_while(|next| next.seq <= snapshot.seq) {
            last = numbered.seq;
            respond(socket, coded, Response::Event(numbered))?;
        }
        if last < snapshot.seq {
            respond(socket, coded, Response::Snapshot(snapshot))?;
        }
    }
    Ok(())
}

/// `coded` says that the peer has the capability `MESSAGES`.
fn respond(socket: &mut JsonLines, coded: bool, response: Response) -> io::Result<()> {
    if coded { socket.write(&response) } else { socket.write(&with_english_strings(serde_json::to_value(response)?)) }
}

fn check_compatible(request: Request, theirs: &Hello) -> Result<Request> {
    match &request {
        Request::Command { command, .. } if matches!(**command, Command::Shutdown { .. }) => Ok(request),
        _ if theirs.protocol != PROTOCOL_VERSION => {
            Err(ServerError::OtherProtocol { ours: PROTOCOL_VERSION, theirs: theirs.protocol }.into())
        }
        Request::Follow if !theirs.has(FOLLOW) => Err(ServerError::NoCapability { name: FOLLOW }.into()),
        _ => Ok(request),
    }
}

fn unreadable(cause: &io::Error) -> Failure {
    ServerError::Unreadable { cause: message_of(cause) }.into()
}
