//! What a user reads of a feature's steps.

use sereno_protocol::{Message, Role, messages};

messages! {
    #[catalogue = "pipeline"]
    pub enum PipelineMessage<'a> {
        Screenshot { role: Role, name: &'a str },
        Assumed { question: &'a str, answer: &'a str },
        OverBudget { budget: &'a str },
        DeclinedTwice { cause: &'a Message },
        AwaitsSetup { command: &'a str },
        Disputes { objection: &'a str },
        Built { n: usize },
        Merged { commit: &'a str },
        CheckedTogether { commit: &'a str, features: Vec<String> },
        MergeConflicts { commit: &'a str, files: &'a [String] },
    }

    #[catalogue = "pipeline-tester"]
    pub enum TesterMessage<'a> {
        NotReproduced { why: &'a str },
        ChangedNoTest,
        Changed { files: usize },
        Wrote { tests: usize, files: usize },
        AlsoHeldOut { locked: Message, files: usize },
        Amended { changed: Vec<Message> },
        HeldOutTests,
        Upheld,
        Reasoned { ruling: Message, reasoning: &'a str },
        Strengthened { locked: Message },
        LeftOpen { case: &'a str },
        NoComplaintTest,
        ComplaintNotRed,
        MoreTestsDropped,
        NoMoneyForMoreTests,
    }

    #[catalogue = "pipeline-review"]
    pub enum ReviewMessage<'a> {
        Reviewer,
        SecurityReviewer,
        Approved { who: &'a Message },
        ApprovedWithNotes { who: &'a Message, n: usize },
        AskedForChanges { who: &'a Message },
        AskedFor { who: &'a Message, finding: &'a Message },
        NoVerdict { who: &'a Message },
        Withdrew { admission: &'a str },
        AllowedSetup { files: Message, command: &'a str },
    }
}
