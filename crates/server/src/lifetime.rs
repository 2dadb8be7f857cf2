//! From taking the data folder to leaving it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use parking_lot::RwLock;
use sereno_client::{Endpoint, Listener, Stream};
use sereno_protocol::{Command, ErrorCode, Event, OrFail, Result};
use sereno_runtime::Executor;

use crate::connection::Connection;
use crate::{lock, signals};

/// How long leaving waits for commands that are under way.
const LAST_REPLIES: Duration = Duration::from_secs(30);

#[derive(Debug, PartialEq)]
pub enum Served {
    Left,
    /// Another executor has the data folder; this one did nothing.
    ByAnother,
}

pub(crate) enum Happening {
    Arrived(Stream),
    Departed,
    /// A project changed, as it does when its run ends.
    Changed,
    Signalled,
    /// A client's `Shutdown` has stopped all work.
    Dismissed,
}

/// Serves until it is dismissed, signalled, or has had no client and no work for `linger`.
/// The process must then end: that is what frees the lock and tells clients that it has gone.
pub fn serve(endpoint: &Endpoint, linger: Duration, open: impl FnOnce() -> Result<Executor>) -> Result<Served> {
    if !lock::take(endpoint)? {
        return Ok(Served::ByAnother);
    }
    let (tell, happenings) = mpsc::channel();
    let (on_signal, on_change, on_client) = (tell.clone(), tell.clone(), tell.clone());
    // Nobody listens once the executor is leaving.
    signals::on_request_to_end(move || _ = on_signal.send(Happening::Signalled))?;
    sereno_runtime::clean_up_at_start(endpoint.folder());
    let executor = open()?;
    let listener = endpoint.listen()?;

    let (_, events) = executor.follow();
    thread::spawn(move || {
        let mut changes = events.iter().filter(|numbered| !matches!(numbered.event, Event::Progress { .. }));
        changes.try_for_each(|_| on_change.send(Happening::Changed))
    });
    thread::spawn(move || accept(&listener, &on_client));

    let commands = Arc::new(RwLock::new(()));
    let stopped = attend(&Connection { executor, commands: Arc::clone(&commands), tell }, &happenings, linger);
    let removed = fs::remove_file(endpoint.socket());
    // Held to the end, so that no command begins which the end of the process would cut short.
    std::mem::forget(commands.try_write_for(LAST_REPLIES));
    stopped?;
    removed.or_fail(ErrorCode::Io, "remove the socket").map(|()| Served::Left)
}

fn accept(listener: &Listener, tell: &Sender<Happening>) {
    for stream in listener.incoming() {
        match stream.map(|stream| tell.send(Happening::Arrived(stream))) {
            Ok(Ok(())) => {}
            Ok(Err(_)) => return,
            Err(cause) => {
                tracing::warn!("could not accept a client: {cause}");
                thread::sleep(Duration::from_secs(1));
            }
        }
    }
}

/// Admits clients until it is time to leave, and returns with all work stopped. Admitting and deciding
/// to leave share this thread, so nobody is admitted to an executor that is leaving for being idle.
fn attend(connection: &Connection, happenings: &Receiver<Happening>, linger: Duration) -> Result<()> {
    let shut_down = |if_idle| connection.executor.handle(None, Command::Shutdown { if_idle }).map(drop);
    let mut clients = 0_usize;
    loop {
        let next = if clients == 0 { happenings.recv_timeout(linger) } else { happenings.recv().map_err(Into::into) };
        match next {
            Ok(Happening::Arrived(stream)) => {
                let connection = connection.clone();
                match thread::Builder::new().name("client".to_owned()).spawn(move || connection.serve(stream)) {
                    Ok(_) => clients += 1,
                    Err(cause) => tracing::warn!("could not serve a client: {cause}"),
                }
            }
            Ok(Happening::Departed) => clients -= 1,
            Ok(Happening::Changed) => {}
            Ok(Happening::Dismissed) => return Ok(()),
            Ok(Happening::Signalled) | Err(RecvTimeoutError::Disconnected) => return shut_down(false),
            Err(RecvTimeoutError::Timeout) if connection.executor.is_busy() => {}
            Err(RecvTimeoutError::Timeout) => match shut_down(true) {
                Err(failure) if failure.code == ErrorCode::WrongState => {}
                stopped => return stopped,
            },
        }
    }
}
