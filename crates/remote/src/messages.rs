//! What this crate says to the user.

use std::path::Path;

use sereno_protocol::{Message, errors, messages};

errors! {
    #[catalogue = "remote"]
    pub(crate) enum RemoteError<'a> {
        Unreachable { name: &'a str, cause: Message } = Unreachable,
        NotInstalled { name: &'a str, said: &'a str } = Unreachable,
        TooOld { name: &'a str, ours: &'a str } = Version,
        OtherVersion { name: &'a str, theirs: &'a str, ours: &'a str } = Version,
        OtherBuild { name: &'a str, ours: &'a str } = Version,
        Lost { name: &'a str } = Unreachable,
        Unreadable { name: &'a str, cause: Message } = Version,
        TooManyMachines = BadInput,
        NotForwarded = BadInput,
        LoginIsThere { name: &'a str } = WrongState,
        CheckoutIsElsewhere = WrongState,
        RunIsGoing { name: &'a str } = WrongState,
        OtherBase { name: &'a str, base: &'a str } = WrongState,
        OtherWorkBranch { name: &'a str, branch: &'a str } = WrongState,
        NotAsShown { name: &'a str, files: Message } = Stale,
        NotAsApproved { name: &'a str, files: Message } = WrongState,
        OwnCommits { name: &'a str, branch: &'a str, commit: &'a str, base: &'a str } = WrongState,
        NotAsAsked { name: &'a str } = Stale,
        BaseMoved { base: &'a str } = Stale,
        NoRoom { name: &'a str } = Io,
        CopyThroughLink { path: &'a str } = Settings,
        CopyTooLarge { path: &'a Path, mebibytes: u64 } = Settings,
        NoWork = WrongState,
        NotConnected { port: u16 } = Io,
    }
}

messages! {
    #[catalogue = "remote"]
    pub(crate) enum RemoteMessage<'a> {
        On { name: &'a str, message: Message },
        MirrorStays { name: &'a str, folder: &'a str },
        NoAnswer,
        EndedSilently,
        TooLarge,
    }
}
