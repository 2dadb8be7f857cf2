//! Background processes of a session.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sereno_execution::{Cancel, Excerpt, Exit, Input, Program, Stream};
use sereno_protocol::Result;

use super::runner::ToolRunner;

const UNREAD_BYTES: usize = 1 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Ends with the session, or when dropped.
pub struct BackgroundProcess {
    /// Output not yet read, except what the `intercept` callback of `start` consumed.
    unread: Arc<Mutex<Excerpt>>,
    stop: Cancel,
    ends: Receiver<Result<Option<Exit>>>,
    thread: Option<JoinHandle<()>>,
    ended: Option<Result<Option<Exit>>>,
}

impl BackgroundProcess {
    /// `intercept` sees each chunk of output first, and returns true to consume it.
    pub fn start(
        runner: &ToolRunner,
        program: Program,
        input: Option<Input>,
        mut intercept: impl FnMut(Stream, &[u8]) -> bool + Send + 'static,
    ) -> Self {
        let unread = Arc::new(Mutex::new(empty_buffer()));
        let stop = runner.assignment.cancel.child_token();
        let sandbox = Arc::clone(&runner.sandbox);
        let log = Arc::clone(&unread);
        let cancel = stop.clone();
        let (end, ends) = sync_channel(1);
        let thread = thread::spawn(move || {
            let exit = sandbox.run_interactive(&program, input, &cancel, &mut |stream, bytes| {
                if !intercept(stream, bytes) {
                    log.lock().push(bytes);
                }
            });
            // The receiver outlives this thread.
            _ = end.send(exit);
        });
        Self { unread, stop, ends, thread: Some(thread), ended: None }
    }

    /// Returns when the process has ended, `time` has passed, or its unread output contains `wait_for`.
    pub fn wait(&mut self, time: Duration, wait_for: Option<&str>) {
        let began = Instant::now();
        while self.ended.is_none() && !wait_for.is_some_and(|wait_for| self.unread.lock().text().contains(wait_for)) {
            match self.ends.recv_timeout(time.saturating_sub(began.elapsed()).min(POLL_INTERVAL)) {
                Ok(exit) => self.ended = Some(exit),
                Err(RecvTimeoutError::Disconnected) => self.ended = Some(Ok(None)),
                Err(RecvTimeoutError::Timeout) if began.elapsed() >= time => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    pub fn stop(&mut self) {
        self.stop.cancel();
        self.wait(Duration::MAX, None);
    }

    /// None while it runs.
    pub fn ended(&mut self) -> Option<Result<Option<Exit>>> {
        self.wait(Duration::ZERO, None);
        self.ended.clone()
    }

    pub fn take_output(&self) -> String {
        std::mem::replace(&mut *self.unread.lock(), empty_buffer()).text()
    }
}

impl Drop for BackgroundProcess {
    fn drop(&mut self) {
        self.stop.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn empty_buffer() -> Excerpt {
    Excerpt::new(UNREAD_BYTES, UNREAD_BYTES)
}
