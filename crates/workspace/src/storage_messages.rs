//! What this crate tells the user.

use std::path::Path;

use sereno_protocol::messages;

messages! {
    #[catalogue = "workspace-storage"]
    pub(crate) enum StorageMessage<'a> {
        DiscardWorktree { path: &'a Path },
        DiskFull { path: &'a Path },
        FreeSpace,
        RetireWorktrees,
        ReadLogins,
        SignInAgain,
    }
}
