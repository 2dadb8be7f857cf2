//! Joins the user's terminal to one of the executor's. What the program draws passes unchanged.

use std::io::{self, Read, Write};
use std::thread;
use std::time::Duration;

use rustix::termios::{OptionalActions, tcgetattr, tcgetwinsize, tcsetattr};
use sereno_client::Client;
use sereno_protocol::{Command, ErrorCode, Failure, OrFail, Result, TerminalId, TerminalUse};

use crate::project::ask;

/// The window's size is looked at this often, and so is the output.
const GLANCE: Duration = Duration::from_millis(30);

/// Returns the program's exit status.
pub fn attach(client: &Client, purpose: TerminalUse) -> Result<i32> {
    let usual = tcgetattr(io::stdin()).map_err(|_| {
        Failure::new(ErrorCode::BadInput, "this needs a terminal, and stdin is not one")
            .hint("run it at a prompt, or use the app")
    })?;
    let terminal = ask!(client, Command::OpenTerminal { purpose } => Terminal)?;
    let set = |mode| tcsetattr(io::stdin(), OptionalActions::Now, mode).or_fail(ErrorCode::Io, "set up the terminal");
    let mut raw = usual.clone();
    raw.make_raw();
    let client = client.without_starting();
    let status = set(&raw).and_then(|()| {
        let typist = client.clone();
        thread::spawn(move || type_in(&typist, terminal));
        show(&client, terminal)
    });
    let (restored, closed) = (set(&usual), client.send(Command::CloseTerminal { terminal }));
    status.and_then(|status| restored.and(closed).map(|_| status))
}

fn show(client: &Client, terminal: TerminalId) -> Result<i32> {
    let (mut from, mut known_size) = (0, None);
    loop {
        let size = tcgetwinsize(io::stdin()).ok().map(|size| (size.ws_col, size.ws_row)).filter(|size| size.0 > 0);
        if let Some((columns, rows)) = size.filter(|_| size != known_size) {
            client.send(Command::Resize { terminal, columns, rows })?;
            known_size = size;
        }
        let page = ask!(client, Command::ReadTerminal { terminal, from } => TerminalPage)?;
        let written = io::stdout().write_all(page.output.text.as_bytes()).and_then(|()| io::stdout().flush());
        written.or_fail(ErrorCode::Io, "write the output")?;
        if let Some(status) = page.exit {
            return Ok(status);
        }
        from = page.output.next;
        thread::sleep(GLANCE);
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
