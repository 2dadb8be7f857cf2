//! The words of reports and notices.

use sereno_protocol::{Cost, FeatureId, Message, QuestionId, Role, ToArgument, Usd, messages};

messages! {
    #[catalogue = "report-heading"]
    pub enum Heading {
        Journeys,
        FailedExamples,
        NeedsYou,
        Built,
        NotProven,
        WorthReading,
        LeftOut,
        Unmet,
        Requirements,
        Targets,
        StillToBuild,
        Waits,
        Runs,
        Features,
        CostByRole,
        Costs,
        Savings,
        Interventions,
    }

    #[catalogue = "report-columns"]
    /// A table's first row, with `|` between its cells.
    pub enum Columns {
        Runs,
        Features,
        Roles,
        Costs { title: Message },
        Tokens { title: Message },
    }

    #[catalogue = "report-cost"]
    pub enum CostText {
        ByRole,
        ByOutcome,
        ByKind,
        NotItemised,
        Dollars { usd: Usd, percent: u32 },
        Tokens { tokens: String, percent: u32 },
    }

    #[catalogue = "report-saving"]
    pub enum Saving<'a> {
        Retries { amount: Message, features: Message },
        Blocked { amount: Message, features: Message },
        Journeys { amount: Message },
        CheaperAgent { amount: Message, role: Role, agent: &'a str, other: &'a str },
        MostOnOutput { amount: Message, role: Role },
        MostOnCache { amount: Message, role: Role },
        MostOnInput { amount: Message, role: Role },
    }

    #[catalogue = "report"]
    /// The result of a feature or a run, in a few words.
    pub enum Outcome {
        Proven,
        NotProven { why: Message },
        WithTests { result: Message, n: u32 },
        NoRedNeeded,
        ProofLacking,
        Tally { built: usize, proven: usize },
        WithBlocked { tally: Message, n: usize },
    }

    #[catalogue = "report"]
    /// Markdown. Each field that holds the words of a user or an agent is escaped already.
    pub enum Line<'a> {
        RunTitle { plan: &'a str, run: u32 },
        AllAccepted { base: &'a str },
        TakenBack { features: Vec<String> },
        Begun { feature: String, cost: Cost },
        RunSummary { state: Message, tally: Message, started: String, took: String, cost: Cost, branch: &'a str },
        NoSandbox,
        FailedExample { id: u32, requirement: String, command: String, expect: String },
        Question { id: QuestionId, permissions: Vec<Message> },
        ReachHost { host: String },
        TakeAction,
        AwaitsAnswer { feature: String, question: String },
        Suggestion { answer: String },
        Blocked { feature: String, reason: String },
        HoldsDependants { feature: String },
        SetupOnTrial { command: String },
        Attempts { n: u32 },
        AwaitsReview { n: usize, base: &'a str },
        MeaningOfProven,
        Requirement { name: String },
        Note { feature: String, note: String },
        NoteOnFile { feature: String, file: String, note: String },
        LeftOut { files: &'a str, why: Message },
        RefusedByCheck { command: String },
        RefusedByIgnoreRule,
        After { feature: String, dependencies: Vec<String> },
        Wait { from: String, took: String, reason: String },
        AtCommit { id: &'a FeatureId, commit: &'a str },
        TargetMet { name: String, figure: String },
        TargetMissed { name: String, figure: String },
        TargetUnmeasured { name: String },
        PlanTitle { plan: &'a str },
        PlanSummary { built: usize, features: usize, proven: usize, runs: usize, cost: Cost },
        SteppedIn { n: usize },
        TimeWorked { took: String, planned: String, each: String },
        LeftThePlan,
        NoJourneys { why: String },
        JourneysOutdated,
        Saw { saw: String },
    }

    #[catalogue = "report-notice"]
    pub enum NoticeText<'a> {
        Titled { subject: &'a dyn ToArgument, text: Message },
        RunFinished,
        RunFailed,
        RunStopped,
        Warning,
        Landed { id: &'a FeatureId },
        Blocked { id: &'a FeatureId },
        FeatureAsks { id: &'a FeatureId },
        Question,
        SpecReady,
        PlanReady,
        ReadDraft,
    }
}
