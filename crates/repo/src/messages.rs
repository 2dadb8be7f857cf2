//! What this crate says to the user.

use std::path::Path;

use sereno_protocol::{Message, errors, messages};

messages! {
    #[catalogue = "repo"]
    pub(crate) enum Hint {
        InstallGit,
        CommitOrMoveAway,
        UnlockKey,
        CheckPush,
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
        Lock { what: &'a Message },
        CreateTemporaryFolder,
        RunGit,
        ReadGitSettings,
        OpenRepository { path: &'a Path },
        FindHooks,
        FindObjects,
        UseIdentity,
        ReadIgnoreRules,
        ReadObject { id: &'a str },
        ReadTree,
        ReadHistory,
        WriteTree,
        WriteCommit,
        SignCommit,
        CompareTrees,
        Search,
        Merge,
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
        WriteTemporaryIndex,
        PrepareWorktree { path: &'a Path },
        ListWorktree,
        SaveWorktree,
        WriteWorktree,
        KeepYourCommits,
        SendObjects,
        ReceiveObjects,
        UpdateMirror,
    }
}

errors! {
    #[catalogue = "repo"]
    pub(crate) enum RepoError<'a> {
        TooLargeToRead { path: &'a Path, mebibytes: u64 } = Io,
        OutsideProject { name: String } = BadInput,
        ObjectsLost { cause: Message } = Git,
        NotAFolder { path: &'a Path } = NotARepository,
        Bare { path: &'a Path } = BadInput,
        LineBreakInPath { path: &'a Path } = BadInput,
        NotInARepository { path: &'a Path } = NotARepository,
        NoRemote { branch: &'a str } = Git,
        PushWouldOverwrite { remote: &'a str, branch: &'a str } = Git,
        PushDeclined { remote: &'a str, said: String } = Git,
        PushStoppedByHook { said: String } = Git,
        PushNeedsLogin { remote: &'a str, said: String } = Git,
        RemoteUnreachable { remote: &'a str, said: String } = Git,
        LockedByOther { what: &'a Message } = Git,
        UnknownIndexForm = Git,
        BranchMoved { branch: &'a str } = Stale,
        BadBranchName { name: String } = BadInput,
        NestedRef { name: &'a str, other: &'a str } = Conflict,
        CouldNot { doing: Message, cause: Message } = Git,
        CheckoutNotFound { git_dir: &'a Path } = WrongState,
        BranchCheckedOut { branch: &'a str, path: &'a Path } = WrongState,
        ObjectMissing { id: &'a str } = NotFound,
        SubmoduleBehind { path: &'a Path, commit: &'a str } = NotFound,
        NotAFastForward { commit: &'a str, branch: &'a str } = Conflict,
        WouldOverwrite { path: &'a Path, names: Message } = Uncommitted,
        NotReceived { commit: &'a str } = Git,
        ReceivedTooLarge { commit: &'a str } = Git,
        WrongLfsObject { id: &'a str } = Git,
        LfsMissing = Git,
        ResetUnfinished = WrongState,
        GitEnded { status: String } = Git,
        Unfinished { path: &'a Path, operation: &'a str } = Uncommitted,
        UnfinishedWithConflicts { path: &'a Path, operation: &'a str, names: Message } = Uncommitted,
    }
}
