//! How much of the machine one sandbox may use.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The limit that a command was ended for, with its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exceeded {
    /// In bytes.
    Memory(u64),
    /// In bytes.
    Disk(u64),
    Processes(u64),
}

impl fmt::Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Memory(bytes) => write!(f, "used more than its {} of memory", size(bytes)),
            Self::Disk(bytes) => write!(f, "used more than its {} of disk space", size(bytes)),
            Self::Processes(count) => write!(f, "ran more than its {count} processes and threads"),
        }
    }
}

fn size(bytes: u64) -> String {
    match (bytes * 10) >> 30 {
        0..10 => format!("{} MB", bytes >> 20),
        tenths if tenths % 10 == 0 => format!("{} GB", tenths / 10),
        tenths => format!("{}.{} GB", tenths / 10, tenths % 10),
    }
}
