//! `proxy`: stdin and stdout, joined to this machine's executor.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::thread;

use sereno_protocol::{ErrorCode, FileAction, OrFail, Result};

use crate::project::{client, endpoint};

/// Returns when the executor closes the connection, which it does once stdin has ended.
pub fn proxy() -> Result<()> {
    let (client, endpoint) = (client()?, endpoint()?);
    let socket = loop {
        client.start_executor()?;
        if let Some(socket) = endpoint.connect()? {
            break socket;
        }
    };
    let input = socket.try_clone().or_fail(ErrorCode::Io, FileAction::Open { path: &endpoint.socket() })?;
    thread::spawn(move || {
        pass_on(io::stdin(), &input);
        input.shutdown(Shutdown::Write)
    });
    pass_on(&socket, io::stdout());
    Ok(())
}

/// Copies until either end is closed. Unlike `io::copy` it flushes, since stdout holds back an unfinished line.
fn pass_on(mut from: impl Read, mut to: impl Write) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer)
        && to.write_all(&buffer[..length]).and_then(|()| to.flush()).is_ok()
    {}
}
