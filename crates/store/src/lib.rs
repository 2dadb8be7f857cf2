//! The executor's storage: a log of events for each project, replies to commands, and sessions' transcripts.
//!
//! Events are opaque here. This crate orders and keeps them, and never decides anything from them.

mod checkpoint;
mod coordination;
mod database;
mod files;
mod late_check;
mod messages;
mod migration;
mod output;
mod projects;
mod redaction;
mod store;
mod summary;
mod transcript;

pub use files::Reader;
pub use output::whole_characters;
pub use projects::ProjectRecord;
pub use redaction::redact;
pub use sereno_events::FORMAT;
pub use store::{EventId, Store};
pub use transcript::Transcript;
