//! What the chat says, and why pairing or a button fails.

use std::path::Path;

use sereno_protocol::{FeatureId, Message, Usd, errors, messages};

errors! {
    #[catalogue = "phone-error"]
    pub(crate) enum PhoneError<'a> {
        NotAToken = BadInput,
        TokenRefused = Key,
        TokenMissing = Key,
        TokenUnread { cause: Message } = Key,
        TokenLeft { key: &'a str, cause: Message } = Io,
        WrongServer { variable: &'a str } = Settings,
        Unreachable = Io,
        NotUnderstood { status: u16 } = Io,
        Refused { status: u16, said: &'a str } = Io,
        TooMany { seconds: u64 } = Io,
        BotBlocked = Io,
        Conflict = Conflict,
        Unreadable { file: &'a Path } = Damaged,
        NoScreenshot = NotFound,
    }
}

errors! {
    #[catalogue = "phone-refusal"]
    /// Why a button or a reply does nothing.
    pub enum Refusal<'a> {
        Used = Stale,
        Outdated = Stale,
        UnknownButton = Stale,
        TakesNoReply = Stale,
        PlanGone = Stale,
        Answered = Stale,
        OnlyHosts = WrongState,
        NotBlocked { id: &'a FeatureId } = Stale,
        NotBuilding { id: &'a FeatureId } = Stale,
        RunOver = Stale,
        AlreadyPaused = Stale,
        AlreadyGoing = Stale,
        CannotResume = WrongState,
        BudgetUsed { id: &'a FeatureId } = WrongState,
        AlreadyAccepted { id: &'a FeatureId } = Stale,
        CommitChanged { id: &'a FeatureId } = Stale,
        DependantsChanged { id: &'a FeatureId } = Stale,
        NothingListed = BadInput,
    }
}

messages! {
    #[catalogue = "phone-button"]
    pub(crate) enum Label {
        InFull,
        Needs { n: u32 },
        Results { n: usize },
        Result,
        Journeys,
        Pause,
        Resume,
        Stop,
        StopRun,
        Skip { tag: String },
        TakeSuggestion,
        Answer,
        Retry,
        RetryWithNote,
        Allow,
        Deny,
        Feature { tag: String },
        More { n: usize },
        Accept,
        AcceptAll,
        AcceptThese { n: usize },
        SendBack,
        Diff,
    }
}

messages! {
    #[catalogue = "phone"]
    pub(crate) enum Text<'a> {
        KeepInMemory,
        Paired,
        Help,
        MenuStatus,
        MenuReview,
        MenuHelp,
        Heading { project: &'a str, plan: &'a str },
        NothingGoing,
        RunsElsewhere { machine: &'a str },
        NothingNeeded,
        Tally { built: usize, all: usize, proven: usize, blocked: usize },
        Spent { spent: Usd, budget: Usd },
        SpentAndUnpriced { spent: Usd, budget: Usd },
        Span { hours: u64, minutes: u64 },
        StopsIn { left: Message },
        WaitEnds { left: Message },
        NextRun { left: Message },
        Building { feature: &'a str, attempt: u32 },
        Journeys { working: u32, failing: u32 },
        Asks { feature: &'a str },
        Suggests,
        Blocked { feature: &'a str },
        HoldsDependants { feature: &'a str },
        FeatureWants { feature: &'a str },
        ProjectWants,
        WantsHost { host: &'a str },
        WantsAccess { access: Message },
        WantsRun { command: &'a str },
        WantsRead { path: &'a str },
        WantsEdit { paths: &'a [String] },
        WantsTool { tool: &'a str },
        AllowAtComputer,
        NothingToReview,
        Proven { feature: &'a str },
        ProvenWithFlags { feature: &'a str, flags: Vec<Message> },
        NotProven { feature: &'a str, flags: Vec<Message> },
        WaitsForConfirmation,
        Commit { commit: &'a str, added: u32, removed: u32 },
        Tests { n: u32 },
        ReviewerNotes,
        AcceptInto { base: &'a str },
        BringsAlong,
        TakesAlong { features: &'a str },
        AskForSendBackNote { tag: &'a str },
        AskForAnswer { tag: &'a str },
        AskForRetryNote { tag: &'a str },
        NoJourneys,
        JourneysOutdated,
        Journey { name: &'a str, state: Message },
        ConfirmStop,
        ConfirmStopNightly,
        NotDone,
        FileNotSent,
        TextNotSent,
        FileLeftOut { path: &'a str },
        Decided { tag: &'a str },
        Allowed,
        Denied,
        Retried { tag: &'a str },
        Skipped { tag: &'a str },
        Paused,
        Resumed,
        Stopped,
        SentBack { features: &'a str },
        WaitsForRun,
        Accepting,
        Accepted { features: &'a str, base: &'a str },
        Displaced { features: &'a str },
        ConfirmAtCheckout,
    }
}
