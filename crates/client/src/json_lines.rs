//! A connection that carries one JSON message per line.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sereno_protocol::MAX_MESSAGE_BYTES;

use crate::Stream;
use crate::messages::ClientMessage;

pub struct JsonLines<S = Stream>(BufReader<S>);

impl<S: Read + Write> JsonLines<S> {
    pub fn new(stream: S) -> Self {
        Self(BufReader::new(stream))
    }

    pub fn stream(&self) -> &S {
        self.0.get_ref()
    }

    /// Fails with `InvalidInput`, having sent nothing, when the message is too long.
    pub fn write(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(message)?;
        bytes.push(b'\n');
        if bytes.len() as u64 > MAX_MESSAGE_BYTES {
            return Err(too_long());
        }
        self.0.get_mut().write_all(&bytes)
    }

    /// Fails with `UnexpectedEof` once the peer has gone, with `InvalidData` for a line that is no `T`,
    /// and with `InvalidInput` for one that is too long, after which nothing more can be read.
    pub fn read<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut bytes = Vec::new();
        let length = (&mut self.0).take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut bytes)?;
        match bytes.last() {
            Some(b'\n') => {
                serde_json::from_slice(&bytes).map_err(|cause| io::Error::new(ErrorKind::InvalidData, cause))
            }
            _ if length as u64 == MAX_MESSAGE_BYTES => Err(too_long()),
            _ => Err(ClientMessage::Closed.into_io_error(ErrorKind::UnexpectedEof)),
        }
    }
}

fn too_long() -> io::Error {
    ClientMessage::TooLong { mib: MAX_MESSAGE_BYTES >> 20 }.into_io_error(ErrorKind::InvalidInput)
}
