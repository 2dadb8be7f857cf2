//! One remote, and the link to it, which is made when it is needed and made again when it drops.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use sereno_link::{DialError, Launch, Link, dial};
use sereno_project::AppContext;
use sereno_protocol::{
    Command, ErrorCode, Event, Failure, Hello, MachineView, Message, Reply, Result, SessionId, TerminalId, Time,
    message_of,
};

use crate::calls::{Answer, Call};
use crate::exchange::Exchange;
use crate::ids::Slot;
use crate::messages::{RemoteError, RemoteMessage};

/// How long to wait before each new attempt, when the link drops under a command.
const RETRY_PAUSES: [u64; 5] = [0, 100, 500, 1000, 2000];
/// The exit status of a shell that does not find a program.
const NOT_FOUND: i32 = 127;

/// Gives the program that reaches the remote of this name.
pub type Launcher = Arc<dyn Fn(&str) -> Result<Launch> + Send + Sync>;

pub(crate) struct Machine {
    pub name: String,
    pub slot: Slot,
    app: Arc<AppContext>,
    launcher: Launcher,
    /// Held during an attempt to connect.
    dialling: Mutex<()>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The latest, which may have closed.
    connection: Option<Connection>,
    /// Why the last attempt failed, and when it began.
    failure: Option<(Failure, Instant)>,
    /// The user has declined a question of ssh's, so only a command of theirs tries again.
    was_refused: bool,
    terminals: BTreeSet<TerminalId>,
}

#[derive(Clone)]
pub(crate) struct Connection {
    pub link: Link,
    /// Counts the links to this machine. What was sent over an earlier one may not have arrived.
    pub number: u64,
    name: String,
}

impl Connection {
    pub(crate) fn begin(&self, call: &Call) -> Result<Exchange> {
        let channel = self.link.open().map_err(|_| RemoteError::Lost { name: &self.name })?;
        let exchange = Exchange::with_remote(channel, &self.name);
        exchange.write(call).map(|()| exchange)
    }
}

impl Machine {
    pub(crate) fn new(name: &str, slot: Slot, app: &Arc<AppContext>, launcher: &Launcher) -> Self {
        Self {
            name: name.to_owned(),
            slot,
            app: Arc::clone(app),
            launcher: Arc::clone(launcher),
            dialling: Mutex::default(),
            state: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    pub(crate) fn connected(&self) -> Option<Connection> {
        self.state.lock().connection.clone().filter(|connection| connection.link.is_open())
    }

    pub(crate) fn view(&self) -> MachineView {
        let state = self.state.lock();
        let link = state.connection.as_ref().map(|connection| &connection.link);
        let lost = link.map(|_| RemoteError::Lost { name: &self.name }.into());
        let online = link.is_some_and(Link::is_open);
        let heard =
            |link: &Link| Time(0).plus(link.last_heard().duration_since(std::time::UNIX_EPOCH).unwrap_or_default());
        MachineView {
            name: self.name.clone(),
            online,
            failure: state.failure.clone().map(|(failure, _)| failure).or(lost).filter(|_| !online),
            last_seen: link.filter(|_| !online).map(heard),
        }
    }

    /// For work that nobody has asked for just now.
    pub(crate) fn connect_in_background(&self) -> Result<Connection> {
        let state = self.state.lock();
        if let Some((failure, _)) = state.failure.as_ref().filter(|_| state.was_refused) {
            return Err(failure.clone());
        }
        drop(state);
        self.connect()
    }

    pub(crate) fn connect(&self) -> Result<Connection> {
        let asked = Instant::now();
        let _dialling = self.dialling.lock();
        if let Some(connection) = self.connected() {
            return Ok(connection);
        }
        // Those who have waited for the same attempt share its failure, and do not each wait for a timeout.
        if let Some((failure, _)) = self.state.lock().failure.clone().filter(|(_, began)| *began > asked) {
            return Err(failure);
        }
        let (began, mut was_refused) = (Instant::now(), false);
        let dialled = (self.launcher)(&self.name).and_then(|mut launch| {
            let link = dial(&mut launch, &|| self.app.closing.is_cancelled());
            link.map_err(|error| {
                let refusal = (launch.refusal)();
                was_refused = refusal.is_some();
                refusal.unwrap_or_else(|| self.explain(error))
            })
        });
        let mut state = self.state.lock();
        state.was_refused = was_refused;
        state.failure = dialled.as_ref().err().map(|failure| (failure.clone(), began));
        self.changed.notify_all();
        let number = state.connection.as_ref().map_or(1, |earlier| earlier.number + 1);
        let connection = Connection { link: dialled?, number, name: self.name.clone() };
        state.connection = Some(connection.clone());
        self.pass_on_activity(&connection, state.terminals.clone());
        Ok(connection)
    }

    fn explain(&self, error: DialError) -> Failure {
        let (name, ours) = (&*self.name, &*Hello::of_this_release(0).release);
        let unreachable = |cause: Message| Failure::from(RemoteError::Unreachable { name, cause });
        match error {
            DialError::NotStarted(cause) => unreachable(message_of(&cause)),
            DialError::NoAnswer => unreachable(RemoteMessage::NoAnswer.into()),
            DialError::Ended { code: Some(NOT_FOUND), said } => RemoteError::NotInstalled { name, said: &said }.into(),
            // A release from before remotes has no such subcommand.
            DialError::Ended { code: Some(2), said } if said.contains("'proxy'") => {
                RemoteError::TooOld { name, ours }.into()
            }
            DialError::Ended { said, .. } if said.is_empty() => unreachable(RemoteMessage::EndedSilently.into()),
            DialError::Ended { said, .. } => unreachable(Message::text(said)),
            DialError::OtherVersion(theirs) if theirs.release == ours => RemoteError::OtherBuild { name, ours }.into(),
            DialError::OtherVersion(theirs) => {
                let theirs: String = theirs.release.chars().filter(char::is_ascii_graphic).take(40).collect();
                RemoteError::OtherVersion { name, theirs: &theirs, ours }.into()
            }
        }
    }

    /// Also lets it connect by itself again, if the user had declined a question.
    pub(crate) fn disconnect(&self) {
        let mut state = self.state.lock();
        state.connection.iter().for_each(|connection| connection.link.close());
        state.was_refused = false;
        self.changed.notify_all();
    }

    /// Returns early after any attempt to connect, and if a link other than number `known` is open already.
    pub(crate) fn wait_for_news(&self, known: Option<u64>, patience: Duration) {
        let mut state = self.state.lock();
        if !state.connection.as_ref().is_some_and(|it| it.link.is_open() && Some(it.number) != known) {
            self.changed.wait_for(&mut state, patience);
        }
    }

    /// Calls `act` again over a new link if this one drops under it, so `act` must be safe to repeat.
    pub(crate) fn with_link<T>(&self, mut act: impl FnMut(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.connect();
        let was_connected = connection.is_ok();
        for pause in RETRY_PAUSES {
            match &connection {
                Ok(open) => match act(open) {
                    Err(_) if !open.link.is_open() => {}
                    result => return result,
                },
                Err(failure) if !was_connected || failure.code != ErrorCode::Unreachable => return Err(failure.clone()),
                Err(_) => {}
            }
            if self.app.closing.is_cancelled() || self.state.lock().was_refused {
                break;
            }
            thread::sleep(Duration::from_millis(pause));
            connection = self.connect();
        }
        Err(RemoteError::Lost { name: &self.name }.into())
    }

    /// Sends a command that names no project.
    pub(crate) fn send(&self, key: Option<&str>, command: &Command) -> Result<Reply> {
        let call = Call::Command { key: key.map(str::to_owned), command: Box::new(command.clone()) };
        let send = |connection: &Connection| connection.begin(&call)?.read::<Answer<Reply>>()?.result;
        // Typing has no key, so sending it again could type it twice.
        let reply = if matches!(command, Command::Type { .. }) { send(&self.connect()?) } else { self.with_link(send) };
        self.translate(reply?, &str::to_owned)
    }

    /// The reply as a client here must get it. `rewrite` is for the paths at which failures are placed.
    pub(crate) fn translate(&self, reply: Reply, rewrite: &dyn Fn(&str) -> String) -> Result<Reply> {
        let translated = match reply {
            Reply::Terminal(TerminalId(id)) => {
                let id = TerminalId(self.slot.id_here(id));
                self.state.lock().terminals.insert(id);
                Some(Reply::Terminal(id))
            }
            // These hold paths or addresses that a client acts on, so only this machine makes them.
            Reply::Snapshot(_)
            | Reply::Project(_)
            | Reply::Published(_)
            | Reply::Forgetting(_)
            | Reply::RemoteUse(_)
            | Reply::LoginPage(_)
            | Reply::Forwarded(_) => None,
            Reply::Diff(_) | Reply::File(_) | Reply::Items(_) | Reply::Output(_) | Reply::Text(_) => Some(reply),
            _ => self.slot.translate(&reply, rewrite),
        };
        translated.ok_or_else(|| RemoteError::NotAsAsked { name: &self.name }.into())
    }

    pub(crate) fn forget_terminal(&self, id: TerminalId) {
        self.state.lock().terminals.remove(&id);
    }

    fn pass_on_activity(&self, connection: &Connection, terminals: BTreeSet<TerminalId>) {
        let (connection, slot, feed) = (connection.clone(), self.slot, Arc::clone(&self.app.feed));
        thread::spawn(move || -> Result<()> {
            let mut events = connection.begin(&Call::Activity)?;
            // A terminal announces its output only once, which may have been while the link was down.
            terminals.into_iter().for_each(|terminal| feed.publish(Event::Terminal { terminal }));
            loop {
                match events.read()? {
                    Event::Progress { session } => {
                        feed.publish(Event::Progress { session: SessionId(slot.id_here(session.0)) });
                    }
                    Event::Terminal { terminal } => {
                        feed.publish(Event::Terminal { terminal: TerminalId(slot.id_here(terminal.0)) });
                    }
                    _ => return Ok(()),
                }
                // However fast they come, they must not crowd out this machine's own events.
                thread::sleep(Duration::from_millis(1));
            }
        });
    }
}
