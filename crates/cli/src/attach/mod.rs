//! Connects the user's terminal to one of the executor's. A local program's output passes unchanged.

mod screen_only;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, IsTerminal, Read, Write};
use std::thread;

use sereno_client::{Client, Follower, Update};
use sereno_protocol::{ErrorCode, Event, ID_BITS, Numbered, OrFail, Result, TerminalId, TerminalUse, method};

#[cfg(unix)]
use unix::{sizes, while_raw};
#[cfg(windows)]
use windows::{sizes, while_raw};

use self::screen_only::ScreenOnly;
use crate::messages::{CliError, Doing, TryText};

/// Returns the program's exit status.
pub fn attach(client: &Client, purpose: TerminalUse) -> Result<i32> {
    if !io::stdin().is_terminal() {
        return Err(CliError::NeedsTerminal.into());
    }
    let follower = client.follow()?;
    let terminal = client.call(method::OpenTerminal { purpose })?;
    let client = client.without_starting();
    let status = while_raw(|| {
        let typist = client.clone();
        let sizer = client.clone();
        thread::spawn(move || type_in(&typist, terminal));
        let sizes = sizes().or_fail(ErrorCode::Io, Doing::FollowSize)?;
        let resize = move |(columns, rows)| sizer.call(method::Resize { terminal, columns, rows });
        thread::spawn(move || sizes.map(resize).find(Result::is_err));
        show(&client, follower, terminal)
    });
    let closed = client.call(method::CloseTerminal { terminal });
    status.or_fail(ErrorCode::Io, Doing::SetUpTerminal)?.and_then(|status| closed.map(|()| status))
}

fn show(client: &Client, mut follower: Follower, terminal: TerminalId) -> Result<i32> {
    let mut from = 0;
    let mut screen = (terminal.0 >> ID_BITS != 0).then(ScreenOnly::default);
    let mut announced = Vec::new();
    loop {
        let page = client.call(method::ReadTerminal { terminal, from })?;
        let mut text = screen.as_mut().map(|screen| screen.filter(&page.output.text)).unwrap_or(page.output.text);
        for address in page.addresses.iter().filter(|address| !announced.contains(*address)) {
            text += &format!("\r\n{}\r\n", TryText::Address { address });
        }
        announced = page.addresses;
        let written = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        written.or_fail(ErrorCode::Io, Doing::WriteOutput)?;
        if let Some(status) = page.exit {
            return Ok(status);
        }
        from = page.output.next;
        while let Update::Event(Numbered { event, .. }) = follower.wait()?
            && event != (Event::Terminal { terminal })
        {}
    }
}

fn type_in(client: &Client, terminal: TerminalId) -> Result<()> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let mut buffer = [0; 1024];
    while let Ok(count @ 1..) = io::stdin().read(&mut buffer) {
        let mut text = String::with_capacity(4 * buffer.len());
        _ = decoder.decode_to_string(&buffer[..count], &mut text, false);
        client.call(method::Type { terminal, text })?;
    }
    Ok(())
}
