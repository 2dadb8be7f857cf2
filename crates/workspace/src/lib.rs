//! Sandboxed worktrees: checking out a tree, running a command in it, taking its snapshot, keeping held-out tests, and
//! freeing the space that they take. Calls no agent and moves no branch.

mod browser_logins;
mod caches;
mod context;
mod disk_walk;
mod disposable;
mod environment;
mod hosts;
mod left_out;
mod logins;
mod messages;
mod packages;
pub mod pruning;
mod questions;
mod record;
mod registries;
pub mod secrets;
mod sensitive;
mod storage_messages;
mod stray_files;
mod trees;
mod vault;
mod workspace;

pub use browser_logins::{logins_file, read_logins};
pub use context::{FileContents, Reports, RunContext, is_bare, is_sandboxed};
pub use disposable::{SCRATCH_PREFIX, WorkspaceKind, clean_up_at_start, disk_full_error, free_space};
pub use environment::current_toolchain;
pub use left_out::{LeftOut, is_only_proposed, leave_out_ignored};
pub use questions::{ask_for_hosts, new_question};
pub use record::Record;
pub use trees::names;
pub use vault::{Vault, picture_format};
pub use workspace::{
    Invocation, MOST_FILE_BYTES, MutantRun, OVERLAP_BYTES, Outcome, REMOVED_SECRET, Workspace, encoded_forms,
    keep_submodule_edits, read_in_pieces, set_aside_submodule_edits, snapshot,
};
