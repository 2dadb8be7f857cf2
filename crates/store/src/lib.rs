//! The executor's storage: a log of events for each project, replies to commands, and sessions' transcripts.
//!
//! Events are opaque here. This crate orders and keeps them, and never decides anything from them.

mod database;
mod files;
mod messages;
mod migration;
mod output;
mod projects;
mod redaction;
mod store;
mod summary;
mod transcript;

pub use output::whole_characters;
pub use projects::ProjectRecord;
pub use redaction::redact;
pub use sereno_events::FORMAT;
pub use store::Store;
pub use summary::Reader;
pub use transcript::Transcript;
