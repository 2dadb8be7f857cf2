//! The executor's socket server: commands in, events out, startup and shutdown. Decides nothing about a project.

mod connection;
mod lifecycle;
mod lock;
mod messages;
mod signals;

pub use lifecycle::{ServeOutcome, serve};
pub use lock::LOCK_FILE;
