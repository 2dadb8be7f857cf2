//! An open project: its state, the one way to change it, and what follows from each event, which is stored, shown to
//! clients and announced. Runs no command and no agent.

mod app;
pub mod backup;
mod config_change;
mod draft_files;
mod errors;
mod feed;
mod files;
mod handle;
mod identity;
mod ledger;
mod messages;
pub mod plan_files;
pub mod plan_folders;
pub mod refs;
mod renames;
pub mod replay;
pub mod view;
pub mod webhooks;

pub use app::AppContext;
pub use config_change::{ROLES, require_complete};
pub use draft_files::DraftFiles;
pub use errors::{cancelled, catch_panic};
pub use feed::Feed;
pub use files::{digest, save};
pub use handle::{BranchGuard, GatesGuard, LiveEditsGuard, ProjectHandle, Slot};
pub use identity::Identity;
pub use ledger::{Call, Spending};
pub use renames::follow_renames;
pub use replay::ReplayedLog;
