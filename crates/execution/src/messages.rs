//! What this crate tells users, and agents whose tool calls users can read.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sereno_protocol::{Message, messages};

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
        DidNotStart { cause: Message },
        NotTheBridge,
        NoPipes { program: &'a Path },
        EmptyCommand,
        TreeMissing { tree: &'a Path },
        GitIsLink { tree: &'a Path },
        ProgramMissing { program: &'a Path },
        RelativeCaches,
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
        Missing { path: &'a Path },
        NoFileName { path: &'a str },
        OutsideTree { path: &'a Path },
        InGit { path: &'a Path },
        NotText { path: &'a Path },
        IsFolder { path: &'a Path },
        IsLink { path: &'a str },
        NotRegular { path: &'a Path },
        TooLarge { path: &'a Path, most: u64 },
        WouldBeTooLarge { path: &'a Path, most: u64 },
        CannotOpen { path: &'a Path, cause: String },
        Stale { path: &'a Path },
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
        RepeatEdit,
        CopyText,
        CopyLines,
        AddLines,
        AddContext,
        PatchOrWrite,
        DiffFormat,
    }
}
