//! What the store says when something fails.

use std::path::Path;

use sereno_protocol::{SessionId, errors, messages};

messages! {
    #[catalogue = "store"]
    /// Follows "could not".
    #[derive(Clone, Copy)]
    pub enum Doing<'a> {
        Migrate { path: &'a Path },
        ReadEntry { id: i64 },
        AddProject,
        ListProjects,
        ReplaceLog,
        SetStoreAside,
        WriteLog,
        ReadLog,
        ReadReply,
        WriteReply,
        TakeSummary,
        WriteSummary,
        AddSession,
        ReadPrompt,
        ReadActivity,
        ReadOutput,
        Prune,
        WriteActivity,
        WriteOutput,
    }

    #[catalogue = "store"]
    pub enum OutputNote {
        OutputPruned,
        OutputLeftOut { bytes: u64 },
    }
}

errors! {
    #[catalogue = "store"]
    pub enum StoreError<'a> {
        NewerFormat { path: &'a Path } = Version,
        UnknownSession { session: SessionId } = NotFound,
    }
}
