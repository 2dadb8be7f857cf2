//! What this crate tells the user.

use std::io;
use std::path::Path;

use sereno_protocol::{ErrorCode, Failure, Message, messages};

messages! {
    #[catalogue = "client"]
    pub enum ClientMessage<'a> {
        WasShutDown,
        StartsAgain,
        Lost { cause: Message },
        NotRunning,
        Closed,
        WorkIsKept { log: String },
        NoAnswer,
        MayBeSuspended { log: String },
        OtherVersion { theirs: &'a str, their_protocol: u32, ours: &'a str, our_protocol: u32 },
        WaitForOlder,
        UseNewer,
        Unexpected,
        ShutDownAndRetry,
        TooLong { mib: u64 },
        NoHome,
        SetHome,
        SetWritableHome,
        OtherOwner { path: &'a Path },
        SetOwnHome,
        PathTooLong,
        OutsideProfile,
        Install,
        CouldNotStart { cause: Message },
        SeeLog { log: &'a Path },
    }

    #[catalogue = "client-doing"]
    pub enum Doing<'a> {
        Greet,
        ShutDown,
        ResolveHome,
        Listen { path: &'a Path },
        Start { binary: &'a Path },
        Wait,
        ReadLog { status: String },
    }
}

impl ClientMessage<'_> {
    pub fn into_io_error(self, kind: io::ErrorKind) -> io::Error {
        io::Error::new(kind, Failure::new(ErrorCode::Io, self))
    }
}
