//! What the store says when something fails.

use std::path::Path;

use sereno_protocol::{SessionId, messages};

messages! {
    #[catalogue = "store"]
    /// Follows "could not".
    #[derive(Clone, Copy)]
    pub enum Doing<'a> {
        Open { path: &'a Path },
        Create { path: &'a Path },
        Migrate { path: &'a Path },
        ReadEntry { id: i64 },
        AddProject,
        ListProjects,
        ReplaceLog,
        SetStoreAside,
        WriteLog,
        SetLogAside,
        ReadLog,
        ReadReply,
        WriteReply,
        TakeSummary,
        WriteSummary,
        AddSession,
        CreateOutput,
        ReadPrompt,
        ReadActivity,
        ReadOutput,
        Prune,
        ListSessions,
        WriteActivity,
        WriteOutput,
    }

    #[catalogue = "store"]
    pub enum StoreMessage<'a> {
        NewerFormat { path: &'a Path },
        UpdateSereno,
        UnknownSession { session: SessionId },
        OutputPruned,
        OutputLeftOut { bytes: u64 },
    }
}
