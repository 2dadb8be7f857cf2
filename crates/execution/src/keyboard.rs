//! Input for a program that is already running.

use serde::{Deserialize, Serialize};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

#[derive(Serialize, Deserialize)]
pub(crate) enum Keystroke {
    Text(String),
    Size { columns: u16, rows: u16 },
    End,
}

/// Never blocks. The program's stdin ends when the last clone is dropped.
#[derive(Clone)]
pub struct Keyboard(UnboundedSender<Keystroke>);

/// The other end, for [`Sandbox::run_interactive`](crate::Sandbox::run_interactive).
pub struct Input(pub(crate) UnboundedReceiver<Keystroke>);

impl Keyboard {
    pub fn channel() -> (Self, Input) {
        let (sender, receiver) = unbounded_channel();
        (Self(sender), Input(receiver))
    }

    /// False once the program has ended.
    pub fn send(&self, text: impl Into<String>) -> bool {
        self.0.send(Keystroke::Text(text.into())).is_ok()
    }

    /// Has no effect on a program without a terminal.
    pub fn resize(&self, columns: u16, rows: u16) -> bool {
        self.0.send(Keystroke::Size { columns, rows }).is_ok()
    }
}
