//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{Argument, FeatureId, Fulfilment, Gate, Message, errors, messages};

messages! {
    #[catalogue = "planning"]
    pub(crate) enum PlanningMessage<'a> {
        PlannerStopped,
        RedraftAgain,
        FindPdf,
        FindProgram,
        EncodeRequest,
        NoSpecInResult,
        NoRequirements,
        Uncovered { id: &'a str },
        RedraftWithStrongerModel,
        TryStrongerModel,
        NoFeaturesInResult,
        ClearDraft,
        FixDraftFile,
    }
}

messages! {
    #[catalogue = "planning-output"]
    /// What the planner is asked to write.
    #[derive(Clone, Copy)]
    pub(crate) enum Output {
        Spec,
        Plan,
        Bugs,
    }
}

errors! {
    #[catalogue = "planning"]
    pub(crate) enum PlanningError<'a> {
        EmptySpec = BadInput,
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
        PdfUnreadable = BadInput,
        NoBug = BadInput,
        LoopNeedsChecks = Settings,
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
