//! Startup, the main loop and shutdown of the server.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use sereno_client::{Endpoint, Listener};
use sereno_executor::Executor;
use sereno_protocol::{Command, ErrorCode, Event, OrFail, Result};

use crate::connection::{ClientHandler, ServerEvent};
use crate::messages::Doing;
use crate::{lock, signals};

/// How long shutdown waits for running commands.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq)]
pub enum ServeOutcome {
    Stopped,
    /// Another executor has the data folder; this one did nothing.
    AlreadyRunning,
}

/// Serves until a `Shutdown` command, a signal, or `linger` with no client and no work. The process must then exit,
/// which releases the lock and tells clients that it has stopped.
pub fn serve(endpoint: &Endpoint, linger: Duration, open: impl FnOnce() -> Result<Executor>) -> Result<ServeOutcome> {
    if !lock::acquire(endpoint)? {
        return Ok(ServeOutcome::AlreadyRunning);
    }
    let (notify, queue) = mpsc::channel();
    let on_signal = notify.clone();
    let on_change = notify.clone();
    let on_client = notify.clone();
    let on_damage = notify.clone();
    // The receiver is gone once the executor is shutting down.
    signals::on_termination(move || _ = on_signal.send(ServerEvent::Signalled))?;
    sereno_executor::clean_up_at_start(endpoint.folder());
    let executor = open()?;
    executor.keep_up_store(move || _ = on_damage.send(ServerEvent::StoreDamaged))?;
    let listener = endpoint.listen()?;

    let (_, events) = executor.follow();
    thread::spawn(move || {
        let mut changes = events.iter().filter(|numbered| !matches!(numbered.event, Event::Progress { .. }));
        changes.try_for_each(|_| on_change.send(ServerEvent::ProjectChanged))
    });
    thread::spawn(move || accept(&listener, &on_client));

    let handler = ClientHandler::new(executor, notify);
    let stopped = main_loop(&handler, &queue, linger);
    let removed = fs::remove_file(endpoint.socket());
    handler.finish_commands(SHUTDOWN_GRACE);
    stopped?;
    removed.or_fail(ErrorCode::Io, Doing::RemoveSocket).map(|()| ServeOutcome::Stopped)
}

fn accept(listener: &Listener, notify: &Sender<ServerEvent>) {
    for stream in listener.incoming() {
        match stream.map(|stream| notify.send(ServerEvent::ClientConnected(stream))) {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return,
            Err(cause) => {
                tracing::warn!("could not accept a client: {cause}");
                thread::sleep(Duration::from_secs(1));
            }
        }
    }
}

/// Serves clients until shutdown, and returns with all work stopped. The same thread takes on clients and decides on an
/// idle shutdown, so no client is taken on during one.
fn main_loop(handler: &ClientHandler, queue: &Receiver<ServerEvent>, linger: Duration) -> Result<()> {
    let shut_down = |if_idle| handler.executor.handle(None, Command::Shutdown { if_idle }, None).map(drop);
    let mut clients = 0_usize;
    loop {
        let next = if clients == 0 { queue.recv_timeout(linger) } else { queue.recv().map_err(Into::into) };
        match next {
            Ok(ServerEvent::ClientConnected(stream)) => {
                let handler = handler.clone();
                match thread::Builder::new().name("client".to_owned()).spawn(move || handler.serve(stream)) {
                    Ok(_) => clients += 1,
                    Err(cause) => tracing::warn!("could not serve a client: {cause}"),
                }
            }
            Ok(ServerEvent::ClientDisconnected) => clients -= 1,
            Ok(ServerEvent::ProjectChanged) => {}
            Ok(ServerEvent::ShutdownRequested) => return Ok(()),
            Ok(ServerEvent::Signalled | ServerEvent::StoreDamaged) | Err(RecvTimeoutError::Disconnected) => {
                return shut_down(false);
            }
            Err(RecvTimeoutError::Timeout) if handler.executor.is_busy() => {}
            Err(RecvTimeoutError::Timeout) => match shut_down(true) {
                Err(failure) if failure.code == ErrorCode::WrongState => {}
                stopped => return stopped,
            },
        }
    }
}
