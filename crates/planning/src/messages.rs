//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{Argument, FeatureId, Fulfilment, Gate, Message, messages};

messages! {
    #[catalogue = "planning"]
    pub(crate) enum PlanningMessage<'a> {
        EmptySpec,
        WriteSpec,
        NoDocuments,
        StartPlan,
        NothingToDraft,
        GiveNote,
        RetryWouldReplace { gate: Gate },
        CannotSplit { id: &'a FeatureId },
        WhatCanBeSplit,
        CommittedEditInDraft,
        ReadAndApprove { gate_name: &'a str },
        ImportedPlan,
        ApprovePlan,
        SpecFirst,
        ApproveSpec,
        CommandsChanged,
        ReadCommands,
        NoDocument { gate: Gate },
        Redraft,
        DocumentChanged { gate: Gate },
        LookAgain,
        OpenQuestions { n: usize },
        ListQuestions,
        PlannerStopped,
        RedraftAgain,
        EditKept { gate: Gate },
        CommandsCommitted { commands_file: &'a str, base: &'a str },
        FindPdf,
        FindProgram,
        PdfUnreadable,
        ExportPdf,
        EncodeRequest,
        NoBug,
        DescribeBug,
        LoopNeedsChecks,
        SetVerify,
        EmptyText,
        DescribeTask,
        TextTooLong,
        SplitText,
        NoIteration,
        AllowIteration,
        BadPromise,
        UseWord,
        ListRequirements,
        NoRequirement { requirement: &'a str },
        NoGap { id: &'a str, fulfilment: Fulfilment },
        NoSpecInResult,
        NoRequirements,
        Uncovered { id: &'a str },
        PlannerAtLimit { what: &'a Message },
        RedraftWithStrongerModel,
        TryStrongerModel,
        NoUsableAnswer { output: Output, tries: u32, faults: Argument },
        TryLater { minutes: u64 },
        PlannerMustWait { reason: &'a Message },
        NoFeaturesInResult,
        ClearDraft,
        FixDraftFile,
        NoFeatureList { path: &'a Path },
        UndoEdit,
        UnshownPrerequisite { id: &'a FeatureId },
        AcceptFirst,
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
