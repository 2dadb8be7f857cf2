//! How a client reaches an executor.

use std::io::{self, Read, Write};
use std::time::Duration;

use sereno_protocol::Result;

pub trait Transport: Send + Sync {
    /// None when no executor listens.
    fn connect(&self) -> Result<Option<Box<dyn Connection>>>;

    /// Starts an executor, and returns once `is_ready` gives true or fails.
    fn start(&self, is_ready: &mut dyn FnMut() -> Result<bool>) -> Result<()>;

    /// Whether the last executor shut down cleanly, and none has started since.
    fn was_shut_down(&self) -> bool;

    /// Where the user can read why an executor ended.
    fn log(&self) -> String;
}

pub trait Connection: Read + Write + Send {
    fn set_timeout(&self, timeout: Option<Duration>) -> io::Result<()>;
}
