//! The shell's connection to the executor: sends commands, and forwards events to the window, tray and notifications.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use sereno_client::{Client, Follower, Update};
use sereno_protocol::{Command, ErrorCode, Event, Failure, Reply, Result, Time};
use tauri::{AppHandle, Manager};

use crate::feed::{self, FeedEvent};
use crate::messages::{ShellMessage, SshNotice};
use crate::notices::{self, Notice};
use crate::restart_policy::{Before, RestartPolicy};
use crate::tray_status::TrayStatus;
use crate::{warn_unless, window};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct ExecutorConnection {
    client: Client,
    /// Wakes the thread that follows events, since an executor may be running again.
    reconnect_signal: SyncSender<()>,
    tray_status: Mutex<TrayStatus>,
    feed: Sender<FeedEvent>,
}

impl ExecutorConnection {
    pub fn start(app: &AppHandle, client: Client) {
        let (reconnect_signal, signals) = mpsc::sync_channel(1);
        app.manage(Self {
            client: client.clone(),
            reconnect_signal,
            tray_status: Mutex::default(),
            feed: feed::start(app),
        });
        let app = app.clone();
        thread::spawn(move || stay_connected(&app, &client, &signals));
    }

    pub fn send(&self, command: Command) -> Result<Reply> {
        self.send_on(None, command)
    }

    /// A command about settings goes on to `machine`.
    pub fn send_on(&self, machine: Option<String>, command: Command) -> Result<Reply> {
        let client = self.client.clone().on_machine(machine);
        let may_start = command.changes_state() || matches!(command, Command::Snapshot);
        let reply = if may_start { client.send(command) } else { Self::read(&client, command) };
        // A full channel already holds a signal.
        self.reconnect_signal.try_send(()).ok();
        reply
    }

    /// Sends a read-only command. The page sends these unprompted, so they must not undo a `sereno shutdown`.
    fn read(client: &Client, command: Command) -> Result<Reply> {
        let existing = client.without_starting();
        // If the executor answers, what was out of reach is a remote, and ssh has been tried once already.
        let has_crashed = || !client.was_shut_down() && existing.start_executor().is_err();
        match existing.send(command.clone()) {
            Err(failure) if failure.code == ErrorCode::Unreachable && has_crashed() => client.send(command),
            reply => reply,
        }
    }

    pub fn tray_status(&self) -> TrayStatus {
        self.tray_status.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn stay_connected(app: &AppHandle, client: &Client, signals: &Receiver<()>) {
    let notices = notices::start(app);
    let mut pause = FIRST_PAUSE;
    let mut restart_policy = RestartPolicy::default();
    let mut before = Before::Unseen { opened: Time::now() };
    let mut attempt = client.follow();
    loop {
        let began = Instant::now();
        let (failure, deliberate) = match attempt {
            Ok(follower) => {
                for failure in
                    restart_policy.resume(client, follower.snapshot(), &before).into_iter().filter_map(Result::err)
                {
                    warn_unless("notify", notices.send(Notice::new(ShellMessage::ResumeFailed, failure.in_full())));
                }
                let failure = relay(app, follower, &notices);
                let deliberate = client.was_shut_down();
                before = Before::Running(if deliberate {
                    Vec::new()
                } else {
                    app.state::<ExecutorConnection>().tray_status().pausable
                });
                (failure, deliberate)
            }
            Err(failure) => (failure, false),
        };
        send_to_feed(app, FeedEvent::Connection(Some(failure)));
        if began.elapsed() > LONGEST_PAUSE {
            pause = FIRST_PAUSE;
        }
        // A signal follows a command, which has already started the executor if that is possible.
        let rejoin = || client.without_starting().follow().ok();
        attempt = if deliberate {
            set_tray_status(app, TrayStatus::default());
            match rejoin().or_else(|| signals.iter().find_map(|()| rejoin())) {
                Some(follower) => Ok(follower),
                None => return,
            }
        } else {
            let until = Instant::now() + pause;
            pause = LONGEST_PAUSE.min(pause * 2);
            std::iter::from_fn(|| signals.recv_timeout(until.saturating_duration_since(Instant::now())).ok())
                .find_map(|()| rejoin())
                .map_or_else(|| client.follow(), Ok)
                .inspect_err(|_| set_tray_status(app, TrayStatus::default()))
        };
    }
}

/// Passes events on until the connection ends.
fn relay(app: &AppHandle, mut follower: Follower, notices: &Sender<Notice>) -> Failure {
    let mut update = Update::Renewed;
    loop {
        match update {
            Update::Renewed => send_to_feed(app, FeedEvent::Connection(None)),
            Update::Event(numbered) => {
                if let Event::Notice { title, body, .. } = &numbered.event {
                    warn_unless("notify", notices.send(Notice::new(title.clone(), body.clone())));
                }
                if let Event::SshPrompts { prompts } = &numbered.event
                    && let Some(prompt) = prompts.last().filter(|_| window::is_hidden(app))
                {
                    let title = SshNotice::SshAsks { name: &prompt.machine };
                    warn_unless("notify", notices.send(Notice::new(title, SshNotice::OpenToAnswer)));
                }
                send_to_feed(app, FeedEvent::Event(numbered));
            }
        }
        set_tray_status(app, TrayStatus::of(follower.snapshot()));
        update = match follower.wait() {
            Ok(update) => update,
            Err(failure) => return failure,
        };
    }
}

fn send_to_feed(app: &AppHandle, event: FeedEvent) {
    warn_unless("pass an event on", app.state::<ExecutorConnection>().feed.send(event));
}

fn set_tray_status(app: &AppHandle, now: TrayStatus) {
    let connection = app.state::<ExecutorConnection>();
    let before =
        std::mem::replace(&mut *connection.tray_status.lock().unwrap_or_else(PoisonError::into_inner), now.clone());
    if before == now {
        return;
    }
    send_to_feed(app, FeedEvent::TrayStatus);
    if !before.active.is_empty() && now.active.is_empty() {
        window::quit_if_hidden_and_idle(app);
    }
}
