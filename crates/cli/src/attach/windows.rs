//! The user's console on Windows.

use std::time::Duration;
use std::{io, thread};

use crossterm_winapi::{ConsoleMode, Handle, ScreenBuffer};

const ENABLE_VIRTUAL_TERMINAL_INPUT: u32 = 0x200;
const ENABLE_VIRTUAL_TERMINAL_PROCESSING: u32 = 0x4;
/// The size is polled: only a program that reads input records instead of text is told of a resize.
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// While `act` runs, each key arrives at once and unchanged.
pub fn while_raw<T>(act: impl FnOnce() -> T) -> io::Result<T> {
    let keys = ConsoleMode::from(Handle::current_in_handle()?);
    let screen = ConsoleMode::new()?;
    let usual_keys = keys.mode()?;
    let usual_screen = screen.mode()?;
    screen.set_mode(usual_screen | ENABLE_VIRTUAL_TERMINAL_PROCESSING)?;
    keys.set_mode(ENABLE_VIRTUAL_TERMINAL_INPUT)?;
    let outcome = act();
    keys.set_mode(usual_keys).and(screen.set_mode(usual_screen))?;
    Ok(outcome)
}

/// The columns and rows now, and after each change.
pub fn sizes() -> io::Result<impl Iterator<Item = (u16, u16)>> {
    let screen = ScreenBuffer::current()?;
    let mut known = None;
    Ok(std::iter::from_fn(move || {
        loop {
            // These are the distances from the first cell to the last.
            let span = screen.info().ok()?.terminal_size();
            let size = Some((span.width.unsigned_abs() + 1, span.height.unsigned_abs() + 1));
            if std::mem::replace(&mut known, size) != size {
                return size;
            }
            thread::sleep(POLL_INTERVAL);
        }
    }))
}
