//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::{errors, messages};

messages! {
    #[catalogue = "executor-projects"]
    pub(crate) enum ProjectsMessage<'a> {
        MakeTemporaryFolder,
        UnknownFolder { path: &'a Path },
        InsideRepository { path: &'a Path },
        GoneFolders { gone: &'a [&'a str] },
    }
}

errors! {
    #[catalogue = "executor-projects"]
    pub(crate) enum ProjectsError<'a> {
        TerminalClosed = NotFound,
        NotFullPath { path: &'a Path } = BadInput,
        PathNotUtf8 { path: &'a Path } = BadInput,
    }
}
