//! What this crate tells users, and agents whose tool calls users can read.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sereno_protocol::{Message, errors, messages};

messages! {
    #[catalogue = "execution"]
    /// Completes "could not ...".
    pub enum Doing<'a> {
        PrepareSandbox,
        ListPorts,
        MakeTemporaryFolder,
        DescribeCommand,
        StartCommand,
        WaitForCommand,
        EndCommand,
        ReadOutput,
        Start { program: &'a Path },
        Run { program: &'a str },
        RunBash { folder: &'a Path },
        Make { path: &'a Path },
        Open { path: &'a Path },
        ReadGlob { glob: &'a str },
        ReadRegex,
    }

    #[catalogue = "execution"]
    /// As `Doing`, for the bridge.
    #[derive(Serialize, Deserialize)]
    pub enum BridgeStep {
        ShieldBridge,
        KeepOpen,
        ReadRequest,
        AdoptOrphans,
        CreateHome,
        OpenPort { port: String },
        ReachProxy,
        ReachExecutor,
    }

    #[catalogue = "execution"]
    /// The bridge prints this as JSON, and the executor words it: a debug build cannot read the catalogue in a sandbox.
    #[derive(Serialize, Deserialize)]
    pub enum BridgeError {
        WrongVersion,
        StepFailed { step: BridgeStep, cause: String },
    }

    #[catalogue = "execution"]
    pub enum SandboxError<'a> {
        Unsupported { system: &'a str },
        NoBubblewrap,
        BubblewrapFails { cause: &'a str },
        SeatbeltFails { cause: &'a str },
        NotTheBridge,
        ProgramMissing { program: &'a Path },
    }

    #[catalogue = "execution"]
    pub enum SandboxHint {
        AllowUnconfined { hint: Message },
        UseSupportedSystem,
        InstallBubblewrap,
        EnableNamespaces { setting: &'static str },
        AddApparmorProfile,
        GrantContainerRights,
        LeaveOtherSandbox,
        RunDoctor,
        Restart,
    }

    #[catalogue = "execution"]
    /// Completes "the command ..." or "the session ...".
    pub enum OverLimit {
        OverMemory { size: String },
        OverTemporaryFiles { size: String },
        OverDisk { size: String },
        OverFreeSpace { size: String },
        OverProcesses { count: u64 },
    }

    #[catalogue = "execution"]
    pub enum FileError<'a> {
        NoFileName { path: &'a str },
        OutsideTree { path: &'a Path },
        InGit { path: &'a Path },
        NotText { path: &'a Path },
        IsFolder { path: &'a Path },
        IsLink { path: &'a str },
        NotRegular { path: &'a Path },
        TooLarge { path: &'a Path, most: u64 },
        WouldBeTooLarge { path: &'a Path, most: u64 },
        WriteUndone { path: &'a Path, cause: String },
        WriteNotUndone { path: &'a Path, cause: String, undo: String },
        OldTextEmpty,
        OldTextAbsent { path: &'a str },
        OldTextRepeated { path: &'a str, first: usize, second: usize },
        NotUnifiedDiff,
        UnsupportedPatch,
        AlreadyExists { path: &'a str },
        HunkMismatch { number: usize, path: &'a str },
        HunkAmbiguous { number: usize, path: &'a str, places: usize },
        HunksOverlap { number: usize, path: &'a str },
    }

    #[catalogue = "execution"]
    pub enum FileHint {
        GiveRelativePath,
        UseShell,
        EditWithShell,
        RemoveWithShell,
        CopyText,
        CopyLines,
        AddLines,
        AddContext,
        PatchOrWrite,
        DiffFormat,
    }
}

errors! {
    #[catalogue = "execution"]
    pub enum SandboxFailure<'a> {
        NoPipes { program: &'a Path } = Io,
        DidNotStart { cause: Message } = NoSandbox,
        EmptyCommand = BadInput,
        TreeMissing { tree: &'a Path } = NotFound,
        GitIsLink { tree: &'a Path } = Git,
        RelativeCaches = BadInput,
    }
}

errors! {
    #[catalogue = "execution"]
    pub enum FileFailure<'a> {
        Stale { path: &'a Path } = Stale,
        Missing { path: &'a Path } = NotFound,
        CannotOpen { path: &'a Path, cause: String } = Io,
    }
}
