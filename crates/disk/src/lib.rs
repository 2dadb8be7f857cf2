//! The files under a folder whose content is not trusted: reaching them, and telling which have not changed.
//!
//! Knows nothing of git. It is tested through the worktrees of `sereno-repo`.

mod folder;
#[cfg_attr(not(target_os = "linux"), path = "no_inotify.rs")]
mod inotify;
mod parallel;
pub mod paths;
mod stat_cache;
mod watch;

pub use folder::{FileKind, Folder, is_executable, present, remove_folder};
pub use parallel::in_parallel;
pub use stat_cache::{ChangeTime, StatCache, StatEntry, changed};
pub use watch::{Others, Watch};
