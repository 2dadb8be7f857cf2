//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{Message, errors, messages};

errors! {
    #[catalogue = "server"]
    pub enum ServerError<'a> {
        Fault = Io,
        OtherProtocol { ours: u32, theirs: u32 } = Version,
        NoCapability { name: &'a str } = Version,
        Unreadable { cause: Message } = BadInput,
        Locked { path: &'a Path } = Unreachable,
    }
}

messages! {
    #[catalogue = "server-doing"]
    pub enum Doing<'a> {
        Lock { path: &'a Path },
        RemoveSocket,
        HandleSignals,
    }
}
