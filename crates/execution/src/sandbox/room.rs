//! One sandbox that lasts, for programs that must reach each other.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;
use sereno_protocol::{ErrorCode, Failure, OrFail, Result};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{Instant, sleep_until};

use super::Sandbox;
use super::launch::bridge_inside;
use crate::bridge::Order;
use crate::bridge::usher::{self, News, Wish};
use crate::keyboard::Stroke;
use crate::network::Proxy;
use crate::{Cancel, Exceeded, Exit, Input, Keyboard, Listener, Program, Stream};

const FOR_EVER: Duration = Duration::from_hours(24 * 365);
/// How long a program may take to end, before the whole sandbox is ended with it.
const GRACE: Duration = Duration::from_secs(15);

/// Its programs share a loopback, /tmp, a home and a list of processes. The sandbox starts with the first of them,
/// starts again if one of them breaks it or they pass a limit together, and ends with all that is in it when this is dropped.
pub struct Room {
    sandbox: Sandbox,
    proxy: Arc<Proxy>,
    next_guest: AtomicU32,
    stay: Mutex<Option<Stay>>,
}

/// The life of one sandbox.
struct Stay {
    door: Door,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone)]
struct Door {
    keyboard: Keyboard,
    close: Cancel,
    /// Once the sandbox has ended, the error that kept it from starting, if any.
    guests: Arc<Mutex<Result<Guests, Option<Failure>>>>,
}

type Guests = BTreeMap<u32, Sender<News>>;

enum Event {
    News(Option<News>),
    Typed(Stroke),
    Interrupted(Exit),
}

impl Room {
    pub fn new(sandbox: Sandbox) -> Self {
        let proxy = Proxy::new(&sandbox.network, &sandbox.user_env);
        Self { sandbox, proxy, next_guest: AtomicU32::default(), stay: Mutex::default() }
    }

    /// Adds to `Network::hosts`, for running programs too.
    pub fn admit(&self, hosts: Vec<String>) {
        self.proxy.admit(hosts);
    }

    /// The hosts that the proxy has turned away since this was last asked.
    pub fn refused(&self) -> Vec<String> {
        self.proxy.take_refused()
    }

    /// As [`Sandbox::converse`]. The program's process group ends with it; what it has detached ends with the room.
    /// None if the sandbox ended under it, so that its outcome is unknown.
    pub fn converse(
        &self,
        program: &Program,
        input: Option<Input>,
        cancel: &Cancel,
        output: Listener,
    ) -> Result<Option<Exit>> {
        if cancel.is_cancelled() {
            return Ok(Some(Exit::Cancelled));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
        let runtime = runtime.or_fail(ErrorCode::Io, "start a command")?;
        let (door, guest) = (self.door(), self.next_guest.fetch_add(1, Ordering::Relaxed));
        let mut news = door.enter(guest);
        door.wish(guest, Wish::Start { program: program.clone(), live: input.is_some() });

        let (mut strokes, mut interrupted) = (input, None);
        let mut deadline = Instant::now() + program.timeout.min(FOR_EVER);
        let exit = loop {
            // One event at a time, so that `output` runs outside the runtime.
            let event = runtime.block_on(async {
                tokio::select! {
                    biased;
                    () = cancel.cancelled(), if interrupted.is_none() => Event::Interrupted(Exit::Cancelled),
                    () = sleep_until(deadline) => Event::Interrupted(Exit::TimedOut),
                    Some(stroke) = next_stroke(&mut strokes) => Event::Typed(stroke),
                    news = news.recv() => Event::News(news),
                }
            });
            match event {
                Event::News(Some(News::Said(stream, bytes))) => output(stream, &bytes),
                Event::News(Some(News::Exited(code))) => break interrupted.or(Some(Exit::Code(code.into()))),
                Event::News(None) => break interrupted,
                Event::Typed(stroke) => door.wish(guest, Wish::Type(stroke)),
                Event::Interrupted(_) if interrupted.is_some() => {
                    door.close.cancel();
                    break interrupted;
                }
                Event::Interrupted(exit) => {
                    door.wish(guest, Wish::End);
                    (interrupted, deadline) = (Some(exit), Instant::now() + GRACE);
                }
            }
        };
        door.leave(guest).map(|()| exit)
    }

    fn door(&self) -> Door {
        let mut stay = self.stay.lock();
        stay.take_if(|stay| stay.door.close.is_cancelled());
        stay.get_or_insert_with(|| Stay::begin(self.sandbox.clone(), Arc::clone(&self.proxy))).door.clone()
    }
}

async fn next_stroke(input: &mut Option<Input>) -> Option<Stroke> {
    let stroke = input.as_mut()?.0.recv().await;
    input.take_if(|_| stroke.is_none());
    stroke.or(Some(Stroke::End))
}

impl Stay {
    fn begin(sandbox: Sandbox, proxy: Arc<Proxy>) -> Self {
        let (keyboard, input) = Keyboard::plug();
        let door = Door { keyboard, close: Cancel::new(), guests: Arc::new(Mutex::new(Ok(Guests::new()))) };
        let Door { close, guests, .. } = door.clone();
        let thread = thread::spawn(move || {
            let argv = [&bridge_inside(&sandbox), Order::ARGS[0], Order::ARGS[1], usher::ARG].map(String::from).into();
            let (program, mut heard) = (Program { argv, ..Program::shell("", FOR_EVER) }, Vec::new());
            let ran = sandbox.converse_through(&proxy, &program, Some(input), &close, &mut |stream, bytes| {
                if stream == Stream::Stderr {
                    return tracing::warn!(said = %String::from_utf8_lossy(bytes), "trouble in a session's sandbox");
                }
                heard.extend_from_slice(bytes);
                while let Some((guest, news)) = News::take(&mut heard) {
                    let listener = guests.lock().as_ref().ok().and_then(|guests| guests.get(&guest).cloned());
                    if listener.is_none_or(|listener| listener.blocking_send(news).is_err()) {
                        tracing::debug!(guest, "output came after a program's end");
                    }
                }
            });
            close.cancel();
            let exceeded = ran.as_ref().ok().and_then(|(_, exceeded)| *exceeded);
            let left = std::mem::replace(&mut *guests.lock(), Err(ran.err()));
            for (listener, exceeded) in left.iter().flat_map(Guests::values).filter_map(|it| Some((it, exceeded?))) {
                // A program that has just ended no longer listens.
                _ = listener.blocking_send(News::Said(Stream::Stderr, exceeded.last_line()));
                _ = listener.blocking_send(News::Exited(Exceeded::EXIT_CODE));
            }
        });
        Self { door, thread: Some(thread) }
    }
}

impl Drop for Stay {
    fn drop(&mut self) {
        self.door.close.cancel();
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the thread of a session's sandbox panicked");
        }
    }
}

impl Door {
    fn enter(&self, guest: u32) -> Receiver<News> {
        let (listener, news) = channel(8);
        if let Ok(guests) = &mut *self.guests.lock() {
            guests.insert(guest, listener);
        }
        news
    }

    fn leave(&self, guest: u32) -> Result<()> {
        self.wish(guest, Wish::End);
        match &mut *self.guests.lock() {
            Ok(guests) => drop(guests.remove(&guest)),
            Err(Some(failure)) => return Err(failure.clone()),
            Err(None) => {}
        }
        Ok(())
    }

    /// A sandbox that takes no more wishes is noticed by the end of its news.
    fn wish(&self, guest: u32, wish: Wish) {
        self.keyboard.send(serde_json::json!((guest, wish)).to_string() + "\n");
    }
}
