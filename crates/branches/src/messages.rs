//! What this crate says to the user.

use sereno_protocol::{ErrorCode, Failure, FeatureId, messages};

pub(crate) fn wrong_state(message: BranchError<'_>) -> Failure {
    Failure::new(ErrorCode::WrongState, message)
}

messages! {
    #[catalogue = "branches"]
    pub(crate) enum BranchError<'a> {
        BaseGone { base: &'a str },
        CommitMissing { id: &'a FeatureId, branch: &'a str },
        BackForReview { base: &'a str, features: Vec<String> },
        ChangedByHand { branch: &'a str },
        PlanFileEdited { file: &'a str, base: &'a str },
        NotCompleted { id: &'a FeatureId },
        NothingCompleted,
        NothingToPush,
        ChangedSinceShown { id: &'a FeatureId },
        ConflictsWithBase { id: &'a FeatureId, files: &'a [String] },
        BuildsOnOthers { id: &'a FeatureId, files: &'a [String] },
        OwnCommitConflicts { commit: &'a str, branch: &'a str, files: &'a [String] },
        BaseFails { base: &'a str },
        FailsWithBase { base: &'a str },
        FailsWithOwnCommits { branch: &'a str },
        FinalCheckNotSetUp,
        WorkBranchFails,
        AlreadyAccepted { id: &'a FeatureId },
        NotOnWorkBranch { id: &'a FeatureId },
        RunIsGoing,
        NothingToUndo,
        UndoWouldDrop { commit: &'a str, branch: &'a str },
        NoSuchRequirement { requirement: &'a str },
        NoSuchExample { number: u32 },
        ExampleWithoutCommand,
    }

    #[catalogue = "branches"]
    pub(crate) enum Hint<'a> {
        CreateBase,
        PutBack { commit: &'a str },
        LookAtItAgain,
        LookAtThemAgain,
        Approve { gate: &'a str },
        BuildSome,
        RunToResolve,
        RunToFollow,
        RunToRetry,
        AcceptTogether { needed: &'a str, id: &'a FeatureId },
        MoveCommit { branch: &'a str },
        FixBase { base: &'a str, branch: &'a str },
        FixOwnCommits { short_ids: Vec<&'a str> },
        FixAndCommit,
        Revert { commit: &'a str },
        StopFirst,
        SpellRequirement,
    }

    #[catalogue = "branches"]
    pub(crate) enum Summary<'a> {
        ExamplePassed { number: u32, requirement: &'a str },
        ExampleFailed { number: u32, requirement: &'a str },
        SentBackByExample { requirement: &'a str },
        PullRequest { features: usize, proven: usize },
    }
}
