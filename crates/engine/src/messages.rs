//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Gate, Message, QuestionId, Usd, errors, messages};

messages! {
    #[catalogue = "engine-doctor"]
    pub(crate) enum DoctorMessage<'a> {
        Confined,
        BrowserRuns,
        ServerAnswers { name: &'a str, n: usize },
        ContextSize { model: &'a str, tokens: u64 },
        ContextTooSmall { model: &'a str, tokens: u64 },
        ContextUnknown { model: &'a str, advised: u64 },
        RaiseInOllama { advised: u64 },
        RaiseInModelfile { model: &'a str, advised: u64 },
        ChooseLargerModel { most: u64, advised: u64 },
        AgentGaveNoAnswer { name: &'a str, what: &'a Message },
        SandboxWaived { cause: &'a Message },
        PortGranted { port: u16 },
        KeychainOpens,
        WebhooksLocked { cause: &'a Message },
        KeychainNotNeeded,
        DemoNeedsNoAgent,
        AgentAnswers { name: &'a str },
        NoResult,
        NoBudget,
        AgentMustWait { name: &'a str, cause: &'a Message },
        AgentFailed { name: &'a str, cause: &'a Message },
        NothingApproved,
        AwaitsSkeleton,
        SetupWorks { command: &'a str },
        NoChecks,
        ChecksPassed { n: usize },
        FreeSpace { gigabytes: &'a str },
        FreeSomeSpace,
        GitIsReady,
        NoIdentity,
        BehindUpstream { base: &'a str, upstream: &'a str, n: u32 },
        EmptySubmodules { paths: Message },
        NothingUncommitted,
        Uncommitted { files: Message },
        OnBattery { percent: u8 },
        PluggedIn,
        TurnSleepOff,
        MaySleep { cause: &'a Message },
        KeptAwake,
        BeforeAnyChange,
    }
}

messages! {
    #[catalogue = "engine-run"]
    pub(crate) enum RunMessage<'a> {
        RunIsUnsupervised,
        RunMaySpendMore { left: Usd, budget: Usd },
        RunMayLastLonger,
        RunWouldNotWait,
        RunHasOtherCounts,
        JoinOrWait,
        PrepareCheckout { path: &'a Path },
        FixBaseline,
        FeatureLeftOut { id: &'a FeatureId, cause: &'a Message },
        FeatureFailed { cause: &'a Message },
        NightDidNotStart,
        GitLocked { path: &'a Path },
        MachineProblem { cause: &'a Message },
        BaselineFails,
    }
}

messages! {
    #[catalogue = "engine-qa"]
    /// Why a round of `qa` gave no journey.
    pub(crate) enum QaMessage {
        NoTime,
        NoMoney,
        SetupFailed { run: Message },
        AtLimit { what: Message },
        Unusable,
        PartlyUnusable { count: usize },
    }
}

errors! {
    #[catalogue = "engine-run"]
    pub(crate) enum RunError<'a> {
        EmptyNote = BadInput,
        NoSuggestion = BadInput,
        NoTask = BadInput,
        QuestionClosed { question: QuestionId } = NotFound,
        AsksForFewer { question: QuestionId, n: usize } = BadInput,
        NoGrant { grant: u32 } = NotFound,
        NotDenied { host: &'a str } = NotFound,
        NoWork { id: &'a FeatureId } = WrongState,
        NotTakenOver { id: &'a FeatureId } = WrongState,
        WorkBranchCheckedOut { branch: &'a str, base: &'a str } = Conflict,
        GateNotApproved { gate: Gate, gate_name: &'a str } = WrongState,
        NoRun = WrongState,
        NoStart = Settings,
        RunIsClosing = WrongState,
        KeepsBlocking { blocked: u32 } = WrongState,
        NotBlocked { id: &'a FeatureId } = WrongState,
        TakenOver { id: &'a FeatureId } = WrongState,
        HoldsNothing { id: &'a FeatureId } = WrongState,
        NoAdmission { id: &'a FeatureId } = WrongState,
        NoQuestion { id: &'a FeatureId } = WrongState,
        NotApproved { id: &'a FeatureId } = WrongState,
        Completed { id: &'a FeatureId } = WrongState,
    }
}

errors! {
    #[catalogue = "engine-recovery"]
    pub(crate) enum Interruption {
        PlannerInterrupted = Cancelled,
        WasPaused = Cancelled,
    }
}
