//! The messages on the socket, one JSON object a line.
//!
//! A connection opens with `Hello` from each side. The client then sends `Request`s and reads one
//! `Response` for each, until it sends `Follow`: from then on the executor only writes.

use serde::{Deserialize, Serialize};

use crate::{ClientEnv, Command, Failure, Numbered, Reply, Snapshot};

/// Changes when an older peer could misread a message. `Hello` and `Shutdown` never change.
pub const PROTOCOL_VERSION: u32 = 1;

/// The longest line that either side reads.
pub const MAX_MESSAGE_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: u32,
    /// The release, such as `0.1.0`.
    pub release: String,
    /// What the sender can do; both sides use only what both name.
    pub capabilities: Vec<String>,
    pub pid: u32,
}

impl Hello {
    pub fn of_this_release(pid: u32) -> Self {
        let release = env!("CARGO_PKG_VERSION").to_owned();
        Self { protocol: PROTOCOL_VERSION, release, capabilities: CAPABILITIES.map(str::to_owned).into(), pid }
    }

    pub fn has(&self, capability: &str) -> bool {
        self.capabilities.iter().any(|named| named == capability)
    }
}

/// The capability of sending and reading events.
pub const FOLLOW: &str = "follow";
/// The capability of reading a `Message` as an object. A peer without it is sent `with_english_strings`.
pub const MESSAGES: &str = "messages";
/// The capability of `Request::Link`. Its name changes whenever an older peer could misread what a link carries.
pub const LINK: &str = "link";
const CAPABILITIES: [&str; 3] = [FOLLOW, MESSAGES, LINK];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// A command that changes state needs a `key`. Sent again with the same key, it gets its first reply.
    Command {
        key: Option<String>,
        command: Box<Command>,
        /// Without it, the project keeps the environment that it had.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        env: Option<ClientEnv>,
    },
    /// Answered with a `Snapshot` and then with every event after it.
    Follow,
    /// Sent by another machine's executor. After the reply, the connection carries the frames of `sereno-link`.
    Link,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "value", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "a response is sent at once, never collected")]
pub enum Response {
    Reply(Reply),
    Failure(Failure),
    Snapshot(Snapshot),
    Event(Numbered),
}
