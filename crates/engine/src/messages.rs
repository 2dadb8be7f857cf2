//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{FeatureId, Gate, Message, QuestionId, Usd, errors, messages};

messages! {
    #[catalogue = "doctor"]
    pub(crate) enum DoctorMessage<'a> {
        Confined,
        SandboxWaived { cause: &'a Message },
        PortGranted { port: u16 },
        KeepNothingThere,
        KeychainOpens,
        WebhooksLocked { cause: &'a Message },
        UnlockKeychain,
        KeychainNotNeeded,
        DemoNeedsNoAgent,
        ReadAgentOutput,
        AgentAnswers { name: &'a str },
        NoResult,
        NoBudget,
        AgentMustWait { name: &'a str, cause: &'a Message },
        RunWaits,
        AgentFailed { name: &'a str, cause: &'a Message },
        NothingApproved,
        ApprovePlan,
        AwaitsSkeleton,
        SetupWorks { command: &'a str },
        NoChecks,
        SetVerify,
        ChecksPassed { n: usize },
        FixBaseline,
        FreeSpace { gigabytes: &'a str },
        FreeSomeSpace,
        NothingUncommitted,
        Uncommitted { files: Message },
        CommitThem,
        OnBattery { percent: u8 },
        PlugIn,
        PluggedIn,
        LeaveLidOpen,
        TurnSleepOff,
        KeptAwake,
    }
}

messages! {
    #[catalogue = "run"]
    pub(crate) enum RunMessage<'a> {
        NotBlocked { id: &'a FeatureId },
        RejectInstead,
        TakenOver { id: &'a FeatureId },
        HandBack,
        HoldsNothing { id: &'a FeatureId },
        NoAdmission { id: &'a FeatureId },
        NoQuestion { id: &'a FeatureId },
        NotApproved { id: &'a FeatureId },
        EditPlan,
        Completed { id: &'a FeatureId },
        SendBack,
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
    }
}

errors! {
    #[catalogue = "run"]
    pub(crate) enum RunError<'a> {
        EmptyNote = BadInput,
        NoSuggestion = BadInput,
        NoTask = BadInput,
        QuestionClosed { question: QuestionId } = NotFound,
        AsksForFewer { question: QuestionId, n: usize } = BadInput,
        NoGrant { grant: u32 } = NotFound,
        NoWork { id: &'a FeatureId } = WrongState,
        NotTakenOver { id: &'a FeatureId } = WrongState,
        WorkBranchCheckedOut { branch: &'a str, base: &'a str } = Conflict,
        GateNotApproved { gate: Gate, gate_name: &'a str } = WrongState,
        NoRun = WrongState,
        KeepsBlocking { blocked: u32 } = WrongState,
    }
}

errors! {
    #[catalogue = "doctor"]
    pub(crate) enum DoctorError<'a> {
        AgentGaveNoAnswer { name: &'a str, what: &'a Message } = Agent,
    }
}
