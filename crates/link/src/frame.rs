//! The frames of a link: a byte for the kind, then the channel and a number as big-endian `u32`, then any data.

use std::io::{self, ErrorKind, Read};

pub(crate) const MOST_DATA_BYTES: usize = 32 << 10;

#[derive(Debug, PartialEq)]
pub(crate) enum Frame {
    Open,
    Data(Vec<u8>),
    /// The sender has read this many bytes, and so has room for as many more.
    Credit(u32),
    /// The sender will write no more.
    End,
    /// The sender will neither write nor read.
    Close,
    Ping,
}

impl Frame {
    pub(crate) fn encode(&self, channel: u32, into: &mut Vec<u8>) {
        let (kind, number, data) = match self {
            Self::Open => (1, 0, &[][..]),
            Self::Data(data) => (2, data.len() as u32, &data[..]),
            Self::Credit(bytes) => (3, *bytes, &[][..]),
            Self::End => (4, 0, &[][..]),
            Self::Close => (5, 0, &[][..]),
            Self::Ping => (6, 0, &[][..]),
        };
        into.push(kind);
        into.extend(channel.to_be_bytes());
        into.extend(number.to_be_bytes());
        into.extend_from_slice(data);
    }

    pub(crate) fn read(from: &mut impl Read) -> io::Result<(u32, Self)> {
        let mut header = [0; 9];
        from.read_exact(&mut header)?;
        let word = |at: usize| u32::from_be_bytes([header[at], header[at + 1], header[at + 2], header[at + 3]]);
        let frame = match (header[0], word(5)) {
            (1, _) => Self::Open,
            (2, length) if length as usize <= MOST_DATA_BYTES => {
                let mut data = vec![0; length as usize];
                from.read_exact(&mut data)?;
                Self::Data(data)
            }
            (3, bytes) => Self::Credit(bytes),
            (4, _) => Self::End,
            (5, _) => Self::Close,
            (6, _) => Self::Ping,
            _ => return Err(ErrorKind::InvalidData.into()),
        };
        Ok((word(1), frame))
    }
}
