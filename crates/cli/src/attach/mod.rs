//! Connects the user's terminal to one of the executor's. The program's output passes unchanged.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, IsTerminal, Read, Write};
use std::thread;

use sereno_client::{Client, Follower, Update};
use sereno_protocol::{Command, ErrorCode, Event, Failure, Numbered, OrFail, Result, TerminalId, TerminalUse};

use crate::project::ask;
#[cfg(unix)]
use unix::{sizes, while_raw};
#[cfg(windows)]
use windows::{sizes, while_raw};

/// Returns the program's exit status.
pub fn attach(client: &Client, purpose: TerminalUse) -> Result<i32> {
    if !io::stdin().is_terminal() {
        return Err(Failure::new(ErrorCode::BadInput, "this needs a terminal, and stdin is not one")
            .hint("run it at a prompt, or use the app"));
    }
    let follower = client.follow()?;
    let terminal = ask!(client, Command::OpenTerminal { purpose } => Terminal)?;
    let client = client.without_starting();
    let status = while_raw(|| {
        let (typist, sizer) = (client.clone(), client.clone());
        thread::spawn(move || type_in(&typist, terminal));
        let sizes = sizes().or_fail(ErrorCode::Io, "follow the terminal's size")?;
        let resize = move |(columns, rows)| sizer.send(Command::Resize { terminal, columns, rows });
        thread::spawn(move || sizes.map(resize).find(Result::is_err));
        show(&client, follower, terminal)
    });
    let closed = client.send(Command::CloseTerminal { terminal });
    status.or_fail(ErrorCode::Io, "set up the terminal")?.and_then(|status| closed.map(|_| status))
}

fn show(client: &Client, mut follower: Follower, terminal: TerminalId) -> Result<i32> {
    let mut from = 0;
    loop {
        let page = ask!(client, Command::ReadTerminal { terminal, from } => TerminalPage)?;
        let written = io::stdout().write_all(page.output.text.as_bytes()).and_then(|()| io::stdout().flush());
        written.or_fail(ErrorCode::Io, "write the output")?;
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
    let (mut decoder, mut buffer) = (encoding_rs::UTF_8.new_decoder(), [0; 1024]);
    while let Ok(count @ 1..) = io::stdin().read(&mut buffer) {
        let mut text = String::with_capacity(4 * buffer.len());
        _ = decoder.decode_to_string(&buffer[..count], &mut text, false);
        client.send(Command::Type { terminal, text })?;
    }
    Ok(())
}
