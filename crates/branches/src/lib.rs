//! Moves the work branch and the user's branch, and follows what the user does to them with git. Calls no agent.

mod accept;
mod amended;
mod by_hand;
mod delivery;
mod drop_features;
pub mod examples;
mod final_check;
mod links;
mod messages;
mod moves;
mod plan_edits;
mod publish;
mod reconcile;
mod replay;

pub use accept::accept;
pub use drop_features::{rewind, undo, withdraw};
pub use final_check::final_check;
pub use links::{CommitKind, links};
pub use messages::{update_messages, update_messages_unless_busy};
pub use moves::{landing_in, lock, move_work_branch, settle};
pub use plan_edits::committed_edits;
pub use publish::publish;
pub use reconcile::catch_up;
pub use replay::{ReplayedBranch, leaving_with};
