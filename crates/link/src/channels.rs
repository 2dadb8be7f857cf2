//! Channels over one pair of pipes. Each has a window, so one that nobody reads holds up no other.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::{Condvar, Mutex};

use crate::frame::{Frame, MOST_DATA_BYTES};

/// How much a channel may send before its peer has read any. With 100 ms of delay this allows 20 MiB a second.
const WINDOW: usize = 2 << 20;
/// Small, so that a command does not queue for long behind a transfer.
const MOST_UNSENT_BYTES: usize = 128 << 10;
/// Credits are queued without waiting, so a peer that writes and never reads would otherwise grow the queue for ever.
const STALLED_BYTES: usize = 4 << 20;
const PING_INTERVAL: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(40);

#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

struct State {
    is_open: bool,
    channels: BTreeMap<u32, ChannelState>,
    last_opened: u32,
    unsent: Vec<u8>,
    /// By the wall clock, which unlike `Instant` also counts the time that this machine was asleep.
    heard: SystemTime,
}

#[derive(Default)]
struct ChannelState {
    unread: VecDeque<u8>,
    /// Bytes that were read here, and for which the peer has no credit yet.
    uncredited: usize,
    /// Bytes that were sent, and for which the peer has given no credit yet.
    in_flight: usize,
    has_ended: bool,
    is_closed: bool,
}

/// Reading gives 0 once the peer has finished or dropped its end, and fails if the link was lost before that.
pub struct Channel {
    link: Link,
    id: u32,
}

type Serve = Box<dyn Fn(Channel) + Send>;

impl Link {
    /// `serve` gets each channel that the peer opens, and must not block. Without it the peer may open none.
    /// `on_close` must end the connection, so that the threads that read and write it return.
    pub fn start(
        reader: impl Read + Send + 'static,
        writer: impl Write + Send + 'static,
        serve: Option<Serve>,
        on_close: impl FnOnce() + Send + 'static,
    ) -> Self {
        let heard = SystemTime::now();
        let state = State { is_open: true, channels: BTreeMap::new(), last_opened: 0, unsent: Vec::new(), heard };
        let link = Self(Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() }));
        let [reading, writing, watching] = [(); 3].map(|()| link.clone());
        thread::spawn(move || {
            _ = reading.read_frames(reader, serve.as_ref());
            reading.close();
        });
        thread::spawn(move || {
            _ = writing.write_frames(writer);
            writing.close();
        });
        thread::spawn(move || {
            watching.ping_until_silent();
            watching.close();
            on_close();
        });
        link
    }

    /// Costs no round trip: the channel can be written to at once.
    pub fn open(&self) -> io::Result<Channel> {
        self.change(|state| {
            state.last_opened = state.last_opened.checked_add(1).filter(|_| state.is_open).ok_or_else(lost)?;
            let id = state.last_opened;
            state.channels.insert(id, ChannelState::default());
            Frame::Open.encode(id, &mut state.unsent);
            Ok(id)
        })
        .map(|id| Channel { link: self.clone(), id })
    }

    pub fn close(&self) {
        self.change(|state| state.is_open = false);
    }

    pub fn is_open(&self) -> bool {
        self.0.state.lock().is_open
    }

    pub fn wait_until_closed(&self) {
        self.0.changed.wait_while(&mut self.0.state.lock(), |state| state.is_open);
    }

    pub fn last_heard(&self) -> SystemTime {
        self.0.state.lock().heard
    }

    /// Whether it is open and the peer's last ping is not overdue.
    pub fn is_responsive(&self) -> bool {
        self.is_open() && self.silence() < PING_INTERVAL + Duration::from_secs(1)
    }

    fn silence(&self) -> Duration {
        self.last_heard().elapsed().unwrap_or_default()
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.0.state.lock());
        self.0.changed.notify_all();
        result
    }

    fn read_frames(&self, mut reader: impl Read, serve: Option<&Serve>) -> io::Result<()> {
        loop {
            let (id, frame) = Frame::read(&mut reader)?;
            if frame == Frame::Open {
                let serve = serve.ok_or(ErrorKind::InvalidData)?;
                self.change(|state| state.channels.insert(id, ChannelState::default()));
                serve(Channel { link: self.clone(), id });
            }
            self.change(|state| state.take_in(id, frame))?;
        }
    }

    fn write_frames(&self, mut writer: impl Write) -> io::Result<()> {
        loop {
            let mut state = self.0.state.lock();
            self.0.changed.wait_while(&mut state, |state| state.is_open && state.unsent.is_empty());
            if !state.is_open {
                return Ok(());
            }
            let bytes = std::mem::take(&mut state.unsent);
            drop(state);
            self.0.changed.notify_all();
            writer.write_all(&bytes).and_then(|()| writer.flush())?;
        }
    }

    fn ping_until_silent(&self) {
        while self.silence() < LONGEST_SILENCE {
            let mut state = self.0.state.lock();
            self.0.changed.wait_while_until(&mut state, |state| state.is_open, Instant::now() + PING_INTERVAL);
            if !state.is_open {
                return;
            }
            Frame::Ping.encode(0, &mut state.unsent);
            self.0.changed.notify_all();
        }
    }
}

impl State {
    fn take_in(&mut self, id: u32, frame: Frame) -> io::Result<()> {
        if !self.is_open || self.unsent.len() > STALLED_BYTES {
            return Err(lost());
        }
        self.heard = SystemTime::now();
        // Frames may still be on their way to a channel that was dropped here.
        let Some(channel) = self.channels.get_mut(&id) else { return Ok(()) };
        match frame {
            Frame::Data(data) if channel.unread.len() + channel.uncredited + data.len() > WINDOW => {
                return Err(ErrorKind::InvalidData.into());
            }
            Frame::Data(data) => channel.unread.extend(data),
            Frame::Credit(bytes) => channel.in_flight = channel.in_flight.saturating_sub(bytes as usize),
            Frame::End => channel.has_ended = true,
            Frame::Close => (channel.has_ended, channel.is_closed) = (true, true),
            Frame::Open | Frame::Ping => {}
        }
        Ok(())
    }
}

impl Channel {
    /// Tells the peer that nothing more will be written. Its answer can still be read.
    pub fn finish(&self) {
        self.link.change(|state| Frame::End.encode(self.id, &mut state.unsent));
    }

    /// Ends it for both sides, and wakes any thread that is reading or writing it.
    pub fn close(&self) {
        self.link.change(|state| {
            if state.channels.remove(&self.id).is_some() && state.is_open {
                Frame::Close.encode(self.id, &mut state.unsent);
            }
        });
    }

    pub fn has_unread(&self) -> bool {
        self.link.0.state.lock().channels.get(&self.id).is_some_and(|channel| !channel.unread.is_empty())
    }

    /// Whether anything that is written could still be read.
    pub fn is_open(&self) -> bool {
        let state = self.link.0.state.lock();
        state.is_open && state.channels.get(&self.id).is_some_and(|channel| !channel.is_closed)
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.close();
    }
}

impl Read for &Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Shared { state, changed } = &*self.link.0;
        let mut guard = state.lock();
        loop {
            let state = &mut *guard;
            let channel = state.channels.get_mut(&self.id).ok_or_else(lost)?;
            if !channel.unread.is_empty() || channel.has_ended {
                let length = channel.unread.read(buffer)?;
                channel.uncredited += length;
                if channel.uncredited >= WINDOW / 8 {
                    Frame::Credit(std::mem::take(&mut channel.uncredited) as u32).encode(self.id, &mut state.unsent);
                    changed.notify_all();
                }
                return Ok(length);
            }
            if !state.is_open {
                return Err(lost());
            }
            changed.wait(&mut guard);
        }
    }
}

impl Write for &Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Shared { state, changed } = &*self.link.0;
        let mut guard = state.lock();
        loop {
            let state = &mut *guard;
            let channel = state.channels.get_mut(&self.id).filter(|it| state.is_open && !it.is_closed);
            let channel = channel.ok_or_else(lost)?;
            if channel.in_flight < WINDOW && state.unsent.len() < MOST_UNSENT_BYTES {
                let length = bytes.len().min(MOST_DATA_BYTES).min(WINDOW - channel.in_flight);
                channel.in_flight += length;
                Frame::Data(bytes[..length].to_vec()).encode(self.id, &mut state.unsent);
                changed.notify_all();
                return Ok(length);
            }
            changed.wait(&mut guard);
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lost() -> io::Error {
    ErrorKind::BrokenPipe.into()
}

#[cfg(test)]
mod tests {
    use std::io::{PipeReader, PipeWriter, pipe};
    use std::sync::mpsc::{Receiver, channel};

    use super::*;

    /// A link, and the other ends of its pipes.
    fn dialled() -> (Link, PipeReader, PipeWriter) {
        let ((from_peer, peer_writes), (peer_reads, to_peer)) = (pipe().unwrap(), pipe().unwrap());
        (Link::start(from_peer, to_peer, None, || ()), peer_reads, peer_writes)
    }

    fn connected() -> (Link, Link, Receiver<Channel>) {
        let ((link, reader, writer), (opened, channels)) = (dialled(), channel());
        (link, Link::start(reader, writer, Some(Box::new(move |channel| _ = opened.send(channel))), || ()), channels)
    }

    fn encoded(channel: u32, frame: &Frame) -> Vec<u8> {
        let mut bytes = Vec::new();
        frame.encode(channel, &mut bytes);
        bytes
    }

    #[test]
    fn a_channel_that_nobody_reads_holds_up_no_other_and_loses_nothing() {
        let (link, _peer, channels) = connected();
        let sent: Vec<u8> = (0..3 * WINDOW).map(|n| (n % 251) as u8).collect();
        let (large, small) = (link.open().unwrap(), link.open().unwrap());
        let (large_there, small_there) = (channels.recv().unwrap(), channels.recv().unwrap());
        thread::scope(|scope| {
            scope.spawn(|| (&large).write_all(&sent).map(|()| large.finish()).unwrap());
            (&small).write_all(b"hello").map(|()| small.finish()).unwrap();
            assert_eq!(io::read_to_string(&small_there).unwrap(), "hello");
            let mut received = Vec::new();
            (&large_there).read_to_end(&mut received).unwrap();
            assert!(received == sent);
        });
    }

    #[test]
    fn a_lost_link_is_an_error_and_not_the_end_of_a_channel() {
        let (link, peer, _channels) = connected();
        let channel = link.open().unwrap();
        peer.close();
        assert_eq!(io::read_to_string(&channel).unwrap_err().kind(), ErrorKind::BrokenPipe);
        assert!(link.open().is_err());
    }

    #[test]
    fn a_peer_that_breaks_a_rule_loses_the_link() {
        let beyond_the_window = encoded(1, &Frame::Data(vec![0; MOST_DATA_BYTES])).repeat(WINDOW / MOST_DATA_BYTES + 1);
        let huge_frame = vec![2, 0, 0, 0, 1, 255, 255, 255, 255];
        for bytes in [beyond_the_window, huge_frame, encoded(7, &Frame::Open), b"not a frame".to_vec()] {
            let (link, _reader, mut writer) = dialled();
            let _channel = link.open().unwrap();
            writer.write_all(&bytes).unwrap();
            let mut state = link.0.state.lock();
            link.0.changed.wait_while_for(&mut state, |state| state.is_open, LONGEST_SILENCE / 2);
            assert!(!state.is_open, "{:?}", &bytes[..9]);
        }
    }
}
