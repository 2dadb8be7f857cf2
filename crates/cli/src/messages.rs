//! What the command line itself says, and the language in which it shows every message.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fmt};

use sereno_protocol::{Cost, Gate, Language, Message, QuestionId, Usd, errors, messages};

/// The variables come first, since the library ignores them on macOS and Windows, and puts `LANGUAGE` above `LC_ALL`.
pub static LANGUAGE: LazyLock<Language> = LazyLock::new(|| {
    let mut variables = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| env::var(name).ok());
    let locale = variables.find(|value| !value.is_empty()).or_else(sys_locale::get_locale).unwrap_or_default();
    if locale.split(['_', '-', '.', '@']).next() == Some("es") { Language::Spanish } else { Language::English }
});

/// Use this to show a `Message`, whose own `Display` is in English.
pub fn localized(message: &Message) -> String {
    message.in_language(*LANGUAGE)
}

macro_rules! display_localized {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&localized(&self.message()))
            }
        }
    )*};
}

display_localized! {
    CommonText<'_>, ValueHint, Label, PlanText<'_>, TaskText<'_>, DemoText<'_>, StatusText<'_>, NextStep<'_>,
    RunText<'_>, QuestionText<'_>, ReviewText<'_>, ForgetText<'_>, SetupText<'_>,
    PriceText<'_>, DoctorText<'_>, TryText<'_>, QaText<'_>
}

errors! {
    #[catalogue = "cli-error"]
    pub enum CliError<'a> {
        NoPlan { name: &'a str } = WrongState,
        NoFeature { id: &'a str } = NotFound,
        ProjectGone = NotFound,
        NotUtf8 { path: &'a Path } = BadInput,
        NeedsTerminal = BadInput,
        AlreadyServed { folder: &'a Path } = WrongState,
        NoSuchQuestion { number: usize, open: usize } = NotFound,
        DemoUnfinished { folder: &'a str } = CheckFailed,
        NotRejected = Cancelled,
        NotForgotten = Cancelled,
        LoginUnfinished { name: &'a str } = Key,
        SecretEmpty { what: Secret } = BadInput,
    }
}

messages! {
    #[catalogue = "cli"]
    pub enum CommonText<'a> {
        Error { failure: &'a Message },
        Warning { text: &'a Message },
        YesOrNo,
        Next { command: &'a str },
        DateFormat,
        Countdown { time: &'a str, left: &'a str },
    }

    #[catalogue = "cli-value"]
    pub enum ValueHint {
        Span,
        TimeOfDay,
        Dollars,
        Rate,
        Price,
        Tokens,
        Minutes,
        Comment,
        Answer,
    }

    #[catalogue = "cli-doing"]
    pub enum Doing<'a> {
        WriteOutput,
        Ask,
        FindProgram,
        Resolve { path: &'a Path },
        FindNext { time: &'a str },
        FollowSize,
        SetUpTerminal,
        StartShell,
        LeaveSession,
        OpenLog,
        ReadSecret { what: Secret },
    }

    #[catalogue = "cli-secret"]
    #[derive(Clone, Copy)]
    pub enum Secret {
        Key,
        Address,
        Token,
    }

    #[catalogue = "cli-input"]
    #[derive(Clone, Copy)]
    pub enum Input {
        Document,
        Bugs,
        Prompt,
    }

    #[catalogue = "cli-label"]
    pub enum Label {
        Does,
        Covers,
        Needs,
        Check,
        Must,
        MayFake,
        Works,
        Simulated,
        Missing,
        Command,
        Input,
        Expect,
        Discovery,
    }

    #[catalogue = "cli-plan"]
    pub enum PlanText<'a> {
        TypeInput { what: Input },
        InputTooLarge { name: &'a str, mib: u64 },
        InputNotText { name: &'a str },
        GiveText { what: Input },
        ReaderStopped { at: &'a str },
        IsPrd { words: usize, title: &'a str },
        Included { files: &'a [String] },
        NotIncluded { file: &'a Message },
        IsPlan { n: usize },
        EnterProject { folder: &'a str },
        LeftBehind { ids: &'a str, branch: &'a str },
        NoOpenQuestion,
        Approved { n: usize, branch: &'a str },
        NotShown { gate: Gate },
        ShowFirst { gate: &'a str },
        Drafting { gate: Gate },
        ChangeOrApprove { file: &'a str, gate: &'a str },
        Unwritten { document: Message },
        TasksHaveNone,
        WasImported,
        PlannerAtWork,
        AfterSpec,
        Redraft,
        SpecLegend,
        SpecMarks,
        PrdMarks,
        ExamplesWanted,
        SeeDiscovery,
        Line { line: u32 },
        Lines { first: u32, last: u32 },
        OpenQuestions,
        Suggested { answer: &'a str },
        HowToAnswer,
        ChangedSince,
        Affects { ids: &'a str },
        ReadWeb,
        DidNotReadWeb,
        Findings,
        ProposedAs { file: &'a str },
        Heading { title: &'a str, n: usize, branch: &'a str, base: &'a str },
        NoRed { kind: &'a str },
        Uncovered { requirements: &'a [String] },
        Oversized { tag: &'a str, id: &'a str },
        WorthALook,
        Problem { problem: &'a Message },
        BegunIn { folder: &'a str },
        WholeProject,
        InPackage { folder: &'a str },
        OutsideSandbox,
        EarlierChecks,
        Minutes { n: u32 },
        Hours { hours: &'a str },
        ForecastGuess { n: u32, time: &'a str },
        Forecast { n: u32, time: &'a str, basis: u32 },
        NothingToValidate,
        TargetUnmeasured { name: &'a str },
        TargetMet { name: &'a str, figure: &'a str },
        TargetMissed { name: &'a str, figure: &'a str },
        Met { met: usize, all: usize },
        AddedFor { ids: &'a str, requirement: &'a str },
        NoExamples,
        ExampleNotRun { id: u32, requirement: &'a str },
        ExamplePassed { id: u32, requirement: &'a str },
        ExampleFailed { id: u32, requirement: &'a str },
    }

    #[catalogue = "cli-task"]
    pub enum TaskText<'a> {
        SplittingBugs,
        Unconfirmed,
        BuiltOn { branch: &'a str, base: &'a str },
        JoinsRun,
        Loop { n: u32 },
        Changes { n: usize },
        Confirm,
        Iterations { n: u32 },
        PromiseGiven { n: u32 },
        PromiseNotGiven { n: u32 },
        Repeat,
    }

    #[catalogue = "cli-demo"]
    pub enum DemoText<'a> {
        Intro,
        Approves { gate: &'a str },
        WorkIsOn { branch: &'a str, base: &'a str },
        Journeys,
        Survivors,
        Log,
        Diff,
        Accept,
    }

    #[catalogue = "cli-status"]
    pub enum StatusText<'a> {
        NoPlan { name: &'a str },
        Heading { title: &'a str, branch: &'a str, base: &'a str },
        EstimateGuess { n: u32, time: &'a str },
        Estimate { n: u32, time: &'a str, cost: Cost, basis: u32 },
        NextNight { when: &'a str },
        WritingTests,
        SeeingTestsFail,
        Building,
        Checking,
        InReview,
        Landing,
        InProgress,
        WaitsFor { ids: &'a str },
        Blocked { reason: &'a Message },
        CompletedEarlier,
        Completed { commit: &'a str, proof: &'a str },
        Accepted { commit: &'a str, proof: &'a str },
        Proven,
        NotProven,
        RunPaused,
        RunWaits { until: &'a str, reason: &'a str },
        Running { since: &'a str, until: &'a str },
        Landed { run: u32, n: usize, cost: Cost },
        LandedUnconfined { run: u32, n: usize, cost: Cost },
    }

    #[catalogue = "cli-step"]
    pub enum NextStep<'a> {
        Answer { n: usize },
        ShowLater,
        Redraft,
        Show,
        Approve,
        Decide { id: &'a str },
        HandBack,
        Retry { id: &'a str },
        Release,
        Report,
        Accept { n: usize, base: &'a str },
        Run,
    }

    #[catalogue = "cli-run"]
    pub enum RunText<'a> {
        Resuming,
        ResumingAsItWas,
        Joining,
        JoiningAsItIs,
        CtrlC,
        Limits { run: u32, whole: &'a [String], each: &'a [String] },
        JobsUntil { jobs: u32, until: &'a str, budget: Usd },
        AtMost { n: u32 },
        EachFeature { budget: Usd, n: u32 },
        Unconfined,
        Guided,
        Billing { agent: &'a str, billing: &'a Message, cap: &'a Message },
        SpentThisMonth { spent: Usd, cap: Usd },
        PortGranted { port: u16 },
        WaitingUntil { until: &'a str, reason: &'a Message },
        ProjectCommands,
        StageAgain { stage: &'a str, attempt: u32 },
        Tally { built: usize, all: usize, cost: Cost, budget: Usd, left: &'a str },
        WaitingFor { left: &'a str, reason: &'a Message },
        ToolFailed { summary: &'a Message },
        Note { text: &'a Message },
        Paused,
        Stopped,
        StoppedNightly,
        Retried { tag: &'a str },
        Skipped { tag: &'a str, id: &'a str },
        ToldNow { tag: &'a str },
        ToldLater { tag: &'a str },
        Released { tag: &'a str },
        Cleared { tag: &'a str },
    }

    #[catalogue = "cli-question"]
    pub enum QuestionText<'a> {
        NoneOpen,
        Asks { tag: &'a str, question: &'a str },
        Suggests { answer: &'a str },
        Decided,
        RunGoesOn,
        FromFeature { id: QuestionId, tag: &'a str, why: &'a str },
        FromSetup { id: QuestionId, why: &'a str },
        Expires { at: &'a str },
        Reach { host: &'a str },
        Call { tool: &'a str, server: &'a str, input: &'a str },
        Read { path: &'a str },
        Run { command: &'a str },
        Edit { paths: &'a [String], diff: &'a str },
        AllowedOnce,
        AllowedForProject,
        Denied,
        Revoked { grant: u32 },
        NoGrants,
        DeniedHost { host: &'a str },
        AsksAgain { host: &'a str },
    }

    #[catalogue = "cli-review"]
    pub enum ReviewText<'a> {
        NoChange { tag: &'a str },
        Binary { path: &'a str },
        TooLarge { path: &'a str, added: u32, removed: u32 },
        NothingNew,
        Accepted { ids: &'a str, base: &'a str },
        Displaced { ids: &'a str },
        WouldRemove { ids: &'a str, branch: &'a str },
        WouldDisplace { ids: &'a str },
        GoOn,
        Removed { ids: &'a str, branch: &'a str },
        RemovedDuringRun { ids: &'a str, branch: &'a str },
        PutBack { ids: &'a str, branch: &'a str },
        Pushed { branch: &'a str, remote: &'a str },
        NoPullRequest,
        Wrote { path: &'a Path },
        UnconfinedShell,
        TakenOver { tag: &'a str, id: &'a str },
        HandedBack { tag: &'a str },
        BeforeBuilding,
        Attempt { n: u32 },
        HowToClear { id: &'a str },
        ImplementerReport,
        Withdrawn { text: &'a str },
        Tree { id: &'a str },
        TimedOut,
        Exit { status: i32 },
        FailedAsItHadTo { status: i32 },
        Counts { passed: u32, failed: u32, skipped: u32 },
        OutputCut,
    }

    #[catalogue = "cli-forget"]
    pub enum ForgetText<'a> {
        Gone { root: &'a str },
        GoesAndStays,
        Unaccepted { ids: &'a str, branch: &'a str },
        KeptIn { folder: &'a str },
        Spending { spent: Usd },
        Confirm,
        Done,
    }

    #[catalogue = "cli-price"]
    pub enum PriceText<'a> {
        Unused,
        Rates { rates: &'a [String] },
        TokenCap { tokens: u64 },
        Unpriced { model: &'a str },
        AskPrice,
        AskCap { tokens: u64 },
    }

    #[catalogue = "cli-setup"]
    pub enum SetupText<'a> {
        FoundCli { name: &'a str, title: &'a str, program: &'a str },
        FoundServer { name: &'a str, title: &'a Message, models: &'a str },
        NoneFound,
        NoAgents,
        DefaultEffort,
        TokensPerRun { tokens: u64 },
        SignedIn { name: &'a str },
        Agent { roles: &'a str, access: Message, billing: &'a Message, cap: &'a Message },
        NoRoles,
        LoginMissing { name: &'a str },
        OwnLogin,
        KeyNotNeeded,
        KeyMissing { name: &'a str },
        KeyInKeychain,
        KeyInEnvironment,
        KeyFromCommand,
        KeyInMemory,
        SettingsFile { file: &'a str },
        SecretPrompt { what: Secret, name: &'a str },
        SecretNotText { kib: u64 },
        KeyRemoved { name: &'a str },
        KeyHeld { name: &'a str },
        KeyStored { name: &'a str },
        BrowserSignIn,
        BrowserSignedIn,
        BrowserOn,
        BrowserOff,
        SandboxWorks,
        NoSandbox { why: &'a Message },
        SandboxWaived,
        SandboxRequired,
        PerRun { budget: Usd },
        PerFeature { limit: &'a str },
        PerMonth { budget: Usd, spent: Usd },
        PerSession { turns: u32 },
        Stall { span: &'a str },
        WebhookAdded { name: &'a str },
        WebhookRemoved { name: &'a str },
        WebhookTested { name: &'a str },
        NoWebhooks,
    }

    #[catalogue = "cli-doctor"]
    pub enum DoctorText<'a> {
        Trying,
        Fix { fix: &'a str },
        NotSignedIn { agent: &'a str },
        SignIn,
        NoKey { agent: &'a str },
        StoreKey { name: &'a str },
        NotTried { agent: &'a str },
        RunInRepository,
    }
}

messages! {
    #[catalogue = "cli-try"]
    pub enum TryText<'a> {
        Starting { folder: &'a str },
        Address { address: &'a str },
        LeftRunning,
        NoPort,
        Ended { code: i32 },
        Stopped,
    }

    #[catalogue = "cli-qa"]
    pub enum QaText<'a> {
        On,
        Off,
        Joining,
        Working,
        Ended { working: u32, failing: u32 },
        KeptBack { until: &'a str, usd: Usd },
        NoJourney { why: &'a Message },
        NoneYet,
        Outdated,
        Saw { saw: &'a str },
        Screenshots { names: &'a [String] },
    }
}
