//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{Argument, FeatureId, Fulfilment, Gate, Message, errors, messages};

messages! {
    #[catalogue = "planning"]
    pub(crate) enum PlanningMessage<'a> {
        PlannerStopped,
        ReviewingSpec,
        RedraftAgain,
        FindPdf,
        FindProgram,
        EncodeRequest,
        NoSpecInResult,
        NoRequirements,
        NoEditsInResult,
        PassageNotFound { passage: &'a str, n: usize },
        EditLosesRequirement { id: &'a str },
        Uncovered { id: &'a str },
        RedraftWithStrongerModel,
        TryStrongerModel,
        NoFeaturesInResult,
        ClearDraft,
        FixDraftFile,
        NamedFile { name: &'a str, reason: LeftOut },
        MoreFiles,
    }
}

messages! {
    #[catalogue = "planning-left-out"]
    /// Why a file of a PRD does not reach the planner.
    pub(crate) enum LeftOut {
        Missing,
        Outside,
        Private,
        HoldsSecret { line: u32 },
        OnWeb,
        Pasted,
        OtherSpec,
        Folder,
        EmbeddedImages,
        Unreadable { cause: Message },
        TooMany { most: usize },
        TooMuchText { kilobytes: usize },
        TooLarge { megabytes: usize },
    }
}

messages! {
    #[catalogue = "planning-output"]
    /// What the planner is asked to write.
    #[derive(Clone, Copy)]
    pub(crate) enum Output {
        Spec,
        SpecReview,
        SpecEdits,
        Plan,
        Bugs,
    }
}

errors! {
    #[catalogue = "planning"]
    pub(crate) enum PlanningError<'a> {
        EmptySpec = BadInput,
        AnswersNotApplied = WrongState,
        DemoCannotChange = WrongState,
        NoDocuments = WrongState,
        NothingToDraft = WrongState,
        RetryWouldReplace { gate: Gate } = Stale,
        CannotSplit { id: &'a FeatureId } = WrongState,
        CommittedEditInDraft { gate_name: &'a str } = Stale,
        ImportedPlan = WrongState,
        SpecFirst = WrongState,
        CommandsChanged = Stale,
        NoDocument { gate: Gate } = WrongState,
        DocumentChanged { gate: Gate } = Stale,
        OpenQuestions { n: usize } = Stale,
        EditKept { gate: Gate } = Stale,
        CommandsCommitted { commands_file: &'a str, base: &'a str } = WrongState,
        SetupUndecided { command: &'a str } = WrongState,
        PdfUnreadable = BadInput,
        CrowdedFolder { path: &'a Path, most: usize } = BadInput,
        NoDocumentInFolder { path: &'a Path } = BadInput,
        NoBug = BadInput,
        LoopNeedsChecks = Settings,
        NoSuchPackage { file: &'a str } = Settings,
        NothingToRepair { file: &'a str } = WrongState,
        PackageNotApproved { folder: &'a str } = WrongState,
        NoRequirement { requirement: &'a str } = NotFound,
        NoGap { id: &'a str, fulfilment: Fulfilment } = WrongState,
        PlannerAtLimit { what: &'a Message } = Agent,
        NoUsableAnswer { output: Output, tries: u32, faults: Argument } = BadPlan,
        UnshownPrerequisite { id: &'a FeatureId } = Stale,
        EmptyText = BadInput,
        TextTooLong = BadInput,
        NoIteration = BadInput,
        BadPromise = BadInput,
        PlannerMustWait { reason: &'a Message, minutes: u64 } = Agent,
        NoFeatureList { path: &'a Path } = BadInput,
    }
}
