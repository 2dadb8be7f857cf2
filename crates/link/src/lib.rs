//! One connection to another machine's executor, shared by any number of channels. Knows nothing of what they carry.
//!
//! The peer is not trusted: it can end the link, but cannot make it hold more than a fixed amount for each channel.

mod channels;
mod frame;
mod launch;

pub use channels::{Channel, Link};
pub use launch::{DialError, Launch, dial};
