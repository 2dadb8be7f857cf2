//! What this crate says to the user.

use std::path::Path;

use sereno_protocol::{CommitId, Message, messages};

messages! {
    #[catalogue = "repo"]
    pub(crate) enum RepoError<'a> {
        CouldNot { doing: Doing<'a>, cause: Message },
        GitEnded { status: String },
        NotAFolder { path: &'a Path },
        NotInARepository { path: &'a Path },
        Bare { path: &'a Path },
        LineBreakInPath { path: &'a Path },
        ObjectFormat { path: &'a Path, format: &'a str },
        RefFormat { path: &'a Path, format: &'a str },
        HasSubmodules { names: Message },
        DetachedHead { path: &'a Path },
        BranchCheckedOut { branch: &'a str, path: &'a Path },
        BranchMoved { branch: &'a str },
        BadBranchName { name: String },
        NestedRef { name: &'a str, other: &'a str },
        NotAFastForward { commit: &'a str, branch: &'a str },
        LockedByOther { what: &'a Message },
        Unfinished { path: &'a Path, operation: &'a str },
        UnfinishedWithConflicts { path: &'a Path, operation: &'a str, names: Message },
        WouldOverwrite { path: &'a Path, names: Message },
        UnknownIndexForm,
        NoRemote { branch: &'a str },
        ObjectMissing { id: &'a str },
        ObjectsLost { cause: Message },
        OutsideProject { name: String },
        TooLargeToRead { path: &'a Path, mebibytes: u64 },
        ResetUnfinished,
    }

    #[catalogue = "repo"]
    pub(crate) enum Hint {
        TryAgain,
        InstallGit,
        GoToProject,
        Clone,
        RenameFolder,
        UseSha1,
        MigrateRefs,
        CommitSubmodules,
        SwitchToABranch,
        SwitchAway,
        RenameBranch,
        WaitOrDeleteLock,
        FinishOrAbort,
        CommitOrMoveAway,
        UnlockKey,
        CheckPush,
        AddRemote,
        WaitForGc,
        GiveProjectPath,
    }

    #[catalogue = "repo"]
    pub(crate) enum Lockable {
        Index,
        PackedRefs,
    }

    #[catalogue = "repo"]
    /// What follows "could not".
    #[derive(Clone, Copy)]
    pub(crate) enum Doing<'a> {
        Open { path: &'a Path },
        LookAt { path: &'a Path },
        List { path: &'a Path },
        Read { path: &'a Path },
        Create { path: &'a Path },
        Write { path: &'a Path },
        Remove { path: &'a Path },
        Unlock { path: &'a Path },
        Lock { what: &'a Message },
        CreateTemporaryFolder,
        RunGit,
        ReadGitSettings,
        OpenRepository { path: &'a Path },
        ReadRepositorySettings,
        FindHooks,
        FindObjects,
        UseIdentity,
        ReadIgnoreRules,
        ReadObject { id: &'a str },
        ReadCommit { commit: &'a CommitId },
        ReadTreeOf { id: &'a str },
        ReadTree,
        ReadHistory,
        WriteTree,
        WriteCommit,
        SignCommit,
        LookUp { name: &'a str },
        Store { name: &'a str },
        Measure { name: &'a str },
        Compare { name: &'a str },
        CompareTrees,
        FindRenames,
        HashFile,
        Search,
        Merge,
        Keep { id: &'a str },
        Update { name: &'a str },
        ListBranches,
        ListRemotes,
        Push { remote: &'a str },
        WritePullRequest,
        ListWorktrees,
        ListUncommitted,
        CompareUncommitted,
        UpdateFiles { path: &'a Path },
        ReadIndex,
        CopyIndex,
        ReadTemporaryIndex,
        WriteTemporaryIndex,
        PrepareWorktree { path: &'a Path },
        ListWorktree,
        SaveWorktree,
        WriteWorktree,
        WriteGitFolder,
        KeepYourCommits,
    }
}
