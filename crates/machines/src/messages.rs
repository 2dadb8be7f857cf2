//! What this crate tells users.

use sereno_protocol::{errors, messages};

messages! {
    #[catalogue = "machines"]
    pub enum Finding<'a> {
        SameRelease { release: &'a str },
        NoSereno,
        OlderRelease { theirs: &'a str, ours: &'a str },
        EarlierBuild { release: &'a str },
        NewerRelease { theirs: &'a str, ours: &'a str },
        HasGit { version: &'a str },
        NoGit,
        OldGit { version: &'a str, least: &'a str },
        NoLfs,
        NoBubblewrap,
        StartsWithSystemd,
        StartsWithCron,
        NoService,
        NoServiceManager,
        NoLingering,
        KeysEncrypted,
        KeysInKeychain,
        KeysCannotBeKept,
        KeyInMemory { agent: &'a str },
        KeyInEnvironment { agent: &'a str },
        LoginInFile { agent: &'a str },
    }

    #[catalogue = "machines"]
    pub enum Fix<'a> {
        Install { name: &'a str },
        BuildThere { system: &'a str, release: &'a str },
    }

    #[catalogue = "machines"]
    /// Completes "could not ...".
    pub enum Doing<'a> {
        Start { program: &'a str },
    }
}

errors! {
    #[catalogue = "machines"]
    pub enum MachineError<'a> {
        NotReached { name: &'a str, cause: &'a str } = Unreachable,
        NoAnswer { name: &'a str } = Unreachable,
        PromptRefused { name: &'a str } = Cancelled,
        PromptGone = Stale,
        CannotInstall { name: &'a str } = WrongState,
        InstallFailed { name: &'a str, cause: &'a str } = Io,
        ProgramFailed { program: &'a str, cause: &'a str } = Io,
        CannotStartAtBoot = WrongState,
    }
}
