//! One channel, on which lines of JSON and plain bytes take turns.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sereno_link::Channel;
use sereno_protocol::{Failure, MAX_MESSAGE_BYTES, Message, Result};

use crate::messages::{RemoteError, RemoteMessage};

/// The longest line that is read from a remote.
pub(crate) const MOST_BYTES: usize = 32 << 20;
/// A parsed value can take 50 times the room of its text, so their number is limited too.
pub(crate) const MOST_VALUES: usize = 1 << 20;

pub(crate) struct Exchange {
    pub channel: Arc<Channel>,
    pub reader: BufReader<SharedChannel>,
    /// The peer's name, for errors.
    name: String,
    is_trusted: bool,
    /// The length of the last line that was read.
    pub last_length: usize,
}

pub(crate) struct SharedChannel(Arc<Channel>);

impl Read for SharedChannel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

impl Exchange {
    pub(crate) fn with_remote(channel: Channel, name: &str) -> Self {
        let channel = Arc::new(channel);
        let reader = BufReader::new(SharedChannel(Arc::clone(&channel)));
        Self { channel, reader, name: name.to_owned(), is_trusted: false, last_length: 0 }
    }

    /// The peer is the user's own machine, which could as well open a shell here.
    pub(crate) fn with_user(channel: Channel) -> Self {
        Self { is_trusted: true, ..Self::with_remote(channel, "") }
    }

    pub(crate) fn write(&self, message: &impl Serialize) -> Result<()> {
        let mut line =
            serde_json::to_vec(message).map_err(|cause| self.unreadable(Message::text(cause.to_string())))?;
        line.push(b'\n');
        (&*self.channel).write_all(&line).map_err(|_| self.lost())
    }

    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (mut line, most) = (Vec::new(), if self.is_trusted { MAX_MESSAGE_BYTES } else { MOST_BYTES as u64 });
        let read = (&mut self.reader).take(most).read_until(b'\n', &mut line);
        self.last_length = read.map_err(|_| self.lost())?;
        if self.last_length as u64 == most || !self.is_trusted && count_values(&line) > MOST_VALUES {
            return Err(self.unreadable(RemoteMessage::TooLarge.into()));
        }
        if line.last() != Some(&b'\n') {
            return Err(self.lost());
        }
        // The parser's complaint may quote the whole of a long string.
        let brief = |cause: serde_json::Error| Message::text(cause.to_string().chars().take(200).collect::<String>());
        serde_json::from_slice(&line).map_err(|cause| self.unreadable(brief(cause)))
    }

    pub(crate) fn has_unread(&self) -> bool {
        !self.reader.buffer().is_empty() || self.channel.has_unread()
    }

    pub(crate) fn unreadable(&self, cause: Message) -> Failure {
        RemoteError::Unreadable { name: &self.name, cause }.into()
    }

    fn lost(&self) -> Failure {
        RemoteError::Lost { name: &self.name }.into()
    }
}

/// Counts the commas and opening brackets that are outside strings.
pub(crate) fn count_values(json: &[u8]) -> usize {
    let (mut count, mut is_in_string, mut is_escaped) = (0, false, false);
    for byte in json {
        match (byte, is_in_string) {
            _ if is_escaped => is_escaped = false,
            (b'\\', true) => is_escaped = true,
            (b'"', _) => is_in_string = !is_in_string,
            (b',' | b'[' | b'{', false) => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_is_inside_a_string_is_not_counted() {
        assert_eq!(super::count_values(br#"{"a":[1,2],"b":"[,\",{\\"}"#), 4);
    }
}
