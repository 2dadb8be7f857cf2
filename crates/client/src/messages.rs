//! What this crate tells the user.

use std::io;
use std::path::Path;

use sereno_protocol::{ErrorCode, Failure, Message, errors, messages};

errors! {
    #[catalogue = "client"]
    pub enum ClientError<'a> {
        WasShutDown = Unreachable,
        Lost { cause: Message, log: String } = Unreachable,
        NoAnswer { log: String } = Unreachable,
        Unexpected = Version,
        NoHome = Settings,
        OtherOwner { path: &'a Path } = Unreachable,
    }
}

messages! {
    #[catalogue = "client"]
    pub enum ClientMessage<'a> {
        NotRunning,
        Closed,
        OtherVersion { theirs: &'a str, their_protocol: u32, ours: &'a str, our_protocol: u32 },
        WaitForOlder,
        UseNewer,
        TooLong { mib: u64 },
        SetWritableHome,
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
