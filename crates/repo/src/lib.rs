//! The user's git repository: history, trees, refs, their checkout and Sereno's own worktrees.
//!
//! git2 reads and writes objects and refs. The `git` program does whatever touches a working tree, because only it
//! applies filters and sparse checkouts. Neither runs a hook. Knows nothing of plans or features.

mod branch;
mod checkout;
mod diff;
mod entry;
mod error;
mod files;
mod filters;
mod folder;
mod git;
mod head;
mod history;
mod identity;
mod ignored;
mod kept;
mod lfs;
mod listing;
mod location;
mod locks;
mod merge;
mod messages;
mod mirror;
mod objects;
mod outgoing;
mod partial;
mod paths;
mod received;
mod refs;
mod remote;
mod renames;
mod repo;
mod search;
mod submodules;
mod transfer;
mod tree;
mod update;
mod word_filter;
mod worktree;

pub use diff::Moves;
pub use files::{Files, PathCache};
pub use head::DETACHED;
pub use history::Commit;
pub use kept::{dropped_from, kept_ref};
pub use lfs::{LfsObject, LfsStore};
pub use location::LocationCache;
pub use merge::{Merged, is_set_aside};
pub use mirror::{MirrorRefs, MirrorSettings};
pub use outgoing::StoredSubmodule;
pub use received::NewFiles;
pub use refs::BranchReader;
pub use repo::Repo;
pub use sereno_disk::remove_folder;
pub use tree::{TreeEdit, listed};
pub use worktree::{Ignored, Worktree};
