//! What the state says to the user.

use sereno_protocol::{FeatureId, Message, QuestionId, Role, errors, messages};

messages! {
    #[catalogue = "domain"]
    pub enum BlockedReason<'a> {
        MarkedInList,
        Skipped,
        TakenOver,
        AgentAsks { role: Role, question: &'a str },
        RanOut { n: u32 },
        NotReproduced { why: &'a Message },
        NoFailingTest { why: &'a Message },
        TestsInDoubt { n: u32, why: &'a Message },
        TesterChangedNothing,
        Failed { n: u32, why: &'a Message },
        NoVerdict { role: Role },
    }

    #[catalogue = "domain"]
    pub enum FeedbackSummary<'a> {
        Redefined,
        SentBack,
        Disputed { objection: &'a str },
        StoppedUnchanged { limit: &'a Message },
        Conflicts { files: &'a [String] },
    }

    #[catalogue = "domain"]
    pub enum IdleReason<'a> {
        MachineSlept,
        Outage,
        Interrupted { cause: &'a Message },
        Paused,
    }

    #[catalogue = "domain-headline"]
    pub enum Headline {
        Going,
        NotBegun,
        Waiting,
        Paused,
        Closing,
        Finished,
        WorkLeft { n: usize },
    }

    #[catalogue = "domain-user"]
    pub enum UserAction<'a> {
        Paused,
        Stopped,
        Answered { question: QuestionId },
        Undid,
        SentBack { id: &'a FeatureId },
        Rewound { id: &'a FeatureId },
        TookOver { id: &'a FeatureId },
        Retried { id: &'a FeatureId },
        AnsweredFeature { id: &'a FeatureId },
        Skipped { id: &'a FeatureId },
        SentMessage { id: &'a FeatureId },
        Released { id: &'a FeatureId },
        ClearedAdmissions { id: &'a FeatureId },
    }

    #[catalogue = "domain-gap"]
    /// Why a requirement is not met.
    pub enum Gap<'a> {
        Uncovered,
        Blocked { id: &'a FeatureId, reason: &'a Message },
        NotBuilt { id: &'a FeatureId },
        Imported { id: &'a FeatureId },
        LeftBehind { id: &'a FeatureId },
        CheckFails { id: &'a FeatureId },
        NoEvidence { id: &'a FeatureId },
        Flagged { id: &'a FeatureId, flag: &'a Message, text: &'a Message },
        Unmapped { id: &'a FeatureId },
        Untested { id: &'a str, text: &'a str },
        LeftUntested { id: &'a str, text: &'a str, why: &'a str },
    }
}

errors! {
    #[catalogue = "domain"]
    pub enum DraftProblem<'a> {
        NoVerification { id: &'a FeatureId } = BadPlan,
        RemovesBuilt { id: &'a FeatureId } = BadPlan,
        IdOfTask { id: &'a FeatureId } = BadPlan,
        NumberOfEarlierPlan { id: &'a FeatureId, next: u32 } = BadPlan,
        SetupProposed { command: &'a str } = BadPlan,
    }
}
