//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{Message, messages};

messages! {
    #[catalogue = "server"]
    pub enum ServerMessage<'a> {
        Fault,
        Diagnose,
        OtherProtocol { ours: u32, theirs: u32 },
        NoCapability { name: &'a str },
        Unreadable { cause: Message },
        Locked { path: &'a Path },
        EndOther,
    }

    #[catalogue = "server-doing"]
    pub enum Doing<'a> {
        Lock { path: &'a Path },
        RemoveSocket,
        HandleSignals,
    }
}
