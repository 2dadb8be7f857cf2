//! Runs: the scheduler and its jobs, the user's steering, preflight, and recovery from a crash. Knows no client.

mod allowed_hosts;
pub mod doctor;
mod git_warnings;
mod granted_access;
mod heartbeat;
pub mod inbox;
pub mod manual_checkout;
mod messages;
mod qa;
pub mod recovery;
pub mod run;
pub mod steering;
pub mod tasks;
mod unsaved_work;

pub use git_warnings::behind_upstream;
