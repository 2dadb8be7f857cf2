//! Projects whose plans run on another machine: both ends of what two executors say to each other over a link.
//!
//! The executor on the user's machine is the other one's client. It keeps a mirror of the repository there up to date,
//! forwards commands, shows the project under its own id, and alone touches the checkout. It trusts nothing that comes
//! back. Starts no process: the executor says how a machine is reached.

mod calls;
mod copy_setting;
mod exchange;
mod ids;
mod machine;
mod messages;
mod ports;
mod project;
mod remotes;
mod serving;
mod view_changes;

pub use machine::Launcher;
pub use project::{RemoteProject, left_on_remotes, set_aside};
pub use remotes::{Remotes, is_any_remote_used};
pub use sereno_link::Launch;
pub use serving::{Host, is_mirror, require_own_checkout, serve};
