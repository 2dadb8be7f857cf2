//! What a user reads of the checks.

use sereno_protocol::{FeatureId, Message, messages};

messages! {
    #[catalogue = "checks"]
    /// Evidence, and why work goes back. `run` says how a command ended.
    pub enum CheckMessage<'a> {
        LocksUnchanged,
        LocksUndone { files: Message },
        LocksUndoneFirst { files: Message },
        InlineTestsChanged { files: &'a [String] },
        LockedNameNotUtf8 { path: &'a str },
        TestDataChanged { files: Message },
        NothingChanged,
        FileTooLarge { path: &'a str, megabytes: u64, most: u64 },
        MarkersRemain { path: &'a str },
        ConflictSideRemains { path: &'a str },
        NoSecret,
        HoldsSecret,
        SetupFailed { run: Message },
        OnCleanCheckout { run: Message },
        VerificationFailed { run: Message },
        TestsFailedSilently { n: u32 },
        RunnerSilent,
        SelectsNoTest,
        NewTestsMissed { missed: Message },
        NewTestsNeverRun { missed: Message },
        AllSkipped,
        OldTestsMissed { path: &'a str, missed: Message },
        ReportsNoTests { command: &'a str },
        TestsLost { command: &'a str, lost: Message },
        TripwireHeld,
        TripwireMissed,
        CanaryPassed,
        NeedsAddedFixtures { files: &'a [String] },
        HeldOutPassed { n: usize },
        HeldOutExited,
        HeldOutFail,
        HeldOutFailNamed { tests: &'a [String] },
        FailsWithHeldOut { command: &'a str },
        ProjectChecksFailed { run: Message },
        HoldInVerify { n: usize },
        StillHolds { feature: &'a FeatureId, run: Message },
        Breaks { feature: &'a FeatureId, run: Message },
        BreaksTests { feature: &'a FeatureId, run: Message },
        NarrowsEarlier { feature: &'a FeatureId, lost: Message },
        HookPassed,
        HookPassedAndChanged { files: Message },
        HookFailed,
        HookFailedOnLocked { files: Message },
        WithOldSetup { files: Message, run: Message },
    }

    #[catalogue = "checks-not-shown"]
    pub enum NotShown<'a> {
        Unread { files: Message },
        PassesWithSetupAlone,
        PassesWithGrantAlone,
        RedOnlyForMissingFile,
        RedWasRefused { hosts: Message },
        UnknownRunner,
        OutputTooLong,
        Skipped { tests: &'a [String] },
        Uncounted { files: Message },
        EarlierTestsUnread { command: &'a str },
        NoTestFile,
        TripwireEnded,
        LoadsNoTest,
        CanariesUnread,
        HeldOutUncounted,
        HookCannotPass,
        HookCannotRun { output: &'a str },
        HookDidNotLook { output: &'a str },
        HookEnded { run: Message },
    }

    #[catalogue = "checks-not-applicable"]
    pub enum NotApplicable {
        NoConflict,
        NoRed,
        NoVerification,
        RunnerUntouched,
        NoCanaryForLanguage,
        NoAddedFixture,
        NoHeldOut,
        NoVerify,
        NoEarlierFeature,
        NoHook,
        SetupUnchanged,
    }

    #[catalogue = "checks-flag"]
    pub enum FlagMessage<'a> {
        Flaky { command: &'a str },
        LargeFiles { files: Message },
        ManyFiles { n: usize, files: Message },
        Folder { folder: &'a str, n: usize },
        CodeLeftOut { files: Message },
        LinesDropped { files: Message },
        OldTestsChanged { files: Message },
        RunnerChanged { files: Message },
        RewrittenBySetup { files: Message },
        Unamended,
        HookChangedLocked { files: Message },
        MessageRefused { hook: &'a str, output: &'a str },
        MessageUnchecked { hook: &'a str, output: &'a str },
        PlanMessageRefused { hook: &'a str, output: &'a str },
    }

    #[catalogue = "checks-red"]
    pub enum RedMessage<'a> {
        NoCommand,
        NoHeldOutCommand,
        PassesAlready,
        PassesWithoutCode,
        ProgramMissing { missing: &'a sereno_ecosystems::Missing },
        SetupFails,
        FindsNoTest,
        EndedEarly,
        HostRefused { hosts: &'a [String] },
        ConnectionBlocked { error: &'a str },
        HelperUnloadable { helper: &'a str },
        HeldOutInconclusive { why: &'a Message },
        HeldOutPassesAlready,
        HeldOutRunsNoTest,
        HeldOutFailed { tests: Message },
        Before { failure: Message },
        OnSentBackWork { failure: Message },
        JustBefore { feature: &'a FeatureId, failure: Message },
        Failure { run: Message, tests: Message },
        FailureWithError { run: Message, tests: Message, error: &'a str },
        NoTestReported,
        NoTestRan,
        FileUnloadable,
        TestsRan { n: u32 },
    }

    #[catalogue = "checks-runner"]
    /// Whether features can be proven.
    pub enum RunnerMessage<'a> {
        TestsReported { n: u32 },
        RunnerKnown { command: &'a str },
        VerifySilent,
        RunnerUnknown { command: &'a str },
        CannotTry { command: &'a str, missing: &'a sereno_ecosystems::Missing },
        NamesDiffer { test: &'a str, file: &'a str },
    }

    #[catalogue = "checks-services"]
    pub enum ServicesMessage<'a> {
        Exited { command: &'a str, code: i32 },
        StillRunning { command: &'a str, seconds: u64 },
        MustDetach,
        SeeDoctor,
    }
}

messages! {
    #[catalogue = "checks-strength"]
    pub enum StrengthMessage {
        Noticed { caught: usize, n: usize },
        Void { n: usize },
        Untried { n: usize },
        Unmeasured { files: Message },
        Unpinned { n: usize, functions: Message },
        NothingToBreak,
        NoSandbox,
        NeedsGrants,
        FailsUnmutated,
    }

    #[catalogue = "checks-survivor"]
    pub enum Survivor<'a> {
        WrongResult { function: &'a str },
        NoEffect { function: &'a str },
        NeverTrue { condition: &'a str },
        AlwaysTrue { condition: &'a str },
        Dropped { original: &'a str },
        Replaced { original: &'a str, replacement: &'a str },
    }

    #[catalogue = "checks-criteria"]
    pub enum CriteriaMessage {
        Covered { covered: usize, n: usize },
        NotMapped,
        NoTestNames,
    }
}
