//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::messages;

messages! {
    #[catalogue = "projects"]
    pub(crate) enum ProjectsMessage<'a> {
        TerminalClosed,
        MakeTemporaryFolder,
        NotFullPath { path: &'a Path },
        GiveFullPath,
        PathNotUtf8 { path: &'a Path },
        UnknownFolder { path: &'a Path },
        InsideRepository { path: &'a Path },
        GoneFolders { gone: &'a [&'a str] },
    }
}
