//! The reasons for decisions. An agent reads them in English, and the user in the session's activity.

use sereno_protocol::{Message, Role, messages};

messages! {
    #[catalogue = "policy"]
    /// Each says what to do instead.
    pub enum Denial {
        ReadOnlyRole { role: Role },
        OutsideTree { path: String },
        GitPath { path: String },
        SystemPath { path: String },
        NoPrivileges { program: String },
        KillsByName,
        GitAlias,
        GitWrites { verb: String, instead: GitAlternative },
        TooLong,
        HasNul,
        TooComplex,
        InvalidSyntax { cause: Message },
        NotChecked { cause: String },
    }

    #[catalogue = "policy"]
    pub enum GitAlternative {
        EditInstead,
        UsePlainTools,
        ApplyToFiles,
        LeaveUncommitted,
    }

    #[catalogue = "policy"]
    pub enum SyntaxError<'a> {
        ParserGaveUp,
        UnclosedSubstitution,
        InvalidDescriptor { number: &'a str },
    }

    #[catalogue = "policy"]
    pub enum Amendment<'a> {
        SudoDropped,
        WatchDropped { option: &'a str },
    }

    #[catalogue = "policy"]
    pub enum Approval {
        ApproveEdit,
        ApproveCommand,
        ApproveToolCall,
    }
}
