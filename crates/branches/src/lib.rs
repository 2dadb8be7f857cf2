//! Moves the work branch and the user's branch, and follows what the user does to them with git. Calls no agent.

mod accept;
mod commit_messages;
mod commits;
mod compare;
mod delivery;
pub mod examples;
mod final_check;
mod messages;
mod moves;
mod notice;
mod observe;
mod plan_edits;
mod publish;
mod reconcile;
mod removal_reason;
mod replay;
mod rewrite;
mod withdraw;

pub use accept::{PreparedAccept, accept, finish_accept, prepare_accept};
pub use commit_messages::{update_messages, update_messages_unless_busy};
pub use commits::{CommitKind, work_commits};
pub use final_check::final_check;
pub use moves::{landing_in, lock, move_work_branch, settle};
pub use notice::notice_moved_branches;
pub use plan_edits::committed_edits;
pub use publish::{PreparedPush, prepare_push, publish};
pub use reconcile::catch_up;
pub use replay::{ReplayedBranch, leaving_with, sign};
pub use withdraw::{rewind, undo, withdraw};
